//! Neighbor joining: `clusters` holds the distances, `search` finds each pair to join, and `update`
//! works out the distances from it. Threads take `shares` of the clusters in both.

mod clusters;
mod search;
mod shares;
#[cfg(test)]
mod tests;
mod update;

use clusters::Clusters;
use fearless_simd::Level;
use protmetric_pairwise::{Matrix, Pages, Run, Scorer, Sense, adapt, check_memory};
use search::Search;

use crate::{Error, Node, Tree, tree::check_names};

/// Sums of distances up to this size are far from overflow.
const LARGEST_DISTANCE: f64 = 1e150;

/// What to do with the negative branch lengths that non-additive distances can give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum NegativeBranches {
    /// Keep them, as PHYLIP does.
    Keep,
    /// Set them to 0. The splits and the other lengths stay as they are.
    #[default]
    Clamp,
}

/// Builds a tree from pairwise distances by exact neighbor joining.
///
/// Of m clusters with row sums R, each step joins the pair with the least
/// Q(i,j) = (m − 2)·d(i,j) − R(i) − R(j). Ties go by input order: a cluster stands where its first
/// member stood, and the pair whose later cluster comes first wins, then the one whose earlier
/// cluster does. A directed scorer gives the mean of its two directions. The diagonal is ignored.
///
/// The tree is unrooted: its top node has three children. One item gives a lone leaf, and two
/// share their distance equally.
///
/// A lower bound on each row's Q, after Clausen (2023), spares nearly all rows at each step, so
/// time grows about as n². It nears n³ only if most pairs tie. Memory peaks at 4n² bytes.
///
/// ```
/// use protmetric_pairwise::{Sense, Shape, from_fn};
/// use protmetric_phylo::{NegativeBranches, NeighborJoining};
///
/// let table = [[0.0, 1.0, 2.0], [1.0, 0.0, 5.0], [2.0, 5.0, 0.0]];
/// let distances = from_fn(Shape::Symmetric(3), Sense::Distance, |i, j| table[i][j]);
/// let names = ["a", "b", "c"];
///
/// let joining = NeighborJoining::new();
/// assert_eq!(joining.build(&distances, &names)?.to_string(), "(a:0,b:2,c:3);");
/// let joining = joining.negative_branches(NegativeBranches::Keep);
/// assert_eq!(joining.build(&distances, &names)?.to_string(), "(a:-1,b:2,c:3);");
/// # Ok::<(), protmetric_phylo::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct NeighborJoining<'a> {
    negative: NegativeBranches,
    run: Run<'a>,
}

impl<'a> NeighborJoining<'a> {
    /// Joining that sets negative branches to 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses what becomes of negative branches.
    #[must_use]
    pub fn negative_branches(self, negative: NegativeBranches) -> Self {
        Self { negative, ..self }
    }

    /// Collects the distances with this run, for its progress and cancellation.
    #[must_use]
    pub fn with_run(self, run: Run<'a>) -> Self {
        Self { run, ..self }
    }

    /// Refuses a tree of these leaves, if it can be refused before its distances are prepared.
    ///
    /// # Errors
    ///
    /// If there are no names; one is empty or repeated; or the tree would not fit in memory.
    pub fn check(names: &[&str]) -> Result<(), Error> {
        if names.is_empty() {
            return Err(Error::NoLeaves);
        }
        check_names(names)?;
        check_size(names.len())
    }

    /// The bytes that joining so many leaves takes.
    pub fn memory(leaves: usize) -> u128 {
        4 * (leaves as u128).pow(2)
    }

    /// The tree of the scorer's items, which have these names.
    ///
    /// # Errors
    ///
    /// If there are no items; a name is empty or repeated; the scorer is a similarity or has
    /// another shape; a distance is not finite; memory is short; or the run is cancelled.
    pub fn build(self, distances: &dyn Scorer, names: &[impl AsRef<str>]) -> Result<Tree, Error> {
        let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
        let mut triangle = self.collect(distances, &names)?;
        // Inside the pool, calling on another thread costs a microsecond.
        let mut nodes = rayon::scope(|_| join_all(Level::new(), &mut triangle, &names));
        if self.negative == NegativeBranches::Clamp {
            nodes.iter_mut().for_each(|node| node.length = node.length.map(|l| l.max(0.0)));
        }
        let root = nodes.len() - 1;
        Ok(Tree::assemble(nodes, root))
    }

    /// The lower triangle with its diagonal, row after row.
    fn collect(self, distances: &dyn Scorer, names: &[&str]) -> Result<Pages<f64>, Error> {
        use protmetric_pairwise::Error::NotANumber;

        let shape = distances.shape();
        if !shape.is_one_collection() || shape.rows() != names.len() {
            return Err(Error::WrongShape { names: names.len(), shape });
        }
        if distances.sense() != Sense::Distance {
            return Err(Error::Similarity);
        }
        Self::check(names)?;

        // The collector stops at the first NaN, so every unusable distance is made one.
        let mean = adapt::symmetrise(distances)?;
        let vetted = adapt::map(&mean, Sense::Distance, |row, column, distance| {
            let usable = if distance.abs() <= LARGEST_DISTANCE { distance } else { f64::NAN };
            if row == column { 0.0 } else { usable }
        });
        let matrix: Matrix = self.run.matrix(&vetted).map_err(|error| match error {
            NotANumber { row, column } => Error::BadDistance {
                a: names[row.min(column)].into(),
                b: names[row.max(column)].into(),
                value: mean.score(row, column),
            },
            other => other.into(),
        })?;
        Ok(matrix.into_pages())
    }
}

/// The distances' own source may take half as much again as joining does.
pub(crate) fn check_size(leaves: usize) -> Result<(), Error> {
    let fits = check_memory(NeighborJoining::memory(leaves) / 2 * 3);
    fits.map(drop).map_err(|memory| Error::TooLarge { leaves, memory })
}

/// The leaves, then each inner node as it is made, the root last.
fn join_all(level: Level, triangle: &mut [f64], names: &[&str]) -> Vec<Node> {
    let leaf = |&name: &&str| Node { name: Some(name.into()), ..Node::default() };
    let mut nodes: Vec<_> = names.iter().map(leaf).collect();
    let mut adopt = |children: &[(usize, f64)]| {
        let parent = nodes.len();
        for &(child, length) in children {
            (nodes[child].parent, nodes[child].length) = (Some(parent), Some(length));
        }
        nodes.push(Node::default());
    };

    let mut clusters = Clusters::new(triangle, names.len());
    let mut search = Search::new(level, names.len());
    while clusters.live().len() > 3 {
        let (a, b) = search.closest(&clusters);
        adopt(&clusters.join(a, b));
        if clusters.is_sparse() {
            search.compact(clusters.live());
            clusters.compact();
        }
    }
    if names.len() > 1 {
        adopt(&clusters.last_branches());
    }
    nodes
}
