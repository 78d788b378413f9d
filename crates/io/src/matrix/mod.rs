//! Matrices of pairwise distances or similarities, as TSV, PHYLIP and npy.
//!
//! [`Writer`] streams a large matrix row by row from a scorer, so it need not fit in memory.
//!
//! ```
//! use protmetric_io::matrix::{self, Format, Writer};
//! use protmetric_pairwise::{Sense, Shape, from_fn};
//!
//! let scorer = from_fn(Shape::Symmetric(2), Sense::Distance, |i, j| i.abs_diff(j) as f64 / 4.0);
//! let mut text = Vec::new();
//! Writer::new(Format::Tsv, &["a", "b"], &["a", "b"]).write(&scorer, &mut text)?;
//! assert_eq!(text, b"id\ta\tb\na\t0\t0.25\nb\t0.25\t0\n");
//!
//! let read = matrix::read(&text[..], Sense::Distance)?;
//! assert_eq!((read.matrix.get(0, 1), &*read.row_ids[1]), (Some(0.25), "b"));
//! # Ok::<(), matrix::Error>(())
//! ```

mod cells;
mod phylip;
mod tsv;
mod write;

use std::io::BufRead;

pub use cells::Labelled;
pub use phylip::{strict_names, write_strict_names};
use protmetric_pairwise::{Sense, Shape};
pub use write::{Format, Writer};

/// Reads a matrix in PHYLIP format, or as a table with ids in its header and first column.
///
/// Either may be a lower or an upper triangle. PHYLIP rows may wrap, and its names may be whole or strict.
/// A matrix whose directions differ only by rounding comes back symmetric, as their mean. `sense`
/// says whether the scores are distances or similarities.
///
/// # Errors
///
/// If an id repeats, or a cell is missing, not a number or a negative distance, such as the −1
/// that PHYLIP writes for infinity. The error names the cell.
pub fn read(mut text: impl BufRead, sense: Sense) -> Result<Labelled, Error> {
    let mut bytes = Vec::new();
    text.read_to_end(&mut bytes)?;
    let cells = match phylip::size(&bytes)? {
        Some(size) => phylip::read(&bytes, size)?,
        None => tsv::read(&bytes)?,
    };
    drop(bytes);
    cells.into_matrix(sense)
}

/// Why a matrix could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Table(#[from] crate::table::Error),
    #[error(transparent)]
    Scores(#[from] protmetric_pairwise::Error),
    #[error(transparent)]
    Duplicate(#[from] crate::DuplicateId),
    #[error("line {line}, row {row}, column {column}: {text:?} is not a number")]
    Number { line: usize, row: String, column: String, text: String },
    #[error("line {line}: row {row} has {found} values, where {expected} are needed")]
    Ragged { line: usize, row: String, expected: usize, found: usize },
    #[error("line {line}: row {row} has {found} on the diagonal, where 0 is needed")]
    Diagonal { line: usize, row: String, found: f64 },
    #[error(
        "row {row}, column {column}: {found} is no distance; PHYLIP's programs write -1 for \
         a pair that is too far apart to measure, so leave one of the two out"
    )]
    Negative { row: String, column: String, found: f64 },
    #[error("the matrix has {found} rows, where its header gives {expected}")]
    Rows { expected: usize, found: usize },
    #[error("no header of ids is followed by rows of numbers, so this is not a matrix")]
    NotAMatrix,
    #[error("{rows} row ids and {columns} column ids do not fit {shape}")]
    IdCount { rows: usize, columns: usize, shape: Shape },
    #[error("PHYLIP holds only symmetric distances of one collection; write TSV or npy")]
    NotSymmetricDistance,
    #[error("PHYLIP cannot hold the infinite distance of {row} and {column}; write TSV or npy")]
    Infinite { row: String, column: String },
    #[error("PHYLIP cannot hold the name {0:?}; write it with strict names")]
    Name(String),
}
