//! The default similarity between terms, negated into costs.

use protmetric_diffusion::{
    Table,
    lanes::{LANES, Lanes, zip},
};

use super::classic::Classic;
use crate::Namespace;

pub(super) struct Blend {
    cosines: Table,
    /// For each row, what discounts its cosines: a term that nearly all hold says little, however
    /// near it is. Padded to whole strips.
    discounts: Vec<f64>,
    /// What scales an IC to at most 1.
    scale: f64,
}

impl Blend {
    pub fn new(space: &Namespace, cosines: Table) -> Self {
        // Counting one more entity keeps likeness above 0 in a file of a few, where all may share a term.
        let entities = space.entities() as f64 + 1.0;
        let discount =
            |&node: &usize| (1.0 - f64::from(space.usage[node]) / entities).sqrt().sqrt();
        let mut discounts: Vec<f64> = cosines.nodes().iter().map(discount).collect();
        discounts.resize(discounts.len().next_multiple_of(LANES), 0.0);
        // With one entity, every IC is 0.
        Self { cosines, discounts, scale: 1.0 / (space.entities().max(2) as f64).ln() }
    }

    #[inline(always)]
    pub fn strip(
        &self,
        space: &Namespace,
        nodes: &[u32],
        strip: usize,
        out: &mut [Lanes],
        scratch: &mut [Lanes],
    ) {
        Classic::Resnik.strip(space, nodes, strip, out, scratch);
        self.cosines.copy_strip(strip, &mut scratch[..out.len()]);
        let own = &self.discounts.as_chunks().0[strip];
        for ((out, &cosines), other) in out.iter_mut().zip(&*scratch).zip(&self.discounts) {
            let near = zip(cosines, own, |cosine, own| cosine * (own * other));
            *out = zip(*out, &near, |resnik, near| (resnik * self.scale - near) / 2.0);
        }
    }
}
