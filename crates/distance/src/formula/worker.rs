//! One thread's part of a formula's scorer: many sums, then the formula over them.

use std::ops::Range;

use fearless_simd::Level;
use protmetric_overlap::{Scratch, Sum};
use protmetric_pairwise::{Block, Candidates, Filler};

use super::{
    evaluate::Line,
    scorer::{Indexed, Scores},
    source::Source,
};

pub(super) struct Worker<'a, S: Source> {
    scores: &'a Scores<S>,
    scratch: Scratch,
    /// The values of each sum. Those of the first stand where the scores will.
    sums: Vec<Vec<f64>>,
}

impl<'a, S: Source> Worker<'a, S> {
    pub(super) fn new(scores: &'a Scores<S>) -> Self {
        let sums = vec![Vec::new(); scores.references.rule.sums.len()];
        Self { scores, scratch: Scratch::default(), sums }
    }

    fn line(&self, row: usize, start: usize) -> Line<'_> {
        let (x, columns) = (self.scores.summary(row), &self.scores.references.summaries);
        Line { x, columns, sums: &self.sums, start, level: Level::new() }
    }

    fn fill_direction(&mut self, block: &Block, backward: bool, out: &mut [f64]) {
        let Indexed { rule, source, .. } = &*self.scores.references;
        let reversed = backward.then(|| rule.sums.iter().cloned().map(Sum::reversed).collect());
        let (area, mut first) = (out.len(), Some(&mut *out));
        let blocks = self.sums.iter_mut().map(|sums| {
            first.take().unwrap_or_else(|| {
                sums.resize(sums.len().max(area), 0.0);
                &mut sums[..area]
            })
        });
        let pairs = (&*self.scores.rows(block.rows.clone()), block.columns.clone());
        let sums = reversed.as_ref().unwrap_or(&rule.sums);
        source.fill(sums, pairs, &mut self.scratch, &mut blocks.collect::<Vec<_>>());

        let width = block.columns.len();
        for (i, out) in out.chunks_exact_mut(width).enumerate() {
            rule.value.range(
                self.line(block.rows.start + i, i * width),
                block.columns.start,
                backward,
                out,
            );
        }
    }
}

impl<S: Source> Filler for Worker<'_, S> {
    fn fill(&mut self, block: &Block, out: &mut [f64]) {
        self.fill_direction(block, false, out);
    }

    fn fill_both(&mut self, block: &Block, forward: &mut [f64], backward: &mut [f64]) {
        self.fill_direction(block, false, forward);
        self.fill_direction(block, true, backward);
    }

    fn candidates(&mut self, row: usize, columns: Range<usize>, found: &mut Candidates) {
        let Indexed { rule, source, .. } = &*self.scores.references;
        let index = source.index().expect("only a sparse scorer has strangers");
        let listed = (&mut found.columns, &mut self.sums[..]);
        index.list(
            &rule.sums,
            &self.scores.rows(row..row + 1)[0],
            columns,
            &mut self.scratch,
            listed,
        );
        if let Some(first) = self.sums.first_mut() {
            std::mem::swap(first, &mut found.scores);
        }
        found.scores.resize(found.columns.len(), 0.0);
        rule.value.listed(self.line(row, 0), &found.columns, &mut found.scores);
    }

    fn stranger(&mut self, row: usize, column: usize) -> f64 {
        let Indexed { rule, summaries, .. } = &*self.scores.references;
        rule.value.pair(self.scores.summary(row), summaries.get(column), &|_| 0.0)
    }
}
