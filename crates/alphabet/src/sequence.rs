use std::{fmt, str::FromStr, sync::Arc};

/// A protein or DNA sequence, as the capital letters `A` to `Z` and any inner `*`.
///
/// Making one drops what is not a residue: white space, digits, an alignment's `-` and `.`, and
/// a final `*`. Clones share their residues.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sequence(Arc<[u8]>);

/// A character that has no place in a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{character:?} at column {column} is not a residue")]
pub struct InvalidResidue {
    /// The character.
    pub character: char,
    /// Its place in the text given, from 1.
    pub column: usize,
}

impl Sequence {
    /// Parses a sequence from text, in either case.
    ///
    /// # Errors
    ///
    /// On any character that is neither a residue nor dropped.
    pub fn new(text: impl AsRef<[u8]>) -> Result<Self, InvalidResidue> {
        let mut builder = SequenceBuilder::default();
        builder.push(text.as_ref())?;
        Ok(builder.take())
    }

    /// The residues.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The residues, as text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("residues are ASCII")
    }

    /// The number of residues.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no residue.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A copy of some of the residues, or `None` if the range runs past the end.
    pub fn region(&self, range: std::ops::Range<usize>) -> Option<Self> {
        self.0.get(range).map(|residues| Self(residues.into()))
    }

    /// Whether it seems to be DNA or RNA: it has 12 letters or more, and nine in ten are `A`, `C`,
    /// `G`, `T`, `U` or `N`.
    pub fn looks_like_dna(&self) -> bool {
        let mut others = self.0.iter().filter(|letter| !b"ACGTUN".contains(letter));
        self.len() >= 12 && others.nth(self.len() / 10).is_none()
    }
}

impl FromStr for Sequence {
    type Err = InvalidResidue;

    fn from_str(text: &str) -> Result<Self, InvalidResidue> {
        Self::new(text)
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl AsRef<Sequence> for Sequence {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// Makes sequences from text that comes in pieces, such as the lines of a file.
#[derive(Clone, Debug, Default)]
pub struct SequenceBuilder(Vec<u8>);

impl SequenceBuilder {
    /// Adds a piece, cleaned as [`Sequence`] describes.
    ///
    /// # Errors
    ///
    /// On any character that is neither a residue nor dropped.
    pub fn push(&mut self, text: &[u8]) -> Result<(), InvalidResidue> {
        if text.iter().fold(true, |all, byte| all & byte.is_ascii_alphabetic()) {
            self.0.extend(text.iter().map(u8::to_ascii_uppercase));
            return Ok(());
        }
        for (character, column) in String::from_utf8_lossy(text).chars().zip(1..) {
            match character {
                'A'..='Z' | 'a'..='z' | '*' => self.0.push(character.to_ascii_uppercase() as u8),
                '0'..='9' | '-' | '.' => {}
                _ if character.is_whitespace() => {}
                _ => return Err(InvalidResidue { character, column }),
            }
        }
        Ok(())
    }

    /// The number of residues so far.
    pub fn residues(&self) -> usize {
        self.0.len()
    }

    /// The sequence so far. The builder starts again, empty.
    pub fn take(&mut self) -> Sequence {
        let end = self.0.iter().rposition(|&residue| residue != b'*').map_or(0, |last| last + 1);
        let sequence = Sequence(self.0[..end].into());
        self.0.clear();
        sequence
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_is_dropped_and_unknown_letters_are_kept() {
        let sequence = Sequence::new("  1 mk-v.\u{a0}XBZ*juo* \r\n").unwrap();
        assert_eq!(sequence.as_str(), "MKVXBZ*JUO");
    }

    #[test]
    fn other_characters_are_named() {
        assert_eq!(Sequence::new("MKé"), Err(InvalidResidue { character: 'é', column: 3 }));
    }

    #[test]
    fn dna_is_told_from_protein() {
        assert!(Sequence::new("ATGGCGTANCGTTAGC").unwrap().looks_like_dna());
        assert!(!Sequence::new("MKVLATGGCATWWEDK").unwrap().looks_like_dna());
    }
}
