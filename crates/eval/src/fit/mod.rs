//! The two curves by which Lerman and Shakhnovich (2007) relate function to sequence.

mod least_squares;

use self::least_squares::fit;
use crate::Error;

/// The curve y = `offset` + `amplitude` · exp(−x / `decay`), fitted by least squares.
///
/// ```
/// use protmetric_eval::Exponential;
///
/// let points = [0.0_f64, 0.1, 0.2, 0.4, 0.8].map(|x| (x, 0.1 + 0.5 * (-x / 0.2).exp()));
/// let curve = Exponential::fit(&points)?;
/// assert!((curve.decay - 0.2).abs() < 1e-9 && curve.r_squared > 0.999);
/// # Ok::<(), protmetric_eval::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exponential {
    /// y₀, the level that the curve tends to.
    pub offset: f64,
    /// A, the height above that level at x = 0.
    pub amplitude: f64,
    /// The decay constant T. It is negative if the curve steepens as x rises, and huge if the points
    /// lie in a line.
    pub decay: f64,
    /// The share of the points' variance that the curve explains.
    pub r_squared: f64,
}

impl Exponential {
    /// Fits `(x, y)` points, such as [binned means](crate::Binned::means). It needs no first guess.
    ///
    /// # Errors
    ///
    /// If there are fewer than four points, a value is not finite, x or y is constant, or the
    /// points do not fix the parameters.
    pub fn fit(points: &[(f64, f64)]) -> Result<Self, Error> {
        let rates = (-8..=12).map(|power| 2f64.powf(f64::from(power) / 2.0));
        let starts = rates.flat_map(|rate| [[rate], [-rate]]);
        let found = fit("exponential", points, starts, |x, [rate]| {
            let y = (-rate * x).exp();
            (y, [-x * y])
        })?;
        let decay = found.x.width / found.shape[0];
        let amplitude = found.height * (found.x.low / decay).exp();
        if !(amplitude.is_normal() && decay.is_normal()) {
            return Err(Error::NoFit("exponential"));
        }
        Ok(Self { offset: found.base, amplitude, decay, r_squared: found.r_squared })
    }

    /// The fitted y at `x`.
    pub fn at(&self, x: f64) -> f64 {
        self.offset + self.amplitude * (-x / self.decay).exp()
    }
}

/// The curve y = `right` + (`left` − `right`) / (1 + exp((x − `centre`) / `width`)), fitted by
/// least squares.
///
/// ```
/// use protmetric_eval::Logistic;
///
/// let points = [(0.0, 0.8), (0.2, 0.78), (0.4, 0.62), (0.6, 0.28), (0.8, 0.12), (1.0, 0.1)];
/// let curve = Logistic::fit(&points)?;
/// assert!((curve.centre - 0.5).abs() < 1e-6 && curve.slope() < -1.5);
/// # Ok::<(), protmetric_eval::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Logistic {
    /// A₁, the level at low x.
    pub left: f64,
    /// A₂, the level at high x.
    pub right: f64,
    /// x₀, where the curve is steepest. Outside the points, it and the slope say little.
    pub centre: f64,
    /// dx, the width of the transition, which is positive.
    pub width: f64,
    /// The share of the points' variance that the curve explains.
    pub r_squared: f64,
}

impl Logistic {
    /// Fits `(x, y)` points, such as [binned means](crate::Binned::means). It needs no first guess.
    ///
    /// # Errors
    ///
    /// If there are fewer than five points, a value is not finite, x or y is constant, or the
    /// points do not fix the parameters, as when they lie in a line or show only one of the two
    /// levels: the best curve then lies at infinity.
    pub fn fit(points: &[(f64, f64)]) -> Result<Self, Error> {
        let centres = (-5..=25).map(|step| f64::from(step) / 20.0);
        let starts = centres.flat_map(|centre| (0..7).map(move |power| [centre, 2f64.powi(power)]));
        let found = fit("logistic", points, starts, |x, [centre, rate]| {
            let y = 1.0 / (1.0 + (rate * (x - centre)).exp());
            (y, [rate * y * (1.0 - y), (centre - x) * y * (1.0 - y)])
        })?;
        let ([centre, rate], low, high) = (found.shape, found.base, found.base + found.height);
        let (left, right) = if rate > 0.0 { (high, low) } else { (low, high) };
        let (centre, width) = (found.x.at(centre), found.x.width / rate.abs());
        Ok(Self { left, right, centre, width, r_squared: found.r_squared })
    }

    /// The fitted y at `x`.
    pub fn at(&self, x: f64) -> f64 {
        self.right + (self.left - self.right) / (1.0 + ((x - self.centre) / self.width).exp())
    }

    /// The slope at the centre.
    pub fn slope(&self) -> f64 {
        (self.right - self.left) / (4.0 * self.width)
    }
}
