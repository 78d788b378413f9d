//! What an alignment scores once biased composition and short repeats are allowed for.

use std::ops::Range;

use fearless_simd::{Level, dispatch, i8x32, i16x32, prelude::*, u8x32};

use super::parameters::Parameters;
use crate::{
    Alignment, BACKGROUND, Operation,
    dp::{LETTERS, Table},
    scoring::code,
};

/// The neighbours on each side that give a residue's local composition.
const REACH: usize = 20;
/// Repeats of a period under this are allowed for.
const PERIOD: usize = 16;

/// In nats: what chance gives an alignment that is shifted by a period.
const SHIFTED_BY_CHANCE: f32 = 6.0;
/// An ordinary residue's mean odds against its neighbours are up to this. From its square on, they
/// count in full.
const ORDINARY_ODDS: f32 = 1.4;
const UNIT: f32 = 1024.0;

/// A matrix, in the forms that the corrections need.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Bias {
    parameters: Parameters,
    /// λ without gaps, which turns scores into log-odds.
    ungapped: f32,
    scores: [[i8; 32]; LETTERS],
    /// Each letter's mean score in ordinary proteins.
    means: [f32; LETTERS],
    /// exp(λ·score), in units of 1 / [`UNIT`], so that sliding sums are exact.
    odds: [[i32; 32]; LETTERS],
}

impl Bias {
    pub fn new(table: &Table, parameters: Parameters) -> Self {
        let scores = table.map(|row| std::array::from_fn(|b| row.get(b).map_or(-1, |&s| s as i8)));
        let means = scores.map(|row| {
            let of =
                |&(letter, share): &(u8, f64)| share * f64::from(row[usize::from(code(letter))]);
            BACKGROUND.iter().map(of).sum::<f64>() as f32
        });
        let ungapped = ungapped_lambda(&scores);
        let odds = |score: i8| (UNIT * (ungapped * f32::from(score)).exp()) as i32;
        Self { parameters, ungapped, scores, means, odds: scores.map(|row| row.map(odds)) }
    }

    /// The score of the best stretch of an alignment, when each pair loses its residues' bias, less
    /// what the alignment scores above chance when it is shifted by a few residues.
    pub fn corrected(&self, alignment: &Alignment) -> f64 {
        dispatch!(Level::new(), simd => self.run(simd, alignment))
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, alignment: &Alignment) -> f64 {
        let [query, reference] = alignment.sequences().each_ref().map(|s| s.as_bytes());
        let (rows, columns) = (alignment.query(), alignment.reference());
        let (own, other) =
            (self.biases(query, rows.clone()), self.biases(reference, columns.clone()));
        let around = columns.start as isize - PERIOD as isize..(columns.end + PERIOD) as isize;
        let letter = |at: isize| reference.get(usize::try_from(at).ok()?);
        let around: Vec<_> =
            around.map(|at| letter(at).map_or(LETTERS as u8, |&l| code(l))).collect();

        // A lane for each shift, from −16 to 15.
        let zero = i16x32::splat(simd, 0);
        let (mut shifted, mut tops) = (zero, zero);
        let (mut i, mut j, mut owed, mut cell, mut best) = (0, 0, 0.0_f32, 0_i64, 0);
        for &(operation, count) in alignment.runs() {
            if operation != Operation::Pair {
                *(if operation == Operation::Insertion { &mut i } else { &mut j }) += count;
                let Parameters { open, extend, .. } = self.parameters;
                cell = (cell - (open + extend * (count - 1) as f64) as i64).max(0);
                continue;
            }
            for _ in 0..count {
                // Cells are whole numbers, so each pair takes over what rounding left of the last.
                owed += (own[i] + other[j]) / 2.0;
                let bias = owed.round_ties_even();
                owed -= bias;
                let row = &self.scores[usize::from(code(query[rows.start + i]))];
                cell =
                    (cell + i64::from(row[usize::from(around[j + PERIOD])]) - bias as i64).max(0);
                best = best.max(cell);

                let codes = u8x32::from_slice(simd, &around[j..j + 2 * PERIOD]);
                let scores = i8x32::from_slice(simd, row).swizzle_dyn(codes) - bias as i8;
                let (low, high) = scores.widen();
                shifted = shifted.saturating_add(low.combine(high)).max(zero);
                tops = tops.max(shifted);
                (i, j) = (i + 1, j + 1);
            }
        }

        // A repeat scores as well in both directions, and chance seldom does.
        let both = |period| f32::from(tops[PERIOD - period]) + f32::from(tops[PERIOD + period]);
        let repeat = (1..PERIOD).map(both).fold(0.0, f32::max) / 2.0;
        if repeat >= f32::from(i16::MAX) {
            return 0.0;
        }
        let chance = SHIFTED_BY_CHANCE / self.parameters.lambda as f32;
        best as f64 - f64::from((repeat - chance).max(0.0))
    }

    /// What each of some residues scores against its neighbours, above what it would in an ordinary
    /// protein. That is the mean score, unless a rare letter is common: then it is the mean odds.
    #[inline(always)]
    fn biases(&self, letters: &[u8], range: Range<usize>) -> Vec<f32> {
        let at = |position: usize| letters.get(position).map(|&letter| usize::from(code(letter)));
        let mut window = Window::default();
        for entering in (range.start.saturating_sub(REACH)..range.start + REACH).filter_map(at) {
            window.add(self, entering, 1);
        }
        let mut biases = Vec::with_capacity(range.len());
        for position in range {
            if let Some(entering) = at(position + REACH) {
                window.add(self, entering, 1);
            }
            let own = usize::from(code(letters[position]));
            let sum = window.scores[own] - i32::from(self.scores[own][own]);
            let others = (window.count - 1) as f32;
            let mut bias = (sum as f32 - others * self.means[own]) / (2 * REACH) as f32;
            let odds =
                (window.odds[own] - self.odds[own][own]) as f32 / (UNIT * 2.0 * REACH as f32);
            if odds > ORDINARY_ODDS {
                let counted = odds.min((odds / ORDINARY_ODDS).powi(2));
                bias = bias.max(counted.ln() / self.ungapped);
            }
            biases.push(bias);
            if let Some(leaving) = position.checked_sub(REACH).and_then(at) {
                window.add(self, leaving, -1);
            }
        }
        biases
    }
}

/// The λ at which exp(λ·score) has a mean of 1 in ordinary proteins, by bisection.
fn ungapped_lambda(scores: &[[i8; 32]; LETTERS]) -> f32 {
    let mean = |lambda: f64| {
        let pairs = BACKGROUND.iter().flat_map(|a| BACKGROUND.iter().map(move |b| (a, b)));
        let score = |a, b| f64::from(scores[usize::from(code(a))][usize::from(code(b))]);
        pairs.map(|(a, b)| a.1 * b.1 * (lambda * score(a.0, b.0)).exp()).sum::<f64>()
    };
    let steps = (1..=12).map(|bit| 0.5_f64.powi(bit));
    steps.fold(0.0, |lambda, step| if mean(lambda + step) < 1.0 { lambda + step } else { lambda })
        as f32
}

/// Some residues, and each letter's summed scores and odds against them.
#[derive(Default)]
struct Window {
    count: i32,
    scores: [i32; 32],
    odds: [i32; 32],
}

impl Window {
    #[inline(always)]
    fn add(&mut self, bias: &Bias, code: usize, times: i32) {
        self.count += times;
        for letter in 0..32 {
            self.scores[letter] += times * i32::from(bias.scores[code][letter]);
            self.odds[letter] += times * bias.odds[code][letter];
        }
    }
}
