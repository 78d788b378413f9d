//! Fits y = base + height · f(x, shape), with x scaled to run from 0 to 1.

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

use crate::correlation::Span;
use crate::error::{self, Error};

/// So many of the best starting shapes are refined.
const TRIES: usize = 4;

/// Gives f, and its derivative by each parameter of the shape.
type Function<const N: usize> = fn(f64, [f64; N]) -> (f64, [f64; N]);

pub(super) struct Found<const N: usize> {
    pub base: f64,
    pub height: f64,
    pub shape: [f64; N],
    pub x: Span,
    pub r_squared: f64,
}

pub(super) fn fit<const N: usize>(
    name: &'static str,
    points: &[(f64, f64)],
    starts: impl Iterator<Item = [f64; N]>,
    function: Function<N>,
) -> Result<Found<N>, Error> {
    error::at_least("points", N + 3, points.len())?;
    let (xs, ys): (Vec<_>, Vec<_>) = points.iter().copied().unzip();
    let (x, y) = (Span::varying("x", &xs)?, Span::varying("y", &ys)?);
    let scaled = |span: Span, values| DVector::from_vec(values).map(|value| span.share(value));
    let (xs, ys) = (scaled(x, xs), scaled(y, ys));

    let best_first = |curves: &mut Vec<Curve<N>>| {
        curves.retain(|curve| curve.error().is_finite());
        // The bits of numbers that are not negative sort as the numbers do.
        curves.sort_by_cached_key(|curve| curve.error().to_bits());
    };
    let mut curves = starts.map(|shape| Curve::through(&xs, &ys, function, shape)).collect();
    best_first(&mut curves);
    let solver = LevenbergMarquardt::new().with_tol(1e-12).with_patience(1000);
    let refined = curves.into_iter().take(TRIES).map(|curve| solver.minimize(curve));
    let settled = refined.filter(|(_, report)| report.termination.was_successful());
    let mut curves = settled.map(|(curve, _)| curve).collect();
    best_first(&mut curves);

    let best = curves.first().ok_or(Error::NoFit(name))?;
    let r_squared = 1.0 - best.error() / ys.add_scalar(-ys.mean()).norm_squared();
    Ok(Found {
        base: y.at(best.base),
        height: best.height * y.width,
        shape: best.shape,
        x,
        r_squared,
    })
}

struct Curve<'a, const N: usize> {
    xs: &'a DVector<f64>,
    ys: &'a DVector<f64>,
    function: Function<N>,
    base: f64,
    height: f64,
    shape: [f64; N],
}

impl<'a, const N: usize> Curve<'a, N> {
    /// The best curve of one shape, which is a straight-line fit.
    fn through(
        xs: &'a DVector<f64>,
        ys: &'a DVector<f64>,
        function: Function<N>,
        shape: [f64; N],
    ) -> Self {
        let f = xs.map(|x| function(x, shape).0);
        let centred = f.add_scalar(-f.mean());
        let height = centred.dot(ys) / centred.norm_squared();
        Self { xs, ys, function, base: ys.mean() - height * f.mean(), height, shape }
    }

    fn misses(&self) -> DVector<f64> {
        self.xs.map(|x| self.base + self.height * (self.function)(x, self.shape).0) - self.ys
    }

    fn error(&self) -> f64 {
        self.misses().norm_squared()
    }
}

impl<const N: usize> LeastSquaresProblem<f64, Dyn, Dyn> for Curve<'_, N> {
    type ParameterStorage = Owned<f64, Dyn>;
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;

    fn set_params(&mut self, parameters: &DVector<f64>) {
        (self.base, self.height) = (parameters[0], parameters[1]);
        self.shape.copy_from_slice(&parameters.as_slice()[2..]);
    }

    fn params(&self) -> DVector<f64> {
        DVector::from_iterator(N + 2, [self.base, self.height].into_iter().chain(self.shape))
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some(self.misses())
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let rows = self.xs.iter().flat_map(|&x| {
            let (f, slopes) = (self.function)(x, self.shape);
            [1.0, f].into_iter().chain(slopes.map(|slope| self.height * slope))
        });
        Some(DMatrix::from_row_iterator(self.xs.len(), N + 2, rows))
    }
}
