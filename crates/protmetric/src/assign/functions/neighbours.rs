//! Kernel ridge regression on the references whose vectors are nearest to a query's.
//!
//! The nearest hundred predict as well as all references do, so any number of them will do, and a
//! reference is easily held out.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    algebra::{dot, solve},
    evidence::Known,
    linear::{Linear, Whitening},
};
use crate::{
    References, Run,
    assign::Error,
    dense::{Measure, Vector},
    pairwise::{Block, Hit, Selection},
};

/// The neighbours in one namespace. Twice as many are found, as some lack it.
const COUNT: usize = 100;
/// The kernel is exp(`SHARPNESS` · (cosine − 1)). This and the ridge were chosen on human proteins.
const SHARPNESS: f64 = 3.0;
const RIDGE: f64 = 0.3;
/// In the plain mean of the neighbours, each weighs exp(`FOCUS` · cosine).
const FOCUS: f64 = 8.0;

/// The references' whitened vectors.
#[derive(Clone, Debug)]
pub(super) struct Embedded {
    whitening: Whitening,
    linear: Arc<Linear>,
    /// The references that have a vector.
    selection: Selection,
    vectors: Arc<[Vector]>,
    index: References<Vector>,
}

/// A query's whitened vector, and its nearest references.
#[derive(Clone)]
pub(super) struct Neighbourhood(Vector, Vec<Hit>);

/// One query's regression in one namespace.
pub(super) struct Regression<'a> {
    /// References, each with its weight in the regression, which may be negative, and in a plain mean.
    pub weights: Vec<(usize, f64, f64)>,
    /// The share of the query's variance that they explain.
    pub explained: f64,
    pub vector: &'a Vector,
    pub linear: &'a Linear,
}

impl Embedded {
    pub fn new(known: &Known, vectors: &[Option<Vector>]) -> Result<Self, Error> {
        let is_counted = |pair: &(usize, &Vector)| known.is_counted(pair.0);
        let given =
            vectors.iter().enumerate().filter_map(|(at, vector)| Some((at, vector.as_ref()?)));
        let whitening =
            Whitening::fit(&Vec::from_iter(given.filter(is_counted).map(|pair| pair.1)))?;
        let whitened = whiten(&whitening, vectors)?;
        let selection: Selection = whitened.iter().map(Option::is_some).collect();
        let vectors: Arc<[Vector]> = whitened.into_iter().flatten().collect();
        let linear =
            Linear::fit(known, selection.kept().iter().copied().zip(&*vectors).filter(is_counted))
                .into();
        Ok(Self {
            index: References::new(&Measure::Cosine, &vectors)?,
            whitening,
            linear,
            selection,
            vectors,
        })
    }

    /// Each query's nearest, if it has a vector.
    pub fn nearest(
        &self,
        run: Run<'_>,
        queries: &[Option<Vector>],
    ) -> Result<Vec<Option<Neighbourhood>>, Error> {
        self.search(run, whiten(&self.whitening, queries)?)
    }

    /// The nearest others of some references.
    pub fn held_out(
        &self,
        run: Run<'_>,
        references: &[usize],
    ) -> Result<Vec<Option<Neighbourhood>>, Error> {
        let own =
            |&reference: &usize| Some(self.vectors[self.selection.position_of(reference)?].clone());
        let mut nearest = self.search(run, references.iter().map(own).collect())?;
        for (found, &own) in nearest.iter_mut().zip(references) {
            found
                .iter_mut()
                .for_each(|found| found.1.retain(|hit| self.selection.kept()[hit.column] != own));
        }
        Ok(nearest)
    }

    fn search(
        &self,
        run: Run<'_>,
        whitened: Vec<Option<Vector>>,
    ) -> Result<Vec<Option<Neighbourhood>>, Error> {
        let queries: Vec<_> = whitened.iter().flatten().collect();
        if queries.is_empty() {
            return Ok(vec![None; whitened.len()]);
        }
        let mut found = run.nearest(&self.index.against(&queries)?, 2 * COUNT)?.into_iter();
        Ok(whitened.into_iter().map(|query| Some(Neighbourhood(query?, found.next()?))).collect())
    }

    /// For each of so many namespaces, the regression on the nearest references that `are_annotated` there.
    pub fn regress<'a>(
        &'a self,
        Neighbourhood(vector, nearest): &'a Neighbourhood,
        namespaces: usize,
        are_annotated: impl Fn(usize, usize) -> bool,
    ) -> Result<Vec<Regression<'a>>, Error> {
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
            let focus = |at: usize| (FOCUS * nearest[at].score).exp();
            let (total, explained) =
                (chosen.iter().map(|&at| focus(at)).sum::<f64>(), dot(&weights, &likeness));
            let weights = chosen
                .iter()
                .zip(weights)
                .map(|(&at, own)| (kept[nearest[at].column], own, focus(at) / total));
            Regression { weights: weights.collect(), explained, vector, linear: &self.linear }
        };
        Ok(chosen.into_iter().map(regress).collect())
    }
}

fn whiten(whitening: &Whitening, vectors: &[Option<Vector>]) -> Result<Vec<Option<Vector>>, Error> {
    vectors.par_iter().map(|vector| whitening.apply(vector.as_ref())).collect()
}
