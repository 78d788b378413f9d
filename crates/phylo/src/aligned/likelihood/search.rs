//! Climbs in likelihood by nearest-neighbor interchanges.

use std::{borrow::Cow, mem};

use super::{
    partial::{Block, Partial, Sites},
    patterns::Patterns,
    quartet::Quartet,
    topology::Topology,
};

/// A move must gain so much log-likelihood, so that rounding decides nothing.
pub(super) const LEAST_GAIN: f64 = 0.1;
/// A branch that is worth so much log-likelihood has no rivals worth trying.
const DECISIVE: f64 = 10.0;
/// A search usually settles in five rounds.
const MOST_ROUNDS: usize = 40;

pub(super) struct Search<'a> {
    pub tree: &'a mut Topology,
    pub patterns: &'a Patterns,
    pub sites: &'a Sites,
    /// For each inner node, the partial of its subtree.
    below: Vec<Partial>,
    /// Whether the branch above a node took part in an interchange of this round.
    changed: Vec<bool>,
}

impl<'a> Search<'a> {
    pub fn new(tree: &'a mut Topology, patterns: &'a Patterns, sites: &'a Sites) -> Self {
        let (order, nodes) = (tree.upwards(), tree.lengths.len());
        let (below, changed) = (vec![Partial::new(); nodes], vec![false; nodes]);
        let mut search = Self { tree, patterns, sites, below, changed };
        order.into_iter().for_each(|node| search.update(node));
        search
    }

    /// Improves every length once, and leaves the splits alone.
    pub fn fit_lengths(&mut self) {
        self.round(&vec![true; self.below.len()], false);
    }

    /// Makes interchanges until none gains. It tries those that are `due`, then those near a change.
    pub fn climb(&mut self, mut due: Vec<bool>) {
        for _ in 0..MOST_ROUNDS {
            self.round(&due, true);
            due = mem::replace(&mut self.changed, vec![false; due.len()]);
            if !due.contains(&true) {
                break;
            }
        }
    }

    /// Visits the inner branches that are `due` or next to a change, from the top down.
    fn round(&mut self, due: &[bool], rearrange: bool) {
        // Each node on the way down, the partial of all but its subtree, and its next side.
        let mut path = vec![(self.tree.top, self.patterns.partial(0), 0)];
        while let Some((node, above, next)) = path.last_mut() {
            let (node, side) = (*node, mem::replace(next, *next + 1));
            for side in (0..2).filter(|_| side == 0) {
                let child = self.tree.children[node][side];
                if !self.tree.is_leaf(child) && (due[child] || due[node] || self.changed[child]) {
                    self.visit(node, side, above, rearrange);
                }
            }
            match self.tree.children[node].get(side) {
                Some(&child) if self.tree.is_leaf(child) => {}
                Some(&child) => {
                    let (above, sibling) = rayon::join(
                        || self.sites.along(above, self.tree.lengths[node]),
                        || self.moved(self.tree.children[node][1 - side]),
                    );
                    path.push((child, self.sites.product(&above, &sibling, &mut []), 0));
                }
                None => {
                    self.update(node);
                    path.pop();
                }
            }
        }
    }

    /// Takes the likeliest of the three trees round the branch from `parent` to one child.
    fn visit(&mut self, parent: usize, side: usize, above: &[Block], rearrange: bool) {
        let (tree, sites) = (&*self.tree, self.sites);
        let child = tree.children[parent][side];
        let [a, b] = tree.children[child];
        let nodes = [a, b, tree.children[parent][1 - side], parent];
        let tips = [self.below(a), self.below(b), self.below(nodes[2]), above.into()];
        let moved = [0, 1, 2, 3].map(|tip| sites.along(&tips[tip], tree.lengths[nodes[tip]]));
        let fit = |order: [usize; 4]| {
            let (tips, moved) = (order.map(|tip| &*tips[tip]), order.map(|tip| &*moved[tip]));
            let order = order.map(|tip| nodes[tip]);
            let outer = order.map(|node| tree.lengths[node]);
            (order, Quartet::fit(sites, tips, moved, outer, tree.lengths[child]))
        };

        let mut best = fit([0, 1, 2, 3]);
        if rearrange && best.1.lead_over_star < DECISIVE {
            let mut bar = best.1.log_likelihood + LEAST_GAIN;
            for rival in <[_; 2]>::from(rayon::join(|| fit([0, 2, 1, 3]), || fit([2, 1, 0, 3]))) {
                if rival.1.log_likelihood > bar {
                    (best, bar) = (rival, rival.1.log_likelihood);
                }
            }
        }
        let (order, quartet) = best;
        if order != nodes {
            nodes.iter().chain([&child]).for_each(|&node| self.changed[node] = true);
        }
        self.tree.children[child] = [order[0], order[1]];
        self.tree.children[parent][1 - side] = order[2];
        self.tree.lengths[child] = quartet.inner;
        for (node, length) in order.into_iter().zip(quartet.outer) {
            self.tree.lengths[node] = length;
        }
        self.update(child);
    }

    pub fn below(&self, node: usize) -> Cow<'_, [Block]> {
        match self.tree.is_leaf(node) {
            true => self.patterns.partial(node).into(),
            false => self.below[node].as_slice().into(),
        }
    }

    /// A subtree's partial at the upper end of its branch.
    pub fn moved(&self, node: usize) -> Partial {
        self.sites.along(&self.below(node), self.tree.lengths[node])
    }

    fn update(&mut self, node: usize) {
        let [a, b] = self.tree.children[node];
        let (a, b) = rayon::join(|| self.moved(a), || self.moved(b));
        self.below[node] = self.sites.product(&a, &b, &mut []);
    }
}
