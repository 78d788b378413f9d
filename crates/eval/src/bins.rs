use crate::correlation::Span;
use crate::error::{self, Error};

const MOST_BINS: usize = 1_000_000;

/// A summary of the points in one interval of x.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bin {
    /// The mean of x.
    pub x: f64,
    /// The mean of y.
    pub y: f64,
    /// The sample standard deviation of y; 0 for a single point.
    pub deviation: f64,
    /// The number of points.
    pub count: usize,
}

/// The means of points in equal intervals of x, which show a trend that scatter would hide.
///
/// ```
/// use protmetric_eval::Binned;
///
/// let (x, y) = ([0.0, 0.25, 0.5, 0.75, 1.0], [4.0, 2.0, 9.0, 1.0, 2.0]);
/// let binned = Binned::new(&x, &y, 3, 2)?;
/// assert_eq!(binned.means(), [(0.125, 3.0), (0.875, 1.5)]);
/// assert_eq!(binned.left_out, 1);
/// # Ok::<(), protmetric_eval::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binned {
    /// The bins that hold enough points, by rising x.
    pub bins: Vec<Bin>,
    /// The number of points in the other bins.
    pub left_out: usize,
}

impl Binned {
    /// Cuts the range of x into `bins` equal intervals, and keeps those with at least `least` points.
    ///
    /// # Errors
    ///
    /// If the lists are empty, differ in length or hold a value that is not finite, or `bins` is
    /// not between 1 and a million.
    pub fn new(x: &[f64], y: &[f64], bins: usize, least: usize) -> Result<Self, Error> {
        error::length("values of y, one for each x", x.len(), y.len())?;
        error::at_least("points", 1, x.len())?;
        if !(1..=MOST_BINS).contains(&bins) {
            let (what, allowed) = ("the number of bins", "between 1 and a million");
            return Err(Error::Setting { what, allowed, value: bins as f64 });
        }
        let (x_span, y_span) = (Span::of(x)?, Span::of(y)?);
        let points = || {
            let shares = x.iter().zip(y).map(|(&x, &y)| (x_span.share(x), y_span.share(y)));
            shares.map(|(x, y)| (((x * bins as f64) as usize).min(bins - 1), x, y))
        };
        let mut sums = vec![Bin { x: 0.0, y: 0.0, deviation: 0.0, count: 0 }; bins];
        for (bin, x, y) in points() {
            let sum = &mut sums[bin];
            (sum.x, sum.y, sum.count) = (sum.x + x, sum.y + y, sum.count + 1);
        }
        for (bin, _, y) in points() {
            let sum = &mut sums[bin];
            sum.deviation += (y - sum.y / sum.count as f64).powi(2);
        }
        let mean = |Bin { x, y, deviation, count }| Bin {
            x: x_span.at(x / count as f64),
            y: y_span.at(y / count as f64),
            deviation: y_span.width * (deviation / (count - 1).max(1) as f64).sqrt(),
            count,
        };
        let bins: Vec<_> =
            sums.into_iter().filter(|sum| sum.count >= least.max(1)).map(mean).collect();
        Ok(Self { left_out: x.len() - bins.iter().map(|bin| bin.count).sum::<usize>(), bins })
    }

    /// Each bin's mean of x and of y, ready for a fit.
    pub fn means(&self) -> Vec<(f64, f64)> {
        self.bins.iter().map(|bin| (bin.x, bin.y)).collect()
    }
}
