//! Makes a profile of an alignment.

mod calibration;
mod counts;
mod iteration;
mod prior;

pub(crate) use self::counts::weights;
pub use self::iteration::{Iteration, Rounds};
use crate::{
    Alignment, Profile,
    model::{About, Statistics, Transitions},
};

/// A local alignment never takes the steps before the first match state or after the last.
const ENDS: Transitions =
    Transitions { matched: [0.99, 0.01, 0.0], inserted: [0.5, 0.5], deleted: [1.0, 0.0] };

impl Profile {
    /// Builds the profile of an alignment. White space in the name becomes `_`.
    pub fn new(name: &str, alignment: &Alignment) -> Self {
        let mut profile = Self::uncalibrated(alignment);
        let words: Vec<_> = name
            .split(|x: char| x.is_whitespace() || x.is_control())
            .filter(|word| !word.is_empty())
            .collect();
        profile.about.name = if words.is_empty() { "family".into() } else { words.join("_") };
        profile.statistics = profile.calibrate();
        profile.statistics.forward.location += profile.caution(alignment);
        profile
    }

    pub(crate) fn uncalibrated(alignment: &Alignment) -> Self {
        let mut nodes = prior::nodes(&alignment.counts());
        nodes.last_mut().expect("an alignment has a conserved column").next = ENDS;
        // Cutoffs are scores under another builder's profile.
        let about = About {
            members: Some(alignment.rows.len()),
            cutoffs: [None; 3],
            ..alignment.about.clone()
        };
        Self { about, start: ENDS, nodes, statistics: Statistics::default() }
    }
}
