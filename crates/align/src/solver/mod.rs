//! Chooses a driver and an integer width for each pair. The choice never changes a score.

mod sums;

use fearless_simd::Level;
use sums::Sums;

use crate::{
    dp::{self, Packing, Recurrence, Width},
    scoring::Scoring,
};

/// Queries share a pass up to so many residues, whose cells then stay in the second-level cache.
const GROUP_RESIDUES: usize = 2048;

pub(crate) struct Solver<'a> {
    scoring: &'a Scoring,
    level: Level,
    /// The width to try first. Among close relatives most scores overflow a byte.
    first_width: Width,
}

/// Targets, with their packing for each width that has been tried.
struct Targets<'a> {
    codes: &'a [&'a [u8]],
    packings: [Option<Packing>; 4],
}

impl<'a> Targets<'a> {
    fn new(codes: &'a [&'a [u8]]) -> Self {
        Self { codes, packings: Default::default() }
    }
}

impl<'a> Solver<'a> {
    pub fn new(scoring: &'a Scoring) -> Self {
        Self { scoring, level: Level::new(), first_width: Width::I8 }
    }

    fn sums(&self) -> Option<Sums<'a>> {
        let (beta, weights) = self.scoring.sum()?;
        Some(Sums { level: self.level, weights, beta })
    }

    pub fn pair(&self, a: &[u8], b: &[u8]) -> f64 {
        if let Some(sums) = self.sums() {
            return sums.scores(&[a], &[b], &sums.pack(&[b]))[0];
        }
        let most_pairs = a.len().min(b.len());
        let value = dp::pair(self.level, &self.scoring.counting(most_pairs), a, b);
        self.scoring.outcome(value, most_pairs, a, b)
    }

    /// Writes the score of each row against each column, row after row.
    pub fn block(&mut self, rows: &[&[u8]], columns: &[&[u8]], out: &mut [f64]) {
        // Scores are symmetric, and the side with more sequences packs better.
        let (queries, targets, query_stride, target_stride) = if rows.len() <= columns.len() {
            (rows, columns, columns.len(), 1)
        } else {
            (columns, rows, 1, columns.len())
        };

        let mut targets = Targets::new(targets);

        // Grouping by length keeps a long query from widening the cells of short ones.
        let mut order: Vec<_> = (0..queries.len()).collect();
        order.sort_unstable_by_key(|&query| queries[query].len());
        let mut residues = 0;
        let groups = order.split_inclusive(|&query| {
            residues += queries[query].len();
            residues >= GROUP_RESIDUES && std::mem::take(&mut residues) > 0
        });

        for group in groups {
            let codes: Vec<_> = group.iter().map(|&query| queries[query]).collect();
            let scores = self.scores(&codes, &mut targets);
            for (&query, scores) in group.iter().zip(scores.chunks_exact(targets.codes.len())) {
                for (target, &score) in scores.iter().enumerate() {
                    out[query * query_stride + target * target_stride] = score;
                }
            }
        }
    }

    /// The score of each query against each target.
    fn scores(&mut self, queries: &[&[u8]], targets: &mut Targets<'_>) -> Vec<f64> {
        let codes = targets.codes;
        if let Some(sums) = self.sums() {
            let packing = &mut targets.packings[Width::I64 as usize];
            return sums.scores(queries, codes, packing.get_or_insert_with(|| sums.pack(codes)));
        }
        let pairs = queries.iter().flat_map(|a| codes.iter().map(move |b| (a, b)));
        let most_pairs = longest(queries).min(longest(codes));
        let recurrence = &*self.scoring.counting(most_pairs);
        let values = self.values(recurrence, self.first_width, queries, targets);

        let large = values.iter().filter(|&&value| !recurrence.is_exact(value, Width::I8));
        self.first_width = if 3 * large.count() > values.len() { Width::I16 } else { Width::I8 };
        pairs
            .zip(values)
            .map(|((a, b), value)| self.scoring.outcome(value, most_pairs, a, b))
            .collect()
    }

    /// The exact value of each query against each target, in `width` or wider.
    fn values(
        &self,
        recurrence: &Recurrence,
        width: Width,
        queries: &[&[u8]],
        targets: &mut Targets<'_>,
    ) -> Vec<i64> {
        let (level, codes) = (self.level, targets.codes);
        let width = recurrence.narrowest(width, longest(queries).min(longest(codes)));
        let packing = targets.packings[width as usize]
            .get_or_insert_with(|| Packing::new(codes, dp::lane_count(level, width)));

        let mut values = vec![0; queries.len() * codes.len()];
        if packing.unpacked.len() < codes.len() {
            dp::packed(level, recurrence, width, queries, packing, &mut values);
        }
        for (&query, values) in queries.iter().zip(values.chunks_exact_mut(codes.len())) {
            let overflowed: Vec<_> = (0..codes.len())
                .filter(|&target| !recurrence.is_exact(values[target], width))
                .collect();
            if !overflowed.is_empty() {
                let again: Vec<_> = overflowed.iter().map(|&target| codes[target]).collect();
                let wide =
                    self.values(recurrence, width.wider(), &[query], &mut Targets::new(&again));
                overflowed.into_iter().zip(wide).for_each(|(target, value)| values[target] = value);
            }
            for &target in &packing.unpacked {
                values[target] = dp::pair(level, recurrence, query, codes[target]);
            }
        }
        values
    }
}

fn longest(sequences: &[&[u8]]) -> usize {
    sequences.iter().map(|codes| codes.len()).max().unwrap_or(0)
}

#[cfg(test)]
mod tests;
