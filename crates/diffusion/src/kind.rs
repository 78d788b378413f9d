use std::{fmt, str::FromStr};

use crate::Error;

/// A built-in graph kernel, or the shortest path, with its parameter. The [crate's page](crate)
/// compares them.
///
/// ```
/// use protmetric_diffusion::MetricKind;
///
/// assert_eq!("Heat.0.5".parse(), Ok(MetricKind::Heat(0.5)));
/// assert_eq!(MetricKind::Diffusion(7).to_string(), "diffusion.7");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum MetricKind {
    /// `diffusion.M`: random walks of M steps, S^(2M). Only even powers are kernels.
    Diffusion(u32),
    /// `lazy.M`: ((I+S)/2)^(2M), the walk that rests half of the time.
    Lazy(u32),
    /// `heat.T`: continuous diffusion for a time T, exp(−T·L).
    Heat(f64),
    /// `laplacian`: the pseudoinverse L⁺, which gives commute times up to a constant.
    Laplacian,
    /// `lle`: locally linear embedding, C(λI − A)C, where A = (I−P)ᵀ(I−P), λ is its largest eigenvalue,
    /// and C centres.
    Lle,
    /// `geodesic`: the shortest path, where an edge is 1/weight long.
    Geodesic,
}

impl MetricKind {
    pub(crate) fn checked(self) -> Result<Self, Error> {
        let expected = match self {
            Self::Diffusion(power) | Self::Lazy(power) if !(1..=10_000).contains(&power) => {
                "a power from 1 to 10000"
            }
            Self::Heat(time) if !(time > 0.0 && time.is_finite()) => "a finite time above 0",
            _ => return Ok(self),
        };
        Err(Error::Parameter { kind: self.to_string(), expected })
    }
}

impl FromStr for MetricKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let lower = name.trim().to_ascii_lowercase();
        let kind = match (lower.as_str(), lower.split_once('.')) {
            (_, Some(("diffusion", power))) => power.parse().ok().map(Self::Diffusion),
            (_, Some(("lazy", power))) => power.parse().ok().map(Self::Lazy),
            (_, Some(("heat", time))) => time.parse().ok().map(Self::Heat),
            ("laplacian", _) => Some(Self::Laplacian),
            ("lle", _) => Some(Self::Lle),
            ("geodesic", _) => Some(Self::Geodesic),
            _ => None,
        };
        kind.ok_or_else(|| Error::UnknownMetric(name.to_owned()))?.checked()
    }
}

impl fmt::Display for MetricKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Diffusion(power) => write!(f, "diffusion.{power}"),
            Self::Lazy(power) => write!(f, "lazy.{power}"),
            Self::Heat(time) => write!(f, "heat.{time}"),
            Self::Laplacian => f.write_str("laplacian"),
            Self::Lle => f.write_str("lle"),
            Self::Geodesic => f.write_str("geodesic"),
        }
    }
}
