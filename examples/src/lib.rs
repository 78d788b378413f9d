//! What several examples share beyond the common flags: annotations, classes and labels.
#![allow(clippy::missing_errors_doc, reason = "every error here goes to the user as it is")]

pub mod annotated;
pub mod classes;
pub mod labels;
mod listing;

pub use listing::list_functional_measures;
pub use protmetric_examples_common::*;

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
