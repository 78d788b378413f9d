//! The dynamic programming. `gotoh` holds the recurrence, and two drivers lay it over vectors:
//! `lanes` for many targets at once, and `striped` for one pair, which `trace` follows back. `sum` holds its twin, which adds
//! alignments up in place of choosing the best.

mod ceiling;
mod cell;
mod extended;
mod gotoh;
mod lanes;
mod packing;
mod profile;
mod recurrence;
mod striped;
mod sum;
mod trace;

use fearless_simd::{Level, dispatch, prelude::*};
pub(crate) use packing::Packing;
pub(crate) use recurrence::{LETTERS, Recurrence, Table, Width};
use striped::Best;
pub(crate) use sum::Weights;
pub use trace::Operation;
pub(crate) use trace::Path;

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

/// Calls a driver for one pair in ever wider types, until its value is exact.
macro_rules! widening {
    ($level:expr, $recurrence:expr, $driver:ident($query:expr, $target:expr)) => {{
        let mut width = Width::I16;
        loop {
            width = $recurrence.narrowest(width, $query.len().min($target.len()));
            let found = match width {
                Width::I8 | Width::I16 => {
                    specialise!($level, $recurrence, $driver($query, $target) as i16)
                }
                Width::I32 => specialise!($level, $recurrence, $driver($query, $target) as i32),
                Width::I64 => specialise!($level, $recurrence, $driver($query, $target) as i64),
            };
            if $recurrence.is_exact(found.value, width) {
                break found;
            }
            width = width.wider();
        }
    }};
}

/// How many cells of this width a vector holds.
pub(crate) fn lane_count(level: Level, width: Width) -> usize {
    fn bytes<S: Simd>(_: S) -> usize {
        S::u8s::LEN
    }
    dispatch!(level, simd => bytes(simd)) >> width as usize
}

/// The value of one pair.
pub(crate) fn pair(level: Level, recurrence: &Recurrence, a: &[u8], b: &[u8]) -> i64 {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    best(level, recurrence, long, short).value
}

/// Aligns one pair, in as wide a type as it needs.
pub(crate) fn best(level: Level, recurrence: &Recurrence, query: &[u8], target: &[u8]) -> Best {
    if query.is_empty() || target.is_empty() {
        return Best { value: if query == target { 0 } else { recurrence.border() }, end: 0 };
    }
    widening!(level, recurrence, striped(query, target))
}

/// As [`best`], with traceback.
pub(crate) fn path(level: Level, recurrence: &Recurrence, query: &[u8], target: &[u8]) -> Path {
    if !query.is_empty() && !target.is_empty() {
        widening!(level, recurrence, trace(query, target))
    } else if recurrence.is_local() {
        Path::default()
    } else {
        Path::gap(best(level, recurrence, query, target).value, query.len(), target.len())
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

/// An upper bound on the value of a query against each target, and mostly the value itself. `None`
/// unless the recurrence is local, and in small numbers.
pub(crate) fn ceilings(
    level: Level,
    recurrence: &Recurrence,
    query: &[u8],
    targets: &[&[u8]],
) -> Option<Vec<i64>> {
    let limit = ceiling::limit(recurrence)?;
    let packing = Packing::new(targets, lane_count(level, Width::I8));
    let mut values = vec![0; targets.len()];
    dispatch!(level, simd => {
        lanes::fill(simd, &ceiling::Ceilings::new(simd, recurrence, limit), &[query], &packing, &mut values);
    });
    for &target in &packing.unpacked {
        values[target] = pair(level, recurrence, query, targets[target]);
    }
    Some(values)
}

/// The logarithm of the sum for each query and each of so many packed targets, row after row.
///
/// Those that are not finite have overflowed.
pub(crate) fn ln_sums(
    level: Level,
    weights: &Weights,
    queries: &[&[u8]],
    packing: &Packing,
    targets: usize,
) -> impl Iterator<Item = f64> + use<> {
    let mut sums = vec![sum::UNIT; queries.len() * targets];
    dispatch!(level, simd => {
        lanes::fill(simd, &sum::InLanes::new(simd, weights), queries, packing, &mut sums);
    });
    let ln_unit = sum::UNIT.ln();
    sums.into_iter().map(move |sum| sum.ln() - ln_unit)
}
