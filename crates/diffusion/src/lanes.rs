//! The SIMD layout in which a [`GraphKernel`](crate::GraphKernel) multiplies 16 vectors at once.
//!
//! A sparse product is bound by following indices, so each index is followed once for [`LANES`]
//! vectors. Lanes never mix and nothing is fused or reordered: a vector gives the same bits in any
//! lane and under any instruction set.

use std::sync::Mutex;

use fearless_simd::{Simd, SimdBase, f64x8};
use protmetric_pairwise::Pages;
use rayon::prelude::*;

use crate::Error;

/// The number of vectors that are multiplied at once.
pub const LANES: usize = 16;

/// One node's entry in each of [`LANES`] vectors.
pub type Lanes = [f64; LANES];

/// Combines two rows lane by lane. Inlined into a function compiled for SIMD, it becomes SIMD.
#[doc(hidden)]
#[inline(always)]
pub fn zip(mut a: Lanes, b: &Lanes, combine: impl Fn(f64, f64) -> f64) -> Lanes {
    for lane in 0..LANES {
        a[lane] = combine(a[lane], b[lane]);
    }
    a
}

/// The smaller of two numbers that are not NaN, in one instruction.
#[doc(hidden)]
#[inline(always)]
pub fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The larger of two numbers that are not NaN, in one instruction.
#[doc(hidden)]
#[inline(always)]
pub fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Exchanges the rows and the lanes of a square.
#[doc(hidden)]
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, square: &[Lanes; LANES], out: &mut [Lanes; LANES]) {
    for (top, left) in [(0, 0), (8, 0), (0, 8), (8, 8)] {
        let mut rows = [f64x8::splat(simd, 0.0); 8];
        for (row, from) in rows.iter_mut().zip(&square[top..]) {
            *row = f64x8::from_slice(simd, &from[left..left + 8]);
        }
        // Three perfect shuffles transpose eight rows.
        for _ in 0..3 {
            let old = rows;
            for at in 0..4 {
                (rows[2 * at], rows[2 * at + 1]) = simd.interleave_f64x8(old[at], old[at + 4]);
            }
        }
        for (row, to) in rows.iter().zip(&mut out[left..]) {
            row.store_slice(&mut to[top..top + 8]);
        }
    }
}

/// So many rows within `memory`, which grows to hold them, starting where a cache line does.
#[doc(hidden)]
pub fn aligned(memory: &mut Vec<f64>, rows: usize) -> &mut [Lanes] {
    memory.resize(memory.len().max((rows + 1) * LANES), 0.0);
    let start = memory.as_ptr().align_offset(size_of::<Lanes>()).min(LANES);
    &mut memory[start..].as_chunks_mut().0[..rows]
}

/// `sum + factor × row`.
#[inline(always)]
pub(crate) fn add_scaled(sum: Lanes, factor: f64, row: &Lanes) -> Lanes {
    zip(sum, row, |sum, x| sum + factor * x)
}

/// Whether every lane holds `value`.
#[inline(always)]
pub(crate) fn all_are(row: &Lanes, value: f64) -> bool {
    row.iter().fold(true, |all, &x| all & (x == value))
}

/// Takes from each vector its mean under the rows' weights.
pub(crate) fn centre(vectors: &mut [Lanes], weight: impl Fn(usize) -> f64) {
    let (mut sum, mut total) = ([0.0; LANES], 0.0);
    for (node, row) in vectors.iter().enumerate() {
        sum = add_scaled(sum, weight(node), row);
        total += weight(node);
    }
    let mean = sum.map(|sum| sum / total);
    for row in vectors {
        *row = zip(*row, &mean, |x, mean| x - mean);
    }
}

/// Runs every job in the current rayon pool, lending each `rows` rows of scratch space, which hold
/// whatever an earlier job left there.
///
/// # Errors
///
/// If the system refuses the memory.
#[doc(hidden)]
pub fn for_each_with_scratch<J: Send>(
    jobs: impl ExactSizeIterator<Item = J> + Send,
    rows: usize,
    run: impl Fn(J, &mut [Lanes]) + Sync,
) -> Result<(), Error> {
    // Faults on small pages cost more than filling them, and only whole huge pages are given as such.
    const HUGE_PAGE: usize = (2 << 20) / size_of::<Lanes>();
    let padded = if rows < HUGE_PAGE / 4 { rows } else { rows.next_multiple_of(HUGE_PAGE) };
    let workers = rayon::current_num_threads().min(jobs.len());
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().ok()?.next();
    (0..workers).into_par_iter().try_for_each(|_| {
        let mut scratch = Pages::zeros(padded as u128)?;
        while let Some(job) = next() {
            run(job, &mut scratch[..rows]);
        }
        Ok(())
    })
}
