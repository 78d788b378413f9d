mod embedding;
mod features;
mod gram;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use embedding::POINTS;
use fearless_simd::{Level, dispatch};
use features::{CHUNK, CHUNKS, Features, REACH};
use gram::product;
use protmetric_alphabet::Sequence;
use protmetric_kernel::{Error, Kernel, Projection, WindowScorer};
use protmetric_pairwise::{BoxedError, Prepared, Scorer, check_memory};
use rayon::prelude::*;

use crate::{residues, sides::Sides};

/// `soft`: a kernel on spaced k-mers, in which similar amino acids match in part.
///
/// Each amino acid is a point on the principal axes of BLOSUM45, with the average residue at the
/// origin. Two words match by the product of their letters' inner products. The kernel sums that
/// over all words of the same spacing in two sequences, and mixes four cosines:
///
/// | Share | Words | Axes |
/// |---|---|---|
/// | 0.04 | Single letters | 16 |
/// | 0.05 | Single letters, weighted by the 8 slowest cosine waves from end to end | 16 |
/// | 0.455 | Pairs up to 39 apart. Long distances are pooled, and distance d counts 1/d | 16 |
/// | 0.455 | Triples within 9 residues, in all 28 spacings | 8 |
///
/// Unknown residues, and all but the start of a low-complexity tract, match nothing.
///
/// A sequence becomes 19 kB of features, in time linear in its length, and a trained classifier
/// is one such vector. Features are rounded to bytes, which moves a value by about 0.001.
///
/// ```
/// use protmetric_homology::Soft;
/// use protmetric_kernel::KernelSum;
///
/// // No letter of y is in its place in x, but each is of the same kind. z shuffles x.
/// let (x, y, z) = ("KDLIEWFRTLVE".parse()?, "REMVDFYKSIID".parse()?, "LFKEVTDIRELW".parse()?);
/// let soft = KernelSum::new(Soft);
/// assert!(soft.between(&x, &y)? > soft.between(&x, &z)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Soft;

fn features(sequence: &Sequence) -> Features {
    Features::new(sequence.as_bytes())
}

fn check_room(sequences: &[&Sequence]) -> Result<usize, Error> {
    Ok(check_memory(sequences.len() as u128 * (CHUNKS * CHUNK) as u128)?)
}

impl Kernel for Soft {
    fn name(&self) -> String {
        "soft".into()
    }

    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error> {
        Ok(product(&features(x), &features(y)))
    }

    fn own(&self, x: &Sequence) -> Result<f64, Error> {
        Ok(features(x).square)
    }

    fn has_features(&self, x: &Sequence) -> bool {
        residues::has_known(x)
    }

    fn index(
        self: Arc<Self>,
        references: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        check_room(references)?;
        Ok(Arc::new(Sides::new(references, features)))
    }

    fn window_scorer(
        self: Arc<Self>,
        support: &[&Sequence],
        weights: &[f64],
    ) -> Result<Box<dyn WindowScorer>, Error> {
        const AT_ONCE: usize = 256;
        let mut sums = vec![[0.0; CHUNK]; CHUNKS];
        for (support, weights) in support.chunks(AT_ONCE).zip(weights.chunks(AT_ONCE)) {
            let support: Vec<_> = support.par_iter().map(|x| features(x)).collect();
            sums.par_iter_mut().enumerate().for_each(|(chunk, sums)| {
                for (x, weight) in support.iter().zip(weights) {
                    let factor = weight * f64::from(x.scales[chunk]);
                    let terms = x.values[chunk].iter().map(|&byte| factor * f64::from(byte));
                    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
                }
            });
        }
        Ok(Box::new(Weights(sums)))
    }
}

impl Prepared<Sequence> for Sides<Features> {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        check_room(queries.unwrap_or_default())?;
        Ok(Box::new(self.with_rows(queries, features)))
    }
}

/// The weighted sum of the support's features.
struct Weights(Vec<[f64; CHUNK]>);

impl Weights {
    #[inline(always)]
    fn project(&self, x: &Features) -> Projection {
        const LANES: usize = 16;
        let mut sum = 0.0;
        for ((weights, values), &scale) in self.0.iter().zip(&x.values).zip(&x.scales) {
            let mut lanes = [0.0; LANES];
            let values = values.as_chunks::<LANES>().0;
            for (weights, values) in weights.as_chunks::<LANES>().0.iter().zip(values) {
                for ((lane, weight), &value) in lanes.iter_mut().zip(weights).zip(values) {
                    *lane += weight * f64::from(value);
                }
            }
            sum += f64::from(scale) * lanes.iter().sum::<f64>();
        }
        Projection { sum, own: x.square }
    }
}

impl WindowScorer for Weights {
    fn windows(
        &self,
        x: &Sequence,
        width: usize,
        starts: &[usize],
    ) -> Result<Vec<Projection>, Error> {
        let project = |&start: &usize| {
            let window = x.as_bytes().get(start..).and_then(|rest| rest.get(..width));
            let features = Features::new(window.ok_or(Error::Windows { width, length: x.len() })?);
            Ok(dispatch!(Level::new(), _ => self.project(&features)))
        };
        starts.iter().map(project).collect()
    }

    fn word_length(&self) -> usize {
        REACH + 1
    }
}
