use std::ops::Range;

use sprs::CsMat;

use super::{
    Run,
    sweep::{Extent, Sweep},
};
use crate::{Clusters, Cutoff, Error, Hit, Scorer, hits::Sieve};

/// The most hits that are held until the end, so that a symmetric pair is scored only once.
const MOST_HELD: usize = 1 << 23;

impl Run<'_> {
    /// Finds the `count` nearest neighbours of each row, best first. An item is not its own
    /// neighbour.
    ///
    /// # Errors
    ///
    /// If a score is NaN, or the run is cancelled.
    pub fn nearest(self, scorer: &dyn Scorer, count: usize) -> Result<Vec<Vec<Hit>>, Error> {
        let mut nearest = Vec::with_capacity(scorer.shape().rows());
        self.stream_hits(scorer, 0..scorer.shape().rows(), Cutoff::Nearest(count), |_, hits| {
            nearest.push(hits);
            Ok::<_, Error>(())
        })?;
        Ok(nearest)
    }

    /// Finds all pairs that score `threshold` or better, as a sparse CSR matrix.
    ///
    /// Scores of 0 are stored too. The diagonal is left out, and a symmetric scorer fills only the
    /// upper triangle.
    ///
    /// # Errors
    ///
    /// If the threshold or a score is NaN, or the run is cancelled.
    pub fn within(self, scorer: &dyn Scorer, threshold: f64) -> Result<CsMat<f64>, Error> {
        let shape = scorer.shape();
        let (mut starts, mut columns, mut scores) = (vec![0], Vec::new(), Vec::new());
        self.stream_hits(scorer, 0..shape.rows(), Cutoff::Within(threshold), |_, hits| {
            columns.extend(hits.iter().map(|hit| hit.column));
            scores.extend(hits.iter().map(|hit| hit.score));
            starts.push(columns.len());
            Ok::<_, Error>(())
        })?;
        Ok(CsMat::new((shape.rows(), shape.columns()), starts, columns, scores))
    }

    /// Single-linkage clustering: links the pairs that score `threshold` or better, and returns
    /// each item's cluster.
    ///
    /// Clusters are numbered from 0, in the order of their first items. The pairs are never held in
    /// memory.
    ///
    /// # Errors
    ///
    /// If rows and columns are not the same items, or as for [`within`](Self::within).
    pub fn clusters(self, scorer: &dyn Scorer, threshold: f64) -> Result<Vec<usize>, Error> {
        let shape = scorer.shape();
        if !shape.is_one_collection() {
            return Err(Error::NotOneCollection(shape));
        }
        let mut clusters = Clusters::new(shape.rows());
        self.stream_hits(scorer, 0..shape.rows(), Cutoff::Within(threshold), |row, hits| {
            hits.iter().for_each(|hit| clusters.join(row, hit.column));
            Ok::<_, Error>(())
        })?;
        Ok(clusters.numbers())
    }

    /// Searches with each of `rows`, and passes its hits to `sink`: in row order, on the calling
    /// thread.
    ///
    /// # Errors
    ///
    /// If `sink` fails, a row does not exist, the threshold or a score is NaN, or the run is
    /// cancelled.
    pub fn stream_hits<E: From<Error>>(
        self,
        scorer: &dyn Scorer,
        rows: Range<usize>,
        cutoff: Cutoff,
        sink: impl FnMut(usize, Vec<Hit>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.stream_sifted((scorer, None), rows, cutoff, sink)
    }

    /// A search in two stages: a quick `first` scorer picks the hits, as in
    /// [`stream_hits`](Self::stream_hits), and a slower `second` one scores and ranks them.
    ///
    /// # Errors
    ///
    /// Also if the two have different numbers of rows or columns.
    pub fn stream_rescored<E: From<Error>>(
        self,
        [first, second]: [&dyn Scorer; 2],
        rows: Range<usize>,
        cutoff: Cutoff,
        sink: impl FnMut(usize, Vec<Hit>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (a, b) = (first.shape(), second.shape());
        if (a.rows(), a.columns()) != (b.rows(), b.columns()) {
            return Err(Error::ShapeMismatch(a, b).into());
        }
        self.stream_sifted((first, Some(second)), rows, cutoff, sink)
    }

    fn stream_sifted<E: From<Error>>(
        self,
        (scorer, second): (&dyn Scorer, Option<&dyn Scorer>),
        rows: Range<usize>,
        cutoff: Cutoff,
        mut sink: impl FnMut(usize, Vec<Hit>) -> Result<(), E>,
    ) -> Result<(), E> {
        if cutoff.threshold().is_some_and(f64::is_nan) {
            return Err(Error::Threshold.into());
        }
        let (shape, strangers) = (scorer.shape(), scorer.strangers());
        let can_hold =
            cutoff.count().is_some_and(|count| count.saturating_mul(rows.len()) <= MOST_HELD);
        // A screen gains nothing where a good part of a row are hits.
        let is_choosy = cutoff.count().is_none_or(|count| count <= shape.columns() / 32);
        let screen = is_choosy.then(|| scorer.screen()).flatten();
        if shape.is_symmetric() && rows == (0..shape.rows()) && strangers.is_none() && can_hold {
            let mut hits = match &screen {
                Some(screen) => self.screened_mirrored(scorer, &**screen, cutoff)?,
                None => self.mirrored(scorer, cutoff)?,
            };
            second.map(|second| self.rescore(second, 0, &mut hits)).transpose()?;
            return rows.zip(hits).try_for_each(|(row, hits)| sink(row, hits));
        }
        let once = shape.is_symmetric() && cutoff.count().is_none();
        let barred = |row| match once {
            true => 0..row + 1,
            false if shape.is_one_collection() => row..row + 1,
            false => 0..0,
        };
        let extent = if once { Extent::UpperTriangle } else { Extent::All };
        let sweep = Sweep::new(self, scorer, rows, extent, usize::MAX)?;
        let sift_all = |strip: &Range<usize>| {
            let mut sieves: Vec<_> =
                strip.clone().map(|row| Sieve::new(scorer.sense(), cutoff, barred(row))).collect();
            match strangers {
                Some(strangers) => sweep.search(strip, strangers, &mut sieves)?,
                None => sweep.visit(strip, |row, first, scores| {
                    sieves[row - strip.start].offer_from(first, scores);
                })?,
            }
            Ok::<_, Error>(sieves.into_iter().map(Sieve::finish).collect())
        };
        let sift = |strip: &Range<usize>| {
            let mut hits = match &screen {
                Some(screen) => sweep.screened(&**screen, strip, cutoff, barred)?,
                None => sift_all(strip)?,
            };
            if let Some(second) = second {
                Self { progress: None, ..self }.rescore(second, strip.start, &mut hits)?;
            }
            Ok(hits)
        };
        sweep.in_order(sift, sink)
    }
}
