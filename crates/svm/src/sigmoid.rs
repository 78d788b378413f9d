use crate::error::{self, Error};

/// Turns a decision value f into a probability, 1 / (1 + exp(−(`slope` · f + `intercept`))).
///
/// This is Platt's scaling (1999), with his targets just inside 0 and 1, so that separable classes
/// still give a finite slope. The probabilities assume the share of positives that the fit saw.
/// [`Svm::cross_validate`](crate::Svm::cross_validate) has an example.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sigmoid {
    /// The rise in log odds for each unit of f.
    pub slope: f64,
    /// The log odds at f = 0.
    pub intercept: f64,
}

impl Sigmoid {
    /// Fits by maximum likelihood. Give it held-out values: those of training examples crowd at ±1.
    ///
    /// The slope is never negative: if the positives score lower, every value gets the same probability.
    ///
    /// # Errors
    ///
    /// If the lists differ in length, a class is missing, a value is not finite, or Newton's method
    /// does not converge.
    pub fn fit(labels: &[bool], values: &[f64]) -> Result<Self, Error> {
        error::expect("labels, one for each value", values.len(), labels.len())?;
        let [negatives, positives] = error::class_sizes(labels.iter().copied())?;
        if let Some((position, value)) = error::first_not_finite(values) {
            return Err(Error::Value { what: "decision value", position, value });
        }
        // With a small C the values differ only in late digits, so the fit is on a standard scale.
        let centre = values.iter().map(|value| value / values.len() as f64).sum::<f64>();
        let reach = values.iter().map(|value| (value - centre).abs()).fold(0.0, f64::max);
        let varied = values.iter().any(|&value| value != values[0]);
        let scale = if varied { 1.0 / reach } else { 0.0 };
        let targets = [1.0 / (negatives + 2.0), (positives + 1.0) / (positives + 2.0)];
        let point = |(&label, value)| ((value - centre) * scale, targets[usize::from(label)]);
        let points: Vec<_> = labels.iter().zip(values).map(point).collect();

        let mean = (negatives * targets[0] + positives * targets[1]) / (negatives + positives);
        let flat = Self { slope: 0.0, intercept: (mean / (1.0 - mean)).ln() };
        let fitted = flat.refine(&points).ok_or(Error::NotCalibrated)?;
        let fitted = if fitted.slope < 0.0 { flat } else { fitted };
        let slope = fitted.slope * scale;
        let intercept = fitted.intercept - slope * centre;
        intercept.is_finite().then_some(Self { slope, intercept }).ok_or(Error::NotCalibrated)
    }

    /// Newton's method on `(value, target)` points, halving any step that does not help.
    fn refine(mut self, points: &[(f64, f64)]) -> Option<Self> {
        const RIDGE: f64 = 1e-12;
        for _ in 0..100 {
            let (mut by_slope, mut by_intercept) = (0.0, 0.0);
            let (mut xx, mut x1, mut ones) = (RIDGE, 0.0, RIDGE);
            for &(x, target) in points {
                let p = self.probability(x);
                let (miss, weight) = (target - p, p * (1.0 - p));
                (by_slope, by_intercept) = (by_slope + miss * x, by_intercept + miss);
                (xx, x1, ones) = (xx + weight * x * x, x1 + weight * x, ones + weight);
            }
            let determinant = xx * ones - x1 * x1;
            let slope = (ones * by_slope - x1 * by_intercept) / determinant;
            let intercept = (xx * by_intercept - x1 * by_slope) / determinant;
            let moved = |size: f64| Self {
                slope: self.slope + size * slope,
                intercept: self.intercept + size * intercept,
            };
            let (loss, promise) = (self.loss(points), slope * by_slope + intercept * by_intercept);
            if promise.abs() < 1e-10 * loss {
                return Some(moved(1.0));
            }
            let mut sizes = (0..50).map(|halvings| 0.5f64.powi(halvings));
            self =
                moved(sizes.find(|&size| moved(size).loss(points) < loss - 1e-4 * size * promise)?);
        }
        None
    }

    fn loss(self, points: &[(f64, f64)]) -> f64 {
        let each =
            |&(x, target): &(f64, f64)| (1.0 - target) * self.log_odds(x) - self.log_probability(x);
        points.iter().map(each).sum()
    }

    fn log_odds(self, value: f64) -> f64 {
        self.slope * value + self.intercept
    }

    pub(crate) fn log_probability(self, value: f64) -> f64 {
        let odds = self.log_odds(value);
        odds.min(0.0) - (-odds.abs()).exp().ln_1p()
    }

    /// The probability that an item with this decision value is positive.
    pub fn probability(self, value: f64) -> f64 {
        1.0 / (1.0 + (-self.log_odds(value)).exp())
    }
}
