use super::{Tree, TreeNode};
use crate::error::{Error, count, drawable};

/// Where a node lies, whatever the page.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot<'a> {
    /// From 0 at the root's end to 1 at the leaves' end.
    pub depth: f64,
    /// Leaves count from 0; a parent lies midway between its outer children.
    pub row: f64,
    /// The most branches down to a leaf.
    pub height: usize,
    /// The label that all its leaves share.
    pub label: &'a str,
}

pub(super) struct Layout<'a> {
    pub spots: Vec<Spot<'a>>,
    pub leaves: f64,
    /// The branch length from depth 0 to 1.
    pub span: f64,
}

impl<'a> Layout<'a> {
    pub fn of(tree: &'a Tree) -> Result<Self, Error> {
        let nodes = &tree.nodes;
        let (order, children) = preorder(nodes)?;
        let (mut spots, mut leaves) = (vec![Spot::default(); nodes.len()], 0.0);
        for &at in &order {
            let (node, owner) = (&nodes[at], || format!("node {at} {:?}", nodes[at].name));
            drawable(node.support.unwrap_or(0.0), owner)?;
            if let Some(parent) = node.parent.filter(|_| !tree.cladogram) {
                let length = drawable(node.length, owner)?.max(0.0);
                spots[at].depth = drawable(spots[parent].depth + length, owner)?;
            }
            if children[at].is_empty() {
                (spots[at].row, spots[at].label) = (leaves, &node.label);
                leaves += 1.0;
            }
        }
        for &at in order.iter().rev() {
            let below = || children[at].iter().map(|&child| spots[child]);
            if let (Some(first), Some(last)) = (below().next(), below().next_back()) {
                let height = 1 + below().map(|child| child.height).max().unwrap_or(0);
                let pure = below().all(|child| child.label == first.label);
                let label = if pure { first.label } else { "" };
                spots[at] = Spot { row: first.row.midpoint(last.row), height, label, ..spots[at] };
            }
        }
        if tree.cladogram {
            spots.iter_mut().for_each(|spot| spot.depth = -(spot.height as f64));
        }
        let least = spots.iter().map(|spot| spot.depth).fold(0.0, f64::min);
        let span = (spots.iter().map(|spot| spot.depth).fold(0.0, f64::max) - least).max(1e-290);
        spots.iter_mut().for_each(|spot| spot.depth = (spot.depth - least) / span);
        Ok(Self { spots, leaves, span })
    }
}

/// The nodes with parents first, and each one's children.
fn preorder(nodes: &[TreeNode]) -> Result<(Vec<usize>, Vec<Vec<usize>>), Error> {
    if nodes.is_empty() {
        return Err(Error::Empty);
    }
    let (mut children, mut pending) = (vec![Vec::new(); nodes.len()], Vec::new());
    for (at, node) in nodes.iter().enumerate() {
        match node.parent {
            None => pending.push(at),
            Some(parent) if parent < nodes.len() => children[parent].push(at),
            Some(node) => return Err(Error::NoSuchNode { node, nodes: nodes.len() }),
        }
    }
    count("node without a parent", 1, pending.len())?;
    let (mut order, mut reached) = (Vec::new(), vec![false; nodes.len()]);
    while let Some(at) = pending.pop() {
        order.push(at);
        reached[at] = true;
        pending.extend(children[at].iter().rev());
    }
    match reached.iter().position(|reached| !reached) {
        Some(node) => Err(Error::Cycle { node }),
        None => Ok((order, children)),
    }
}
