//! Subtree pruning and regrafting (SPR), which escapes most of the optima that stop interchanges.

use rayon::prelude::*;

use super::{
    partial::{Block, Partial},
    search::{LEAST_GAIN, Search},
};

/// A subtree is tried at most so many branches away.
const RADIUS: usize = 6;
/// A place that loses so much log-likelihood is not searched past, and one that loses less than
/// half as much is looked at closely.
const HOPELESS: f64 = 10.0;

/// What lies at one end of the branch above a node.
#[derive(Clone, Copy)]
enum Side {
    Below(usize),
    Above(usize),
}

impl Side {
    fn node(self) -> usize {
        let (Self::Below(node) | Self::Above(node)) = self;
        node
    }
}

struct Move {
    gain: f64,
    subtree: usize,
    /// The branches that it passes, and last the one that it lands on.
    path: Vec<usize>,
}

/// Makes the moves that gain and do not cross, and tells which nodes' branches they touch.
pub(super) fn regraft(search: Search<'_>) -> Vec<bool> {
    let mut parents = search.tree.parents();
    let nodes = parents.len();
    let mut places =
        Places { search: &search, parents: &parents, above: vec![Partial::new(); nodes] };
    places.above[search.tree.top] = search.patterns.partial(0);
    for node in search.tree.upwards().into_iter().rev() {
        let (rest, [a, b]) = (places.moved(Side::Above(node)), search.tree.children[node]);
        // No search goes up from a leaf, so its partial is not kept.
        for (child, sibling) in
            [(a, b), (b, a)].into_iter().filter(|pair| !search.tree.is_leaf(pair.0))
        {
            places.above[child] = search.sites.product(&rest, &search.moved(sibling), &mut []);
        }
    }
    let mut moves: Vec<_> =
        (0..nodes).into_par_iter().filter_map(|node| places.best_move(node)).collect();
    moves.sort_by(|a, b| b.gain.total_cmp(&a.gain));

    let mut touched = vec![false; nodes];
    for Move { subtree, path, .. } in moves {
        let Some(parent) = parents[subtree] else { continue };
        let branches = || path.iter().copied().chain(search.tree.children[parent]).chain([parent]);
        if !branches().any(|node| touched[node]) {
            branches().for_each(|node| touched[node] = true);
            search.tree.regraft(&mut parents, subtree, path[path.len() - 1]);
        }
    }
    touched
}

struct Places<'a> {
    search: &'a Search<'a>,
    parents: &'a [Option<usize>],
    /// For each inner node, the partial of all but its subtree.
    above: Vec<Partial>,
}

impl Places<'_> {
    /// A side's partial, so far along its branch.
    fn along(&self, side: Side, share: f32) -> Partial {
        let (search, length) = (self.search, share * self.search.tree.lengths[side.node()]);
        match side {
            Side::Below(node) => search.sites.along(&search.below(node), length),
            Side::Above(node) => search.sites.along(&self.above[node], length),
        }
    }

    fn moved(&self, side: Side) -> Partial {
        self.along(side, 1.0)
    }

    /// The two sides into which one forks.
    fn fork(&self, side: Side) -> Option<[Side; 2]> {
        let tree = &*self.search.tree;
        match side {
            Side::Below(node) => {
                (!tree.is_leaf(node)).then(|| tree.children[node].map(Side::Below))
            }
            Side::Above(node) => {
                let parent = self.parents[node]?;
                Some([Side::Below(tree.sibling(parent, node)), Side::Above(parent)])
            }
        }
    }

    fn best_move(&self, subtree: usize) -> Option<Move> {
        let (sites, lengths) = (&self.search.sites, &self.search.tree.lengths);
        let [first, second] = self.fork(Side::Above(subtree))?;
        let own = self.search.below(subtree);
        // A product is scaled by the likelihood of the tree without the subtree, which is the
        // same wherever it is taken. So these values can be compared.
        let attached = |a: &[Block], b: &[Block]| {
            sites
                .best_length(&sites.branch(&own, &sites.product(a, b, &mut [])), lengths[subtree])
                .1
        };
        let [from_first, from_second] = [first, second].map(|side| self.moved(side));
        let now = attached(&from_first, &from_second);

        // Each side to pass into, the partial of what is behind its branch, and the way there.
        let mut pending = vec![(first, from_second, vec![]), (second, from_first, vec![])];
        let mut best = Move { gain: LEAST_GAIN, subtree, path: Vec::new() };
        while let Some((side, behind, path)) = pending.pop() {
            let Some([a, b]) = self.fork(side) else { continue };
            let behind = sites.along(&behind, lengths[side.node()]);
            for (next, other) in [(a, b), (b, a)] {
                let behind = sites.product(&behind, &self.moved(other), &mut []);
                let gain_at = |share: f32| {
                    let near = sites.along(&behind, (1.0 - share) * lengths[next.node()]);
                    attached(&near, &self.along(next, share)) - now
                };
                let (mut gain, path) = (gain_at(0.5), [&path[..], &[next.node()]].concat());
                // One step is an interchange, which has been tried with more care.
                if path.len() > 1 {
                    if gain > -HOPELESS / 2.0 {
                        gain = gain.max(gain_at(0.1)).max(gain_at(0.9));
                    }
                    if gain > best.gain {
                        best = Move { gain, subtree, path: path.clone() };
                    }
                }
                if gain > -HOPELESS && path.len() < RADIUS {
                    pending.push((next, behind, path));
                }
            }
        }
        (!best.path.is_empty()).then_some(best)
    }
}
