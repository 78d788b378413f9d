use crate::{Error, Tree, splits::Taxa};

/// The Robinson-Foulds comparison of two trees: how many inner branches, or splits, they share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RobinsonFoulds {
    /// Splits in both trees.
    pub shared: usize,
    /// Splits in the first tree alone.
    pub only_first: usize,
    /// Splits in the second tree alone.
    pub only_second: usize,
}

impl RobinsonFoulds {
    /// The Robinson-Foulds distance: the number of splits that are in one tree alone.
    pub fn distance(self) -> usize {
        self.only_first + self.only_second
    }

    /// The distance over the number of splits of both trees, from 0 to 1. Two stars give 0.
    ///
    /// For binary trees of n leaves the divisor is 2(n − 3); polytomies make it smaller.
    pub fn normalised(self) -> f64 {
        self.distance() as f64 / (self.distance() + 2 * self.shared).max(1) as f64
    }
}

impl Tree {
    /// Compares two trees as unrooted, matching leaves by name. Branches of length 0 count.
    ///
    /// ```
    /// use protmetric_phylo::Tree;
    ///
    /// let built: Tree = "((a,b),c,(d,e));".parse()?;
    /// let reference: Tree = "((b,a),(c,d,e));".parse()?;
    /// let difference = built.robinson_foulds(&reference)?;
    /// assert_eq!((difference.distance(), difference.normalised()), (1, 1.0 / 3.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::DifferentLeaves`]. To compare on the leaves in common, see [`pruned`](Self::pruned).
    pub fn robinson_foulds(&self, other: &Self) -> Result<RobinsonFoulds, Error> {
        let taxa = Taxa::of(self);
        let (first, second) = (taxa.informative(self)?, taxa.informative(other)?);
        let shared = first.intersection(&second).count();
        Ok(RobinsonFoulds {
            shared,
            only_first: first.len() - shared,
            only_second: second.len() - shared,
        })
    }
}
