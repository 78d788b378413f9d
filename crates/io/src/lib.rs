//! Readers and writers of FASTA, tables of labels and scores, and distance matrices.
//!
//! Files are read as spreadsheets, R, pandas and search tools save them, and one that could mean
//! two things is refused. An output file appears only once it is complete.
//!
//! Parsers take any `BufRead` of UTF-8. [`open`] makes one from a file that may be gzipped or in
//! UTF-16, and [`read_file`] also puts the file's name into errors.
//!
//! | For | See | Feature |
//! |---|---|---|
//! | Numbered lines | [`Lines`] | |
//! | Delimited text, and its columns | [`table`] | |
//! | Class labels, lists of ids, pairs and hits, phylogenetic profiles | [`labels`], [`pairs`], [`profiles`] | |
//! | Scores from BLAST, MMseqs2, Foldseek or DALI | `scores` | `matrix` |
//! | Matching accessions between files | [`Ids`] | |
//! | Atomic writes | [`Output`] | |
//! | Sequences | `fasta` | `fasta` |
//! | Distance or similarity matrices as TSV or PHYLIP | `matrix` | `matrix` |
//! | The same, written for NumPy | `matrix` | `npy` |
//! | Sparse counts as Matrix Market or LIBSVM, or as npz | `sparse` | `matrix`, or `npy` |
//! | Dense vectors from NumPy | `vectors` | `npy` |

mod controls;
#[cfg(feature = "fasta")]
pub mod fasta;
mod ids;
mod input;
pub mod labels;
mod lines;
#[cfg(feature = "matrix")]
pub mod matrix;
mod output;
pub mod pairs;
pub mod profiles;
#[cfg(feature = "matrix")]
pub mod scores;
#[cfg(feature = "matrix")]
pub mod sparse;
pub mod table;
#[cfg(feature = "npy")]
pub mod vectors;

pub use controls::printable;
pub use ids::{DuplicateId, Ids, Sample, accession, parent_accession};
pub use input::{FileError, Text, decode, open, read_file};
pub use lines::Lines;
pub use output::Output;
