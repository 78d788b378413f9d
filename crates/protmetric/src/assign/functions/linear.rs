//! Linear ridge regression of each term on all the references' vectors, which finds the broad
//! trends that a few neighbours miss.
//!
//! Vectors are whitened by the ridge's own matrix. A term's weights are then just a sum of vectors.

use rayon::prelude::*;

use super::{
    algebra::{Cholesky, add_scaled, dot},
    evidence::Known,
};
use crate::{assign::Error, dense::Vector, go::Term};

/// Centres vectors, gives them a length of 1, and evens out their variance.
#[derive(Clone, Debug)]
pub(super) struct Whitening {
    mean: Vec<f64>,
    factor: Cholesky,
}

impl Whitening {
    pub fn fit(vectors: &[&Vector]) -> Result<Self, Error> {
        let width = vectors.first().map_or(0, |first| first.len());
        let mut mean = vec![0.0; width];
        // One more, so that a lone vector does not vanish.
        vectors
            .iter()
            .for_each(|vector| add_scaled(&mut mean, 1.0 / (vectors.len() + 1) as f64, vector));
        let units = vectors.iter().filter_map(|vector| direction(&mean, vector).transpose());
        let units = units.collect::<Result<Vec<_>, _>>()?;
        let mut scatter = vec![0.0; width * width];
        scatter.par_chunks_mut(width.max(1)).enumerate().for_each(|(axis, row)| {
            units.iter().for_each(|unit| add_scaled(&mut row[..=axis], unit[axis], unit));
            // Half of the mean eigenvalue.
            row[axis] += (0.5 * units.len() as f64 / width as f64).max(1.0);
        });
        Ok(Self { mean, factor: Cholesky::new(scatter, width) })
    }

    /// `None` for a vector that has no direction from the mean.
    pub fn apply(&self, vector: Option<&Vector>) -> Result<Option<Vector>, Error> {
        let Some(vector) = vector.filter(|_| !self.mean.is_empty()) else { return Ok(None) };
        Ok(direction(&self.mean, vector)?
            .and_then(|unit| Vector::new(self.factor.whiten(unit)).ok()))
    }
}

fn direction(mean: &[f64], vector: &Vector) -> Result<Option<Vec<f64>>, Error> {
    if vector.len() != mean.len() {
        return Err(Error::Width { expected: mean.len(), found: vector.len() });
    }
    let centred: Vec<f64> = vector.iter().zip(mean).map(|(x, mean)| x - mean).collect();
    let length = dot(&centred, &centred).sqrt();
    Ok((length > 0.0).then(|| centred.iter().map(|x| x / length).collect()))
}

/// Sums of the whitened vectors of the references that [`Known`] counts. One of none is empty.
#[derive(Debug)]
pub(super) struct Linear {
    by_term: Vec<Vec<f64>>,
    by_namespace: Vec<Vec<f64>>,
}

impl Linear {
    pub fn fit<'a>(known: &Known, counted: impl Iterator<Item = (usize, &'a Vector)>) -> Self {
        let mut by_term = vec![Vec::new(); known.ontology.terms().len()];
        let mut by_namespace = vec![Vec::new(); known.ontology.namespaces().len()];
        for (reference, vector) in counted {
            let add = |sum: &mut Vec<f64>, factor: f64| {
                sum.resize(vector.len(), 0.0);
                add_scaled(sum, factor, vector);
            };
            for (terms, sum) in known.subgraph(reference).iter().zip(&mut by_namespace) {
                add(sum, f64::from(!terms.is_empty()));
                terms.iter().for_each(|&(term, sure)| add(&mut by_term[term.index()], sure.into()));
            }
        }
        Self { by_term, by_namespace }
    }

    /// For a whitened vector, the estimate of a term of a namespace. It takes the term's frequency, and
    /// for a vector that was fitted on and is to be held out, its own confidence in the term.
    pub fn estimator<'a>(
        &'a self,
        vector: &'a Vector,
        space: usize,
    ) -> impl Fn(Term, f64, Option<f64>) -> f64 + 'a {
        let (all, leverage) = (dot(&self.by_namespace[space], vector), dot(vector, vector));
        move |term, frequency, own| {
            let excess = dot(&self.by_term[term.index()], vector) - frequency * all;
            let held_out = |own: f64| (excess - leverage * (own - frequency)) / (1.0 - leverage);
            (frequency + own.map_or(excess, held_out)).clamp(0.0, 1.0)
        }
    }
}
