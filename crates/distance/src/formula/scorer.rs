//! A formula on prepared references.

use std::{
    borrow::Cow,
    ops::Range,
    sync::{Arc, OnceLock},
};

use protmetric_alphabet::Sequence;
use protmetric_overlap::{Moments, Route, Row, Squares, Sum, Value};
use protmetric_pairwise::{
    BoxedError, Filler, Prepared, Properties, Scorer, Sense, Shape, Strangers, Tile,
};
use sprs::CsVec;

use super::{
    Summary,
    evaluate::{Closure, Evaluate},
    source::Source,
    summary::Summaries,
    worker::Worker,
};
use crate::Error;

/// Among up to so many dense references, blocks would compute most sums twice or in idle lanes.
const FEW: usize = 128;

/// The vectors of a batch as an index takes them, and each one's own terms.
pub(crate) struct Vectors<V> {
    pub(crate) vectors: Vec<CsVec<V>>,
    pub(crate) own: Vec<[f64; 2]>,
}

pub(crate) type Vectorise<V> = Box<dyn Fn(&[&Sequence]) -> Result<Vectors<V>, Error> + Send + Sync>;

/// A formula's parts, apart from any references.
#[derive(Clone)]
pub(crate) struct Rule<V> {
    pub(crate) sums: Vec<Sum<V>>,
    pub(crate) value: Arc<dyn Evaluate>,
    pub(crate) properties: Properties,
    pub(crate) stranger_rank: Option<fn(Summary) -> f64>,
}

pub(super) struct Indexed<S: Source> {
    pub(super) rule: Rule<S::Value>,
    pub(super) source: S,
    pub(super) summaries: Summaries,
    strangers: OnceLock<Option<Strangers>>,
    dimension: usize,
    vectorise: Vectorise<S::Value>,
}

impl<V: Value> Rule<V> {
    /// A symmetric distance.
    pub(crate) fn new<const N: usize>(
        sums: [Sum<V>; N],
        value: impl Fn(Summary, Summary, [f64; N]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        let (sums, value) = (sums.into(), Arc::new(Closure(value)));
        let properties = Properties::distance();
        Self { sums, value, properties, stranger_rank: None }
    }

    /// Indexes the references. `vectorise` will do for queries what has been done for them.
    pub(crate) fn prepare<S: Source<Value = V>>(
        self,
        Vectors { vectors, own }: Vectors<V>,
        vectorise: Vectorise<V>,
        index: impl FnOnce(Vec<CsVec<V>>, &[Sum<V>]) -> Result<S, protmetric_overlap::Error>,
    ) -> Result<Arc<dyn Prepared<Sequence>>, Error> {
        let dimension = vectors.first().map_or(0, CsVec::dim);
        let source = index(vectors, &self.sums)?;
        Ok(self.on(source, (own, dimension), vectorise))
    }

    /// Joins references that are indexed already.
    pub(super) fn on<S: Source<Value = V>>(
        self,
        source: S,
        (own, dimension): (Vec<[f64; 2]>, usize),
        vectorise: Vectorise<V>,
    ) -> Arc<dyn Prepared<Sequence>> {
        let (summaries, strangers) = (summarise(source.moments(), own, dimension), OnceLock::new());
        Arc::new(Indexed { rule: self, source, summaries, strangers, dimension, vectorise })
    }
}

fn summarise(moments: Vec<Moments>, own: Vec<[f64; 2]>, dimension: usize) -> Summaries {
    let own = own.into_iter().chain(std::iter::repeat([0.0; 2]));
    moments
        .into_iter()
        .zip(own)
        .map(|(moments, own)| Summary::new(moments, own, dimension))
        .collect()
}

impl<S: Source> Prepared<Sequence> for Indexed<S> {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        let dense = self.source.index().filter(|index| index.route() == Route::Lanes);
        if let (Some(index), None, count @ ..=FEW) = (dense, queries, self.summaries.len()) {
            let summaries = (0..count).map(|position| self.summaries.get(position)).collect();
            return Ok(self.rule.tabled(summaries, &mut Squares::new(index.clone()))?);
        }
        let prepare = |batch| {
            let Vectors { vectors, own } = (self.vectorise)(batch)?;
            let rows = self.source.queries(vectors)?;
            let moments = rows.iter().map(Row::moments).collect();
            Ok::<_, Error>((summarise(moments, own, self.dimension), rows))
        };
        Ok(Box::new(Scores {
            references: self.clone(),
            queries: queries.map(prepare).transpose()?,
        }))
    }
}

pub(super) struct Scores<S: Source> {
    pub(super) references: Arc<Indexed<S>>,
    queries: Option<(Summaries, Vec<Row<S::Value>>)>,
}

impl<S: Source> Scores<S> {
    pub(super) fn summary(&self, row: usize) -> Summary {
        self.queries.as_ref().map_or(&self.references.summaries, |queries| &queries.0).get(row)
    }

    pub(super) fn rows(&self, range: Range<usize>) -> Cow<'_, [Row<S::Value>]> {
        match &self.queries {
            Some((_, rows)) => Cow::Borrowed(&rows[range]),
            None => self.references.source.references(range),
        }
    }
}

impl<S: Source> Scorer for Scores<S> {
    fn shape(&self) -> Shape {
        let queries = self.queries.as_ref().map(|queries| queries.1.len());
        let Indexed { rule, summaries, .. } = &*self.references;
        Shape::new(queries, summaries.len(), rule.properties.is_symmetric)
    }

    fn sense(&self) -> Sense {
        self.references.rule.properties.sense
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        let Indexed { rule, source, summaries, .. } = &*self.references;
        let sums = source.pair(&rule.sums, &self.rows(row..row + 1)[0], column);
        rule.value.pair(self.summary(row), summaries.get(column), &|sum| sums[sum])
    }

    fn tile(&self) -> Tile {
        self.references.source.tile()
    }

    fn strangers(&self) -> Option<&Strangers> {
        let Indexed { rule, source, summaries, strangers, .. } = &*self.references;
        source.index().filter(|index| index.is_sparse())?;
        let count = summaries.len() as u32;
        let group = || match rule.stranger_rank {
            Some(rank) => Some(Strangers::ranked(count, |column| rank(summaries.get(column)))),
            // A group costs a search what a dozen columns of a block do.
            None => Some(Strangers::grouped(count, |column| summaries.get(column).bits()))
                .filter(|strangers| strangers.groups().len() * 12 < summaries.len()),
        };
        strangers.get_or_init(group).as_ref()
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(Worker::new(self))
    }
}
