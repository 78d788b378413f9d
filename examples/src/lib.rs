//! What the examples share: their common flags, their input files and their kinds of output.
#![allow(clippy::missing_errors_doc, reason = "every error here goes to the user as it is")]

pub mod annotated;
mod arguments;
pub mod classes;
mod files;
mod items;
pub mod labels;
mod matrices;
mod pairs;
mod program;
mod sequences;
mod tables;

pub use arguments::parse_arguments;
pub use files::{output_path, remove_stale, save, save_lines, svg_path};
pub use items::{AnyMeasure, AnyReferences, Input, Items};
pub use matrices::MatrixFormat;
pub use pairs::{Limits, at_least_one, note_repeated, share};
pub use program::{Program, language_model, method, note};
pub use sequences::{Fasta, ids, keep_usable, note_dna};
pub use tables::{PairColumns, note_ids};

/// The Rust in the manual is compiled and run as tests.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($page:ident $path:literal,)*) => {$(#[doc = include_str!($path)] mod $page {})*};
    }
    pages! {
        assigning "../../docs/assigning.md",
        classifying "../../docs/classifying.md",
        clustering "../../docs/clustering.md",
        comparing "../../docs/comparing.md",
        contributing "../../CONTRIBUTING.md",
        embeddings "../../docs/embeddings.md",
        evaluation "../../docs/evaluation.md",
        extending "../../docs/extending.md",
        function "../../docs/function.md",
        gene_lists "../../docs/gene-lists.md",
        profiles "../../docs/profiles.md",
        searching "../../docs/searching.md",
        vectors "../../docs/vectors.md",
    }
}
