//! The classic similarities between terms, negated into costs.

use protmetric_diffusion::lanes::{LANES, Lanes, max, zip};

use crate::{Base, Namespace, lists::Lists};

pub(super) enum Classic {
    Resnik,
    Lin,
    Jiang,
    /// With 1 − e^−IC of each node.
    Relevance(Vec<f64>),
    /// With what each ancestor contributes to each row's term, and the totals.
    Wang(Lists<(u32, f64)>, Vec<f64>),
}

impl Classic {
    pub fn new(base: Base, space: &Namespace, nodes: &[u32]) -> Self {
        match base {
            Base::Lin => Self::Lin,
            Base::Jiang => Self::Jiang,
            Base::Relevance => {
                Self::Relevance((0..space.terms().len()).map(|node| space.rarity(node)).collect())
            }
            Base::Wang => {
                let mut scratch = vec![0.0; space.terms().len()];
                let lists: Lists<_> =
                    nodes.iter().map(|&node| contributions(space, node, &mut scratch)).collect();
                let totals =
                    lists.iter().map(|list| list.iter().map(|pair| pair.1).sum()).collect();
                Self::Wang(lists, totals)
            }
            _ => Self::Resnik,
        }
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
        let first = strip * LANES;
        let sources = &nodes[first..nodes.len().min(first + LANES)];
        let (common, spare) = scratch.split_at_mut(space.terms().len());
        if let Self::Wang(lists, totals) = self {
            return wang(lists, totals, first, out, common);
        }
        let ic = &space.information;
        best_common(space, sources, ic, common);
        let own: Lanes =
            std::array::from_fn(|lane| sources.get(lane).map_or(0.0, |&s| ic[s as usize]));
        for (out, &node) in out.iter_mut().zip(nodes) {
            let (resnik, other) = (common[node as usize], ic[node as usize]);
            *out = match self {
                Self::Resnik => zip(resnik, &own, |resnik, _| -resnik),
                Self::Jiang => {
                    zip(resnik, &own, |resnik, own| -1.0 / (1.0 + (own + other - 2.0 * resnik)))
                }
                // Without information there is none in common either, so any divisor gives 0.
                _ => zip(resnik, &own, |resnik, own| {
                    -2.0 * resnik / max(own + other, f64::MIN_POSITIVE)
                }),
            };
        }
        if let Self::Lin | Self::Relevance(_) = self {
            (0..sources.len()).for_each(|lane| out[first + lane][lane] = -1.0);
        }
        if let Self::Relevance(rarity) = self {
            best_common(space, sources, rarity, spare);
            for (out, &node) in out.iter_mut().zip(nodes) {
                *out = zip(*out, &spare[node as usize], |lin, rarity| lin * rarity);
            }
        }
    }
}

/// For each node and source, the largest value among their common ancestors, in one sweep from the roots.
#[inline(always)]
pub(super) fn best_common(space: &Namespace, sources: &[u32], values: &[f64], best: &mut [Lanes]) {
    let mut holders = vec![0_u32; best.len()];
    for (lane, &source) in sources.iter().enumerate() {
        space.parents.closure([source]).iter().for_each(|&up| holders[up as usize] |= 1 << lane);
    }
    for (node, &holders) in holders.iter().enumerate() {
        let mut row = [0.0; LANES];
        if holders != 0 {
            row = std::array::from_fn(|lane| f64::from(holders >> lane & 1) * values[node]);
        }
        for &parent in &space.parents[node] {
            row = zip(row, &best[parent as usize], max);
        }
        best[node] = row;
    }
}

/// Each ancestor's best product along a path from `node`. `best` is zero before and after.
fn contributions(space: &Namespace, node: u32, best: &mut [f64]) -> Vec<(u32, f64)> {
    best[node as usize] = 1.0;
    let upwards = space.parents.closure([node]).into_iter().rev();
    let contribute = |up: u32| {
        let own = std::mem::take(&mut best[up as usize]);
        for (&parent, &is_a) in space.parents[up as usize].iter().zip(&space.is_a[up as usize]) {
            let best = &mut best[parent as usize];
            *best = best.max(own * if is_a { 0.8 } else { 0.6 });
        }
        (up, own)
    };
    upwards.map(contribute).collect()
}

/// `given` is zero before and after.
#[inline(always)]
fn wang(
    lists: &Lists<(u32, f64)>,
    totals: &[f64],
    first: usize,
    out: &mut [Lanes],
    given: &mut [Lanes],
) {
    let mut own = [0.0; LANES];
    for (lane, source) in (first..lists.len()).take(LANES).enumerate() {
        own[lane] = totals[source];
        lists[source].iter().for_each(|&(up, value)| given[up as usize][lane] = value);
    }
    for (row, out) in out.iter_mut().enumerate() {
        let mut shared = [0.0; LANES];
        for &(up, value) in &lists[row] {
            shared = zip(shared, &given[up as usize], |sum, given| {
                sum + if given > 0.0 { given + value } else { 0.0 }
            });
        }
        *out = zip(shared, &own, |shared, own| -shared / (own + totals[row]));
    }
    for source in (first..lists.len()).take(LANES) {
        lists[source].iter().for_each(|&(up, _)| given[up as usize] = [0.0; LANES]);
    }
}
