/// Why a statistic has no value. Positions count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("expected {expected} {what}, found {found}")]
    Length { what: &'static str, expected: usize, found: usize },
    #[error("at least {needed} {what} are needed, and there are {found}")]
    TooFew { what: &'static str, needed: usize, found: usize },
    #[error("the value at position {position} is {value}")]
    Value { position: usize, value: f64 },
    #[error(
        "both classes are needed, and there are {positives} positives and {negatives} negatives"
    )]
    OneClass { positives: u64, negatives: u64 },
    #[error("no item has another of its class to find")]
    NoRelatives,
    #[error("every {0} is the same")]
    Constant(&'static str),
    #[error("{what} must be {allowed}, not {value}")]
    Setting { what: &'static str, allowed: &'static str, value: f64 },
    #[error("profile {profile} has {found} entries, and the first has {expected}")]
    Ragged { profile: usize, expected: usize, found: usize },
    #[error("replicates can be compared only if drawn with the same settings from as many items")]
    Unpaired,
    #[error("the {0} fit does not settle: the points do not fix its parameters")]
    NoFit(&'static str),
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
}

pub(crate) fn length(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::Length { what, expected, found }) }
}

pub(crate) fn at_least(what: &'static str, needed: usize, found: usize) -> Result<(), Error> {
    if found >= needed { Ok(()) } else { Err(Error::TooFew { what, needed, found }) }
}

pub(crate) fn share(what: &'static str, value: f64) -> Result<(), Error> {
    let allowed = "between 0 and 1";
    if (0.0..=1.0).contains(&value) { Ok(()) } else { Err(Error::Setting { what, allowed, value }) }
}

pub(crate) fn no_nan(values: &[f64]) -> Result<(), Error> {
    refuse(values, f64::is_nan)
}

pub(crate) fn finite(values: &[f64]) -> Result<(), Error> {
    refuse(values, |value| !value.is_finite())
}

fn refuse(values: &[f64], bad: impl Fn(f64) -> bool) -> Result<(), Error> {
    // The first pass has no early exit, so it is vectorised.
    if values.iter().fold(false, |any, &value| any | bad(value)) {
        let position = values.iter().take_while(|&&value| !bad(value)).count();
        return Err(Error::Value { position, value: values[position] });
    }
    Ok(())
}
