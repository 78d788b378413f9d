//! Judging methods on labelled sequences.
