mod embedding;
mod features;
mod gram;
mod screen;
#[cfg(test)]
mod tests;
mod weights;

use std::sync::Arc;

pub(crate) use embedding::POINTS;
use features::{CHUNK, CHUNKS, Features};
use gram::product;
use protmetric_alphabet::Sequence;
use protmetric_kernel::{self as kernel, Error, Kernel, Terms, WindowScorer};
use protmetric_pairwise::{BoxedError, Featurised, Prepared, check_memory};

use crate::residues;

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
        Ok(Arc::new(Featurised::new(gram::Products, references)?))
    }

    fn features(&self, sequences: &[&Sequence]) -> Option<kernel::Features> {
        check_room(sequences).ok()?;
        Some(kernel::Features::of_bytes(sequences.len(), |at| {
            let Features { values, scales, square } = features(sequences[at]);
            (values, scales.map(|scale| scale / square.sqrt() as f32))
        }))
    }

    fn window_scorer(
        self: Arc<Self>,
        support: &[&Sequence],
        functions: &[Terms],
    ) -> Result<Box<dyn WindowScorer>, Error> {
        Ok(Box::new(weights::Weights::new(support, functions)))
    }

    fn functions_at_once(&self) -> usize {
        screen::Screen::MOST
    }
}
