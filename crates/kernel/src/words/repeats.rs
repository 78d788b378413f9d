//! The few references that repeat one k-mer so often that an index would slow down for all.
//!
//! An index meets every two equal k-mers singly. These references stay out of it, and their scores
//! come from a table of their k-mers, in one pass over the other sequences.

use protmetric_alphabet::Encoded;
use protmetric_kword::tally;
use rayon::prelude::*;

use super::{WordKernel, table::Tables};
use crate::Error;

/// With more, repeats are the collection's nature, and the index takes a route that suits them.
const MOST: usize = 16;

/// A pass over all residues costs as much as so many meetings for each.
const MEETINGS_PER_RESIDUE: usize = 8;

#[derive(Default)]
pub(super) struct Repeats {
    /// Their places among the references.
    pub(super) places: Vec<usize>,
    letters: Vec<Encoded>,
}

impl Repeats {
    pub(super) fn among(kernel: &WordKernel, references: &[Encoded]) -> Result<Self, Error> {
        let residues: usize = references.iter().map(|x| x.codes().len()).sum();
        let (whole, limit) = (&kernel.subsets[0], (MEETINGS_PER_RESIDUE * residues) as f64);
        let mut places = Vec::new();
        for (place, x) in references.iter().enumerate() {
            if kernel.mismatches > 0 && (x.codes().len() as f64).powi(2) > limit {
                let mut codes = Vec::new();
                whole.push_codes(x.codes(), &mut codes);
                let counts = tally(codes, whole.words())?;
                let meetings: f64 = counts.data().iter().map(|&n| f64::from(n).powi(2)).sum();
                places.extend((meetings > limit).then_some(place));
            }
        }
        let letters = places.iter().map(|&place| references[place].clone()).collect();
        Ok(if places.len() <= MOST { Self { places, letters } } else { Self::default() })
    }

    /// For each of them, its kernel with each of `others`.
    pub(super) fn against(
        &self,
        kernel: &WordKernel,
        others: &[Encoded],
    ) -> Result<Vec<Vec<f64>>, Error> {
        let scores = |repeat| {
            let tables = Tables::new(kernel, &self.letters, &vec![(repeat, 1.0)])?;
            Ok(others.par_iter().map(|other| tables.whole(other.codes())).collect())
        };
        (0..self.letters.len()).map(scores).collect()
    }
}
