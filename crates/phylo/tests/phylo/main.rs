//! The crate through its public interface.

mod common;
mod joining;
mod newick;
mod trees;
