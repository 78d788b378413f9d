//! Aligns one pair, with each lane holding a stripe of consecutive rows.
//!
//! A column is first filled as if no gap came down from the stripes above. A scan across the lanes
//! then finds those gaps, and the next column applies them as it reads the cells. Gaps that turn
//! from down to across are missed, but turning the other way costs the same.

use fearless_simd::prelude::*;

use super::{
    cell::{Cell, Step, Vector},
    gotoh::Rules,
    recurrence::{LETTERS, PADDING, Recurrence},
};

/// The best alignment of a pair.
pub(crate) struct Best {
    pub value: i64,
    /// The fewest residues of the target that hold one of this value.
    pub end: usize,
}

/// Neither sequence may be empty.
#[inline(always)]
pub(super) fn run<S: Simd, T: Cell, const LOCAL: bool>(
    simd: S,
    recurrence: &Recurrence,
    query: &[u8],
    target: &[u8],
) -> Best {
    let lanes = Vector::<S, T>::LEN;
    let height = query.len().div_ceil(lanes);
    let rules = Rules::<S, T, LOCAL>::new(simd, recurrence);

    let mut profile = vec![rules.zero; LETTERS * height];
    for row in 0..height {
        let mut codes = [PADDING; 32];
        codes
            .iter_mut()
            .zip(query[row..].iter().step_by(height))
            .for_each(|(to, &code)| *to = code);
        rules.scores(simd, &codes, |letter, scores| profile[letter * height + row] = scores);
    }

    let by_rows =
        |rows: usize| rules.extension(simd, recurrence.extend().saturating_mul(rows as i64));
    let (by_one, to_bottom) = (by_rows(1), by_rows(height - 1));
    let by_stripes = [1, 2, 4, 8, 16].map(|stripes| by_rows(stripes * height));
    let no_gap = rules.border_gap[0];

    let mut column = vec![(rules.border, rules.border_gap); height];
    let (mut best, mut corner) = (rules.zero, rules.zero[0]);
    // The gap that enters each stripe from above, in the column last filled.
    let mut entering = rules.border_gap;
    let (mut record, mut end) = (rules.zero, 0);
    for (position, &letter) in target.iter().enumerate() {
        let bottom = column[height - 1].0.max(to_bottom.apply(entering));
        let mut diagonal = bottom.shift_elements_right::<1>(corner);
        corner = rules.border[0];
        let mut down = rules.border_gap;
        let scores = &profile[usize::from(letter) * height..][..height];
        for ((cell, across), &score) in column.iter_mut().zip(scores) {
            let left = cell.max(entering);
            entering = by_one.apply(entering);
            *cell = rules.step(diagonal, score, [across, &mut down, &mut best]);
            diagonal = left;
        }
        if LOCAL && best.simd_gt(record).any_true() {
            (record, end) = (Vector::<S, T>::splat(simd, best.reduce_max()), position + 1);
        }

        entering = down.shift_elements_right::<1>(no_gap);
        macro_rules! reach {
            ($($round:literal)*) => {$(
                if 1 << $round < lanes {
                    let farther = entering.shift_elements_right::<{ 1 << $round }>(no_gap);
                    entering = entering.max(by_stripes[$round].apply(farther));
                }
            )*};
        }
        reach!(0 1 2 3 4);
    }

    if LOCAL {
        return Best { value: rules.value(record[0]), end };
    }
    let last = query.len() - 1;
    let cell = column[last % height].0.max(entering)[last / height];
    Best { value: rules.value(cell), end: target.len() }
}
