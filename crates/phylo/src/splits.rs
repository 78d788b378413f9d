//! Splits as keys that can be matched between trees in constant time.

use foldhash::{HashMap, HashSet};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Error, Tree};

/// A bipartition of the leaves, known by the side that lacks the first leaf.
///
/// Each leaf has a random 128-bit key, and a side the exclusive or of its leaves' keys. Two
/// different splits match with a chance of 2⁻¹²⁸, and a tree takes linear time and memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Split {
    pub size: usize,
    key: u128,
}

/// The leaves that some trees must share, in the order of the first tree.
pub(crate) struct Taxa<'a> {
    first: &'a Tree,
    keys: HashMap<&'a str, u128>,
}

impl<'a> Taxa<'a> {
    pub fn of(first: &'a Tree) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        Self { first, keys: first.leaves().map(|(_, name)| (name, random.random())).collect() }
    }

    /// The leaf that no split's own side holds.
    pub fn anchor(&self) -> &'a str {
        self.first.leaves().next().unwrap_or_default().1
    }

    /// The split made by the branch above each node.
    pub fn splits(&self, tree: &Tree) -> Result<Vec<Split>, Error> {
        let mut splits = vec![Split::default(); tree.nodes.len()];
        let (anchor_name, mut anchor) = (self.anchor(), None);
        for (leaf, name) in tree.leaves() {
            let key = *self.keys.get(name).ok_or_else(|| self.mismatch(tree))?;
            splits[leaf] = Split { size: 1, key };
            anchor = anchor.or((name == anchor_name).then_some(leaf));
        }
        tree.gather(&mut splits, |a, b| Split { size: a.size + b.size, key: a.key ^ b.key });
        let all = splits[0];
        if all.size != self.keys.len() {
            return Err(self.mismatch(tree));
        }
        while let Some(node) = anchor {
            let Split { size, key } = splits[node];
            splits[node] = Split { size: all.size - size, key: all.key ^ key };
            anchor = tree.nodes[node].parent;
        }
        Ok(splits)
    }

    /// Whether a split has two leaves or more on each side. The others are in every tree.
    pub fn is_informative(&self, split: Split) -> bool {
        split.size >= 2 && split.size + 2 <= self.keys.len()
    }

    /// The informative splits of a tree, each once.
    pub fn informative(&self, tree: &Tree) -> Result<HashSet<Split>, Error> {
        Ok(self.splits(tree)?.into_iter().filter(|&split| self.is_informative(split)).collect())
    }

    fn mismatch(&self, tree: &Tree) -> Error {
        let theirs: HashSet<_> = tree.leaves().map(|(_, name)| name).collect();
        let names = self.first.leaves().chain(tree.leaves()).map(|(_, name)| name);
        let lone: Vec<_> =
            names.filter(|name| self.keys.contains_key(name) != theirs.contains(name)).collect();
        let example = lone.first().copied().unwrap_or_default().into();
        Error::DifferentLeaves { count: lone.len(), example }
    }
}
