//! A word kernel as a weighted sum of plain dot products.

use protmetric_alphabet::{Alphabet, Encoded, Sequence};
use protmetric_kword::{Words, tally};
use sprs::CsVec;

use super::neighbours::{choose, subset_weights, subsets};
use crate::Error;

/// Enough for any kernel on proteins.
const MOST_SUBSETS: u128 = 1 << 14;

/// Counts of the letters at some subsets of a window's places, side by side in one vector.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layer {
    pub(super) weight: i128,
    letters: usize,
    subsets: Vec<Subset>,
    dimension: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Subset {
    span: usize,
    places: Vec<usize>,
    first_column: usize,
    columns: usize,
}

impl Layer {
    pub(super) fn all(words: &[Words], m: usize) -> Result<Vec<Self>, Error> {
        let mut layers: Vec<Self> = Vec::new();
        for words in words {
            let (letters, pattern) = (words.alphabet().size(), words.pattern());
            let (k, places) = (pattern.k(), pattern.offsets().collect::<Vec<_>>());
            if m > k {
                return Err(Error::TooManyMismatches { k, m });
            }
            let count = (0..=k.min(2 * m)).map(|d| choose(k, d).unsigned_abs()).sum();
            if count > MOST_SUBSETS {
                return Err(Error::TooManySubsets { k, m, subsets: count });
            }
            let weights = subset_weights(letters, k, m).into_iter().enumerate();
            for (left_out, weight) in weights.filter(|layer| layer.1 != 0) {
                let columns = letters.pow((k - left_out) as u32);
                for places in subsets(&places, k - left_out) {
                    let fits = |layer: &Self| {
                        (layer.weight, layer.subsets[0].columns) == (weight, columns)
                            && layer.dimension.checked_add(columns).is_some()
                    };
                    let found = layers.iter().position(fits).unwrap_or_else(|| {
                        layers.push(Self { weight, letters, subsets: Vec::new(), dimension: 0 });
                        layers.len() - 1
                    });
                    let Self { subsets, dimension, .. } = &mut layers[found];
                    let (span, first_column) = (pattern.span(), *dimension);
                    subsets.push(Subset { span, places, first_column, columns });
                    *dimension += columns;
                }
            }
        }
        Ok(layers)
    }

    pub(super) fn most_words(&self, sequence: &Sequence) -> u128 {
        self.subsets.iter().map(|subset| subset.columns.min(sequence.len()) as u128).sum()
    }

    pub(super) fn count(&self, sequence: &Encoded) -> Result<CsVec<u32>, Error> {
        let (mut columns, mut counts) = (Vec::new(), Vec::new());
        for subset in &self.subsets {
            let mut codes = Vec::with_capacity(sequence.codes().len());
            let runs = sequence.codes().split(|&letter| letter == Alphabet::UNKNOWN);
            for run in runs.filter(|run| run.len() >= subset.span) {
                let start = codes.len();
                codes.resize(start + run.len() + 1 - subset.span, 0);
                for &place in &subset.places {
                    for (code, &letter) in codes[start..].iter_mut().zip(&run[place..]) {
                        *code = *code * self.letters + usize::from(letter);
                    }
                }
            }
            let found = tally(codes, subset.columns)?;
            columns.extend(found.indices().iter().map(|code| subset.first_column + code));
            counts.extend_from_slice(found.data());
        }
        Ok(CsVec::new(self.dimension, columns, counts))
    }
}
