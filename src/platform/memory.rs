//! How much more memory this process can use.
//!
//! A successful allocation proves nothing, as pages are only found when touched, and then the
//! kernel kills instead of failing. So on Linux this reads the free memory and the limits of the
//! process's cgroups (v1 or v2). Elsewhere the allocator alone decides.
//!
//! A `ulimit` is different: it caps what is *mapped*, touched or not. Past it even a tiny
//! allocation fails, which aborts the process. So stacks count there, and some room is kept free.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::threads::{self, STACK_BYTES};
use crate::error::{Bytes, Error};

/// Left unmapped, for the small allocations that cannot report a failure.
const HEADROOM: u64 = 4 << 20;

/// A stack, its guard page, the stack for signals, and what the allocator keeps for a thread.
const THREAD_BYTES: u64 = STACK_BYTES as u64 + (128 << 10);

/// glibc maps so much for each thread, whenever it can, and twice that for a moment.
const ARENA_BYTES: u64 = 64 << 20;
const ARENAS_PER_CORE: usize = 8;

static HAS_ONE_ARENA: AtomicBool = AtomicBool::new(false);

/// For a program that has told glibc to keep all threads in one arena.
#[cfg(feature = "internals")]
pub fn note_one_arena() {
    HAS_ONE_ARENA.store(true, Relaxed);
}

/// What the allocator will take of a cap on address space, for this many more threads.
fn arena_bytes(root: &Path, threads: usize) -> u64 {
    let has_one = HAS_ONE_ARENA.load(Relaxed)
        || std::env::var_os("MALLOC_ARENA_MAX").is_some_and(|most| most == "1");
    let is_capped = field(&read(root, "proc/self/limits"), "Max address space").is_some();
    if threads == 0 || has_one || !is_capped || !cfg!(target_env = "gnu") {
        return 0;
    }
    (threads.min(ARENAS_PER_CORE * threads::cores()) as u64 + 1) * ARENA_BYTES
}

/// Fails if `needed` more bytes are known not to be there.
pub(crate) fn ensure(needed: u64) -> Result<(), Error> {
    ensure_for_run(needed, 0)
}

/// Like [`ensure`], for a run that will also start this many threads.
pub(crate) fn ensure_for_run(needed: u64, threads: usize) -> Result<(), Error> {
    let root = Path::new("/");
    let mappable = mappable(root);
    ensure_within(needed, unused(root).into_iter().chain(mappable).min())?;
    let (stacks, Some(mappable)) = (threads as u64 * THREAD_BYTES, mappable) else { return Ok(()) };
    let (with_arenas, left) = (stacks + arena_bytes(root, threads), mappable - needed);
    let need = match left {
        _ if stacks > left => format!("their stacks need {}", Bytes::from(stacks)),
        _ if with_arenas > left => {
            format!("without MALLOC_ARENA_MAX=1 they need {}", Bytes::from(with_arenas))
        }
        _ => return Ok(()),
    };
    Err(Error::threads(
        threads,
        format!("{need}, and the memory limit (ulimit) leaves {}", Bytes::from(left)),
    ))
}

/// Like [`ensure`], but leaves out the `ulimit`s, as for a file in memory.
#[cfg(feature = "internals")]
pub(crate) fn ensure_unused(needed: u64) -> Result<(), Error> {
    ensure_within(needed, unused(Path::new("/")))
}

/// Like [`ensure`], but heeds only the `ulimit`s, which are exact.
pub(crate) fn ensure_mappable(needed: u64) -> Result<(), Error> {
    ensure_within(needed, mappable(Path::new("/")))
}

fn ensure_within(needed: u64, available: Option<u64>) -> Result<(), Error> {
    match available {
        Some(bytes) if bytes < needed => Err(Error::OutOfMemory { needed, available }),
        _ => Ok(()),
    }
}

/// For memory that is taken bit by bit: looks ahead now and then, so that it fails in good time.
#[derive(Default)]
pub(crate) struct Budget {
    left: u64,
    is_forced: bool,
}

impl Budget {
    const INSTALMENT: u64 = 8 << 20;

    /// A forced one heeds only the `ulimit`s.
    pub(crate) fn new(is_forced: bool) -> Self {
        Self { left: 0, is_forced }
    }

    /// Call it before taking the bytes.
    pub(crate) fn spend(&mut self, bytes: u64) -> Result<(), Error> {
        if bytes > self.left {
            self.left = bytes.max(Self::INSTALMENT);
            let needed = self.left + Self::INSTALMENT;
            if self.is_forced { ensure_mappable(needed) } else { ensure(needed) }?;
        }
        self.left -= bytes;
        Ok(())
    }
}

/// Sets a vector's length, with an error instead of an abort if there is no room.
pub(crate) fn resize<T: Clone>(items: &mut Vec<T>, len: usize, filler: T) -> Result<(), Error> {
    reserve(items, len.saturating_sub(items.len()))?;
    items.resize(len, filler);
    Ok(())
}

/// Makes room for `more` items, with an error instead of an abort if there is none.
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Error> {
    items
        .try_reserve(more)
        .map_err(|_| Error::refused_memory(more.saturating_mul(size_of::<T>()) as u64))
}

fn read(folder: &Path, file: &str) -> String {
    fs::read_to_string(folder.join(file)).unwrap_or_default()
}

/// The real memory that is free for this process.
fn unused(root: &Path) -> Option<u64> {
    let free =
        field(&read(root, "proc/meminfo"), "MemAvailable:").map(|kibibytes| kibibytes * 1024);
    let cgroups = read(root, "proc/self/cgroup");
    cgroups.lines().filter_map(|line| under_cgroup(root, line)).chain(free).min()
}

/// What the `ulimit`s still allow.
fn mappable(root: &Path) -> Option<u64> {
    let limits = read(root, "proc/self/limits");
    let room = |(limit, used)| {
        let limit = field(&limits, limit)?;
        Some(limit.saturating_sub(field(&read(root, "proc/self/status"), used)? * 1024 + HEADROOM))
    };
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .into_iter()
        .filter_map(room)
        .min()
}

/// The room in the cgroup that a line of `/proc/self/cgroup` names, and in those above it.
fn under_cgroup(root: &Path, line: &str) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
    let (mount, limit, usage, cache) = match controllers {
        "" => (
            "",
            "memory.max",
            "memory.current",
            &["active_file ", "inactive_file ", "slab_reclaimable "][..],
        ),
        _ if controllers.split(',').any(|controller| controller == "memory") => {
            let cache = &["total_active_file ", "total_inactive_file "][..];
            ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", cache)
        }
        _ => return None,
    };
    let room = |group: &Path| {
        let folder = root.join("sys/fs/cgroup").join(mount).join(group);
        let read = |file| read(&folder, file);
        // Version 1 writes "no limit" as nearly 2^63.
        let limit = field(&read(limit), "").filter(|&limit| limit < 1 << 62)?;
        // Usage counts cached files and names, which the kernel gives up on demand. Version 1 does
        // not tell how much the names take.
        let statistics = read("memory.stat");
        let cached = cache.iter().filter_map(|name| field(&statistics, name)).sum();
        Some(limit.saturating_sub(field(&read(usage), "")?.saturating_sub(cached)))
    };
    Path::new(group).ancestors().filter_map(room).min()
}

/// The number that follows `name` at the start of a line.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn available_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in
            [("proc/meminfo", "MemFree: 1 kB\nMemAvailable: 1000 kB\n")].iter().chain(files)
        {
            fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
            fs::write(root.path().join(path), text).unwrap();
        }
        mappable(root.path()).or(unused(root.path()))
    }

    #[test]
    fn without_limits_it_is_the_free_memory_if_known() {
        assert_eq!(available_with(&[]), Some(1_024_000));
        assert_eq!(available_with(&[("proc/meminfo", "")]), None);
    }

    #[test]
    fn a_parent_cgroup_v2_limits_it_and_cached_files_do_not_count() {
        let files = [
            ("proc/self/cgroup", "0::/jobs/one\n"),
            ("sys/fs/cgroup/jobs/one/memory.max", "max\n"),
            ("sys/fs/cgroup/jobs/memory.max", "9000\n"),
            ("sys/fs/cgroup/jobs/memory.current", "8000\n"),
            (
                "sys/fs/cgroup/jobs/memory.stat",
                "anon 2500\ninactive_file 4000\nactive_file 1000\nslab_reclaimable 500\n",
            ),
        ];
        assert_eq!(available_with(&files), Some(6_500));
    }

    #[test]
    fn a_container_with_cgroup_v1_sees_its_limit_at_the_mount() {
        let files = [
            ("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "2000\n"),
        ];
        assert_eq!(available_with(&files), Some(7_000));
    }

    #[test]
    fn a_ulimit_limits_it() {
        let files = [
            (
                "proc/self/limits",
                "Max data size  unlimited  unlimited\nMax address space  5000000  9000000  bytes\n",
            ),
            ("proc/self/status", "VmSize:\t 2 kB\nVmData:\t 1 kB\n"),
        ];
        assert_eq!(available_with(&files), Some(5_000_000 - 2_048 - HEADROOM));
    }
}
