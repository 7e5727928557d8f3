//! Runs plain Rust with wider registers where the processor has them.
#![allow(unsafe_code)]

/// Calls `work`, compiled for AVX2 if that is available. Only what is inlined into it benefits.
#[inline]
pub(crate) fn with_wide_registers<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "avx2,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: both features have just been detected.
        return unsafe { with_avx2(work) };
    }
    work()
}
