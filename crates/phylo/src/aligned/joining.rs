//! Neighbor joining that keeps fragments out of the way.

use protmetric_pairwise::{Scorer, Sense, Shape, from_fn};

use super::AlignedDistances;
use crate::{Error, NeighborJoining, Node, Tree};

/// A row is a fragment of its nearest relative if that is so much longer, and so close.
const LONGER: f64 = 1.25;
const CLOSE: f64 = 0.15;

impl AlignedDistances {
    /// The neighbor-joining tree of the rows, which have these names.
    ///
    /// A fragment's distances come from other sites than the rest, and would mislead the joining.
    /// So a row whose nearest relative is close and much longer is added afterwards, beside it.
    ///
    /// # Errors
    ///
    /// As for [`NeighborJoining::build`].
    pub fn tree(&self, joining: NeighborJoining<'_>, names: &[&str]) -> Result<Tree, Error> {
        if self.shape().rows() != names.len() {
            return Err(Error::WrongShape { names: names.len(), shape: self.shape() });
        }
        NeighborJoining::check(names)?;
        let wholes: Vec<_> = (0..names.len()).map(|row| self.whole_of(row)).collect();
        let (kept, mut fragments): (Vec<_>, Vec<_>) =
            (0..names.len()).partition(|&row| wholes[row].is_none());
        let among = from_fn(Shape::Symmetric(kept.len()), Sense::Distance, |a, b| {
            self.score(kept[a], kept[b])
        });
        let tree = joining.build(&among, &Vec::from_iter(kept.iter().map(|&row| names[row])))?;

        let mut leaves: foldhash::HashMap<_, _> =
            tree.leaves().map(|(leaf, name)| (name, leaf)).collect();
        let mut nodes = tree.nodes.clone();
        fragments.sort_by_key(|&row| std::cmp::Reverse(self.sizes[row]));
        for (fragment, whole) in fragments.into_iter().filter_map(|row| Some((row, wholes[row]?))) {
            // The whole's leaf becomes the parent of both.
            let (parent, distance) = (leaves[names[whole]], self.score(fragment, whole));
            let height = nodes[parent].length.unwrap_or(0.0).clamp(0.0, distance / 2.0);
            (nodes[parent].name, nodes[parent].length) =
                (None, nodes[parent].length.map(|length| length - height));
            for (row, length) in [(whole, height), (fragment, distance - height)] {
                leaves.insert(names[row], nodes.len());
                let (name, length) = (Some(names[row].into()), Some(length));
                nodes.push(Node { parent: Some(parent), name, length, ..Node::default() });
            }
        }
        Ok(Tree::assemble(nodes, 0).unrooted())
    }

    /// The row of which this one is a fragment.
    fn whole_of(&self, row: usize) -> Option<usize> {
        let size = |row: usize| self.sizes[row] as f64;
        let nearest = |least: f64| {
            let others = (0..self.sizes.len()).filter(|&other| other != row && size(other) > least);
            others.map(|other| (self.score(row, other), other)).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let (distance, whole) = nearest(LONGER * size(row)).filter(|whole| whole.0 < CLOSE)?;
        (distance <= nearest(size(row) / LONGER)?.0).then_some(whole)
    }
}
