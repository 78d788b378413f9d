use rayon::prelude::*;

use super::Run;
use crate::{Error, Hit, Scorer, hits::sort_best_first};

/// About the most pairs that a thread takes at a time.
const BATCH: usize = 256;

impl Run<'_> {
    /// Scores only the listed `(row, column)` pairs. It is faster when the pairs of one row are
    /// listed together.
    ///
    /// # Errors
    ///
    /// If a pair lies outside the scorer, a score is NaN, or the run is cancelled.
    pub fn pairs(self, scorer: &dyn Scorer, pairs: &[(usize, usize)]) -> Result<Vec<f64>, Error> {
        let shape = scorer.shape();
        let outside = |pair: &&(usize, usize)| pair.0 >= shape.rows() || pair.1 >= shape.columns();
        if let Some(&(row, column)) = pairs.iter().find(outside) {
            return Err(Error::OutOfRange { row, column, shape });
        }
        let meter = self.meter(scorer, pairs.len() as u64);
        let mut scores = vec![0.0; pairs.len()];
        // A scorer may fill vector lanes with a row's pairs, so a batch ends where a row does.
        let size = pairs.len().div_ceil(rayon::current_num_threads()).clamp(1, BATCH);
        let (mut rest, mut unscored, mut batches) = (pairs, &mut scores[..], Vec::new());
        while let Some(last) = rest.get(size - 1).or(rest.last()) {
            let same_row = rest.iter().skip(size).take(BATCH).take_while(|pair| pair.0 == last.0);
            let size = rest.len().min(size + same_row.count());
            batches.extend(rest.split_off(..size).zip(unscored.split_off_mut(..size)));
        }
        batches.into_par_iter().try_for_each(|(pairs, scores)| {
            let columns: Vec<_> = pairs.iter().map(|pair| pair.1).collect();
            let mut start = 0;
            for row in pairs.chunk_by(|a, b| a.0 == b.0) {
                let listed = start..start + row.len();
                start = listed.end;
                scorer.score_listed(row[0].0, &columns[listed.clone()], &mut scores[listed]);
            }
            meter.accept(scores, |i| pairs[i])
        })?;
        Ok(scores)
    }

    /// Scores hits again with another scorer, and sorts each row's by it, best first.
    ///
    /// `hits[i]` belongs to row `first_row + i`.
    ///
    /// # Errors
    ///
    /// As for [`pairs`](Self::pairs).
    pub fn rescore(
        self,
        scorer: &dyn Scorer,
        first_row: usize,
        hits: &mut [Vec<Hit>],
    ) -> Result<(), Error> {
        let rows = (first_row..).zip(&*hits);
        let pairs: Vec<_> =
            rows.flat_map(|(row, hits)| hits.iter().map(move |hit| (row, hit.column))).collect();
        for (hit, score) in hits.iter_mut().flatten().zip(self.pairs(scorer, &pairs)?) {
            hit.score = score;
        }
        hits.iter_mut().for_each(|hits| sort_best_first(hits, scorer.sense()));
        Ok(())
    }
}
