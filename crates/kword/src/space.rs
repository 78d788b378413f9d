use std::{fmt, sync::Arc};

use protmetric_alphabet::{Alphabet, StarSets};

use crate::{Error, Pattern};

/// A feature space: what the dimensions of a count vector stand for. Only vectors of one space can
/// be compared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Space {
    dimension: usize,
    origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Origin {
    Words(Alphabet, Pattern, Option<Arc<StarSets>>),
    Custom(Arc<str>),
}

impl Space {
    /// The space of your own vectoriser. Put its parameters into the name.
    pub fn custom(name: &str, dimension: usize) -> Self {
        Self { dimension, origin: Origin::Custom(name.into()) }
    }

    pub(crate) fn of_words(
        alphabet: Alphabet,
        pattern: Pattern,
        stars: Option<Arc<StarSets>>,
    ) -> Result<Self, Error> {
        let (letters, k) = (alphabet.size(), pattern.k());
        let longest = usize::MAX.ilog(letters) as usize;
        let dimension =
            letters.checked_pow(k as u32).ok_or(Error::TooManyWords { letters, k, longest })?;
        Ok(Self { dimension, origin: Origin::Words(alphabet, pattern, stars) })
    }

    /// The length of its vectors, such as 20ᵏ for protein k-mers.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The alphabet and pattern, if the dimensions are words. A word's code then has its letters'
    /// codes as digits, the first letter being the most significant.
    pub fn words(&self) -> Option<(&Alphabet, Pattern)> {
        match &self.origin {
            Origin::Words(alphabet, pattern, _) => Some((alphabet, *pattern)),
            Origin::Custom(_) => None,
        }
    }

    /// Checks that two vectors can be compared.
    ///
    /// # Errors
    ///
    /// If the spaces differ. The error names both.
    pub fn check_same(&self, other: &Self) -> Result<(), Error> {
        if self == other {
            return Ok(());
        }
        Err(Error::DifferentSpaces(self.to_string(), other.to_string()))
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.origin {
            Origin::Custom(name) => write!(f, "{name} ({} dimensions)", self.dimension),
            Origin::Words(alphabet, pattern, None) => write!(f, "{pattern}-words ({alphabet})"),
            Origin::Words(alphabet, pattern, Some(stars)) => {
                let letters = (0..alphabet.size() as u8).filter_map(|code| alphabet.letter(code));
                let sets: Vec<_> =
                    letters.filter_map(|letter| stars.letters_like(letter)).collect();
                write!(f, "{pattern}-words ({alphabet}, star sets {})", sets.join(" "))
            }
        }
    }
}
