//! Seeds: the places where a query and a reference have similar spaced words, and a high-scoring
//! ungapped segment around them.
//!
//! A word is four residues under a spaced [`Shape`]. A reference's word is read in 15 classes, which
//! makes it a 16-bit key. A query's word is listed under every key that it scores well against, as
//! in BLAST. The references' positions are sorted by key, and all the windows of one key are then
//! compared at once, at under a nanosecond a pair. That is cheap enough to let words be short.

mod chunk;
mod index;
mod join;
mod masking;
mod words;

pub(crate) use chunk::Chunk;
pub(crate) use index::Index;
pub(crate) use join::{Joiner, Seed};
pub(crate) use words::Shape;
