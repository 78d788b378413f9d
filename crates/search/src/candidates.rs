//! Finds the pairs that are worth an exact alignment. Whether one is depends on that pair alone.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use protmetric_align::filter::bands::Profile;
use protmetric_alphabet::{Sequence, StandardMatrix};
use protmetric_pairwise::Run;
use rayon::prelude::*;

use crate::{
    Error, Sensitivity,
    extend::{Extension, extend},
    rank::Candidate,
    scan::scan,
    seed::{Chunk, Index, Joiner},
    sensitivity::Filters,
};

/// The residues of the queries that are seeded together. More would not stay in the cache.
const INDEX_ROOM: usize = if cfg!(test) { 1 << 10 } else { 1 << 21 };

/// Queries, prepared to meet chunks of references.
pub(crate) struct Finder {
    pub queries: Vec<Sequence>,
    filters: Option<Filters>,
    /// Whether a band's score says anything about the exact one.
    has_bounds: bool,
    indexes: Vec<(Range<usize>, Index)>,
    joiner: Joiner,
    /// The queries' fingerprints, which spare most references from being hashed whole.
    fingerprints: HashSet<(usize, [u8; 8])>,
    positions: HashMap<Sequence, Vec<usize>>,
}

impl Finder {
    pub fn new(
        queries: Vec<Sequence>,
        sensitivity: Sensitivity,
        matrix: StandardMatrix,
    ) -> Result<Self, Error> {
        let (filters, batches) = (sensitivity.filters(), Chunk::cut(&queries, INDEX_ROOM)?);
        let index =
            |batch: Range<usize>| Some((batch.clone(), Index::new(&queries[batch], &filters?)));
        let mut positions: HashMap<_, Vec<_>> = HashMap::default();
        for (position, query) in queries.iter().enumerate() {
            positions.entry(query.clone()).or_default().push(position);
        }
        Ok(Self {
            filters,
            has_bounds: matrix == StandardMatrix::Blosum62,
            indexes: batches.into_par_iter().filter_map(index).collect(),
            joiner: Joiner::default(),
            fingerprints: queries.iter().map(fingerprint).collect(),
            positions,
            queries,
        })
    }

    /// Each query's candidates in a chunk that follows `first` references, in their order.
    pub fn find(
        &mut self,
        run: Run<'_>,
        chunk: &Chunk,
        first: usize,
    ) -> Result<Vec<Vec<Candidate>>, Error> {
        let mut found = match self.filters {
            Some(filters) => self.seed(run, &filters, chunk)?,
            None => scan(run, &self.queries, &chunk.sequences)?,
        };
        for (reference, sequence) in chunk.sequences.iter().enumerate() {
            let same = self
                .fingerprints
                .contains(&fingerprint(sequence))
                .then(|| self.positions.get(sequence));
            for &query in same.into_iter().flatten().flatten() {
                let own = Candidate::identical(reference);
                match found[query].binary_search_by_key(&reference, |other| other.reference) {
                    Ok(at) => found[query][at] = own,
                    Err(at) => found[query].insert(at, own),
                }
            }
        }
        found.iter_mut().flatten().for_each(|candidate| candidate.reference += first);
        Ok(found)
    }

    fn seed(
        &mut self,
        run: Run<'_>,
        filters: &Filters,
        chunk: &Chunk,
    ) -> Result<Vec<Vec<Candidate>>, Error> {
        let mut found = vec![Vec::new(); self.queries.len()];
        for (batch, index) in &self.indexes {
            let (mut done, mut step) = (0, chunk.sequences.len());
            while done < chunk.sequences.len() {
                run.check_cancelled()?;
                let references = done..chunk.sequences.len().min(done + step);
                if !self.joiner.join(index, chunk, references.clone()) {
                    step = references.len().div_ceil(4);
                    continue;
                }
                done = references.end;
                let each = found[batch.clone()].par_iter_mut().zip(&self.queries[batch.clone()]);
                each.enumerate().for_each_init(
                    Profile::default,
                    |profile, (at, (found, query))| {
                        let seeds = self.joiner.seeds(at, chunk);
                        let extensions = extend(query, &chunk.sequences, &seeds, filters, profile);
                        found.extend(extensions.map(|extension| {
                            let Extension { reference, sum, seeded, .. } = extension;
                            let unbounded = Candidate { seeded, ..Candidate::unbounded(reference) };
                            let bound = bound(
                                sum,
                                query.len().min(chunk.sequences[reference].len()),
                                index.masked[at],
                            );
                            if self.has_bounds {
                                Candidate { bound, ..unbounded }
                            } else {
                                unbounded
                            }
                        }));
                    },
                );
            }
        }
        Ok(found)
    }
}

fn fingerprint(sequence: &Sequence) -> (usize, [u8; 8]) {
    (sequence.len(), sequence.as_bytes().last_chunk().copied().unwrap_or_default())
}

/// A generous estimate of a pair's exact score, from the sum of its bands. They miss the stretches
/// that have no seed: weak ones, and those that were masked.
fn bound(sum: i32, shorter: usize, masked: usize) -> i32 {
    sum + 100 + (2 * sum).min(300) + (shorter / 4 + 2 * masked) as i32
}
