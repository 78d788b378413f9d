//! Trees from aligned proteins: `joining` their `distances` gives a first tree, and `likelihood` improves it.
//! Both rest on the substitution `model`.

mod distances;
mod joining;
mod likelihood;
mod model;

pub use distances::AlignedDistances;
pub use likelihood::MaximumLikelihood;

use self::model::{LETTERS, STATES};
use crate::Error;

/// The code of a gap, or of a letter that is no standard amino acid.
const MISSING: u8 = STATES as u8;

/// A code for each row.
type Column = Vec<u8>;

/// The columns of an alignment.
fn columns(rows: &[impl AsRef<[u8]>]) -> Result<Vec<Column>, Error> {
    let mut codes = [MISSING; 256];
    for (letter, code) in LETTERS.iter().zip(0..) {
        codes[usize::from(*letter)] = code;
        codes[usize::from(letter.to_ascii_lowercase())] = code;
    }
    let width = rows.first().map_or(0, |first| first.as_ref().len());
    if let Some(row) = rows.iter().position(|row| row.as_ref().len() != width) {
        return Err(Error::Unaligned { row, length: rows[row].as_ref().len(), width });
    }
    let mut columns = vec![vec![MISSING; rows.len()]; width];
    for (row, letters) in rows.iter().enumerate() {
        for (column, &letter) in columns.iter_mut().zip(letters.as_ref()) {
            column[row] = codes[usize::from(letter)];
        }
    }
    Ok(columns)
}
