use crate::{Alphabet, MatrixError, SubstitutionMatrix};

/// The conservative substitutions of each letter: its *star set* is the letters that score above 0
/// against it in a substitution matrix (Dai and Wang 2008).
///
/// The relation is symmetric.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StarSets {
    alphabet: Alphabet,
    sets: Vec<Vec<u8>>,
}

impl StarSets {
    /// The star sets under a matrix. Two groups of a reduced alphabet score their letters' mean.
    ///
    /// # Errors
    ///
    /// If the matrix lacks a letter of the alphabet, or a letter has nothing that scores above 0.
    pub fn new(matrix: &SubstitutionMatrix, alphabet: &Alphabet) -> Result<Self, MatrixError> {
        let table = matrix.table(alphabet)?;
        let positive = |row: &[f64]| (0..).zip(row).filter(|c| *c.1 > 0.0).map(|c| c.0).collect();
        let sets: Vec<Vec<u8>> = table.chunks(alphabet.size()).map(positive).collect();
        match sets.iter().position(Vec::is_empty).and_then(|code| alphabet.letter(code as u8)) {
            Some(letter) => Err(MatrixError::NothingPositive(letter)),
            None => Ok(Self { alphabet: *alphabet, sets }),
        }
    }

    /// The alphabet.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The star set of a code, in ascending order. That of an unknown code is empty.
    #[inline]
    pub fn of(&self, code: u8) -> &[u8] {
        self.sets.get(usize::from(code)).map_or(&[], Vec::as_slice)
    }

    /// The star set of a letter, as letters.
    pub fn letters_like(&self, letter: char) -> Option<String> {
        let code = self.alphabet.code(u8::try_from(letter).ok()?)?;
        self.of(code).iter().map(|&code| self.alphabet.letter(code)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::StandardMatrix;

    #[test]
    fn blosum62_has_the_known_sets() {
        let stars = StarSets::new(StandardMatrix::Blosum62.matrix(), &Alphabet::protein()).unwrap();
        let sets = "VCST".chars().map(|letter| stars.letters_like(letter).unwrap());
        assert!(sets.eq(["ILMV", "C", "ANST", "ST"]));
        assert_eq!(stars.letters_like('X'), None);
    }

    #[test]
    fn a_letter_like_nothing_is_refused() {
        let matrix = SubstitutionMatrix::read("A C\nA 1 0\nC 0 0".as_bytes()).unwrap();
        let error = StarSets::new(&matrix, &"A,C".parse().unwrap()).unwrap_err();
        assert!(matches!(error, MatrixError::NothingPositive('C')));
    }
}
