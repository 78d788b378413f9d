//! Weighted support sequences as tables of word weights, one for each subset of places.

use std::{
    ops::Range,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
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
use crate::{Error, Projection, Terms, WindowScorer, Windows};

/// Four amino acids, or nine bases. A larger array would miss the cache more than hashing does.
const MOST_DENSE: usize = 1 << 18;
/// Five amino acids.
const MOST_JOINED: usize = 1 << 22;

pub(super) struct Functions {
    pub(super) kernel: Arc<WordKernel>,
    pub(super) tables: Vec<Tables>,
}

/// One decision function.
pub(super) struct Tables {
    tables: Vec<(Subset, Table)>,
    /// The dense tables, end to end, so that they fill huge pages.
    dense: Pages<f64>,
    /// Whether its model's budget has room for the joined table.
    may_join: bool,
    /// The residues that have been scored.
    scored: AtomicUsize,
    joined: OnceLock<Option<(Subset, Table)>>,
}

enum Table {
    Dense(Range<usize>),
    Sparse(HashMap<usize, f64>),
    Joined(Pages<f64>),
}

impl Table {
    fn add_to(&self, dense: &[f64], codes: &[usize], weights: &mut [f64]) {
        let words = weights.iter_mut().zip(codes);
        let table = match self {
            Self::Dense(range) => &dense[range.clone()],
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
        kernel: &WordKernel,
        support: &[Encoded],
        terms: &Terms,
    ) -> Result<Self, Error> {
        let size = |subset: &Subset| Some(subset.words()).filter(|&words| words <= MOST_DENSE);
        let total: usize = kernel.subsets.iter().filter_map(size).sum();
        let mut dense = Pages::zeros(total.max(1) as u128)?;
        let (mut rest, mut parts) = (&mut dense[..], Vec::new());
        for subset in &kernel.subsets {
            let start = total.max(1) - rest.len();
            parts.push((subset, start, size(subset).and_then(|size| rest.split_off_mut(..size))));
        }
        let table = |(subset, start, dense): (&Subset, usize, Option<&mut [f64]>)| {
            let each_word = |add: &mut dyn FnMut(&[usize], f64)| {
                let mut codes = Vec::new();
                for &(at, weight) in terms {
                    codes.clear();
                    subset.push_codes(support[at].codes(), &mut codes);
                    add(&codes, weight * subset.weight as f64);
                }
            };
            if let Some(table) = dense {
                each_word(&mut |codes, weight| {
                    codes.iter().for_each(|&code| table[code] += weight)
                });
                return (subset.clone(), Table::Dense(start..start + table.len()));
            }
            let residues: usize = terms.iter().map(|term| support[term.0].codes().len()).sum();
            let mut table = HashMap::default();
            table.reserve(residues.min(subset.words()));
            each_word(&mut |codes, weight| {
                codes.iter().for_each(|&code| *table.entry(code).or_default() += weight);
            });
            (subset.clone(), Table::Sparse(table))
        };
        let tables = parts.into_par_iter().map(table).collect();
        Ok(Self { tables, dense, may_join: false, scored: 0.into(), joined: OnceLock::new() })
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
                Table::Dense(range) => Some((subset, &self.dense[range.clone()])),
                _ => None,
            });
            let joined = join(whole, sparse, &dense.collect::<Option<Vec<_>>>()?)?;
            Some((whole.clone(), Table::Joined(joined)))
        };
        self.joined.get_or_init(make).as_ref()
    }

    /// The function's value on a whole sequence.
    pub(super) fn whole(&self, letters: &[u8]) -> f64 {
        self.running_sums(letters).map(|(_, sums)| sums[letters.len()]).sum()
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
                    table.add_to(&self.dense, &codes, weights);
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

impl WindowScorer for Functions {
    fn windows(&self, x: &Sequence, wanted: &[Windows]) -> Result<Vec<Projection>, Error> {
        let (x, mut all) = (self.kernel.letters(x)?, Vec::new());
        for Windows { function, width, starts } in wanted.iter().filter(|x| !x.starts.is_empty()) {
            let (first, own) = (all.len(), self.kernel.own_in_windows(x.codes(), *width, starts)?);
            all.extend(own.into_iter().map(|own| Projection { sum: 0.0, own }));
            for (span, sums) in self.tables[*function].running_sums(x.codes()) {
                let words = (width + 1).saturating_sub(span);
                for (window, &start) in all[first..].iter_mut().zip(starts) {
                    window.sum += sums[start + words] - sums[start];
                }
            }
        }
        Ok(all)
    }

    fn word_length(&self) -> usize {
        self.kernel.subsets.iter().map(|subset| subset.span).fold(1, usize::max)
    }

    fn windows_per_width(&self) -> usize {
        32
    }

    fn reserve(&mut self, budget: &mut usize) {
        let words = self.kernel.subsets[0].words();
        let gains = (MOST_DENSE + 1..=MOST_JOINED).contains(&words) && self.kernel.mismatches > 0;
        for tables in self.tables.iter_mut().filter(|_| gains) {
            let left = budget.checked_sub(words * size_of::<f64>());
            (tables.may_join, *budget) = (left.is_some(), left.unwrap_or(*budget));
        }
    }
}
