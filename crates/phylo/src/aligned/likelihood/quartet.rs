//! The likelihood of four subtrees round an inner branch.

use super::partial::{Block, LANES, Partial, SHORTEST, Sites};

/// The tree ((0, 1), (2, 3)), with its likeliest lengths.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quartet {
    pub outer: [f32; 4],
    pub inner: f32,
    /// Up to a constant that the four subtrees decide.
    pub log_likelihood: f64,
    /// How much of it would be lost without the inner branch.
    pub lead_over_star: f64,
}

impl Quartet {
    /// Improves each of the five lengths in turn. `moved` are the `tips` after their branches.
    pub fn fit(
        sites: &Sites,
        tips: [&[Block]; 4],
        moved: [&[Block]; 4],
        mut outer: [f32; 4],
        inner: f32,
    ) -> Self {
        let mut near = sites.product(moved[0], moved[1], &mut []);
        let mut far = sites.product(moved[2], moved[3], &mut []);
        let (inner, _) = sites.best_length(&sites.branch(&near, &far), inner);

        let mut scales = vec![[0.0; LANES]; far.len()];
        for [first, second] in [[0, 1], [2, 3]] {
            let rest = sites.along(&far, inner);
            let mut improve = |tip: usize, sibling: &[Block]| -> Partial {
                let branch = sites.branch(tips[tip], &sites.product(sibling, &rest, &mut []));
                outer[tip] = sites.best_length(&branch, outer[tip]).0;
                sites.along(tips[tip], outer[tip])
            };
            let first = improve(first, moved[second]);
            let second = improve(second, &first);
            near = std::mem::replace(&mut far, sites.product(&first, &second, &mut scales));
        }
        let branch = sites.branch(&near, &far);
        let (inner, value) = sites.best_length(&branch, inner);
        let lead_over_star = value - sites.log_likelihood(&branch, SHORTEST)[0];
        Self { outer, inner, log_likelihood: value + sites.total(&scales), lead_over_star }
    }
}
