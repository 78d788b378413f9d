//! Clusters that are merged wherever a member of one matches another.

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{Clusters, MemoryWatch, Progress, Run};
use rayon::prelude::*;

use super::{
    Clustering, Distinct, Thresholds, fusions,
    matcher::{Covering, Matcher},
};
use crate::Error;

/// The proteins that are searched between two updates of the groups.
const BATCH: usize = 4096;

impl Thresholds {
    /// The number of each protein's group, for cross-validation: its cluster, merged with every
    /// other whose representative one of its members matches.
    ///
    /// # Errors
    ///
    /// As for [`cluster`](Self::cluster).
    pub fn groups<S: AsRef<Sequence>>(
        self,
        run: Run<'_>,
        proteins: &[S],
    ) -> Result<Vec<usize>, Error> {
        let distinct = Distinct::new(proteins);
        let groups = group(run, &distinct, &Matcher::new(self, &distinct.sequences))?.1.numbers();
        Ok(distinct.numbers.iter().map(|&number| groups[number]).collect())
    }
}

pub(super) fn group(
    run: Run<'_>,
    distinct: &Distinct<'_>,
    matcher: &Matcher<'_>,
) -> Result<(Clustering, Clusters), Error> {
    let links = fusions::cluster_apart(run, matcher)?;
    let (mut groups, mut representatives) = (Clusters::new(links.len()), Vec::new());
    for (protein, link) in links.iter().enumerate() {
        match link {
            Some(link) => groups.join(protein, link.target),
            None => representatives.push(protein),
        }
    }
    merge(run, matcher, &representatives, &mut groups, |_, _| true)?;
    Ok((distinct.clustering(&links), groups))
}

/// Searches all proteins against some targets, and merges the groups of the `wanted` pairs that
/// match. Returns how many such pairs it took.
pub(super) fn merge(
    run: Run<'_>,
    matcher: &Matcher<'_>,
    targets: &[usize],
    groups: &mut Clusters,
    wanted: impl Fn(usize, usize) -> bool + Sync,
) -> Result<usize, Error> {
    let (mut index, memory) = (matcher.index(targets), MemoryWatch::start());
    for batch in targets.chunks(BATCH) {
        let seeds: Vec<_> = batch.par_iter().map(|&target| matcher.seeds(target)).collect();
        batch.iter().zip(seeds).for_each(|(&target, seeds)| index.add(target, &seeds));
        memory.check().map_err(Error::Memory)?;
    }

    let (total, mut merged) = (matcher.proteins.len(), 0);
    for first in (0..total).step_by(BATCH) {
        let numbers = groups.clone().numbers();
        let matches = |query: usize| {
            let mut hits = index.hits(&matcher.seeds(query), 0);
            let (mut joined, mut found) = (vec![numbers[query]], Vec::new());
            // A match rules its whole group out, which makes room for candidates from others.
            loop {
                hits.retain(|hit| {
                    let target = index.targets[hit.target as usize];
                    !joined.contains(&numbers[target]) && wanted(query, target)
                });
                let before = found.len();
                for target in matcher.candidates(query, &index, &hits) {
                    if !joined.contains(&numbers[target])
                        && matcher.link(query, target, Covering::Either)?.is_some()
                    {
                        joined.push(numbers[target]);
                        found.push((query, target));
                    }
                }
                if found.len() == before {
                    return Ok::<_, Error>(found);
                }
            }
        };
        let batch = first..total.min(first + BATCH);
        let found = batch.clone().into_par_iter().with_max_len(4).map(matches);
        for (query, target) in found.collect::<Result<Vec<_>, _>>()?.concat() {
            groups.join(query, target);
            merged += 1;
        }
        run.report(Progress { done: batch.end as u64, total: total as u64 })?;
    }
    Ok(merged)
}
