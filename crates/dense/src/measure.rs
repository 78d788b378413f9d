use std::{fmt, str::FromStr, sync::Arc};

use fearless_simd::Level;
use protmetric_pairwise::{BoxedError, Compare, Prepared, Properties};

use crate::{Error, Vector, product::listed, scorer::Index};

/// Below this sum of squares, the product of two such sums could round to 0.
const LEAST_SQUARE: f64 = 1e-150;

/// A way of comparing two [`Vector`]s of the same dimension.
///
/// It parses from, and prints as, `cosine`, `euclidean`, `dot` or `radial.GAMMA`.
///
/// ```
/// use protmetric_dense::{Measure, Vector};
/// use protmetric_pairwise::Compare;
///
/// let (x, y) = (Vector::new([3, 4])?, Vector::new([3, 0])?);
/// assert_eq!(Measure::Cosine.between(&x, &y)?, 0.6);
/// assert_eq!(Measure::Euclidean.between(&x, &y)?, 4.0);
/// assert_eq!("radial.0.125".parse::<Measure>()?.between(&x, &y)?, (-2.0_f64).exp());
/// # Ok::<(), protmetric_pairwise::BoxedError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Measure {
    /// The cosine of their angle: a kernel from −1 to 1, and the usual choice for embeddings. A
    /// vector of zeros has none.
    #[default]
    Cosine,
    /// The distance ‖x − y‖.
    Euclidean,
    /// Their dot product, which is the linear kernel.
    Dot,
    /// The radial basis (RBF or Gaussian) kernel, exp(−γ‖x − y‖²).
    Radial {
        /// γ, above 0. [`Measure::radial_for`] suits it to your vectors.
        gamma: f64,
    },
}

impl Measure {
    /// The radial kernel whose γ is 1 over the total variance of some vectors, so that a typical
    /// pair of them scores about e⁻².
    pub fn radial_for<V: AsRef<Vector>>(vectors: &[V]) -> Self {
        let vectors = || vectors.iter().map(V::as_ref);
        let mean = mean(vectors().map(|vector| (&vector[..], 1.0)));
        let spread = |x: &Vector| x.iter().zip(&mean).map(|(x, m)| (x - m) * (x - m)).sum::<f64>();
        let gamma = vectors().len() as f64 / vectors().map(spread).sum::<f64>();
        Self::Radial { gamma: if gamma.is_finite() { gamma } else { 1.0 } }
    }

    /// Parses a name, where `radial` alone is [suited](Self::radial_for) to the vectors.
    ///
    /// # Errors
    ///
    /// If it is no measure's name.
    pub fn named<V: AsRef<Vector>>(name: &str, vectors: &[V]) -> Result<Self, Error> {
        let is_radial = name.trim().eq_ignore_ascii_case("radial");
        if is_radial { Ok(Self::radial_for(vectors)) } else { name.parse() }
    }

    fn checked(self) -> Result<Self, Error> {
        match self {
            Self::Radial { gamma } if !(gamma > 0.0 && gamma.is_finite()) => {
                Err(Error::Gamma(gamma))
            }
            _ => Ok(self),
        }
    }

    /// Whether its sum is of squared differences, and not of products.
    pub(crate) fn takes_differences(self) -> bool {
        matches!(self, Self::Euclidean | Self::Radial { .. })
    }

    /// The score of a pair, from its sum and each vector's sum of squares.
    #[inline(always)]
    pub(crate) fn of_sum(self, sum: f64, x_square: f64, y_square: f64) -> f64 {
        match self {
            Self::Cosine => (sum / (x_square * y_square).sqrt()).clamp(-1.0, 1.0),
            Self::Euclidean => sum.sqrt(),
            Self::Dot => sum,
            Self::Radial { gamma } => (-gamma * sum).exp(),
        }
    }

    /// The scores of `x` with one vector for each place of `out`.
    pub(crate) fn listed<'a>(self, x: &Vector, y: impl Fn(usize) -> &'a Vector, out: &mut [f64]) {
        match self.takes_differences() {
            true => listed::<true>(Level::new(), x, |at| y(at), out),
            false => listed::<false>(Level::new(), x, |at| y(at), out),
        }
        for (at, score) in out.iter_mut().enumerate() {
            *score = self.of_sum(*score, x.square, y(at).square);
        }
    }
}

/// The mean of some lists of numbers, each times a factor.
pub(crate) fn mean<'a>(lists: impl ExactSizeIterator<Item = (&'a [f64], f64)>) -> Vec<f64> {
    let (count, mut sums) = (lists.len() as f64, Vec::new());
    for (list, factor) in lists {
        sums.resize(list.len(), 0.0);
        sums.iter_mut().zip(list).for_each(|(sum, value)| *sum += factor * value);
    }
    sums.into_iter().map(|sum| sum / count).collect()
}

impl Compare<Vector> for Measure {
    fn between(&self, x: &Vector, y: &Vector) -> Result<f64, BoxedError> {
        if x.len() != y.len() {
            return Err(Error::Dimensions(x.len(), y.len()).into());
        } else if !self.is_usable(x) || !self.is_usable(y) {
            return Err(Error::Zero.into());
        }
        let mut score = [0.0];
        self.checked()?.listed(x, |_| y, &mut score);
        Ok(score[0])
    }

    fn name(&self) -> String {
        self.to_string()
    }

    fn properties(&self) -> Properties {
        match self {
            Self::Cosine => Properties::kernel().within(-1.0..=1.0),
            Self::Euclidean => Properties::distance().within(0.0..=f64::INFINITY),
            Self::Dot => Properties::kernel(),
            Self::Radial { .. } => Properties::kernel().within(0.0..=1.0),
        }
    }

    fn is_usable(&self, vector: &Vector) -> bool {
        *self != Self::Cosine || vector.square >= LEAST_SQUARE
    }

    fn index(&self, references: &[&Vector]) -> Result<Arc<dyn Prepared<Vector>>, BoxedError> {
        Ok(Arc::new(Index::new(self.checked()?, references)?))
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match &*name.trim().to_ascii_lowercase() {
            "cosine" => Ok(Self::Cosine),
            "euclidean" => Ok(Self::Euclidean),
            "dot" => Ok(Self::Dot),
            other => match other.strip_prefix("radial.").map(str::parse) {
                Some(Ok(gamma)) => Self::Radial { gamma }.checked(),
                _ => Err(Error::UnknownName(name.into())),
            },
        }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cosine => f.pad("cosine"),
            Self::Euclidean => f.pad("euclidean"),
            Self::Dot => f.pad("dot"),
            Self::Radial { gamma } => f.pad(&format!("radial.{gamma}")),
        }
    }
}
