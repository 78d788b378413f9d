//! The two passes over all variables that each step makes.
//!
//! A new best is rare, so vectors only sift, and the few lanes that pass are then taken one by one.
//! That is exactly a plain loop in which ties go to the first, at every vector width.

use fearless_simd::{f64x8, prelude::*};

use super::dual::Dual;

pub(super) const LANES: usize = 8;
/// Stands in where equal items, or a kernel that is not positive definite, give no curvature.
pub(super) const LEAST_CURVATURE: f64 = 1e-12;

/// A length in whole vectors.
pub(super) fn padded(len: usize) -> usize {
    len.next_multiple_of(LANES)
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
    let mut ends = Ends { riser: 0, high: f64::NEG_INFINITY, low: f64::INFINITY };
    let rows = rows[0].as_chunks().0.iter().zip(rows[1].as_chunks().0);
    let masks = dual.may_rise.bytes.iter().zip(&dual.may_fall.bytes);
    let vectors = dual.pull.as_chunks_mut().0.iter_mut().zip(rows).zip(masks);
    for (vector, ((pulls, (up, down)), (&may_rise, &may_fall))) in vectors.enumerate() {
        let pull = load(simd, pulls) - (load(simd, up) - load(simd, down)) * step;
        pull.store_array(pulls);
        for lane in lanes(pull.simd_gt(ends.high).to_bitmask() as u8 & may_rise) {
            if pulls[lane] > ends.high {
                (ends.riser, ends.high) = (vector * LANES + lane, pulls[lane]);
            }
        }
        for lane in lanes(pull.simd_lt(ends.low).to_bitmask() as u8 & may_fall) {
            ends.low = ends.low.min(pulls[lane]);
        }
    }
    ends
}

/// The variable whose fall, with the rise of `i`, gains most: slope² / curvature.
#[inline(always)]
pub(super) fn partner<S: Simd>(simd: S, dual: &Dual, i: usize, row: &[f64]) -> Option<usize> {
    let (top, own) = (f64x8::splat(simd, dual.pull[i]), dual.diagonal[i]);
    let (mut partner, mut gain) = (None, 0.0);
    let kernels = dual.diagonal.as_chunks().0.iter().zip(row.as_chunks().0);
    let vectors = dual.pull.as_chunks().0.iter().zip(kernels).zip(&dual.may_fall.bytes);
    for (vector, ((pull, (diagonal, row)), &may_fall)) in vectors.enumerate() {
        let slope = top - load(simd, pull);
        let square = slope * slope.abs();
        let curvature = (load(simd, diagonal) + own - load(simd, row) * 2.0).max(LEAST_CURVATURE);
        for lane in lanes(square.simd_gt(curvature * gain).to_bitmask() as u8 & may_fall) {
            if square[lane] > curvature[lane] * gain && square[lane] / curvature[lane] > gain {
                (partner, gain) = (Some(vector * LANES + lane), square[lane] / curvature[lane]);
            }
        }
    }
    partner
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64; LANES]) -> f64x8<S> {
    f64x8::load_array_ref(simd, values)
}

/// The positions of the set bits, ascending.
#[inline(always)]
fn lanes(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (bits != 0).then(|| {
            std::hint::cold_path();
            let lane = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            lane
        })
    })
}

/// A bit for each variable, and so a byte for each vector.
pub(super) struct Flags {
    bytes: Vec<u8>,
}

impl Flags {
    pub fn new(len: usize) -> Self {
        Self { bytes: vec![0; len.div_ceil(LANES)] }
    }

    pub fn get(&self, i: usize) -> bool {
        self.bytes[i / LANES] >> (i % LANES) & 1 == 1
    }

    pub fn set(&mut self, i: usize, on: bool) {
        self.bytes[i / LANES] ^= u8::from(self.get(i) != on) << (i % LANES);
    }
}
