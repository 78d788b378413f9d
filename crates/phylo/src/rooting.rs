use foldhash::HashMap;

use crate::{Error, Node, Tree};

impl Tree {
    /// The tree rooted halfway along the longest path between two leaves.
    ///
    /// Negative branches count as 0 in finding that point, and keep their lengths. As in every
    /// rooting, supports stay with their splits, and nodes left with one child are dissolved.
    ///
    /// ```
    /// let tree: protmetric_phylo::Tree = "(a:1,b:2,c:8);".parse()?;
    /// assert_eq!(tree.rooted_at_midpoint()?.to_string(), "((a:1,b:2):3,c:5);");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::MissingLength`] if a branch has no length.
    pub fn rooted_at_midpoint(&self) -> Result<Self, Error> {
        let tree = self.clone().without_unary_nodes();
        if let Some(bare) = tree.nodes.iter().skip(1).position(|node| node.length.is_none()) {
            let leaf = tree.leaves().find(|&(leaf, _)| leaf > bare).unwrap_or_default().1;
            return Err(Error::MissingLength { leaf: leaf.into() });
        }
        let length = |node: usize| tree.nodes[node].length.unwrap_or(0.0).max(0.0);

        // For each node, the way down to its farthest leaf: how far, and to which leaf.
        let mut farthest: Vec<Option<(f64, usize)>> = vec![None; tree.nodes.len()];
        let mut longest: Option<(f64, usize, usize)> = None;
        for (child, node) in tree.nodes.iter().enumerate().rev() {
            let Some(parent) = node.parent else { break };
            let (below, leaf) = farthest[child].unwrap_or((0.0, child));
            let mut arm = (below + length(child), leaf);
            if let Some(other) = farthest[parent] {
                let path = arm.0 + other.0;
                arm = if arm.0 >= other.0 { arm } else { other };
                if longest.is_none_or(|(longest, ..)| path >= longest) {
                    longest = Some((path, arm.1, parent));
                }
            }
            farthest[parent] = Some(arm);
        }

        // The midpoint lies on the longer of the path's two arms.
        let Some((path, mut node, apex)) = longest else { return Ok(tree) };
        let mut left = path / 2.0;
        while let Some(up) = tree.nodes[node].parent.filter(|&up| up != apex && left > length(node))
        {
            left -= length(node);
            node = up;
        }
        let height = left.min(length(node));
        Ok(tree.rooted_above(node, Some(height)))
    }

    /// The tree rooted in the middle of the branch that separates `outgroup` from the other leaves.
    ///
    /// ```
    /// let tree: protmetric_phylo::Tree = "(a:1,b:2,(c:3,d:4)90:5);".parse()?;
    /// let rooted = tree.rooted_at_outgroup(&["a"])?;
    /// assert_eq!(rooted.to_string(), "((b:2,(c:3,d:4)90:5):0.5,a:0.5);");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLeaf`], or [`Error::NoOutgroupBranch`] if there is no such branch.
    pub fn rooted_at_outgroup(&self, outgroup: &[impl AsRef<str>]) -> Result<Self, Error> {
        let tree = self.unrooted();
        let leaves: HashMap<_, _> = tree.leaves().map(|(leaf, name)| (name, leaf)).collect();

        // Below each node, so many leaves of the outgroup and so many others.
        let mut below = vec![(0_usize, 0_usize); tree.nodes.len()];
        leaves.values().for_each(|&leaf| below[leaf] = (0, 1));
        for name in outgroup.iter().map(AsRef::as_ref) {
            let leaf = leaves.get(name).ok_or_else(|| Error::UnknownLeaf { name: name.into() })?;
            below[*leaf] = (1, 0);
        }
        tree.gather(&mut below, |a, b| (a.0 + b.0, a.1 + b.1));

        let (members, others) = below[0];
        if (members, others) == (1, 0) {
            return Ok(tree);
        }
        let parts = |&node: &usize| below[node] == (members, 0) || below[node] == (0, others);
        let node = (1..below.len()).find(parts).ok_or_else(|| Error::NoOutgroupBranch {
            outgroup: outgroup.iter().map(|name| name.as_ref().into()).collect(),
            others,
        })?;
        let height = tree.nodes[node].length.map(|length| length / 2.0);
        Ok(tree.rooted_above(node, height))
    }

    /// The unrooted tree: a root with two children is removed, so that each split is one branch.
    pub fn unrooted(&self) -> Self {
        let tree = self.clone().without_unary_nodes();
        let inner = tree.children(0).find(|&child| !tree.nodes[child].is_leaf());
        match inner {
            Some(inner) if tree.children(0).count() == 2 => hang(tree.nodes, inner),
            _ => tree,
        }
    }

    /// Puts a new root on the branch above `node`, at `height` from it.
    fn rooted_above(self, node: usize, height: Option<f64>) -> Self {
        let mut nodes = self.nodes;
        let root = nodes.len();
        let Node { parent, length, support, .. } = nodes[node];
        let rest = length.zip(height).map(|(length, height)| length - height);
        nodes.push(Node { parent, length: rest, support, ..Node::default() });
        (nodes[node].parent, nodes[node].length) = (Some(root), height);
        hang(nodes, root)
    }
}

/// Makes the inner node `root` the root, by turning round each branch between it and the old one.
pub(crate) fn hang(mut nodes: Vec<Node>, root: usize) -> Tree {
    let (mut next, mut branch) = (Some(root), (None, None, None));
    while let Some(position) = next {
        let node = &mut nodes[position];
        let turned = (Some(position), node.length, node.support);
        next = node.parent;
        (node.parent, node.length, node.support) = branch;
        branch = turned;
    }
    Tree::assemble(nodes, root).without_unary_nodes()
}
