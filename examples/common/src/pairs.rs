use std::{fmt::Display, num::NonZeroUsize, ops::RangeInclusive};

use anyhow::{Context, Result, bail};
use protmetric_io::Ids;
use protmetric_pairwise::Cutoff;

use crate::note;

/// The flags that ask for hits in place of a matrix.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Limits {
    /// List the N best hits of each query, best first
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    pub top: Option<NonZeroUsize>,
    /// List the pairs with a similarity of at least X, or a distance of at most X, in the measure's units; without --top, a symmetric pair is listed once
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub within: Option<f64>,
}

impl Limits {
    /// Refuses a threshold that every pair would pass, or none, as it is meant for another measure.
    pub fn check_range(self, name: impl Display, range: &RangeInclusive<f64>) -> Result<()> {
        let Some(within) = self.within.filter(|x| x.is_finite() && !range.contains(x)) else {
            return Ok(());
        };
        bail!(
            "--within {within} lies outside the range of {name}, which is from {}",
            in_words(range)
        )
    }

    /// What counts as a hit, if either flag is given.
    pub fn cutoff(self) -> Option<Cutoff> {
        match (self.top.map(usize::from), self.within) {
            (Some(count), Some(threshold)) => Some(Cutoff::NearestWithin(count, threshold)),
            (Some(count), None) => Some(Cutoff::Nearest(count)),
            (None, threshold) => threshold.map(Cutoff::Within),
        }
    }
}

/// A range of scores, to three decimals.
pub(crate) fn in_words(range: &RangeInclusive<f64>) -> String {
    let [low, high] = [range.start(), range.end()].map(|end| (end * 1e3).round() / 1e3);
    format!("{low} to {high}")
}

/// Parses a count that may not be 0.
pub fn at_least_one(text: &str) -> Result<NonZeroUsize> {
    text.parse().ok().context("give a whole number of at least 1")
}

/// Parses a probability or a fraction.
pub fn share(text: &str) -> Result<f64> {
    text.parse().ok().filter(|x| (0.0..=1.0).contains(x)).context("give a number from 0 to 1")
}

/// Notes an id that a list of hits cannot tell from another.
pub fn note_repeated(ids: &[&str]) {
    if let Err(repeated) = Ids::new(ids.iter().copied()) {
        note(format!("{repeated}; each record is listed, under that id"));
    }
}
