use foldhash::{HashMap, HashMapExt};

use crate::{
    Error, Node, Tree,
    rooting::hang,
    splits::{Split, Taxa},
};

impl Tree {
    /// The tree with bootstrap supports: each inner branch gets the percentage of `replicates`
    /// that hold its split. Rooting plays no part.
    ///
    /// ```
    /// use protmetric_phylo::{Tree, newick};
    ///
    /// let replicates = newick::parse_all("((a,b),c,d); ((a,c),b,d);")?;
    /// let tree: Tree = "(a,b,(c,d));".parse()?;
    /// assert_eq!(tree.with_support(&replicates)?.to_string(), "(a,b,(c,d)50);");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoTrees`] or [`Error::DifferentLeaves`].
    pub fn with_support(&self, replicates: &[Self]) -> Result<Self, Error> {
        if replicates.is_empty() {
            return Err(Error::NoTrees);
        }
        let taxa = Taxa::of(self);
        let splits = taxa.splits(self)?;
        let mut counts: HashMap<_, _> = splits.iter().map(|&split| (split, 0)).collect();
        for replicate in replicates {
            for split in taxa.informative(replicate)? {
                counts.entry(split).and_modify(|count| *count += 1);
            }
        }
        let mut tree = self.clone();
        for (node, split) in tree.nodes.iter_mut().zip(splits) {
            node.support = taxa.is_informative(split).then(|| percent(counts[&split], replicates));
        }
        Ok(tree)
    }

    /// The majority-rule consensus: the unrooted tree of the splits that more than half of `trees`
    /// hold, with their supports.
    ///
    /// A branch's length is its mean over the trees that give it one.
    ///
    /// ```
    /// use protmetric_phylo::{Tree, newick};
    ///
    /// let trees = newick::parse_all("(a,b,(c,(d,e))); (a,c,(b,(d,e)));")?;
    /// assert_eq!(Tree::majority_consensus(&trees)?.to_string(), "(a,b,c,(d,e)100);");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoTrees`] or [`Error::DifferentLeaves`].
    pub fn majority_consensus(trees: &[Self]) -> Result<Self, Error> {
        let taxa = Taxa::of(trees.first().ok_or(Error::NoTrees)?);
        let anchored = || trees.iter().map(|tree| anchor(tree, &taxa));

        let mut tallies = HashMap::<Split, Tally>::new();
        for tree in anchored() {
            let (tree, splits) = tree?;
            for (node, split) in tree.nodes.iter().zip(splits) {
                tallies.entry(split).or_default().add(node.length);
            }
        }
        tallies.retain(|_, tally| 2 * tally.trees > trees.len());

        // Two majority splits meet in some tree, so a clade's parent is the smallest majority
        // clade that any tree has above it (Amenta, Clarke and St. John 2003).
        let mut nodes = Vec::new();
        let mut clades: Vec<usize> = Vec::new();
        let mut positions = HashMap::new();
        for tree in anchored() {
            let (tree, splits) = tree?;
            let mut nearest: Vec<Option<usize>> = Vec::with_capacity(splits.len());
            for (node, split) in tree.nodes.into_iter().zip(splits) {
                let above = node.parent.and_then(|parent| nearest[parent]);
                let Some(tally) = tallies.get(&split) else {
                    nearest.push(above);
                    continue;
                };
                let position = *positions.entry(split).or_insert_with(|| {
                    clades.push(if above.is_some() { split.size } else { usize::MAX });
                    nodes.push(Node {
                        parent: above,
                        length: tally.mean_length(),
                        support: taxa.is_informative(split).then(|| percent(tally.trees, trees)),
                        name: if node.is_leaf() { node.name } else { None },
                        descendants: 0,
                    });
                    nodes.len() - 1
                });
                let parent = &mut nodes[position].parent;
                *parent = parent.iter().copied().chain(above).min_by_key(|&clade| clades[clade]);
                nearest.push(Some(position));
            }
        }
        Ok(Self::assemble(nodes, 0))
    }
}

fn percent(count: usize, trees: &[Tree]) -> f64 {
    100.0 * count as f64 / trees.len() as f64
}

/// The tree hung beside the anchor leaf, and its splits, which are then distinct and are clades.
fn anchor(tree: &Tree, taxa: &Taxa) -> Result<(Tree, Vec<Split>), Error> {
    let mut tree = tree.unrooted();
    let leaf = tree.leaves().find(|&(_, name)| name == taxa.anchor());
    if let Some(parent) = leaf.and_then(|(leaf, _)| tree.nodes[leaf].parent) {
        tree = hang(tree.nodes, parent);
    }
    let mut splits = taxa.splits(&tree)?;
    if let [_, first, second] = &mut splits[..] {
        // Both branches of a pair of leaves make the same split.
        let anchor_first = tree.nodes[1].name.as_deref() == Some(taxa.anchor());
        if anchor_first { first } else { second }.size = 0;
    }
    Ok((tree, splits))
}

#[derive(Default)]
struct Tally {
    trees: usize,
    lengths: usize,
    total_length: f64,
}

impl Tally {
    fn add(&mut self, length: Option<f64>) {
        self.trees += 1;
        self.lengths += usize::from(length.is_some());
        self.total_length += length.unwrap_or(0.0);
    }

    fn mean_length(&self) -> Option<f64> {
        (self.lengths > 0).then(|| self.total_length / self.lengths as f64)
    }
}
