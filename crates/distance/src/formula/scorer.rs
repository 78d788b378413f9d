//! A formula on prepared references: blocks of sums, then the formula over each row of them.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use protmetric_overlap::{Row, Scratch, Sum, Value};
use protmetric_pairwise::{Block, Filler, Scorer, Sense, Shape, Tile};
use sprs::CsVec;

use super::{Summary, source::Source, summary::Summaries};
use crate::{Batch, Error, Prepared, measure::shape};

/// The vectors of a batch as an index takes them, and each one's own terms.
pub(crate) struct Vectors<V> {
    pub(crate) vectors: Vec<CsVec<V>>,
    pub(crate) own: Vec<[f64; 2]>,
}

pub(crate) type Vectorise<V> = Box<dyn Fn(Batch<'_>) -> Result<Vectors<V>, Error> + Send + Sync>;

/// A formula's parts, apart from any references.
#[derive(Clone)]
pub(crate) struct Rule<V, F, const N: usize> {
    pub(crate) sums: [Sum<V>; N],
    pub(crate) value: F,
    pub(crate) sense: Sense,
    pub(crate) symmetric: bool,
}

struct Indexed<S: Source, F, const N: usize> {
    rule: Rule<S::Value, F, N>,
    source: S,
    summaries: Summaries,
    dimension: usize,
    vectorise: Vectorise<S::Value>,
}

impl<V: Value, F, const N: usize> Rule<V, F, N>
where
    F: Fn(Summary, Summary, [f64; N]) -> f64 + Send + Sync + 'static,
{
    /// Indexes the references. `vectorise` will do for queries what has been done for them.
    pub(crate) fn prepare<S: Source<Value = V>>(
        self,
        references: Vectors<V>,
        vectorise: Vectorise<V>,
        index: impl FnOnce(Vec<CsVec<V>>, &[Sum<V>]) -> Result<S, protmetric_overlap::Error>,
    ) -> Result<Box<dyn Prepared>, Error> {
        let dimension = references.vectors.first().map_or(0, CsVec::dim);
        let source = index(references.vectors, &self.sums)?;
        let summaries = summarise(source.references(), references.own, dimension);
        Ok(Box::new(Arc::new(Indexed { rule: self, source, summaries, dimension, vectorise })))
    }
}

fn summarise<V: Value>(rows: &[Row<V>], own: Vec<[f64; 2]>, dimension: usize) -> Summaries {
    let own = own.into_iter().chain(std::iter::repeat([0.0; 2]));
    rows.iter().zip(own).map(|(row, own)| Summary::new(row.moments(), own, dimension)).collect()
}

impl<S: Source, F, const N: usize> Prepared for Arc<Indexed<S, F, N>>
where
    F: Fn(Summary, Summary, [f64; N]) -> f64 + Send + Sync + 'static,
{
    fn scorer(&self, queries: Option<Batch<'_>>) -> Result<Box<dyn Scorer>, Error> {
        let prepare = |batch| {
            let Vectors { vectors, own } = (self.vectorise)(batch)?;
            let rows = self.source.queries(vectors)?;
            Ok::<_, Error>((summarise(&rows, own, self.dimension), rows))
        };
        Ok(Box::new(Scores {
            references: self.clone(),
            queries: queries.map(prepare).transpose()?,
        }))
    }
}

struct Scores<S: Source, F, const N: usize> {
    references: Arc<Indexed<S, F, N>>,
    queries: Option<(Summaries, Vec<Row<S::Value>>)>,
}

impl<S: Source, F, const N: usize> Scores<S, F, N> {
    fn rows(&self) -> (&Summaries, &[Row<S::Value>]) {
        match &self.queries {
            Some((summaries, rows)) => (summaries, rows),
            None => (&self.references.summaries, self.references.source.references()),
        }
    }
}

impl<S: Source, F, const N: usize> Scorer for Scores<S, F, N>
where
    F: Fn(Summary, Summary, [f64; N]) -> f64 + Send + Sync,
{
    fn shape(&self) -> Shape {
        let queries = self.queries.as_ref().map(|queries| queries.1.len());
        shape(self.references.rule.symmetric, queries, self.references.summaries.len())
    }

    fn sense(&self) -> Sense {
        self.references.rule.sense
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        let (Indexed { rule, source, summaries, .. }, rows) = (&*self.references, self.rows());
        let sums = source.pair(&rule.sums, &rows.1[row], column);
        (rule.value)(rows.0.get(row), summaries.get(column), sums)
    }

    fn tile(&self) -> Tile {
        self.references.source.tile()
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(Worker {
            scores: self,
            scratch: Scratch::default(),
            sums: [const { Vec::new() }; N],
        })
    }
}

struct Worker<'a, S: Source, F, const N: usize> {
    scores: &'a Scores<S, F, N>,
    scratch: Scratch,
    sums: [Vec<f64>; N],
}

impl<S: Source, F: Fn(Summary, Summary, [f64; N]) -> f64, const N: usize> Worker<'_, S, F, N> {
    fn fill_direction(&mut self, block: &Block, backward: bool, out: &mut [f64]) {
        let Indexed { rule, source, summaries: columns, .. } = &*self.scores.references;
        let (summaries, rows) = self.scores.rows();
        for (sum, plane) in rule.sums.iter().zip(&mut self.sums) {
            let sum = if backward { &sum.clone().reversed() } else { sum };
            plane.resize(plane.len().max(out.len()), 0.0);
            let (rows, plane) = (&rows[block.rows.clone()], &mut plane[..out.len()]);
            source.fill(sum, rows, block.columns.clone(), &mut self.scratch, plane);
        }

        let width = block.columns.len();
        for (i, out) in out.chunks_exact_mut(width).enumerate() {
            let x = summaries.get(block.rows.start + i);
            dispatch!(Level::new(), _ => {
                let (y, out) = (columns.slice(block.columns.start..block.columns.start + width), &mut out[..width]);
                let mut planes = [&[][..]; N];
                planes.iter_mut().zip(&self.sums).for_each(|(plane, all)| *plane = &all[i * width..][..width]);
                if backward {
                    apply(out, planes, #[inline(always)] |j, sums| (rule.value)(y(j), x, sums));
                } else {
                    apply(out, planes, #[inline(always)] |j, sums| (rule.value)(x, y(j), sums));
                }
            });
        }
    }
}

#[inline(always)]
fn apply<const N: usize>(
    out: &mut [f64],
    planes: [&[f64]; N],
    value: impl Fn(usize, [f64; N]) -> f64,
) {
    for (j, score) in out.iter_mut().enumerate() {
        let mut sums = [0.0; N];
        sums.iter_mut().zip(&planes).for_each(|(sum, plane)| *sum = plane[j]);
        *score = value(j, sums);
    }
}

impl<S: Source, F, const N: usize> Filler for Worker<'_, S, F, N>
where
    F: Fn(Summary, Summary, [f64; N]) -> f64 + Send + Sync,
{
    fn fill(&mut self, block: &Block, out: &mut [f64]) {
        self.fill_direction(block, false, out);
    }

    fn fill_both(&mut self, block: &Block, forward: &mut [f64], backward: &mut [f64]) {
        self.fill_direction(block, false, forward);
        self.fill_direction(block, true, backward);
    }
}
