//! Turns letters, decimals and modes into the integer problem that `dp` solves, and back.

use std::{borrow::Cow, fmt, sync::Arc};

use protmetric_alphabet::{Sequence, SubstitutionMatrix};

use crate::{
    Error, Gaps, Item, Mode,
    dp::{LETTERS, Recurrence, Table, Weights},
};

pub(crate) const MOST_DECIMALS: u32 = 9;

/// The letter of each code.
const ALPHABET: &[u8; LETTERS] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ*";

/// Without a row of its own, one of these scores as X, and X as a protein matrix's mean.
const UNKNOWN: &[u8] = b"XBZJUO*";

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Scoring {
    pub mode: Mode,
    /// Bit c is set if the matrix can score code c.
    scored: u32,
    /// The power of ten by which scores and costs are multiplied.
    scale: i64,
    /// What each residue adds to a global score: see [`Recurrence::global`].
    extend: i64,
    pub recurrence: Recurrence,
    /// Only for [`Mode::LocalSum`].
    weights: Option<Weights>,
}

impl Scoring {
    pub fn new(mode: Mode, matrix: &SubstitutionMatrix, gaps: Gaps) -> Result<Self, Error> {
        let rows = ALPHABET.map(|letter| {
            let stand_in = if UNKNOWN.contains(&letter) { b'X' } else { letter };
            [letter, stand_in].into_iter().find(|&row| matrix.score(row, row).is_some())
        });
        let score = |a: usize, b: usize| matrix.score(rows[a]?, rows[b]?);

        let mut scale = scale_of(gaps.open(), || "the cost of opening a gap".into())?;
        scale = scale.max(scale_of(gaps.extend(), || "the cost of extending a gap".into())?);
        for (a, b) in (0..LETTERS).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let [x, y] = [a, b].map(|code| char::from(rows[code].unwrap_or_default()));
            let what = || format!("the score of {x} and {y}");
            scale = scale.max(scale_of(score(a, b).unwrap_or(0.0), what)?);
        }

        let whole = |value: f64| (value * scale as f64).round() as i64;
        let cells = (0..LETTERS * LETTERS).filter_map(|cell| score(cell / LETTERS, cell % LETTERS));
        let mean = cells.clone().sum::<f64>() / cells.count().max(1) as f64;
        let table = tabulate(|a, b| whole(score(a, b).unwrap_or(mean)));
        let (open, extend) = (whole(gaps.open()), whole(gaps.extend()));
        let recurrence = match mode {
            Mode::Global => Recurrence::global(table, open, extend),
            _ => Recurrence::local(table, open, extend),
        };
        let is_protein = (0..LETTERS).all(|code| rows[code].is_some() || !is_known(code as u8));
        let is_scored = |code: usize| rows[code].is_some() || is_protein;
        let scored = (0..LETTERS).map(|code| u32::from(is_scored(code)) << code).sum();
        let weights = match mode {
            Mode::LocalSum(beta) => Some(
                Weights::new(&recurrence, beta.get() / scale as f64)
                    .ok_or(Error::Beta(beta.get()))?,
            ),
            _ => None,
        };
        let extend = if recurrence.is_local() { 0 } else { extend };
        Ok(Self { mode, scored, scale, extend, recurrence, weights })
    }

    /// β and the weights, if alignments are to be summed.
    pub fn sum(&self) -> Option<(f64, &Weights)> {
        let Mode::LocalSum(beta) = self.mode else { return None };
        Some((beta.get(), self.weights.as_ref()?))
    }

    /// The sequence as codes. Any two that pass can be aligned.
    pub fn encode(&self, sequence: &Sequence, item: Item) -> Result<Arc<[u8]>, Error> {
        let codes: Arc<[u8]> = sequence.as_bytes().iter().map(|&letter| code(letter)).collect();
        if self.scored != (1 << LETTERS) - 1
            && let Some(at) = codes.iter().position(|&code| self.scored & (1 << code) == 0)
        {
            let letter = sequence.as_bytes()[at].into();
            return Err(Error::UnknownLetter { item, letter, residue: at + 1 });
        }
        let steps = codes.len() as f64 + 1.0;
        let step = (self.recurrence.largest_step() + self.extend + 1) as f64;
        let base = if self.mode == Mode::Identity { steps } else { 1.0 };
        if step * steps * base > 2_f64.powi(62) {
            return Err(Error::TooLong { item, length: codes.len() });
        }
        Ok(codes)
    }

    /// The scaled score of a sequence against itself without gaps.
    pub fn diagonal(&self, codes: &[u8]) -> i64 {
        let table = self.recurrence.table();
        codes.iter().map(|&code| table[code as usize][code as usize] - 2 * self.extend).sum()
    }

    /// The problem for alignments of at most `most_pairs` pairs.
    ///
    /// For identity, a value has two digits in base `most_pairs + 1`: the score, and the identical
    /// pairs. One maximum then finds both, with no traceback.
    pub fn counting(&self, most_pairs: usize) -> Cow<'_, Recurrence> {
        let (base, plain) = (most_pairs as i64 + 1, &self.recurrence);
        if self.mode != Mode::Identity {
            return Cow::Borrowed(plain);
        }
        let digits = |a: usize, b: usize| {
            plain.table()[a][b] * base + i64::from(a == b && is_known(a as u8))
        };
        Cow::Owned(Recurrence::local(tabulate(digits), plain.open() * base, plain.extend() * base))
    }

    /// What a pair's value in [that problem](Self::counting) stands for.
    pub fn outcome(&self, value: i64, most_pairs: usize, a: &[u8], b: &[u8]) -> f64 {
        match self.mode {
            Mode::Identity if a == b => 0.0,
            Mode::Identity => {
                let identical = value % (most_pairs as i64 + 1);
                1.0 - identical as f64 / a.len().min(b.len()).max(1) as f64
            }
            _ => self.finish(value, a, b),
        }
    }

    /// The score that a pair's integer value stands for.
    pub fn finish(&self, value: i64, a: &[u8], b: &[u8]) -> f64 {
        (value - self.extend * (a.len() + b.len()) as i64) as f64 / self.scale as f64
    }
}

impl fmt::Debug for Scoring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scoring").field("mode", &self.mode).finish_non_exhaustive()
    }
}

/// The code of a sequence's letter.
#[inline(always)]
pub(crate) fn code(letter: u8) -> u8 {
    letter.wrapping_sub(b'A').min(LETTERS as u8 - 1)
}

/// Whether a code stands for one particular residue.
#[inline(always)]
pub(crate) fn is_known(code: u8) -> bool {
    !UNKNOWN.contains(&ALPHABET[usize::from(code)])
}

fn tabulate(cell: impl Fn(usize, usize) -> i64) -> Table {
    std::array::from_fn(|a| std::array::from_fn(|b| cell(a, b)))
}

/// The least power of ten that makes a value whole.
fn scale_of(value: f64, what: impl Fn() -> String) -> Result<i64, Error> {
    let mut scales = (0..=MOST_DECIMALS).map(|decimals| 10_i64.pow(decimals));
    let exact = scales.find(|&scale| (value * scale as f64).round() / scale as f64 == value);
    exact.filter(|_| value.abs() < 1e6).ok_or_else(|| Error::Inexact { what: what(), value })
}
