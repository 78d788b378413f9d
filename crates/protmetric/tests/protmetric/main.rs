//! The jobs that take several crates.

mod assign;
mod remote_homology;
mod study;
mod trees;
