//! Settings of glibc's allocator. They hold for the whole process, so the library makes none, and
//! they never change a result. With another allocator nothing is set.

/// Under a cap on address space, has new threads share the allocator's first arena. Otherwise glibc
/// maps 64 MB for each, whenever it can, and leaves none for the work.
pub fn fit_address_cap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if glibc::is_capped(libc::RLIMIT_AS) {
        glibc::set(libc::M_ARENA_MAX, 1);
        sudoku_mill::internals::note_one_arena();
    }
}

/// Keeps a few megabytes that have been freed. A job that reads files frees each group of records just
/// before it makes the next, and getting those pages from the system again is a tenth of a run.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if !glibc::has_a_cap() {
        glibc::set(libc::M_MMAP_THRESHOLD, 1 << 20);
        glibc::set(libc::M_TRIM_THRESHOLD, 4 << 20);
    }
}

/// Puts the next few megabytes that any new thread allocates on huge pages, where Linux has them.
///
/// A million boards touch about 10 MB of tables and batches, and faulting those in 4 kB at a time
/// is a twentieth of the run. A large set on huge pages can be far slower, so the rest is left
/// alone. So is everything under a `ulimit`, where pages set aside would count against the run.
pub fn use_huge_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if !glibc::has_a_cap() {
        const BYTES: libc::c_int = 14 << 20;
        // One heap serves every thread and blocks of this size, and keeps this one once it is freed.
        glibc::set(libc::M_ARENA_MAX, 1);
        glibc::set(libc::M_MMAP_THRESHOLD, 2 * BYTES);
        glibc::set(libc::M_TRIM_THRESHOLD, 2 * BYTES);
        let mut block = Vec::new();
        if block.try_reserve_exact(BYTES as usize).is_ok() {
            glibc::advise_huge_pages(block.spare_capacity_mut());
        }
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "there is no safe way to set up glibc's allocator")]
mod glibc {
    use std::mem::MaybeUninit;

    const HUGE_PAGE_BYTES: usize = 2 << 20;

    pub(super) fn has_a_cap() -> bool {
        is_capped(libc::RLIMIT_AS) || is_capped(libc::RLIMIT_DATA)
    }

    pub(super) fn is_capped(resource: libc::__rlimit_resource_t) -> bool {
        let mut cap = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: the pointer is to a live `rlimit`.
        unsafe { libc::getrlimit(resource, &mut cap) };
        cap.rlim_cur != libc::RLIM_INFINITY
    }

    pub(super) fn set(setting: libc::c_int, value: libc::c_int) {
        // SAFETY: it takes the allocator's own lock, and refuses what it cannot do.
        unsafe { libc::mallopt(setting, value) };
    }

    /// A kernel without huge pages refuses, which is fine.
    pub(super) fn advise_huge_pages(block: &mut [MaybeUninit<u8>]) {
        let Some(pages) = block.get_mut(block.as_ptr().align_offset(HUGE_PAGE_BYTES)..) else {
            return;
        };
        // SAFETY: the range is borrowed, and this advice changes no byte in it.
        unsafe { libc::madvise(pages.as_mut_ptr().cast(), pages.len(), libc::MADV_HUGEPAGE) };
    }
}
