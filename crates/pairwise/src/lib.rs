//! One trait for scoring pairs.

mod scorer;
mod shape;

pub use scorer::{Filler, Scorer, Sense};
pub use shape::{Block, Shape, Tile};
