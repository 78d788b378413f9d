//! Weighted support sequences as tables of word weights, one for each subset of places.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use foldhash::HashMap;
use protmetric_alphabet::{Encoded, Sequence};
use protmetric_pairwise::Pages;
use rayon::prelude::*;

use super::{
    WordKernel,
    joined::join,
    subset::{Subset, runs},
};
use crate::{Error, Projection, WindowScorer};

/// Four amino acids, or nine bases. A larger array would miss the cache more than hashing does.
const MOST_DENSE: usize = 1 << 18;
/// Five amino acids.
const MOST_JOINED: usize = 1 << 22;

pub(super) struct Tables {
    kernel: Arc<WordKernel>,
    tables: Vec<(Subset, Table)>,
    /// Whether its model's budget has room for the joined table.
    may_join: bool,
    /// The residues that have been scored.
    scored: AtomicUsize,
    joined: OnceLock<Option<(Subset, Table)>>,
}

enum Table {
    Dense(Vec<f64>),
    Sparse(HashMap<usize, f64>),
    Joined(Pages<f64>),
}

impl Table {
    fn new(subset: &Subset, support: &[Encoded], weights: &[f64]) -> Self {
        let each_word = |add: &mut dyn FnMut(&[usize], f64)| {
            let mut codes = Vec::new();
            for (letters, weight) in support.iter().zip(weights) {
                codes.clear();
                subset.push_codes(letters.codes(), &mut codes);
                add(&codes, weight * subset.weight as f64);
            }
        };
        if subset.words() <= MOST_DENSE {
            let mut table = vec![0.0; subset.words()];
            each_word(&mut |codes, weight| codes.iter().for_each(|&code| table[code] += weight));
            return Self::Dense(table);
        }
        let mut table = HashMap::default();
        table.reserve(support.iter().map(|x| x.codes().len()).sum::<usize>().min(subset.words()));
        each_word(&mut |codes, weight| {
            codes.iter().for_each(|&code| *table.entry(code).or_default() += weight);
        });
        Self::Sparse(table)
    }

    fn add_to(&self, codes: &[usize], weights: &mut [f64]) {
        let words = weights.iter_mut().zip(codes);
        let table = match self {
            Self::Dense(table) => &table[..],
            Self::Joined(joined) => &joined[..],
            Self::Sparse(table) => {
                return words.for_each(|(weight, code)| *weight += table.get(code).unwrap_or(&0.0));
            }
        };
        words.for_each(|(weight, &code)| *weight += table[code]);
    }
}

impl Tables {
    pub(super) fn new(
        kernel: Arc<WordKernel>,
        support: &[&Sequence],
        weights: &[f64],
    ) -> Result<Self, Error> {
        let support = kernel.encode(support)?;
        let table = |subset: &Subset| (subset.clone(), Table::new(subset, &support, weights));
        let tables = kernel.subsets.par_iter().map(table).collect();
        Ok(Self { kernel, tables, may_join: false, scored: 0.into(), joined: OnceLock::new() })
    }

    /// One table that gives the bits of all the others together, once enough has been scored to
    /// repay making it.
    fn joined(&self, residues: usize) -> Option<&(Subset, Table)> {
        let [(whole, Table::Sparse(sparse)), parts @ ..] = &self.tables[..] else { return None };
        if !self.may_join || self.scored.fetch_add(residues, Relaxed) < whole.words() / 8 {
            return None;
        }
        let make = || {
            let dense = parts.iter().map(|(subset, table)| match table {
                Table::Dense(weights) => Some((subset, &weights[..])),
                _ => None,
            });
            let joined = join(whole, sparse, &dense.collect::<Option<Vec<_>>>()?)?;
            Some((whole.clone(), Table::Joined(joined)))
        };
        self.joined.get_or_init(make).as_ref()
    }

    /// For each span of the kernel's patterns, the sum of the weights of the words before each place.
    fn running_sums(&self, letters: &[u8]) -> impl Iterator<Item = (usize, Vec<f64>)> {
        let (mut codes, joined) = (Vec::with_capacity(letters.len()), self.joined(letters.len()));
        self.tables.chunk_by(|a, b| a.0.span == b.0.span).map(move |tables| {
            let (span, mut sums) = (tables[0].0.span, vec![0.0; letters.len() + 1]);
            let tables = joined.map_or(tables, std::slice::from_ref);
            for run in runs(letters, span) {
                let (weights, run) = (&mut sums[run.start + 1..], &letters[run]);
                for (subset, table) in tables {
                    codes.clear();
                    subset.push_codes(run, &mut codes);
                    table.add_to(&codes, weights);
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

impl WindowScorer for Tables {
    fn windows(
        &self,
        x: &Sequence,
        width: usize,
        starts: &[usize],
    ) -> Result<Vec<Projection>, Error> {
        let x = self.kernel.letters(x)?;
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

    fn reserve(&mut self, budget: &mut usize) {
        let words = self.tables[0].0.words();
        let gains = (MOST_DENSE + 1..=MOST_JOINED).contains(&words) && self.kernel.mismatches > 0;
        let left = budget.checked_sub(words.saturating_mul(size_of::<f64>())).filter(|_| gains);
        (self.may_join, *budget) = (left.is_some(), left.unwrap_or(*budget));
    }
}
