use std::{fmt, str::FromStr};

use protmetric_alphabet::StandardMatrix;

use crate::{Aligner, Error, Gaps, Mode};

const MODES: [(Mode, &str); 3] =
    [(Mode::Local, "sw"), (Mode::Global, "nw"), (Mode::Identity, "identity")];

/// An aligner that has a name: `MODE.MATRIX` or `MODE.MATRIX.OPEN.EXTEND`.
///
/// The mode is `sw`, `nw` or `identity`, and the matrix a [`StandardMatrix`]. Gap costs are whole
/// numbers, left out when they are the default. Letter case is free.
///
/// ```
/// use protmetric_align::{Method, Mode};
/// use protmetric_alphabet::StandardMatrix;
///
/// let method: Method = "NW.B45.8.1".parse()?;
/// assert_eq!(method, Method::new(Mode::Global, StandardMatrix::Blosum45).with_gaps(8, 1)?);
/// assert_eq!(method.to_string(), "nw.b45.8.1");
/// # Ok::<(), protmetric_align::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    mode: Mode,
    matrix: StandardMatrix,
    gaps: Gaps,
}

impl Method {
    /// The method with the default [`Gaps`].
    pub fn new(mode: Mode, matrix: StandardMatrix) -> Self {
        Self { mode, matrix, gaps: Gaps::default() }
    }

    /// The method with other gap costs.
    ///
    /// # Errors
    ///
    /// If `open` is less than `extend`.
    pub fn with_gaps(self, open: u16, extend: u16) -> Result<Self, Error> {
        Ok(Self { gaps: Gaps::affine(open.into(), extend.into())?, ..self })
    }

    /// What it computes.
    pub fn mode(self) -> Mode {
        self.mode
    }

    /// Its matrix.
    pub fn matrix(self) -> StandardMatrix {
        self.matrix
    }

    /// Its gap costs.
    pub fn gaps(self) -> Gaps {
        self.gaps
    }

    /// The aligner of this name.
    pub fn aligner(self) -> Aligner {
        Aligner::new(self.mode, self.matrix.matrix(), self.gaps)
            .expect("standard matrices and 16-bit gap costs are small whole numbers")
    }
}

/// Gap costs are never NaN.
impl Eq for Method {}

impl std::hash::Hash for Method {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.mode, self.matrix, self.gaps.open() as u16, self.gaps.extend() as u16).hash(state);
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let unknown = || Error::UnknownName(name.into());
        let parts: Vec<_> = name.split('.').collect();
        let [mode, matrix, gaps @ ..] = &parts[..] else { return Err(unknown()) };
        let mode = MODES.iter().find(|(_, known)| known.eq_ignore_ascii_case(mode));
        let method = Self::new(mode.ok_or_else(unknown)?.0, matrix.parse()?);
        let cost = |text: &str| text.parse().map_err(|_| unknown());
        match gaps {
            [] => Ok(method),
            [open, extend] => method.with_gaps(cost(open)?, cost(extend)?),
            _ => Err(unknown()),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mode, matrix, gaps) = (MODES[self.mode as usize].1, self.matrix, self.gaps);
        if gaps == Gaps::default() {
            f.pad(&format!("{mode}.{matrix}"))
        } else {
            f.pad(&format!("{mode}.{matrix}.{}.{}", gaps.open(), gaps.extend()))
        }
    }
}
