//! Subsets that are shifts of each other spell the same words, except at the ends of a sequence.

use std::ops::Range;

use protmetric_alphabet::Encoded;
use protmetric_overlap::BagSource;

use super::subset::{Subset, runs};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shifts {
    /// The one that lies furthest left.
    first: Subset,
    /// How far each lies to the right of it, ascending.
    steps: Vec<usize>,
}

impl Shifts {
    pub(super) fn all(subsets: &[Subset]) -> Vec<Self> {
        let start = |subset: &Subset| subset.places.first().copied().unwrap_or(0);
        let shape = |subset: &&Subset| {
            (subset.span, Vec::from_iter(subset.places.iter().map(|place| place - start(subset))))
        };
        let mut subsets = Vec::from_iter(subsets);
        subsets.sort_by_key(|subset| (shape(subset), start(subset)));
        let shifts = |alike: &[&Subset]| Self {
            first: alike[0].clone(),
            steps: alike.iter().map(|subset| start(subset) - start(alike[0])).collect(),
        };
        subsets.chunk_by(|a, b| shape(a) == shape(b)).map(shifts).collect()
    }

    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    /// Appends the first subset's codes at some starts in each run. `starts` is given the run's
    /// number of windows, and the starts that all the subsets have.
    fn push<const N: usize>(
        &self,
        letters: &[u8],
        codes: &mut Vec<usize>,
        starts: impl Fn(usize, Range<usize>) -> [Range<usize>; N],
    ) {
        let last = self.steps[self.len() - 1];
        for run in runs(letters, self.first.span).map(|run| &letters[run]) {
            let windows = run.len() + 1 - self.first.span;
            for starts in starts(windows, last..windows.max(last)) {
                self.first.push_codes_at(run, starts, codes);
            }
        }
    }
}

/// The words of some sequences, with a family of bags for each set of shifts.
pub(super) struct Spelt<'a> {
    families: &'a [Shifts],
    sequences: &'a [Encoded],
    lengths: Vec<usize>,
}

impl<'a> Spelt<'a> {
    pub(super) fn new(families: &'a [Shifts], sequences: &'a [Encoded]) -> Self {
        Self { families, sequences, lengths: sequences.iter().map(|x| x.codes().len()).collect() }
    }
}

impl BagSource for Spelt<'_> {
    fn lengths(&self) -> &[usize] {
        &self.lengths
    }

    fn common(&self, family: usize, row: usize, codes: &mut Vec<usize>) {
        self.families[family].push(self.sequences[row].codes(), codes, |_, common| [common]);
    }

    fn own(&self, family: usize, member: usize, row: usize, codes: &mut Vec<usize>) {
        let (family, letters) = (&self.families[family], self.sequences[row].codes());
        let step = family.steps[member];
        family.push(letters, codes, |windows, common| {
            [step..common.start.min(step + windows), common.end..step + windows]
        });
    }
}
