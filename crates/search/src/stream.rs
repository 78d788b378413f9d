use std::{fmt, mem};

use foldhash::{HashMap, HashSet};
use protmetric_align::Significance;
use protmetric_alphabet::Sequence;
use protmetric_pairwise::Run;
use rayon::prelude::*;

use crate::{
    Error, Match, Sensitivity, Settings,
    candidates::Finder,
    rank::{Best, Candidate, Ranker, Sequences},
    seed::Chunk,
};

/// Candidates wait up to about so many bytes. The more are known, the fewer need aligning.
const WAITING: usize = if cfg!(test) { 1 << 12 } else { 400 << 20 };

/// A search through references that come in batches, so that there may be any number of them.
///
/// It holds the queries, and of the references `R` only those that may yet be listed. How the
/// references are cut into batches makes no difference.
///
/// ```
/// use protmetric_alphabet::Sequence;
/// use protmetric_pairwise::Run;
/// use protmetric_search::{Settings, Stream};
///
/// let queries: [Sequence; 1] = ["MQIFVKTLTGKTITLEVESSDTIDNVKSKIQDKEGIPPDQQRLIFAG".parse()?];
/// let mut stream = Stream::new(&queries, &Settings::default())?;
/// for text in ["MVLSPADKTNVKAAWGKVGAHAGEYG", "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPP"] {
///     stream.push(Run::new(), [text.parse::<Sequence>()?])?;
/// }
/// let hits = stream.finish(Run::new())?;
/// let best = &hits.matches()[0][0];
/// assert_eq!((best.reference, hits.reference(best).len()), (1, 38));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Stream<R> {
    settings: Settings,
    finder: Finder,
    /// The references of the next chunk, and the room that they take.
    next: Vec<R>,
    room: usize,
    /// The references that have been seeded, and their residues.
    count: usize,
    residues: usize,
    /// For each query, the candidates that wait, and the best references among those that did.
    queries: Vec<(Vec<Candidate>, Best)>,
    waiting: usize,
    held: HashMap<usize, R>,
}

/// What a [`Stream`] found: each query's matches, and the references that have any.
#[derive(Clone, Debug)]
pub struct Hits<R> {
    matches: Vec<Vec<Match>>,
    references: HashMap<usize, R>,
    significance: Significance,
    evalue: f64,
}

impl<R: AsRef<Sequence> + Sync> Stream<R> {
    /// Prepares the queries.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or a query has over 16 million residues.
    pub fn new<S: AsRef<Sequence>>(queries: &[S], settings: &Settings) -> Result<Self, Error> {
        settings.check()?;
        let sequences = queries.iter().map(|query| query.as_ref().clone()).collect();
        Ok(Self {
            settings: settings.clone(),
            finder: Finder::new(sequences, settings.sensitivity, settings.matrix)?,
            next: Vec::new(),
            room: 0,
            count: 0,
            residues: 0,
            queries: queries.iter().map(|_| Default::default()).collect(),
            waiting: 0,
            held: HashMap::default(),
        })
    }

    /// Searches some more references. The run can cancel it, but is told no progress.
    ///
    /// # Errors
    ///
    /// If one has over 16 million residues, or the run is cancelled. The search is then incomplete.
    pub fn push(
        &mut self,
        run: Run<'_>,
        references: impl IntoIterator<Item = R>,
    ) -> Result<(), Error> {
        for reference in references {
            let room = Chunk::room_for(reference.as_ref())?;
            if self.room + room > Chunk::USUAL {
                self.seed(run)?;
            }
            self.room += room;
            self.next.push(reference);
        }
        Ok(())
    }

    /// Ends the search. Only now is the references' size known, and with it the E-values.
    ///
    /// # Errors
    ///
    /// If the run is cancelled.
    pub fn finish(mut self, run: Run<'_>) -> Result<Hits<R>, Error> {
        self.seed(run)?;
        self.confirm(run)?;
        let matches = self.map(run, |ranker, (_, best)| Ok(ranker.finish(mem::take(best))))?;
        Ok(Hits {
            matches,
            significance: self.significance(),
            evalue: self.settings.evalue,
            references: self.held,
        })
    }

    /// The statistics of the references so far. More of them can only make a score less significant.
    fn significance(&self) -> Significance {
        Significance::with_matrix(
            self.settings.matrix,
            self.settings.database_size.unwrap_or(self.residues),
        )
    }

    fn seed(&mut self, run: Run<'_>) -> Result<(), Error> {
        let (references, first) = (mem::take(&mut self.next), self.count);
        let chunk = Chunk::new(references.iter().map(|each| each.as_ref().clone()).collect())?;
        (self.room, self.count) = (0, first + references.len());
        self.residues += chunk.sequences.iter().map(Sequence::len).sum::<usize>();

        let mut is_wanted = vec![false; references.len()];
        for ((waiting, _), found) in
            self.queries.iter_mut().zip(self.finder.find(run, &chunk, first)?)
        {
            found.iter().for_each(|candidate| is_wanted[candidate.reference - first] = true);
            self.waiting += size_of_val(&found[..]);
            waiting.extend(found);
        }
        for (at, reference) in references.into_iter().enumerate().filter(|each| is_wanted[each.0]) {
            // Its header is taken to be as long as most are.
            self.waiting += size_of::<R>() + reference.as_ref().len() + 200;
            self.held.insert(first + at, reference);
        }
        if self.settings.sensitivity == Sensitivity::Exhaustive {
            self.map(run, |ranker, (waiting, _)| ranker.thin(waiting))?;
        }
        if self.waiting > WAITING { self.confirm(run) } else { Ok(()) }
    }

    /// Aligns the candidates that wait, and lets go of the references that are not among the best.
    fn confirm(&mut self, run: Run<'_>) -> Result<(), Error> {
        self.map(run, |ranker, (waiting, best)| ranker.confirm(mem::take(waiting), best))?;
        let kept: HashSet<_> = self.queries.iter().flat_map(|query| query.1.references()).collect();
        self.held.retain(|reference, _| kept.contains(reference));
        self.waiting = 0;
        Ok(())
    }

    fn map<T: Send>(
        &mut self,
        run: Run<'_>,
        each: impl Fn(Ranker<'_>, &mut (Vec<Candidate>, Best)) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let (significance, settings, held) = (&self.significance(), &self.settings, &self.held);
        let each = |(query, state)| {
            run.check_cancelled()?;
            let (references, admits) = (held, &|found: &_| settings.admits(found));
            let Settings { top, evalue, .. } = *settings;
            each(Ranker { query, significance, references, top, evalue, admits }, state)
        };
        self.finder.queries.par_iter().zip(&mut self.queries).with_max_len(1).map(each).collect()
    }
}

impl<R: AsRef<Sequence>> Sequences for HashMap<usize, R> {
    fn sequence(&self, reference: usize) -> &Sequence {
        self[&reference].as_ref()
    }
}

impl<R> Hits<R> {
    /// Each query's matches: those of its best reference first, and of one reference the best first.
    pub fn matches(&self) -> &[Vec<Match>] {
        &self.matches
    }

    /// The reference of one of these matches, as it was pushed.
    ///
    /// # Panics
    ///
    /// If the match is from another search.
    pub fn reference(&self, found: &Match) -> &R {
        &self.references[&found.reference]
    }

    /// Whether a query is so short or so repetitive that chance would explain even an exact copy of
    /// it within a reference. Then only an identical sequence can match it.
    pub fn is_too_weak(&self, query: &Sequence) -> bool {
        let own = self.significance.test(query, query).ok().flatten();
        own.is_none_or(|(_, evalue)| evalue > self.evalue)
    }
}

impl<R> fmt::Debug for Stream<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stream of {} queries, after {} references", self.queries.len(), self.count)
    }
}
