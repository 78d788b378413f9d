//! Subsets of one weight and size, side by side in one vector.

use protmetric_kword::tally;
use sprs::CsVec;

use super::subset::{Subset, runs};
use crate::Error;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layer {
    pub(super) weight: i128,
    subsets: Vec<Subset>,
}

impl Layer {
    pub(super) fn all(subsets: &[Subset]) -> Vec<Self> {
        let alike = subsets.chunk_by(|a, b| (a.weight, a.words()) == (b.weight, b.words()));
        let layers = alike.flat_map(|alike| alike.chunks(usize::MAX / alike[0].words()));
        layers.map(|subsets| Self { weight: subsets[0].weight, subsets: subsets.into() }).collect()
    }

    pub(super) fn count(&self, letters: &[u8]) -> Result<CsVec<u32>, Error> {
        let (mut columns, mut counts, words) = (Vec::new(), Vec::new(), self.subsets[0].words());
        for (number, subset) in self.subsets.iter().enumerate() {
            let mut codes = Vec::with_capacity(letters.len());
            for run in runs(letters, subset.span) {
                subset.push_codes(&letters[run], &mut codes);
            }
            let found = tally(codes, words)?;
            columns.extend(found.indices().iter().map(|code| number * words + code));
            counts.extend_from_slice(found.data());
        }
        Ok(CsVec::new(self.subsets.len() * words, columns, counts))
    }
}
