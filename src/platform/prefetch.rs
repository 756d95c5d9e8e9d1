//! Asks the CPU to start loading memory that will be needed soon. It never changes a result.

/// Any address will do, valid or not. Off x86-64 this does nothing.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "there is no safe way to prefetch")]
    // SAFETY: every x86-64 CPU has the instruction, and it neither reads nor faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}

/// The same for memory that will be written, so that other cores give up their copies early too.
#[inline(always)]
pub(crate) fn prefetch_to_write<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "the intrinsic falls back to a prefetch for reading")]
    // SAFETY: it neither reads nor faults, and an x86-64 CPU that lacks it does nothing.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
    }
    let _ = address;
}
