//! What all the examples share: their common flags, their input files and their kinds of output.
#![allow(clippy::missing_errors_doc, reason = "every error here goes to the user as it is")]

mod arguments;
mod files;
mod items;
mod matrices;
mod measures;
mod pairs;
mod program;
mod sequences;
mod tables;

pub use arguments::{parse_arguments, parse_arguments_or_list};
pub use files::{output_path, remove_stale, save, save_lines, svg_path};
pub use items::{AnyReferences, Input, Items};
pub use matrices::MatrixFormat;
pub use measures::{AnyMeasure, Listing, language_model, list_measures, method};
pub use pairs::{Limits, at_least_one, note_repeated, share};
pub use program::{Program, note};
pub use sequences::{Fasta, ids, keep_usable, note_dna};
pub use tables::{PairColumns, advise, note_ids, read_joined};
