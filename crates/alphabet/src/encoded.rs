use std::fmt::{self, Write};

use crate::Alphabet;

/// A sequence as the codes of an alphabet, made by [`Alphabet::encode`].
///
/// It prints as the alphabet's letters, with `?` for [`Alphabet::UNKNOWN`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Encoded {
    pub(crate) alphabet: Alphabet,
    pub(crate) codes: Vec<u8>,
}

impl Encoded {
    /// The alphabet.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// A code for each residue: below the alphabet's size, or [`Alphabet::UNKNOWN`].
    pub fn codes(&self) -> &[u8] {
        &self.codes
    }

    /// Removes every residue.
    pub fn clear(&mut self) {
        self.codes.clear();
    }
}

impl fmt::Display for Encoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.codes
            .iter()
            .try_for_each(|&code| f.write_char(self.alphabet.letter(code).unwrap_or('?')))
    }
}
