//! The local recurrence with sums for maxima and products for sums, in floating point.

use std::ops::{Add, Mul};

use fearless_simd::prelude::*;

use super::{
    cell::Step,
    extended::Extended,
    recurrence::{LETTERS, Recurrence},
};

/// The weight of the empty alignment in the lanes. So small a unit nearly doubles their range.
pub(super) const UNIT: f64 = f64::from_bits((1023 - 900) << 52);

/// exp(β·score) of each two codes and of a gap's positions. Padding weighs 0.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Weights {
    pairs: [[f64; LETTERS + 1]; LETTERS],
    open: f64,
    extend: f64,
}

/// Weights are never NaN.
impl Eq for Weights {}

impl Weights {
    /// The largest size of β·score whose weight a [`Extended`] can be multiplied by.
    pub const STEEPEST: f64 = 300.0;

    /// `None` if a weight would be out of range.
    pub fn new(recurrence: &Recurrence, beta: f64) -> Option<Self> {
        let weight = |score: i64| (beta * score as f64).exp();
        let row = |scores: [i64; LETTERS]| {
            std::array::from_fn(|code| scores.get(code).copied().map_or(0.0, weight))
        };
        (beta * recurrence.largest_step() as f64 <= Self::STEEPEST).then(|| Self {
            pairs: recurrence.table().map(row),
            open: weight(-recurrence.open()),
            extend: weight(-recurrence.extend()),
        })
    }

    /// The logarithm of one pair's sum, however large, a cell at a time.
    pub fn ln_sum(&self, a: &[u8], b: &[u8]) -> f64 {
        let sums = Sums { unit: Extended::ONE, open: self.open, extend: self.extend };
        let (mut row, mut total) = (vec![(Extended::ONE, Extended::ZERO); b.len()], Extended::ONE);
        for &letter in a {
            let weights = &self.pairs[usize::from(letter)];
            let (mut diagonal, mut across) = (Extended::ONE, Extended::ZERO);
            for ((above, down), &other) in row.iter_mut().zip(b) {
                let weight = weights[usize::from(other)];
                let cell = sums.step(diagonal, weight, &mut across, down, &mut total);
                diagonal = std::mem::replace(above, cell);
            }
        }
        total.ln()
    }
}

/// The recurrence's constants, for cells of type `V` and weights of type `W`.
struct Sums<V, W> {
    unit: V,
    open: W,
    extend: W,
}

impl<V: Copy + Add<Output = V> + Mul<W, Output = V>, W: Copy> Sums<V, W> {
    /// A cell holds all that the next pair can continue. A gap across may follow one down, but not
    /// the reverse, so each alignment counts once. Gaps pay for opening when they end.
    #[inline(always)]
    fn step(&self, diagonal: V, weight: W, across: &mut V, down: &mut V, total: &mut V) -> V {
        let paired = diagonal * weight;
        let in_column = paired + *down * self.open;
        let cell = in_column + self.unit + *across * self.open;
        *down = paired + *down * self.extend;
        *across = in_column + *across * self.extend;
        *total = *total + paired;
        cell
    }
}

/// The recurrence for a target in each lane. A sum that overflows is infinite or NaN.
pub(super) struct InLanes<'a, S: Simd> {
    weights: &'a Weights,
    sums: Sums<S::f64s, S::f64s>,
    no_gap: S::f64s,
}

impl<'a, S: Simd> InLanes<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, weights: &'a Weights) -> Self {
        let unit = S::f64s::splat(simd, UNIT);
        let (open, extend) =
            (S::f64s::splat(simd, weights.open), S::f64s::splat(simd, weights.extend));
        Self { weights, sums: Sums { unit, open, extend }, no_gap: S::f64s::splat(simd, 0.0) }
    }
}

impl<S: Simd> Step<S> for InLanes<'_, S> {
    type Vector = S::f64s;
    type Value = f64;
    const LOCAL: bool = true;

    #[inline(always)]
    fn start(&self) -> [S::f64s; 3] {
        [self.sums.unit, self.sums.unit, self.no_gap]
    }

    #[inline(always)]
    fn scores(&self, simd: S, codes: &[u8], mut put: impl FnMut(usize, S::f64s)) {
        for (letter, weights) in self.weights.pairs.iter().enumerate() {
            put(letter, S::f64s::from_fn(simd, |lane| weights[usize::from(codes[lane])]));
        }
    }

    #[inline(always)]
    fn step(
        &self,
        diagonal: S::f64s,
        weight: S::f64s,
        [across, down, total]: [&mut S::f64s; 3],
    ) -> S::f64s {
        self.sums.step(diagonal, weight, across, down, total)
    }

    #[inline(always)]
    fn value(&self, sum: f64, _: i64) -> f64 {
        sum
    }
}
