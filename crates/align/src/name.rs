use std::{fmt, str::FromStr};

use protmetric_alphabet::StandardMatrix;

use crate::{Aligner, Beta, Error, Gaps, Mode};

/// An aligner's name, such as `sw.b62`: `MODE.MATRIX` or `MODE.MATRIX.OPEN.EXTEND`.
///
/// The mode is `sw`, `nw`, `identity` or `la`, and the matrix a [`StandardMatrix`]. Gap costs are
/// whole numbers, left out when they are the default. `la` takes another [`Beta`] as in
/// `la-0.4.b62`. Letter case is free.
///
/// ```
/// use protmetric_align::{Name, Mode};
/// use protmetric_alphabet::StandardMatrix;
///
/// let name: Name = "NW.B45.8.1".parse()?;
/// assert_eq!(name, Name::new(Mode::Global, StandardMatrix::Blosum45)?.with_gaps(8, 1)?);
/// assert_eq!(name.to_string(), "nw.b45.8.1");
/// # Ok::<(), protmetric_align::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    mode: Mode,
    matrix: StandardMatrix,
    gaps: Gaps,
}

impl Name {
    /// The name with the default [`Gaps`].
    ///
    /// # Errors
    ///
    /// If its [`Beta`] is too large for the matrix.
    pub fn new(mode: Mode, matrix: StandardMatrix) -> Result<Self, Error> {
        Self { mode, matrix, gaps: Gaps::default() }.checked()
    }

    fn checked(self) -> Result<Self, Error> {
        Aligner::new(self.mode, self.matrix.matrix(), self.gaps).map(|_| self)
    }

    /// The name with other gap costs.
    ///
    /// # Errors
    ///
    /// If `open` is less than `extend`, or its [`Beta`] is too large for them.
    pub fn with_gaps(self, open: u16, extend: u16) -> Result<Self, Error> {
        Self { gaps: Gaps::affine(open.into(), extend.into())?, ..self }.checked()
    }

    /// Whether it aligns locally, globally or otherwise.
    pub fn mode(self) -> Mode {
        self.mode
    }

    /// Its substitution matrix.
    pub fn matrix(self) -> StandardMatrix {
        self.matrix
    }

    /// Its gap costs.
    pub fn gaps(self) -> Gaps {
        self.gaps
    }

    /// The aligner of this name.
    pub fn aligner(self) -> Aligner {
        Aligner::new(self.mode, self.matrix.matrix(), self.gaps).expect("it was checked when made")
    }
}

/// Gap costs are never NaN.
impl Eq for Name {}

impl std::hash::Hash for Name {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.mode, self.matrix, self.gaps.open() as u16, self.gaps.extend() as u16).hash(state);
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let unknown = || Error::UnknownName(name.into());
        // The point of a beta such as 0.4 is no separator.
        let lower = name.to_ascii_lowercase();
        let is_last = |&at: &usize| !lower[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        let end =
            lower.match_indices('.').map(|found| found.0).find(is_last).ok_or_else(unknown)?;
        let mode = match &lower[..end] {
            "sw" => Mode::Local,
            "nw" => Mode::Global,
            "identity" => Mode::Identity,
            "la" => Mode::LocalSum(Beta::default()),
            other => {
                let beta = other.strip_prefix("la-").and_then(|beta| beta.parse().ok());
                Mode::LocalSum(Beta::new(beta.ok_or_else(unknown)?)?)
            }
        };
        let parts: Vec<_> = name[end + 1..].split('.').collect();
        let (usual, gaps) = (Self::new(mode, parts[0].parse()?)?, &parts[1..]);
        let cost = |text: &str| text.parse().map_err(|_| unknown());
        match gaps {
            [] => Ok(usual),
            [open, extend] => usual.with_gaps(cost(open)?, cost(extend)?),
            _ => Err(unknown()),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mode, matrix, gaps } = *self;
        let mode = match mode {
            Mode::Local => "sw",
            Mode::Global => "nw",
            Mode::Identity => "identity",
            Mode::LocalSum(beta) if beta == Beta::default() => "la",
            Mode::LocalSum(beta) => &format!("la-{}", beta.get()),
        };
        if gaps == Gaps::default() {
            f.pad(&format!("{mode}.{matrix}"))
        } else {
            f.pad(&format!("{mode}.{matrix}.{}.{}", gaps.open(), gaps.extend()))
        }
    }
}
