//! A binary tree that can be rearranged in place.

use foldhash::HashMap;

use super::partial::SHORTEST;
use crate::{Node, Tree, rooting::hang};

/// An unrooted binary tree, hung from its first leaf. The leaves are numbered as the rows, and the
/// inner nodes after them.
pub(super) struct Topology {
    pub leaves: usize,
    /// The node next to leaf 0. Its branch leads to that leaf.
    pub top: usize,
    /// Meaningless for a leaf.
    pub children: Vec<[usize; 2]>,
    /// Of the branch above each node.
    pub lengths: Vec<f32>,
}

impl Topology {
    /// For an unrooted tree of three leaves or more, which have these names.
    pub fn new(tree: &Tree, names: &[&str]) -> Self {
        let rows: HashMap<_, _> = names.iter().copied().zip(0..).collect();
        let first = tree.leaves().find(|leaf| leaf.1 == names[0]);
        let tree =
            hang(tree.nodes.clone(), first.and_then(|leaf| tree.nodes[leaf.0].parent).unwrap_or(0));

        let leaves = names.len();
        let (mut children, mut lengths) = (vec![[0; 2]; leaves], vec![0.0; leaves]);
        let mut numbers = vec![0; tree.nodes.len()];
        for (position, node) in tree.nodes.iter().enumerate().rev() {
            let below = tree.children(position).map(|child| numbers[child]);
            let joined = below.filter(|&child| child != 0).reduce(|a, b| {
                children.push([a, b]);
                lengths.push(0.0);
                children.len() - 1
            });
            let leaf = || rows.get(node.name.as_deref()?).copied();
            numbers[position] = joined.or_else(leaf).unwrap_or_default();
            lengths[numbers[position]] = node.length.unwrap_or(0.0).max(1e-3) as f32;
        }
        lengths[numbers[0]] = lengths[0];
        Self { leaves, top: numbers[0], children, lengths }
    }

    pub fn is_leaf(&self, node: usize) -> bool {
        node < self.leaves
    }

    /// The top and leaf 0 have none.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let mut parents = vec![None; self.children.len()];
        for (parent, children) in self.children.iter().enumerate().skip(self.leaves) {
            children.iter().for_each(|&child| parents[child] = Some(parent));
        }
        parents
    }

    pub fn sibling(&self, parent: usize, child: usize) -> usize {
        self.children[parent][usize::from(self.children[parent][0] == child)]
    }

    /// Moves a subtree, with the node that it hangs from, to the middle of the branch above `onto`.
    pub fn regraft(&mut self, parents: &mut [Option<usize>], subtree: usize, onto: usize) {
        let Some(joint) = parents[subtree] else { return };
        let sibling = self.sibling(joint, subtree);
        for (old, new) in [(joint, sibling), (onto, joint)] {
            parents[new] = parents[old];
            match parents[old] {
                Some(parent) => self.children[parent] = [self.sibling(parent, old), new],
                None => self.top = new,
            }
        }
        (self.children[joint], parents[onto]) = ([subtree, onto], Some(joint));
        self.lengths[sibling] += self.lengths[joint];
        self.lengths[onto] /= 2.0;
        self.lengths[joint] = self.lengths[onto];
    }

    /// The inner nodes, each before its parent.
    pub fn upwards(&self) -> Vec<usize> {
        let (mut order, mut pending) = (Vec::new(), vec![self.top]);
        while let Some(node) = pending.pop() {
            order.push(node);
            pending.extend(self.children[node].iter().filter(|&&child| !self.is_leaf(child)));
        }
        order.reverse();
        order
    }

    pub fn to_tree(&self, names: &[&str]) -> Tree {
        // Digits beyond these are noise of the search.
        let length =
            |own: f32| if own > SHORTEST { (f64::from(own) * 1e6).round() / 1e6 } else { 0.0 };
        let name = |node: usize| names.get(node).map(|&name| name.into());
        let node =
            |(node, &own)| Node { name: name(node), length: Some(length(own)), ..Node::default() };
        let mut nodes: Vec<_> = self.lengths.iter().enumerate().map(node).collect();
        nodes.iter_mut().zip(self.parents()).for_each(|(node, parent)| node.parent = parent);
        (nodes[0].parent, nodes[0].length) = (Some(self.top), nodes[self.top].length.take());
        Tree::assemble(nodes, self.top)
    }
}
