mod read;
mod standard;

pub use standard::StandardMatrix;

use crate::Alphabet;

/// A substitution matrix, such as BLOSUM62: a symmetric score for each pair of letters.
///
/// ```
/// use protmetric_alphabet::SubstitutionMatrix;
///
/// let half = "   A    C\nA  2\nC -0.5  3\n";
/// let matrix = SubstitutionMatrix::read(half.as_bytes())?;
/// assert_eq!(matrix.score(b'A', b'C'), Some(-0.5));
/// # Ok::<(), protmetric_alphabet::MatrixError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SubstitutionMatrix {
    letters: Vec<u8>,
    /// Row after row, in the order of `letters`.
    scores: Vec<f64>,
}

/// Why a substitution matrix could not be read or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum MatrixError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("no line lists the letters, so this is not a substitution matrix")]
    NoHeader,
    #[error("line {line}: the letter {letter} is given twice")]
    Repeated { line: usize, letter: char },
    #[error("line {line}: the row {row:?} is not among the header's letters")]
    ExtraRow { line: usize, row: String },
    #[error("line {line}: {text:?}, in row {row} and column {column}, is not a finite number")]
    Number { line: usize, row: char, column: char, text: String },
    #[error("line {line}: row {row} has {found} scores, where {expected} take it to column {last}")]
    Ragged { line: usize, row: char, last: char, expected: usize, found: usize },
    #[error(
        "row {row}, column {column} is {forward}, but row {column}, column {row} is {backward}"
    )]
    Asymmetric { row: char, column: char, forward: f64, backward: f64 },
    #[error("the matrix has no row for the letter {0}")]
    MissingLetter(char),
    #[error("no letter scores above 0 against {0}, so its star set would be empty")]
    NothingPositive(char),
    #[error(
        "{0:?} is not a matrix: give one of {names}",
        names = StandardMatrix::ALL.map(|matrix| matrix.to_string()).join(", ")
    )]
    UnknownName(String),
}

impl SubstitutionMatrix {
    /// Its letters, as capitals, in the order of its header.
    pub fn letters(&self) -> &[u8] {
        &self.letters
    }

    /// The score of two letters, in either case, if it has both.
    pub fn score(&self, a: u8, b: u8) -> Option<f64> {
        Some(self.scores[self.position(a)? * self.letters.len() + self.position(b)?])
    }

    fn position(&self, letter: u8) -> Option<usize> {
        self.letters.iter().position(|known| known.eq_ignore_ascii_case(&letter))
    }

    /// The scores of an alphabet's codes, row after row. Two groups score the mean over those of
    /// their letters that the matrix has.
    ///
    /// # Errors
    ///
    /// If the matrix has no letter of some group.
    pub fn table(&self, alphabet: &Alphabet) -> Result<Vec<f64>, MatrixError> {
        let positions = |code| {
            let found: Vec<_> = alphabet.group(code).filter_map(|l| self.position(l)).collect();
            match alphabet.letter(code) {
                Some(letter) if found.is_empty() => Err(MatrixError::MissingLetter(letter)),
                _ => Ok(found),
            }
        };
        let groups = (0..alphabet.size() as u8).map(positions).collect::<Result<Vec<_>, _>>()?;
        let mean = |a: usize, b: usize| {
            // One order of summing for both directions keeps decimals exactly symmetric.
            let (rows, columns) = (&groups[a.min(b)], &groups[a.max(b)]);
            let cells = rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)));
            let sum: f64 = cells.map(|(i, j)| self.scores[i * self.letters.len() + j]).sum();
            sum / (rows.len() * columns.len()) as f64
        };
        Ok((0..groups.len().pow(2)).map(|i| mean(i / groups.len(), i % groups.len())).collect())
    }
}
