//! Greedy clustering (Li and Godzik 2006), in batches that do not depend on the threads.

use protmetric_pairwise::{MemoryWatch, Progress, Run};
use rayon::prelude::*;

use super::{
    matcher::{Covering, Link, Matcher},
    seeds::{Index, Seed},
};
use crate::Error;

/// The most proteins that look for their representatives at the same time, and the most different
/// lengths among them, each of which may take a round of its own.
const BATCH: usize = 512;
const LENGTHS: usize = 24;
/// The most candidates that a protein is aligned with in one round.
const TRIES: usize = 4;

/// Clusters some of the matcher's proteins. Each member gets its link.
pub(super) fn cluster(
    run: Run<'_>,
    matcher: &Matcher<'_>,
    proteins: &[usize],
    links: &mut [Option<Link>],
) -> Result<(), Error> {
    let (mut index, memory) = (matcher.index(proteins), MemoryWatch::start());
    let (length, mut rest) = (|protein: usize| matcher.proteins[protein].len(), proteins);
    while !rest.is_empty() {
        let alike = rest[..rest.len().min(BATCH)].chunk_by(|&a, &b| length(a) == length(b));
        let batch;
        (batch, rest) = rest.split_at(alike.take(LENGTHS).map(<[_]>::len).sum());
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
            // for the next round, where the threads share the alignments; so do all shorter ones,
            // which might match it.
            unmet = index.targets.len();
            for (own, link) in std::mem::take(&mut pending).into_iter().zip(found) {
                links[own.0] = link;
                if links[own.0].is_some() {
                    continue;
                }
                let is_next = pending.first().is_none_or(|first| length(first.0) == length(own.0));
                if is_next && candidates(&index, &own, unmet).is_empty() {
                    index.add(own.0, &own.1);
                } else {
                    pending.push(own);
                }
            }
        }
        memory.check().map_err(Error::Memory)?;
        run.report(Progress {
            done: (proteins.len() - rest.len()) as u64,
            total: proteins.len() as u64,
        })?;
    }
    Ok(())
}
