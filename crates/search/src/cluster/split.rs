//! Training and test sets between which no pair of proteins meets the thresholds.

use std::collections::BTreeSet;

use protmetric_alphabet::Sequence;
use protmetric_pairwise::Run;

use super::{
    Clustering, Distinct, Thresholds,
    deal::deal,
    groups::{group, merge},
    matcher::{Matcher, REMOTE},
};
use crate::{Database, Error, Settings};

/// A protein this short may share no seed with a match.
const SHORT: usize = 130;

/// The result of [`Thresholds::split`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Split {
    /// For each protein, its set: a position among the shares that were asked for.
    pub sets: Vec<usize>,
    /// The clusters, each of which lies within one set.
    pub clustering: Clustering,
    /// The number of proteins in the largest group. One that exceeds its set's share skews the split.
    pub largest_group: usize,
    /// The matching pairs that the search across the sets found. Their groups were merged and moved
    /// to one set, until a last search found none.
    pub leaks_mended: usize,
}

impl Thresholds {
    /// Deals whole [groups](Self::groups) at random into sets of about the given shares, such as
    /// `[0.8, 0.1, 0.1]`. It then searches across the sets for pairs that meet the thresholds,
    /// whichever of the two is covered, and mends what it finds. The same seed gives the same sets.
    ///
    /// # Errors
    ///
    /// Unless there are two shares or more that sum to 1, or as for [`cluster`](Self::cluster).
    pub fn split<S: AsRef<Sequence>>(
        self,
        run: Run<'_>,
        proteins: &[S],
        shares: &[f64],
        seed: u64,
    ) -> Result<Split, Error> {
        let value: f64 = shares.iter().sum();
        if shares.len() < 2
            || !shares.iter().all(|&share| share >= 0.0)
            || (value - 1.0).abs() > 0.011
        {
            let allowed = "1, of two shares or more that are not negative";
            return Err(Error::Setting { what: "the sum of a split's shares", allowed, value });
        }
        let distinct = Distinct::new(proteins);
        let matcher = Matcher::new(self, &distinct.sequences);
        let (clustering, mut groups) = group(run, &distinct, &matcher)?;
        let sizes = |numbers: &[usize]| {
            let mut sizes = vec![0; numbers.iter().max().map_or(0, |last| last + 1)];
            distinct.numbers.iter().for_each(|&protein| sizes[numbers[protein]] += 1);
            sizes
        };

        let numbers = groups.clone().numbers();
        let dealt = deal(&sizes(&numbers), shares, seed);
        let mut sets: Vec<_> = numbers.iter().map(|&group| dealt[group]).collect();
        // A leak has an end outside the largest set; and after a move, an end that has moved.
        let largest = (0..shares.len()).rev().max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        let mut suspects: Vec<_> =
            (0..sets.len()).filter(|&at| Some(sets[at]) != largest).collect();
        let mut leaks_mended = 0;
        while !suspects.is_empty() {
            let before = groups.clone().numbers();
            leaks_mended +=
                merge(run, &matcher, &suspects, &mut groups, |a, b| sets[a] != sets[b])?;

            for (a, b) in self.hidden_leaks(run, &distinct.sequences, &suspects, &sets)? {
                groups.join(a, b);
                leaks_mended += 1;
            }

            // Merged groups follow the largest of them.
            let (after, sizes) = (groups.clone().numbers(), sizes(&before));
            let mut leaders = vec![(0, 0); sets.len()];
            for (protein, &group) in after.iter().enumerate() {
                leaders[group] = leaders[group].max((sizes[before[protein]], sets[protein]));
            }
            suspects = (0..sets.len()).filter(|&at| sets[at] != leaders[after[at]].1).collect();
            suspects.iter().for_each(|&moved| sets[moved] = leaders[after[moved]].1);
        }
        let largest_group = sizes(&groups.numbers()).into_iter().max().unwrap_or(0);
        let sets = distinct.numbers.iter().map(|&protein| sets[protein]).collect();
        Ok(Split { sets, clustering, largest_group, leaks_mended })
    }

    /// The suspects' leaks that have too few seeds to be sure of: all at a remote identity, and
    /// otherwise those of short proteins.
    fn hidden_leaks(
        self,
        run: Run<'_>,
        proteins: &[&Sequence],
        suspects: &[usize],
        sets: &[usize],
    ) -> Result<Vec<(usize, usize)>, Error> {
        let all = Vec::from_iter(0..proteins.len());
        let search = |queries, targets| self.search_across(run, proteins, [queries, targets], sets);
        if self.identity < REMOTE {
            return search(suspects, &all);
        }
        let short = all.iter().filter(|&&at| proteins[at].len() <= SHORT);
        let (suspect, other): (Vec<_>, Vec<_>) =
            short.partition(|at| suspects.binary_search(at).is_ok());
        Ok([search(&suspect, &all)?, search(&other, suspects)?].concat())
    }

    /// The matching pairs of a query and a target in another set, by a full homology search.
    fn search_across(
        self,
        run: Run<'_>,
        proteins: &[&Sequence],
        [queries, targets]: [&[usize]; 2],
        sets: &[usize],
    ) -> Result<Vec<(usize, usize)>, Error> {
        // E-values are for all proteins, however few the targets.
        let database_size =
            Some(proteins.iter().map(|protein| protein.len()).sum::<usize>().max(1));
        let (top, identity) = (usize::MAX, self.identity);
        let settings = Settings { top, identity, database_size, ..Settings::default() };
        let pick = |numbers: &[usize]| Vec::from_iter(numbers.iter().map(|&at| proteins[at]));
        let mut leaks = Vec::new();
        for set in BTreeSet::from_iter(queries.iter().map(|&at| sets[at])) {
            let queries = Vec::from_iter(queries.iter().copied().filter(|&at| sets[at] == set));
            let others = Vec::from_iter(targets.iter().copied().filter(|&at| sets[at] != set));
            let found = Database::new(&pick(&others))?.search(run, &pick(&queries), &settings)?;
            for (query, matches) in queries.into_iter().zip(found) {
                let covered = matches
                    .iter()
                    .filter(|m| m.query_coverage.max(m.reference_coverage) >= self.coverage);
                leaks.extend(covered.map(|found| (query, others[found.reference])));
            }
        }
        Ok(leaks)
    }
}
