//! Indexes and large tables of weights would otherwise spend their time waiting for memory.

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline]
    fn hint(_sse2: Sse2, address: *const i8) {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
);

/// Starts to fetch an element that is needed soon. It may lie past the end.
#[inline(always)]
pub fn prefetch<T>(table: &[T], place: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        hint(sse2, table.as_ptr().wrapping_add(place).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (table, place);
}
