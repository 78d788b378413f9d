//! The default similarity between terms, negated into costs.

use fearless_simd::{Level, dispatch};
use protmetric_diffusion::{
    Table,
    lanes::{LANES, Lanes, zip},
};

use super::classic::best_common;
use crate::{Error, Namespace};

/// Rewrites the cosines of some nodes, which ascend.
pub(super) fn costs(
    level: Level,
    space: &Namespace,
    nodes: &[u32],
    cosines: Table,
) -> Result<Table, Error> {
    // A term that nearly all hold says little, however near it is. Counting one more entity keeps
    // likeness above 0 in a file of a few, where all may share a term.
    let entities = space.entities() as f64 + 1.0;
    let discount =
        |&node: &u32| (1.0 - f64::from(space.usage[node as usize]) / entities).sqrt().sqrt();
    let mut discounts: Vec<f64> = nodes.iter().map(discount).collect();
    discounts.resize(discounts.len().next_multiple_of(LANES), 0.0);
    Ok(cosines.rewrite(space.terms().len(), |strip, rows, scratch| {
        dispatch!(level, _ => rewrite(space, &nodes[..rows.len()], &discounts, strip, rows, scratch));
    })?)
}

#[inline(always)]
fn rewrite(
    space: &Namespace,
    nodes: &[u32],
    discounts: &[f64],
    strip: usize,
    rows: &mut [Lanes],
    scratch: &mut [Lanes],
) {
    let resnik = &mut scratch[..=nodes[nodes.len() - 1] as usize];
    best_common(space, &nodes[strip * LANES..], &space.information, resnik);
    // It scales an IC to at most 1. With one entity, every IC is 0.
    let scale = 1.0 / (space.entities().max(2) as f64).ln();
    let own = &discounts.as_chunks().0[strip];
    for ((row, &node), other) in rows.iter_mut().zip(nodes).zip(discounts) {
        let near = zip(*row, own, |cosine, own| cosine * (own * other));
        *row = zip(near, &resnik[node as usize], |near, resnik| (-resnik * scale - near) / 2.0);
    }
}
