use protmetric_pairwise::{OutOfMemory, Shape};

/// Why a model could not be fitted or used. Positions count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(
        "both classes are needed, and there are {positives} positives and {negatives} negatives"
    )]
    OneClass { positives: usize, negatives: usize },
    #[error("at least {needed} {what} are needed, and there are {found}")]
    TooFew { what: &'static str, needed: usize, found: usize },
    #[error("expected {expected} {what}, found {found}")]
    Length { what: &'static str, expected: usize, found: usize },
    #[error("item {0} is given in two classes")]
    TwoClasses(usize),
    #[error("item {0} is given twice")]
    Repeated(usize),
    #[error(
        "the class of example {example} lies wholly in one fold, so it cannot be held out; \
         a class needs two examples, in different groups"
    )]
    ClassInOneFold { example: usize },
    #[error("{what} must be finite and above 0, not {value}")]
    Setting { what: &'static str, value: f64 },
    #[error("a kernel is symmetric, and this scorer is {0}")]
    NotSymmetric(Shape),
    #[error("the array is a view with gaps; copy it with `to_owned` first")]
    Strided,
    #[error("the kernel of row {row} and column {column} is {value}")]
    Kernel { row: usize, column: usize, value: f64 },
    #[error("{what} {position} is {value}")]
    Value { what: &'static str, position: usize, value: f64 },
    #[error(
        "no convergence with C = {c} after {steps} steps: the optimality gap is {gap:e}; \
         lower C, normalise the kernel, or allow more steps"
    )]
    NotConverged { c: f64, steps: u64, gap: f64 },
    #[error("the solver's sums overflowed; lower C, or normalise the kernel")]
    Overflow,
    #[error("the vectors lie about {0:e} from their mean; scale them to between 1e-12 and 1e12")]
    Spread(f64),
    #[error("the calibration did not converge")]
    NotCalibrated,
    #[error("keeping the kernel's rows {0}")]
    Cache(#[from] OutOfMemory),
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
}

pub(crate) fn expect(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    (expected == found).then_some(()).ok_or(Error::Length { what, expected, found })
}

pub(crate) fn need(what: &'static str, needed: usize, found: usize) -> Result<(), Error> {
    (found >= needed).then_some(()).ok_or(Error::TooFew { what, needed, found })
}

pub(crate) fn positive(what: &'static str, value: f64) -> Result<(), Error> {
    (value.is_finite() && value > 0.0).then_some(()).ok_or(Error::Setting { what, value })
}

/// The first value that is not finite, and its position.
pub(crate) fn first_not_finite(values: &[f64]) -> Option<(usize, f64)> {
    // Without an early exit, the usual case is vectorised.
    let any = values.iter().fold(false, |any, value| any | !value.is_finite());
    any.then(|| values.iter().copied().enumerate().find(|(_, value)| !value.is_finite()))?
}

/// The numbers of negatives and of positives, if there are both.
pub(crate) fn class_sizes(labels: impl ExactSizeIterator<Item = bool>) -> Result<[f64; 2], Error> {
    let (all, positives) = (labels.len(), labels.filter(|&label| label).count());
    match all - positives {
        negatives if negatives > 0 && positives > 0 => Ok([negatives as f64, positives as f64]),
        negatives => Err(Error::OneClass { positives, negatives }),
    }
}

/// Refuses examples that name an item more than once.
pub(crate) fn distinct<L: PartialEq>(examples: &[(usize, L)]) -> Result<(), Error> {
    let mut sorted: Vec<_> = examples.iter().collect();
    sorted.sort_by_key(|example| example.0);
    match sorted.array_windows().find(|[a, b]| a.0 == b.0) {
        Some([a, b]) if a.1 == b.1 => Err(Error::Repeated(a.0)),
        Some([a, _]) => Err(Error::TwoClasses(a.0)),
        None => Ok(()),
    }
}
