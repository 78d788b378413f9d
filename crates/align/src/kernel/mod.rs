//! The dynamic programming. `cell` holds the recurrence, and two drivers lay it over vectors:
//! `lanes` for many targets at once, and `striped` for one pair.

mod cell;
mod lanes;
mod packing;
mod profile;
mod recurrence;
mod striped;

use fearless_simd::{Level, dispatch, prelude::*};
pub(crate) use packing::Packing;
pub(crate) use recurrence::{LETTERS, Recurrence, Table, Width};

/// Calls a driver with the SIMD level, the integer type and the mode as generic arguments.
macro_rules! specialise {
    ($level:expr, $recurrence:expr, $driver:ident($($argument:expr),*) as $cell:ty) => {
        if $recurrence.is_local() {
            dispatch!($level, simd => $driver::run::<_, $cell, true>(simd, $recurrence, $($argument),*))
        } else {
            dispatch!($level, simd => $driver::run::<_, $cell, false>(simd, $recurrence, $($argument),*))
        }
    };
}

/// How many cells of this width a vector holds.
pub(crate) fn lane_count(level: Level, width: Width) -> usize {
    fn bytes<S: Simd>(_: S) -> usize {
        S::u8s::LEN
    }
    dispatch!(level, simd => bytes(simd)) >> width as usize
}

/// The value of one pair, in as wide a type as it needs.
pub(crate) fn pair(level: Level, recurrence: &Recurrence, a: &[u8], b: &[u8]) -> i64 {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    if short.is_empty() {
        return if long.is_empty() { 0 } else { recurrence.border() };
    }
    let mut width = Width::I16;
    loop {
        width = recurrence.narrowest(width, short.len());
        let value = match width {
            Width::I8 | Width::I16 => specialise!(level, recurrence, striped(long, short) as i16),
            Width::I32 => specialise!(level, recurrence, striped(long, short) as i32),
            Width::I64 => specialise!(level, recurrence, striped(long, short) as i64),
        };
        if recurrence.is_exact(value, width) {
            return value;
        }
        width = width.wider();
    }
}

/// Writes the value of each query against each packed target, a row of `out` for each query.
///
/// Values that are not [exact](Recurrence::is_exact) have overflowed.
pub(crate) fn packed(
    level: Level,
    recurrence: &Recurrence,
    width: Width,
    queries: &[&[u8]],
    packing: &Packing,
    out: &mut [i64],
) {
    match width {
        Width::I8 => specialise!(level, recurrence, lanes(queries, packing, out) as i8),
        Width::I16 => specialise!(level, recurrence, lanes(queries, packing, out) as i16),
        Width::I32 => specialise!(level, recurrence, lanes(queries, packing, out) as i32),
        Width::I64 => specialise!(level, recurrence, lanes(queries, packing, out) as i64),
    }
}
