//! Adapters that make a new scorer from others: transformed, normalised, summed, symmetrised or cut
//! down to some items.
//!
//! Each still computes whole blocks, so it is about as fast as what it wraps.
//!
//! They take a scorer by value; pass `&scorer` to keep using it.

mod map;
mod self_scores;
mod subset;
mod sum;
mod symmetrise;

pub use map::map;
pub use self_scores::{SelfScores, induced_distance, normalise, with_self_scores};
pub use subset::{cross_section, subset};
pub use sum::weighted_sum;
pub use symmetrise::symmetrise;
