//! Kernel ridge regression on the references whose vectors are nearest to a query's.
//!
//! The nearest hundred predict as well as all references do, so any number of them will do, and a
//! reference is easily held out.

use std::sync::Arc;

use super::algebra::{dot, solve};
use crate::{
    References, Run,
    assign::Error,
    dense::{Measure, Vector},
    pairwise::{Block, Compare, Hit, Selection},
};

/// The neighbours in one namespace. Twice as many are found, as some lack it.
const COUNT: usize = 100;
/// The kernel is exp(`SHARPNESS` · (cosine − 1)). This and the ridge were chosen on human proteins.
const SHARPNESS: f64 = 3.0;
const RIDGE: f64 = 0.3;

/// The references' vectors, less their mean.
#[derive(Clone, Debug)]
pub(super) struct Embedded {
    mean: Vec<f64>,
    /// The references that have a vector.
    selection: Selection,
    vectors: Arc<[Vector]>,
    index: References<Vector>,
}

/// One query's regression in one namespace.
#[derive(Default)]
pub(super) struct Regression {
    /// References, with weights that may be negative and need not add up to 1.
    pub weights: Vec<(usize, f64)>,
    /// The share of the query's variance that they explain.
    pub explained: f64,
}

impl Embedded {
    pub fn new(vectors: &[Option<Vector>]) -> Result<Self, Error> {
        let given = || vectors.iter().flatten();
        let (mut mean, count) =
            (vec![0.0; given().next().map_or(0, |first| first.len())], given().count());
        for vector in given() {
            // One more, so that a lone vector does not vanish.
            mean.iter_mut()
                .zip(vector.iter())
                .for_each(|(mean, x)| *mean += x / (count + 1) as f64);
        }
        let centred = vectors.iter().map(|vector| centre(&mean, vector.as_ref()));
        let centred = centred.collect::<Result<Vec<_>, _>>()?;
        let selection = centred.iter().map(Option::is_some).collect();
        let vectors: Arc<[Vector]> = centred.into_iter().flatten().collect();
        Ok(Self { index: References::new(&Measure::Cosine, &vectors)?, mean, selection, vectors })
    }

    /// Each query's nearest, if it has a vector.
    pub fn nearest(
        &self,
        run: Run<'_>,
        queries: &[Option<Vector>],
    ) -> Result<Vec<Option<Vec<Hit>>>, Error> {
        let centred = queries.iter().map(|vector| centre(&self.mean, vector.as_ref()));
        self.search(run, centred.collect::<Result<_, _>>()?)
    }

    /// The nearest others of some references.
    pub fn held_out(
        &self,
        run: Run<'_>,
        references: &[usize],
    ) -> Result<Vec<Option<Vec<Hit>>>, Error> {
        let own =
            |&reference: &usize| Some(self.vectors[self.selection.position_of(reference)?].clone());
        let mut nearest = self.search(run, references.iter().map(own).collect())?;
        for (hits, &own) in nearest.iter_mut().zip(references) {
            hits.iter_mut()
                .for_each(|hits| hits.retain(|hit| self.selection.kept()[hit.column] != own));
        }
        Ok(nearest)
    }

    fn search(
        &self,
        run: Run<'_>,
        centred: Vec<Option<Vector>>,
    ) -> Result<Vec<Option<Vec<Hit>>>, Error> {
        let queries: Vec<_> = centred.iter().flatten().collect();
        if queries.is_empty() {
            return Ok(vec![None; centred.len()]);
        }
        let mut found = run.nearest(&self.index.against(&queries)?, 2 * COUNT)?.into_iter();
        Ok(centred.iter().map(|query| query.as_ref().and_then(|_| found.next())).collect())
    }

    /// For each of so many namespaces, the regression on the nearest references that `are_annotated` there.
    pub fn regress(
        &self,
        nearest: &[Hit],
        namespaces: usize,
        are_annotated: impl Fn(usize, usize) -> bool,
    ) -> Result<Vec<Regression>, Error> {
        let (kept, kernel) =
            (self.selection.kept(), |cosine: f64| (SHARPNESS * (cosine - 1.0)).exp());
        let choose = |space| {
            let annotated =
                (0..nearest.len()).filter(|&at| are_annotated(kept[nearest[at].column], space));
            Vec::from_iter(annotated.take(COUNT))
        };
        let chosen: Vec<_> = (0..namespaces).map(choose).collect();
        let size = chosen.iter().flatten().max().map_or(0, |last| last + 1);
        let mut gram = vec![0.0; size * size];
        if size > 0 {
            let vectors =
                Vec::from_iter(nearest[..size].iter().map(|hit| &self.vectors[hit.column]));
            let scorer = References::new(&Measure::Cosine, &vectors)?.all_pairs()?;
            scorer.filler().fill(&Block { rows: 0..size, columns: 0..size }, &mut gram);
        }
        for (row, values) in gram.chunks_mut(size.max(1)).enumerate() {
            values[..row].iter_mut().for_each(|value| *value = kernel(*value));
            values[row] = 1.0 + RIDGE;
        }
        let regress = |chosen: Vec<usize>| {
            let own = chosen
                .iter()
                .flat_map(|&row| chosen.iter().map(move |&column| row * size + column));
            let likeness: Vec<f64> = chosen.iter().map(|&at| kernel(nearest[at].score)).collect();
            let weights = solve(own.map(|cell| gram[cell]).collect(), likeness.clone());
            let references = chosen.iter().map(|&at| kept[nearest[at].column]);
            Regression {
                explained: dot(&weights, &likeness),
                weights: references.zip(weights).collect(),
            }
        };
        Ok(chosen.into_iter().map(regress).collect())
    }
}

/// A vector less the mean, unless it then has no direction.
fn centre(mean: &[f64], vector: Option<&Vector>) -> Result<Option<Vector>, Error> {
    let Some(vector) = vector.filter(|_| !mean.is_empty()) else { return Ok(None) };
    if vector.len() != mean.len() {
        return Err(Error::Width { expected: mean.len(), found: vector.len() });
    }
    let centred = Vector::new(vector.iter().zip(mean).map(|(x, mean)| x - mean));
    Ok(centred.ok().filter(|centred| Measure::Cosine.is_usable(centred)))
}
