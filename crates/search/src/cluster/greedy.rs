//! Greedy clustering (Li and Godzik 2006), in batches of a fixed size, so that threads change nothing.

use protmetric_pairwise::{MemoryWatch, Progress, Run};
use rayon::prelude::*;

use super::{
    matcher::{Covering, Link, Matcher},
    seeds::{Index, Seed},
};
use crate::Error;

/// The proteins that look for their representatives at the same time.
const BATCH: usize = if cfg!(test) { 8 } else { 512 };
/// The candidates that are aligned in one round. More changed under 0.2% of the clusters.
const TRIES: usize = 4;

/// Clusters some of the matcher's proteins. Each member gets its link.
pub(super) fn cluster(
    run: Run<'_>,
    matcher: &Matcher<'_>,
    proteins: &[usize],
    links: &mut [Option<Link>],
) -> Result<(), Error> {
    let (mut index, memory) = (matcher.index(proteins), MemoryWatch::start());
    for (number, batch) in proteins.chunks(BATCH).enumerate() {
        let mut pending: Vec<_> =
            batch.par_iter().map(|&protein| (protein, matcher.seeds(protein))).collect();
        // The first representative that the pending proteins have not met.
        let mut unmet = 0;
        while !pending.is_empty() {
            let candidates = |index: &Index, (protein, seeds): &(usize, Vec<Seed>), first| {
                matcher.candidates(*protein, index, &index.hits(seeds, first))
            };
            let join = |own: &(usize, Vec<Seed>)| {
                let candidates = candidates(&index, own, unmet).into_iter().take(TRIES);
                let mut tried =
                    candidates.map(|target| matcher.link(own.0, target, Covering::Query));
                tried.find_map(Result::transpose).transpose()
            };
            let found =
                pending.par_iter().with_max_len(4).map(join).collect::<Result<Vec<_>, _>>()?;

            // Those left become representatives in turn. One that may match another of them waits
            // for the next round, where the threads share the alignments.
            unmet = index.targets.len();
            for (own, link) in std::mem::take(&mut pending).into_iter().zip(found) {
                links[own.0] = link;
                if links[own.0].is_some() {
                    continue;
                } else if candidates(&index, &own, unmet).is_empty() {
                    index.add(own.0, &own.1);
                } else {
                    pending.push(own);
                }
            }
        }
        memory.check().map_err(Error::Memory)?;
        run.report(Progress {
            done: (number * BATCH + batch.len()) as u64,
            total: proteins.len() as u64,
        })?;
    }
    Ok(())
}
