use std::{fmt, str::FromStr};

use crate::{Encoded, Sequence};

/// The groups of each named alphabet. The reduced ones are from Dayhoff, Schwartz and Orcutt
/// (1978) and Murphy, Wallqvist and Levy (2000).
const NAMED: [(&str, &str); 8] = [
    ("protein", "A,C,D,E,F,G,H,I,K,L,M,N,P,Q,R,S,T,V,W,Y"),
    ("dna", "A,C,G,TU"),
    ("dayhoff", "AGPST,C,DENQ,FWY,HKR,ILMV"),
    ("murphy15", "LVIM,C,A,G,S,T,P,FY,W,E,D,N,Q,KR,H"),
    ("murphy10", "LVIM,C,A,G,ST,P,FYW,EDNQ,KR,H"),
    ("murphy8", "LVIMC,AG,ST,P,FYW,EDNQ,KR,H"),
    ("murphy4", "LVIMC,AGSTP,FYW,EDNQKRH"),
    ("hp", "LCFIMVWY,PADEGHKNQRST"),
];

/// A full or reduced alphabet: groups of letters that count as one, each with a code from 0 up.
/// All other letters are unknown.
///
/// It parses from, and prints as, a name (`protein`, `dna`, `dayhoff`, `murphy15`, `murphy10`,
/// `murphy8`, `murphy4`, `hp`) or its groups with commas between them.
///
/// ```
/// use protmetric_alphabet::Alphabet;
///
/// let charge: Alphabet = "KRH,DE".parse()?;
/// assert_eq!(charge.size(), 2);
/// assert_eq!((charge.code(b'R'), charge.code(b'W')), (Some(0), None));
/// # Ok::<(), protmetric_alphabet::AlphabetError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Alphabet {
    /// By a letter's low five bits, which ignore its case.
    codes: [u8; 32],
    /// The first letter of each group, which stands for it.
    letters: [u8; 26],
    size: u8,
}

/// Why some groups are not an alphabet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum AlphabetError {
    #[error("an alphabet needs at least two groups, each with a letter")]
    TooSmall,
    #[error("{0:?} is not a letter from A to Z")]
    NotALetter(char),
    #[error("the letter {0} is given twice")]
    Repeated(char),
    #[error(
        "{0:?} is not an alphabet: give one of {names}, or groups of letters such as KRH,DE",
        names = NAMED.map(|named| named.0).join(", ")
    )]
    UnknownName(String),
}

/// A protein that was given where DNA is counted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the sequence that starts {start} is not DNA, and this measure's alphabet is")]
pub struct NotDna {
    /// Its first residues.
    pub start: String,
}

impl Alphabet {
    /// The code of every letter outside the alphabet.
    pub const UNKNOWN: u8 = u8::MAX;

    /// The 20 amino acids, in alphabetical order.
    pub fn protein() -> Self {
        Self::named("protein")
    }

    /// The four bases, with `U` read as `T`.
    pub fn dna() -> Self {
        Self::named("dna")
    }

    /// Dayhoff's six classes.
    pub fn dayhoff() -> Self {
        Self::named("dayhoff")
    }

    /// Murphy's ten classes. Those of 15, 8 and 4 are parsed by name.
    pub fn murphy10() -> Self {
        Self::named("murphy10")
    }

    /// Hydrophobic (printed `L`) and polar (`P`).
    pub fn hydrophobic_polar() -> Self {
        Self::named("hp")
    }

    fn named(name: &str) -> Self {
        name.parse().expect("the named alphabets are valid")
    }

    /// An alphabet in which the letters of each group are alike.
    ///
    /// # Errors
    ///
    /// On fewer than two groups, an empty one, or a letter that is repeated or not `A` to `Z`.
    pub fn from_groups<S: AsRef<str>>(
        groups: impl IntoIterator<Item = S>,
    ) -> Result<Self, AlphabetError> {
        let mut alphabet = Self { codes: [Self::UNKNOWN; 32], letters: [0; 26], size: 0 };
        for group in groups {
            let letters = group.as_ref().trim().to_ascii_uppercase();
            for letter in letters.chars() {
                if !letter.is_ascii_alphabetic() {
                    return Err(AlphabetError::NotALetter(letter));
                }
                if alphabet.code(letter as u8).is_some() {
                    return Err(AlphabetError::Repeated(letter));
                }
                alphabet.codes[letter as usize % 32] = alphabet.size;
            }
            let first = letters.bytes().next().ok_or(AlphabetError::TooSmall)?;
            alphabet.letters[alphabet.size()] = first;
            alphabet.size += 1;
        }
        if alphabet.size < 2 { Err(AlphabetError::TooSmall) } else { Ok(alphabet) }
    }

    /// The number of groups.
    pub fn size(&self) -> usize {
        self.size.into()
    }

    /// The code of a letter, in either case, unless it is unknown.
    #[inline]
    pub fn code(&self, letter: u8) -> Option<u8> {
        let code = self.codes[usize::from(letter % 32)];
        (letter.is_ascii_alphabetic() && code != Self::UNKNOWN).then_some(code)
    }

    /// The first letter of a code's group, which is printed for it.
    pub fn letter(&self, code: u8) -> Option<char> {
        self.letters[..self.size()].get(usize::from(code)).map(|&letter| letter.into())
    }

    /// All the letters of a code's group, starting with its first.
    pub fn group(&self, code: u8) -> impl Iterator<Item = u8> + '_ {
        let first = self.letter(code).map(|letter| letter as u8);
        let others = (b'A'..=b'Z').filter(move |&l| self.code(l) == Some(code) && Some(l) != first);
        first.into_iter().chain(others)
    }

    /// Refuses a protein under the four bases, where its A, C, G and T would pass for them.
    ///
    /// # Errors
    ///
    /// If this is a DNA alphabet, and over a tenth of the letters are E, F, I, L, P or Q, which
    /// stand for no base.
    pub fn check(&self, sequence: &Sequence) -> Result<(), NotDna> {
        let is_dna = self.size == 4
            && b"ACGT".iter().all(|base| self.letters[..4].contains(base))
            && self.code(b'L').is_none();
        let others = sequence.as_bytes().iter().filter(|letter| b"EFILPQ".contains(letter));
        if is_dna && others.count() * 10 > sequence.len() {
            return Err(NotDna { start: sequence.as_str().chars().take(20).collect() });
        }
        Ok(())
    }

    /// Translates a sequence into codes.
    pub fn encode(&self, sequence: &Sequence) -> Encoded {
        let code = |&letter| self.code(letter).unwrap_or(Self::UNKNOWN);
        Encoded { alphabet: *self, codes: sequence.as_bytes().iter().map(code).collect() }
    }
}

impl Default for Alphabet {
    fn default() -> Self {
        Self::protein()
    }
}

impl FromStr for Alphabet {
    type Err = AlphabetError;

    fn from_str(text: &str) -> Result<Self, AlphabetError> {
        match NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            Some((_, groups)) => Self::from_groups(groups.split(',')),
            None if text.contains(',') => Self::from_groups(text.split(',')),
            None => Err(AlphabetError::UnknownName(text.into())),
        }
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((name, _)) = NAMED.iter().find(|(name, _)| Self::named(name) == *self) {
            return f.write_str(name);
        }
        let group = |code| self.group(code).map(char::from).collect::<String>();
        f.write_str(&(0..self.size).map(group).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Alphabet({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reduced_alphabets_cover_exactly_the_amino_acids() {
        for ((name, _), size) in NAMED[2..].iter().zip([6, 15, 10, 8, 4, 2]) {
            let alphabet = Alphabet::named(name);
            assert_eq!(alphabet.size(), size);
            for byte in 0..=u8::MAX {
                assert_eq!(alphabet.code(byte).is_some(), Alphabet::protein().code(byte).is_some());
            }
        }
    }

    #[test]
    fn alphabets_print_as_they_parse() {
        for text in NAMED.iter().map(|named| named.0).chain(["RHK,DE,U"]) {
            assert_eq!(text.parse::<Alphabet>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_stop_is_unknown() {
        assert_eq!(Alphabet::from_groups(["J", "A"]).unwrap().code(b'*'), None);
    }

    #[test]
    fn bad_groups_are_refused() {
        assert_eq!("A,Ca".parse::<Alphabet>(), Err(AlphabetError::Repeated('A')));
        assert_eq!("A,1".parse::<Alphabet>(), Err(AlphabetError::NotALetter('1')));
        assert_eq!("A,,C".parse::<Alphabet>(), Err(AlphabetError::TooSmall));
        assert_eq!(Alphabet::from_groups(["ACGT"]), Err(AlphabetError::TooSmall));
        assert!(matches!("murphy".parse::<Alphabet>(), Err(AlphabetError::UnknownName(_))));
    }
}
