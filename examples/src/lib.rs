//! What the examples share: their common flags, their input files and their kinds of output.
#![allow(clippy::missing_errors_doc, reason = "every error here goes to the user as it is")]

pub mod annotated;
pub mod classes;
pub mod labels;
mod matrices;
mod pairs;
mod program;
mod sequences;

pub use matrices::MatrixFormat;
pub use pairs::{Limits, PairTable, note_repeated, read_pairs};
pub use program::{Program, note, save};
pub use sequences::{Fasta, ids, keep_usable};
