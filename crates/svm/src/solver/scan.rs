//! The two passes over all variables that each step makes.
//!
//! Ties go to the first position and nothing is fused, so every vector width takes the same steps.

use fearless_simd::prelude::*;

use super::dual::Dual;

/// Stands in where equal items, or a kernel that is not positive definite, give no curvature.
pub(super) const LEAST_CURVATURE: f64 = 1e-12;

/// A length in whole vectors of the widest kind.
pub(super) fn padded(len: usize) -> usize {
    len.next_multiple_of(8)
}

/// The strongest pull on a variable that can rise, and the weakest on one that can fall.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub riser: usize,
    pub high: f64,
    pub low: f64,
}

impl Ends {
    /// At the optimum it is not above 0.
    pub fn gap(self) -> f64 {
        self.high - self.low
    }
}

#[inline(always)]
pub(super) fn ends<S: Simd>(simd: S, dual: &mut Dual) -> Ends {
    let zeros = vec![0.0; dual.pull.len()];
    update(simd, dual, 0.0, [&zeros; 2])
}

/// Brings `pull` up to date after a step between two variables, and finds the new ends.
#[inline(always)]
pub(super) fn update<S: Simd>(simd: S, dual: &mut Dual, step: f64, rows: [&[f64]; 2]) -> Ends {
    let lanes = S::f64s::LEN;
    let (mut high, mut low) = (Greatest::new(simd), S::f64s::splat(simd, f64::INFINITY));
    let rows = rows[0].chunks_exact(lanes).zip(rows[1].chunks_exact(lanes));
    let masks = dual.may_rise.chunks_exact(lanes).zip(dual.may_fall.chunks_exact(lanes));
    for ((pulls, (up, down)), (rise, fall)) in
        dual.pull.chunks_exact_mut(lanes).zip(rows).zip(masks)
    {
        let pull = load(simd, pulls) - (load(simd, up) - load(simd, down)) * step;
        pull.store_slice(pulls);
        high.offer(pull + load(simd, rise));
        low = low.min(pull + load(simd, fall));
    }
    let (riser, high) = high.finish();
    Ends { riser, high, low: low.reduce_min() }
}

/// The variable whose fall, with the rise of `i`, gains most by a second-order estimate.
#[inline(always)]
pub(super) fn partner<S: Simd>(simd: S, dual: &Dual, i: usize, row: &[f64]) -> Option<usize> {
    let lanes = S::f64s::LEN;
    let (top, never) =
        (S::f64s::splat(simd, dual.pull[i]), S::f64s::splat(simd, f64::NEG_INFINITY));
    let (own, mut best) = (dual.diagonal[i], Greatest::new(simd));
    let pulls = dual.pull.chunks_exact(lanes).zip(dual.may_fall.chunks_exact(lanes));
    let kernels = dual.diagonal.chunks_exact(lanes).zip(row.chunks_exact(lanes));
    for ((pull, fall), (diagonal, row)) in pulls.zip(kernels) {
        let slope = top - (load(simd, pull) + load(simd, fall));
        let curvature = (load(simd, diagonal) + own - load(simd, row) * 2.0).max(LEAST_CURVATURE);
        best.offer(slope.simd_gt(0.0).select(slope * slope / curvature, never));
    }
    let (j, gain) = best.finish();
    (gain >= 0.0).then_some(j)
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64]) -> S::f64s {
    S::f64s::from_slice(simd, values)
}

/// The greatest of the values offered, and its position.
struct Greatest<S: Simd> {
    values: S::f64s,
    positions: S::f64s,
    next: S::f64s,
}

impl<S: Simd> Greatest<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let next = S::f64s::from_fn(simd, |lane| lane as f64);
        Self { values: S::f64s::splat(simd, f64::NEG_INFINITY), positions: next, next }
    }

    #[inline(always)]
    fn offer(&mut self, values: S::f64s) {
        self.positions = values.simd_gt(self.values).select(self.next, self.positions);
        self.values = values.max(self.values);
        self.next += S::f64s::LEN as f64;
    }

    #[inline(always)]
    fn finish(self) -> (usize, f64) {
        let greatest = self.values.reduce_max();
        let first = self.values.simd_eq(greatest).select(self.positions, self.next).reduce_min();
        // Nothing equals a NaN, which only overflow can bring.
        (if greatest.is_finite() { first as usize } else { 0 }, greatest)
    }
}
