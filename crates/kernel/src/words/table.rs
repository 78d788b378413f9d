//! Weighted support sequences as tables of word weights, one for each subset of places.

use std::sync::Arc;

use foldhash::HashMap;
use protmetric_alphabet::{Encoded, Sequence};
use rayon::prelude::*;

use super::{
    WordKernel,
    subset::{Subset, runs},
};
use crate::{Error, Folded, Projection};

/// Four amino acids, or nine bases. A larger array would miss the cache more than hashing does.
const MOST_DENSE: usize = 1 << 18;

pub(super) struct Tables {
    kernel: Arc<WordKernel>,
    /// One for each of the kernel's subsets.
    tables: Vec<Table>,
}

enum Table {
    Dense(Vec<f64>),
    Sparse(HashMap<usize, f64>),
}

impl Table {
    fn new(subset: &Subset, support: &[Encoded], weights: &[f64]) -> Self {
        let mut table = match subset.words() {
            words @ ..=MOST_DENSE => Self::Dense(vec![0.0; words]),
            _ => Self::Sparse(HashMap::default()),
        };
        let mut codes = Vec::new();
        for (letters, weight) in support.iter().map(Encoded::codes).zip(weights) {
            let weight = weight * subset.weight as f64;
            for run in runs(letters, subset.span) {
                subset.push_codes(&letters[run], &mut codes);
            }
            match &mut table {
                Self::Dense(table) => codes.drain(..).for_each(|code| table[code] += weight),
                Self::Sparse(table) => {
                    codes.drain(..).for_each(|code| *table.entry(code).or_default() += weight);
                }
            }
        }
        table
    }

    fn add_to(&self, codes: &[usize], weights: &mut [f64]) {
        let words = weights.iter_mut().zip(codes);
        match self {
            Self::Dense(table) => words.for_each(|(weight, &code)| *weight += table[code]),
            Self::Sparse(table) => {
                words.for_each(|(weight, code)| *weight += table.get(code).unwrap_or(&0.0));
            }
        }
    }
}

impl Tables {
    pub(super) fn new(
        kernel: Arc<WordKernel>,
        support: &[&Sequence],
        weights: &[f64],
    ) -> Result<Self, Error> {
        let support = kernel.encode(support)?;
        let table = |subset| Table::new(subset, &support, weights);
        Ok(Self { tables: kernel.subsets.par_iter().map(table).collect(), kernel })
    }

    /// For each span of the kernel's patterns, the sum of the weights of the words before each place.
    fn running_sums(&self, letters: &[u8]) -> impl Iterator<Item = (usize, Vec<f64>)> {
        let (mut tables, mut codes) = (self.tables.iter(), Vec::with_capacity(letters.len()));
        self.kernel.subsets.chunk_by(|a, b| a.span == b.span).map(move |subsets| {
            let (span, mut sums) = (subsets[0].span, vec![0.0; letters.len() + 1]);
            let runs = runs(letters, span);
            for (subset, table) in subsets.iter().zip(&mut tables) {
                for run in &runs {
                    codes.clear();
                    subset.push_codes(&letters[run.clone()], &mut codes);
                    table.add_to(&codes, &mut sums[run.start + 1..]);
                }
            }
            let mut total = 0.0;
            for sum in &mut sums {
                total += *sum;
                *sum = total;
            }
            (span, sums)
        })
    }
}

impl Folded for Tables {
    fn windows(
        &self,
        x: &Sequence,
        width: usize,
        starts: &[usize],
    ) -> Result<Vec<Projection>, Error> {
        let x = self.kernel.alphabet().encode(x);
        let own = self.kernel.own_in_windows(x.codes(), width, starts)?;
        let mut windows: Vec<_> = own.into_iter().map(|own| Projection { sum: 0.0, own }).collect();
        for (span, sums) in self.running_sums(x.codes()) {
            let words = (width + 1).saturating_sub(span);
            for (window, &start) in windows.iter_mut().zip(starts) {
                window.sum += sums[start + words] - sums[start];
            }
        }
        Ok(windows)
    }

    fn word_length(&self) -> usize {
        self.kernel.subsets.iter().map(|subset| subset.span).fold(1, usize::max)
    }

    fn windows_per_width(&self) -> usize {
        32
    }
}
