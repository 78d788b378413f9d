//! The crate through its public interface.

mod columns;
mod fasta;
mod matrix;
mod sparse;
mod text;
mod vectors;
