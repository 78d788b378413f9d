use std::{fmt, str::FromStr};

use crate::Error;

/// A spaced-seed pattern, such as `xx-x`: the positions of a window that make up its k-mer.
///
/// It parses from, and prints as, a length (`3`) or a picture with `x` for each place that counts
/// and `-` for each that does not (`xx-x`).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    /// Bit `i` is set if place `i` counts. Bit 0 always is.
    places: u64,
}

impl Pattern {
    /// The pattern of an ordinary k-mer: `k` positions with no gap.
    ///
    /// # Errors
    ///
    /// If `k` is 0 or above 64.
    pub fn contiguous(k: usize) -> Result<Self, Error> {
        match k {
            0 => Err(Error::NoLetters),
            1..=64 => Ok(Self { places: u64::MAX >> (64 - k) }),
            _ => Err(Error::Pattern(k.to_string())),
        }
    }

    /// The pattern with these positions, measured from the smallest.
    ///
    /// # Errors
    ///
    /// If there is none, or they span more than 64 places.
    pub fn from_offsets(offsets: &[usize]) -> Result<Self, Error> {
        let first = offsets.iter().min().ok_or(Error::NoLetters)?;
        let bit = |offset: &usize| (offset - first < 64).then(|| 1 << (offset - first));
        let places = offsets.iter().try_fold(0, |places, offset| Some(places | bit(offset)?));
        places.map(|places| Self { places }).ok_or_else(|| Error::Pattern(format!("{offsets:?}")))
    }

    /// The number of positions that count, also called the pattern's weight.
    pub fn k(self) -> usize {
        self.places.count_ones() as usize
    }

    /// The length of a window, gaps included.
    pub fn span(self) -> usize {
        self.places.ilog2() as usize + 1
    }

    /// The positions that count, from 0.
    pub fn offsets(self) -> impl Iterator<Item = usize> + Clone {
        (0..self.span()).filter(move |&place| self.counts(place))
    }

    pub(crate) fn counts(self, place: usize) -> bool {
        self.places >> place & 1 == 1
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Ok(k) = text.parse() {
            return Self::contiguous(k);
        }
        let picture = text.to_ascii_lowercase();
        let drawn = picture.chars().all(|c| matches!(c, 'x' | '-')) && picture.len() <= 64;
        if !(drawn && picture.starts_with('x') && picture.ends_with('x')) {
            return Err(Error::Pattern(text.into()));
        }
        Self::from_offsets(&picture.match_indices('x').map(|found| found.0).collect::<Vec<_>>())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.k() == self.span() {
            return write!(f, "{}", self.k());
        }
        (0..self.span())
            .try_for_each(|place| f.write_str(if self.counts(place) { "x" } else { "-" }))
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pattern({self})")
    }
}
