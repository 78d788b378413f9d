use std::fmt;

use protmetric_align::Significance;
use protmetric_alphabet::Sequence;
use protmetric_pairwise::{Progress, Run};
use rayon::prelude::*;

use crate::{
    Error, Match, Sensitivity, Settings,
    candidates::Finder,
    rank::{Candidate, Ranker, Sequences},
    seed::Chunk,
};

/// The most pairs whose candidates are held at once, were they all relatives.
const PAIRS: usize = 1 << 30;

/// References held in memory, for any number of searches. Threads can share it in an `Arc`.
///
/// It shares the sequences that it is given, and adds about 1.4 bytes a residue. The
/// [crate's example](crate) shows it in use. For a single search, a [`Stream`](crate::Stream)
/// gives the same result in less memory.
pub struct Database {
    /// Each with the number of references before it.
    chunks: Vec<(usize, Chunk)>,
    len: usize,
    residues: usize,
}

impl Database {
    /// Prepares references. Empty ones match nothing.
    ///
    /// # Errors
    ///
    /// If a sequence has over 16 million residues.
    pub fn new<S: AsRef<Sequence>>(references: &[S]) -> Result<Self, Error> {
        let sequences: Vec<_> = references.iter().map(|each| each.as_ref().clone()).collect();
        let chunks = Chunk::cut(&sequences, Chunk::USUAL)?.into_par_iter();
        let chunks = chunks.map(|part| Ok((part.start, Chunk::new(sequences[part].to_vec())?)));
        Ok(Self {
            chunks: chunks.collect::<Result<_, Error>>()?,
            len: sequences.len(),
            residues: sequences.iter().map(Sequence::len).sum(),
        })
    }

    /// The number of references.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no reference.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Each query's matches: those of its best reference first, and of one reference the best first.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, a query has over 16 million residues, or the run is cancelled.
    pub fn search<S: AsRef<Sequence>>(
        &self,
        run: Run<'_>,
        queries: &[S],
        settings: &Settings,
    ) -> Result<Vec<Vec<Match>>, Error> {
        self.map(run, queries, settings, |ranker, candidates| ranker.rank(candidates))
    }

    /// Gives `judge` each query's ranker and candidates, on any thread.
    pub(crate) fn map<S: AsRef<Sequence>, T: Send>(
        &self,
        run: Run<'_>,
        queries: &[S],
        settings: &Settings,
        judge: impl Fn(Ranker<'_>, Vec<Candidate>) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        settings.check()?;
        let (mut results, total) = (Vec::new(), (queries.len() * self.len) as u64);
        for batch in queries.chunks((PAIRS / self.len.max(1)).clamp(1, 1 << 13)) {
            let batch = batch.iter().map(|query| query.as_ref().clone()).collect();
            let mut finder = Finder::new(batch, settings.sensitivity, settings.matrix)?;
            let mut candidates = vec![Vec::new(); finder.queries.len()];
            for (first, chunk) in &self.chunks {
                let mut found = finder.find(run, chunk, *first)?;
                if settings.sensitivity == Sensitivity::Exhaustive {
                    found =
                        self.judge(run, &finder.queries, found, settings, &|ranker, mut found| {
                            ranker.thin(&mut found).map(|()| found)
                        })?;
                }
                candidates.iter_mut().zip(found).for_each(|(all, found)| all.extend(found));
                let done =
                    results.len() * self.len + candidates.len() * (first + chunk.sequences.len());
                run.report(Progress { done: done as u64, total })?;
            }
            results.extend(self.judge(run, &finder.queries, candidates, settings, &judge)?);
        }
        Ok(results)
    }

    /// As [`map`](Self::map), with candidates from elsewhere.
    pub(crate) fn judge<T: Send>(
        &self,
        run: Run<'_>,
        queries: &[Sequence],
        candidates: Vec<Vec<Candidate>>,
        settings: &Settings,
        judge: &(impl Fn(Ranker<'_>, Vec<Candidate>) -> Result<T, Error> + Sync),
    ) -> Result<Vec<T>, Error> {
        let residues = settings.database_size.unwrap_or(self.residues);
        let significance = &Significance::with_matrix(settings.matrix, residues);
        let each = |(query, candidates)| {
            run.check_cancelled()?;
            let (references, admits) = (self, &|found: &_| settings.admits(found));
            let Settings { top, evalue, .. } = *settings;
            judge(Ranker { query, significance, references, top, evalue, admits }, candidates)
        };
        queries.par_iter().zip(candidates).with_max_len(1).map(each).collect()
    }
}

impl Sequences for Database {
    fn sequence(&self, reference: usize) -> &Sequence {
        let (first, chunk) =
            &self.chunks[self.chunks.partition_point(|own| own.0 <= reference) - 1];
        &chunk.sequences[reference - first]
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Database of {} sequences and {} residues", self.len, self.residues)
    }
}
