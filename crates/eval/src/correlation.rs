use protmetric_pairwise::Sense;
use rayon::prelude::*;

use crate::error::{self, Error};
use crate::tally::key;

/// Pearson's linear correlation.
///
/// ```
/// assert_eq!(protmetric_eval::pearson(&[1.0, 2.0, 3.0], &[1.0, 3.0, 2.0]), Ok(0.5));
/// ```
///
/// # Errors
///
/// If the lists differ in length, have fewer than two values or one that is not finite, or either
/// is constant.
pub fn pearson(x: &[f64], y: &[f64]) -> Result<f64, Error> {
    error::length("values of y, one for each x", x.len(), y.len())?;
    error::at_least("values", 2, x.len())?;
    let (x_span, y_span) = (Span::varying("x", x)?, Span::varying("y", y)?);
    let mean =
        |span: Span, all: &[f64]| all.iter().map(|&v| span.share(v)).sum::<f64>() / x.len() as f64;
    let (x_mean, y_mean) = (mean(x_span, x), mean(y_span, y));
    let (mut xx, mut xy, mut yy) = (0.0, 0.0, 0.0);
    for (&x, &y) in x.iter().zip(y) {
        let (x, y) = (x_span.share(x) - x_mean, y_span.share(y) - y_mean);
        (xx, xy, yy) = (xx + x * x, xy + x * y, yy + y * y);
    }
    Ok((xy / (xx * yy).sqrt()).clamp(-1.0, 1.0))
}

/// Spearman's rank correlation. Tied values share the mean of their ranks.
///
/// ```
/// assert_eq!(protmetric_eval::spearman(&[1.0, 2.0, 3.0], &[0.1, 5.0, f64::INFINITY]), Ok(1.0));
/// ```
///
/// # Errors
///
/// As for [`pearson`], but infinite values have ranks.
pub fn spearman(x: &[f64], y: &[f64]) -> Result<f64, Error> {
    pearson(&ranks(x)?, &ranks(y)?)
}

fn ranks(values: &[f64]) -> Result<Vec<f64>, Error> {
    error::no_nan(values)?;
    let mut order: Vec<_> = values.iter().map(|&v| key(Sense::Distance, v)).zip(0usize..).collect();
    order.par_sort_unstable_by_key(|&(key, _)| key);
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (tied.len() + 1) as f64 / 2.0;
        tied.iter().for_each(|&(_, position)| ranks[position] = rank);
        below += tied.len();
    }
    Ok(ranks)
}

/// The range of some values. Working in shares of it keeps sums of squares from overflowing, and
/// keeps the digits of values that crowd together, as `gdis` does just above 2.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub low: f64,
    pub width: f64,
}

impl Span {
    /// Needs at least one value.
    pub fn of(values: &[f64]) -> Result<Self, Error> {
        error::finite(values)?;
        let (low, high) =
            values.iter().fold((f64::MAX, f64::MIN), |(a, b), &v| (a.min(v), b.max(v)));
        match high - low {
            width if width.is_finite() => Ok(Self { low, width }),
            value => {
                Err(Error::Setting { what: "the range of the values", allowed: "finite", value })
            }
        }
    }

    pub fn varying(what: &'static str, values: &[f64]) -> Result<Self, Error> {
        Some(Self::of(values)?).filter(|span| span.width > 0.0).ok_or(Error::Constant(what))
    }

    /// From 0 at the lowest value to 1 at the highest.
    pub fn share(self, value: f64) -> f64 {
        if self.width > 0.0 { (value - self.low) / self.width } else { 0.0 }
    }

    pub fn at(self, share: f64) -> f64 {
        self.low + share * self.width
    }
}
