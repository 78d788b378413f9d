//! Scorers made of other scorers. Each keeps the block filling of what it wraps.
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
