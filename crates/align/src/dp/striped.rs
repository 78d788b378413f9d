//! Aligns one pair, with each lane holding a stripe of consecutive rows.
//!
//! A column is first filled as if no gap came down from the stripes above. A scan across the lanes
//! then finds those gaps, and the next column applies them as it reads the cells.

use fearless_simd::prelude::*;

use super::{
    cell::{Cell, Step, Vector},
    gotoh::{Extension, Rules},
    recurrence::{LETTERS, PADDING, Recurrence},
};

/// The best alignment of a pair.
pub(crate) struct Best {
    pub value: i64,
    /// The fewest residues of the target that hold one of this value.
    pub end: usize,
}

/// A query, laid out in stripes.
pub(super) struct Stripes<S: Simd, T: Cell, const LOCAL: bool> {
    simd: S,
    pub rules: Rules<S, T, LOCAL>,
    /// The rows of a stripe.
    pub height: usize,
    length: usize,
    /// For each letter, its scores against each row of the stripes.
    profile: Vec<Vector<S, T>>,
    by_one: Extension<S, T, LOCAL>,
    to_bottom: Extension<S, T, LOCAL>,
    by_stripes: [Extension<S, T, LOCAL>; 5],
}

/// The column last filled, which is all that the next one needs.
#[derive(Clone)]
pub(super) struct Column<S: Simd, T: Cell> {
    /// For each row of the stripes, its cells and the gaps that leave them across.
    pub rows: Vec<(Vector<S, T>, Vector<S, T>)>,
    /// The gap that enters each stripe from above, which `rows` does not allow for yet.
    pub entering: Vector<S, T>,
    /// The residues of the target so far.
    position: usize,
}

impl<S: Simd, T: Cell, const LOCAL: bool> Stripes<S, T, LOCAL> {
    /// The query may not be empty.
    #[inline(always)]
    pub fn new(simd: S, recurrence: &Recurrence, query: &[u8]) -> Self {
        let height = query.len().div_ceil(Vector::<S, T>::LEN);
        let rules = Rules::<S, T, LOCAL>::new(simd, recurrence);

        let mut profile = vec![rules.zero; LETTERS * height];
        for row in 0..height {
            let mut codes = [PADDING; 32];
            let stripes = query[row..].iter().step_by(height);
            codes.iter_mut().zip(stripes).for_each(|(to, &code)| *to = code);
            rules.scores(simd, &codes, |letter, scores| profile[letter * height + row] = scores);
        }

        let by_rows =
            |rows: usize| rules.extension(simd, recurrence.extend().saturating_mul(rows as i64));
        let (by_one, to_bottom) = (by_rows(1), by_rows(height - 1));
        let by_stripes = [1, 2, 4, 8, 16].map(|stripes| by_rows(stripes * height));
        Self { simd, rules, height, length: query.len(), profile, by_one, to_bottom, by_stripes }
    }

    /// The column before the target's first residue.
    #[inline(always)]
    pub fn border(&self) -> Column<S, T> {
        let Rules { border, border_gap, .. } = self.rules;
        Column { rows: vec![(border, border_gap); self.height], entering: border_gap, position: 0 }
    }

    /// Moves a column on by one residue of the target, and raises `best` to its cells.
    #[inline(always)]
    pub fn advance(&self, column: &mut Column<S, T>, letter: u8, best: &mut Vector<S, T>) {
        let (rules, height) = (&self.rules, self.height);
        let mut entering = column.entering;
        let corner = if column.position == 0 { rules.zero[0] } else { rules.border[0] };
        let bottom = column.rows[height - 1].0.max(self.to_bottom.apply(entering));
        let mut diagonal = bottom.shift_elements_right::<1>(corner);
        let mut down = rules.border_gap;
        let scores = &self.profile[usize::from(letter) * height..][..height];
        for ((cell, across), &score) in column.rows.iter_mut().zip(scores) {
            let left = cell.max(entering);
            entering = self.by_one.apply(entering);
            *cell = rules.step(diagonal, score, [across, &mut down, best]);
            diagonal = left;
        }

        let no_gap = rules.border_gap[0];
        entering = down.shift_elements_right::<1>(no_gap);
        macro_rules! reach {
            ($($round:literal)*) => {$(
                if 1 << $round < Vector::<S, T>::LEN {
                    let farther = entering.shift_elements_right::<{ 1 << $round }>(no_gap);
                    entering = entering.max(self.by_stripes[$round].apply(farther));
                }
            )*};
        }
        reach!(0 1 2 3 4);
        (column.entering, column.position) = (entering, column.position + 1);
    }

    /// Fills the table, and shows `keep` each column with its position, from 1.
    #[inline(always)]
    pub fn fill(&self, target: &[u8], mut keep: impl FnMut(usize, &Column<S, T>)) -> Best {
        let (rules, mut column) = (&self.rules, self.border());
        let (mut best, mut record, mut end) = (rules.zero, rules.zero, 0);
        for &letter in target {
            self.advance(&mut column, letter, &mut best);
            keep(column.position, &column);
            if LOCAL && best.simd_gt(record).any_true() {
                record = Vector::<S, T>::splat(self.simd, best.reduce_max());
                end = column.position;
            }
        }
        if LOCAL {
            return Best { value: rules.value(record[0], 0), end };
        }
        let last = self.length - 1;
        let cell = column.rows[last % self.height].0.max(column.entering)[last / self.height];
        Best { value: rules.value(cell, 0), end: target.len() }
    }
}

/// Neither sequence may be empty.
#[inline(always)]
pub(super) fn run<S: Simd, T: Cell, const LOCAL: bool>(
    simd: S,
    recurrence: &Recurrence,
    query: &[u8],
    target: &[u8],
) -> Best {
    Stripes::<S, T, LOCAL>::new(simd, recurrence, query).fill(target, |_, _| {})
}
