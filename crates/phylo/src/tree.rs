use std::iter;

use foldhash::{HashMap, HashMapExt};

use crate::Error;

/// A node of a [`Tree`], with the branch that leads to it from its parent.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// The parent's position in [`Tree::nodes`]. The root has none.
    pub parent: Option<usize>,
    /// The name. Every leaf has one that no other leaf has.
    pub name: Option<String>,
    /// The length of the branch.
    pub length: Option<f64>,
    /// The support for the branch: a percentage if computed here, else as the file gave it.
    pub support: Option<f64>,
    /// How many nodes lie below. They follow this one in [`Tree::nodes`].
    pub descendants: usize,
}

impl Node {
    /// Whether the node has no children.
    pub fn is_leaf(&self) -> bool {
        self.descendants == 0
    }
}

/// A tree with named leaves, stored as a flat list of nodes.
///
/// It parses from Newick and displays as Newick; a precision, as in `{:.4}`, rounds its numbers.
/// `==` compares order and rooting too: [`robinson_foulds`](Self::robinson_foulds) ignores both.
///
/// Parents come before their children, so a forward loop passes values down and a backward
/// loop gathers them up:
///
/// ```
/// use protmetric_phylo::Tree;
///
/// let tree: Tree = "((human:1,mouse:2)95:3,yeast:7);".parse()?;
/// let mut depths = Vec::new();
/// for node in tree.nodes() {
///     depths.push(node.parent.map_or(0.0, |up| depths[up] + node.length.unwrap_or(1.0)));
/// }
/// assert_eq!(depths, [0.0, 3.0, 4.0, 5.0, 7.0]);
/// assert_eq!(tree.nodes()[1].support, Some(95.0));
/// assert!(tree.children(0).eq([1, 4]));
/// # Ok::<(), protmetric_phylo::NewickError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    pub(crate) nodes: Vec<Node>,
}

impl Tree {
    /// Every node in preorder: the root, then each child's subtree in turn.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The positions of a node's children. A position outside the tree has none.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        let last = self.nodes.get(node).map_or(0, |parent| node + parent.descendants);
        iter::successors((node < last).then(|| node + 1), move |&child| {
            Some(child + self.nodes[child].descendants + 1).filter(|&next| next <= last)
        })
    }

    /// The position and name of each leaf, in order.
    pub fn leaves(&self) -> impl Iterator<Item = (usize, &str)> {
        let leaves = self.nodes.iter().enumerate().filter(|(_, node)| node.is_leaf());
        leaves.filter_map(|(position, leaf)| Some((position, leaf.name.as_deref()?)))
    }

    /// The tree of only those leaves whose names pass `keep`, with the same paths between them.
    ///
    /// ```
    /// let tree: protmetric_phylo::Tree = "((a:1,b:2):3,c:7);".parse()?;
    /// assert_eq!(tree.pruned(|name| name != "b")?.to_string(), "(a:4,c:7);");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoLeaves`] if none passes.
    pub fn pruned(&self, mut keep: impl FnMut(&str) -> bool) -> Result<Self, Error> {
        let mut kept = vec![0_usize; self.nodes.len()];
        for (leaf, name) in self.leaves() {
            kept[leaf] = keep(name).into();
        }
        self.gather(&mut kept, |sum, below| sum + below);
        if kept[0] == 0 {
            return Err(Error::NoLeaves);
        }
        let mut nodes = self.nodes.clone();
        for (node, _) in nodes.iter_mut().zip(kept).filter(|&(_, kept)| kept == 0) {
            node.parent = None;
        }
        Ok(Self::assemble(nodes, 0).without_unary_nodes())
    }

    /// The tree without its inner branches of at most this length, which leaves polytomies.
    ///
    /// ```
    /// let tree: protmetric_phylo::Tree = "((a:1,b:2):0,c:7,(d:0,e:1):3);".parse()?;
    /// assert_eq!(tree.collapsed(0.0).to_string(), "(a:1,b:2,c:7,(d:0,e:1):3);");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn collapsed(mut self, length: f64) -> Self {
        // Each node, or the ancestor that takes its children.
        let mut heirs: Vec<usize> = Vec::with_capacity(self.nodes.len());
        for (position, node) in self.nodes.iter_mut().enumerate() {
            node.parent = node.parent.map(|parent| heirs[parent]);
            let is_short = !node.is_leaf() && node.length.is_some_and(|own| own <= length);
            heirs.push(node.parent.take_if(|_| is_short).unwrap_or(position));
        }
        Self::assemble(self.nodes, 0)
    }

    /// The tree with other names for its leaves.
    ///
    /// # Errors
    ///
    /// If a new name is empty, or two are the same.
    pub fn renamed(mut self, mut rename: impl FnMut(&str) -> String) -> Result<Self, Error> {
        for leaf in self.nodes.iter_mut().filter(|node| node.is_leaf()) {
            leaf.name = leaf.name.as_deref().map(&mut rename);
        }
        check_names(&Vec::from_iter(self.leaves().map(|(_, name)| name)))?;
        Ok(self)
    }

    /// Orders the nodes that descend from `root`, and drops the rest. Siblings keep their order.
    pub(crate) fn assemble(mut loose: Vec<Node>, root: usize) -> Self {
        let mut children = vec![Vec::new(); loose.len()];
        for (child, node) in loose.iter().enumerate() {
            if let Some(parent) = node.parent {
                children[parent].push(child);
            }
        }
        let mut nodes = Vec::with_capacity(loose.len());
        let mut pending = vec![(root, None)];
        while let Some((node, parent)) = pending.pop() {
            pending.extend(children[node].iter().rev().map(|&child| (child, Some(nodes.len()))));
            nodes.push(Node { parent, descendants: 0, ..std::mem::take(&mut loose[node]) });
        }
        for child in (0..nodes.len()).rev() {
            if let Some(parent) = nodes[child].parent {
                nodes[parent].descendants += nodes[child].descendants + 1;
            }
        }
        Self { nodes }
    }

    /// Dissolves each node that has a single child, merging its two branches.
    pub(crate) fn without_unary_nodes(mut self) -> Self {
        let mut root = 0;
        for child in 1..self.nodes.len() {
            if self.nodes[child - 1].descendants != self.nodes[child].descendants + 1 {
                continue;
            }
            let unary = std::mem::take(&mut self.nodes[child - 1]);
            let node = &mut self.nodes[child];
            node.parent = unary.parent;
            if unary.parent.is_none() {
                (root, node.length, node.support) = (child, None, None);
                continue;
            }
            node.length = node.length.into_iter().chain(unary.length).reduce(|a, b| a + b);
            node.support = node.support.or(unary.support).filter(|_| !node.is_leaf());
        }
        Self::assemble(self.nodes, root)
    }

    /// Combines the value of every node into its parent's, from the leaves up.
    pub(crate) fn gather<T: Copy>(&self, values: &mut [T], combine: impl Fn(T, T) -> T) {
        for (child, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                values[parent] = combine(values[parent], values[child]);
            }
        }
    }
}

/// Checks that names can serve as the keys of leaves.
pub(crate) fn check_names(names: &[impl AsRef<str>]) -> Result<(), Error> {
    let mut seen = HashMap::with_capacity(names.len());
    for (position, name) in names.iter().map(AsRef::as_ref).enumerate() {
        if name.is_empty() {
            return Err(Error::EmptyName { position });
        }
        if let Some(first) = seen.insert(name, position) {
            return Err(Error::DuplicateName { name: name.into(), first, second: position });
        }
    }
    Ok(())
}
