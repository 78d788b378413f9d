use std::collections::HashMap;

use crate::{Scorer, phylo::Tree, plot};

/// A drawing of a tree, with each leaf coloured by the label of its name. An empty label is none.
pub fn figure<'a>(tree: &Tree, label: impl Fn(&str) -> &'a str) -> plot::Tree {
    plot::Tree::new(tree.nodes().iter().map(|node| {
        let name = node.name.clone().unwrap_or_default();
        plot::TreeNode {
            parent: node.parent,
            length: node.length.unwrap_or(0.0),
            support: node.support,
            label: if node.is_leaf() { label(&name).into() } else { String::new() },
            name,
        }
    }))
}

/// A heat map of the named items' scores, in the order of a tree's leaves, so that clades show as
/// blocks. Items that are not in the tree are left out.
pub fn heat_map<'a>(
    tree: &Tree,
    scores: &dyn Scorer,
    names: &[&str],
    label: impl Fn(&str) -> &'a str,
) -> plot::HeatMap {
    let items = scores.shape().rows().min(scores.shape().columns());
    let positions: HashMap<_, _> = names.iter().copied().zip(0..items).collect();
    let leaves = tree.leaves().filter_map(|(_, name)| Some((name, *positions.get(name)?)));
    let (names, order): (Vec<_>, Vec<_>) = leaves.unzip();
    plot::HeatMap::square(names.iter().copied(), |row, column| {
        scores.score(order[row], order[column])
    })
    .labels(names.iter().map(|name| label(name)))
}
