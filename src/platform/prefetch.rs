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
