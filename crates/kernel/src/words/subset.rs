//! A word kernel as a weighted sum of spectrum kernels, each on some of a window's places.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use protmetric_alphabet::Alphabet;
use protmetric_kword::Words;

use super::neighbours::{choose, subset_weights, subsets};
use crate::Error;

/// Enough for any mismatch kernel on proteins.
const MOST_SUBSETS: u128 = 1 << 14;

/// Some places of a window. Two windows that agree at all of them add `weight` to the kernel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Subset {
    pub(super) weight: i128,
    /// The length of the window.
    pub(super) span: usize,
    pub(super) places: Vec<usize>,
    pub(super) letters: u8,
}

impl Subset {
    /// All that count under `m` mismatches.
    pub(super) fn all(words: &Words, m: usize) -> Result<Vec<Self>, Error> {
        let (letters, pattern) = (words.alphabet().size(), words.pattern());
        let (k, span, places) = (pattern.k(), pattern.span(), Vec::from_iter(pattern.offsets()));
        if m > k {
            return Err(Error::TooManyMismatches { k, m });
        }
        let count = (0..=k.min(2 * m)).map(|d| choose(k, d).unsigned_abs()).sum();
        if count > MOST_SUBSETS {
            return Err(Error::TooManySubsets { k, m, subsets: count });
        }
        let weights = subset_weights(letters, k, m).into_iter().enumerate();
        let all = weights.filter(|size| size.1 != 0).flat_map(|(left_out, weight)| {
            let subset = move |places| Self { weight, span, places, letters: letters as u8 };
            subsets(&places, k - left_out).into_iter().map(subset)
        });
        Ok(all.collect())
    }

    /// The number of words that its letters can spell.
    pub(super) fn words(&self) -> usize {
        usize::from(self.letters).pow(self.places.len() as u32)
    }

    /// Appends the code of its letters in each window that has no unknown letter.
    pub(super) fn push_codes(&self, letters: &[u8], codes: &mut Vec<usize>) {
        for run in runs(letters, self.span).map(|run| &letters[run]) {
            self.push_codes_at(run, 0..run.len() + 1 - self.span, codes);
        }
    }

    /// The same for the windows at some starts in a run of known letters.
    pub(super) fn push_codes_at(&self, run: &[u8], starts: Range<usize>, codes: &mut Vec<usize>) {
        if starts.is_empty() {
            return;
        }
        let (size, end) = (usize::from(self.letters), codes.len());
        codes.resize(end + starts.len(), 0);
        dispatch!(Level::new(), _ => for &place in &self.places {
            for (code, &letter) in codes[end..].iter_mut().zip(&run[starts.start + place..]) {
                *code = *code * size + usize::from(letter);
            }
        });
    }
}

/// The stretches of known letters that hold a window of `span`.
pub(super) fn runs(letters: &[u8], span: usize) -> impl Iterator<Item = Range<usize>> {
    let ends = memchr::memchr_iter(Alphabet::UNKNOWN, letters).chain([letters.len()]);
    let runs = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end));
    runs.filter(move |run| run.len() >= span)
}
