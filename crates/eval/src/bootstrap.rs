use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::error::{self, Error};

/// Settings for bootstrap confidence intervals: seeded resampling with replacement (Efron 1979).
///
/// Pairs that share a protein are not independent, so resampling pairs would give intervals that
/// are far too narrow. [`PairScores::bootstrap`](crate::PairScores::bootstrap) resamples proteins.
///
/// ```
/// use protmetric_eval::Bootstrap;
///
/// let roc50_by_family = [0.1, 0.9, 0.4, 0.5, 0.3, 0.7];
/// let (low, high) = Bootstrap::default().mean(&roc50_by_family)?.interval(0.95)?;
/// assert!(0.2 < low && low < 0.4 && 0.6 < high && high < 0.8);
/// # Ok::<(), protmetric_eval::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Bootstrap {
    /// How many samples to draw; 1,000 by default.
    pub replicates: usize,
    /// The same seed draws the same samples.
    pub seed: u64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self::new(1000, 0)
    }
}

impl Bootstrap {
    /// Settings that draw `replicates` samples from `seed`.
    pub fn new(replicates: usize, seed: u64) -> Self {
        Self { replicates, seed }
    }

    /// Computes a statistic on each sample. It receives the number of times that each item was drawn.
    ///
    /// A statistic gives `None` where it is undefined, as when a sample lacks one class.
    pub fn run(self, items: usize, statistic: impl Fn(&[u64]) -> Option<f64> + Sync) -> Replicates {
        let replicate = |index| {
            let mut random = ChaCha8Rng::seed_from_u64(self.seed);
            random.set_stream(index as u64);
            let mut copies = vec![0; items];
            (0..items).for_each(|_| copies[random.random_range(0..items as u64) as usize] += 1);
            statistic(&copies).filter(|value| value.is_finite())
        };
        let values = (0..self.replicates).into_par_iter().map(replicate).collect();
        Replicates { values, draw: (self, items) }
    }

    /// Bootstraps the mean of some values.
    ///
    /// # Errors
    ///
    /// If a value is not finite.
    pub fn mean(self, values: &[f64]) -> Result<Replicates, Error> {
        error::finite(values)?;
        Ok(self.run(values.len(), |copies| {
            let sum: f64 = copies.iter().zip(values).map(|(&n, value)| n as f64 * value).sum();
            Some(sum / values.len() as f64)
        }))
    }
}

/// A statistic's value on each [`Bootstrap`] sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Replicates {
    values: Vec<Option<f64>>,
    draw: (Bootstrap, usize),
}

impl Replicates {
    /// The statistic on each sample where it is defined.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.values.iter().flatten().copied()
    }

    /// How many samples gave no value. Intervals leave them out.
    pub fn undefined(&self) -> usize {
        self.values.len() - self.values().count()
    }

    /// The percentile interval that holds the central share `confidence` of the values.
    ///
    /// # Errors
    ///
    /// If `confidence` is not between 0 and 1, or fewer than two samples gave a value.
    pub fn interval(&self, confidence: f64) -> Result<(f64, f64), Error> {
        error::share("the confidence", confidence)?;
        let mut sorted: Vec<_> = self.values().collect();
        error::at_least("replicates with a value", 2, sorted.len())?;
        sorted.sort_by(f64::total_cmp);
        let quantile = |share: f64| {
            let at = share * (sorted.len() - 1) as f64;
            let (below, above) = (sorted[at as usize], sorted[at.ceil() as usize]);
            below + (above - below) * at.fract()
        };
        Ok((quantile((1.0 - confidence) / 2.0), quantile((1.0 + confidence) / 2.0)))
    }

    /// The paired differences between two statistics. If their interval excludes 0, two measures
    /// differ, even where their own intervals overlap.
    ///
    /// # Errors
    ///
    /// If the two were drawn with other settings, or from different numbers of items.
    pub fn minus(&self, other: &Self) -> Result<Self, Error> {
        if self.draw != other.draw {
            return Err(Error::Unpaired);
        }
        let values = self.values.iter().zip(&other.values).map(|(&a, &b)| Some(a? - b?)).collect();
        Ok(Self { values, draw: self.draw })
    }
}
