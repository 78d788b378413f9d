//! Trees of sequences under any [`Method`], with bootstrap support.
//!
//! ```
//! use protmetric::{Method, Sequence, phylo::Tree, trees::{Builder, Resampling}};
//!
//! let (globin, histone) = ("MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMF", "MSGRGKGGKGLGKGGAKRHRKVLRDNIQGITKPA");
//! let texts = [globin, histone, &globin.replace("SPAD", "SGED"), &histone.replace("QG", "QA")];
//! let sequences = texts.map(|text| Sequence::new(text).unwrap());
//! let method: Method = "js.3".parse()?;
//!
//! let builder = Builder::new(&method, &sequences, &["a", "b", "c", "d"]);
//! let replicates = builder.replicates(Resampling::default())?;
//! let tree = builder.tree()?.with_support(&replicates)?;
//! assert_eq!(tree.robinson_foulds(&"((a,c),(b,d));".parse()?)?.distance(), 0);
//! assert_eq!(Tree::majority_consensus(&replicates)?.robinson_foulds(&tree)?.distance(), 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "plot")]
mod figures;
mod resampling;

#[cfg(feature = "plot")]
pub use figures::{figure, heat_map};
use rayon::prelude::*;
pub use resampling::Resampling;

use crate::{
    Compare, Method, MethodError, Sequence,
    phylo::{self, NeighborJoining, Tree},
};

/// Why a tree could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(
        "{0} aligns, and the bootstrap draws blocks out of their order; take an alignment-free \
         measure, or no bootstrap"
    )]
    Aligner(String),
    #[error("a bootstrap block needs at least one window")]
    EmptyBlock,
    #[error("keeping the bootstrap's trees {0}; ask for fewer")]
    TooManyReplicates(crate::pairwise::OutOfMemory),
    #[error(transparent)]
    Method(#[from] MethodError),
    #[error(transparent)]
    Tree(#[from] phylo::Error),
}

/// Joins sequences by their [distances](Method::distances).
#[derive(Clone, Debug)]
pub struct Builder<'a> {
    method: &'a Method,
    sequences: Vec<&'a Sequence>,
    names: &'a [&'a str],
    joining: NeighborJoining<'a>,
}

impl<'a> Builder<'a> {
    /// For sequences that are all [usable](Method::usable), and a name for each.
    pub fn new<S: AsRef<Sequence>>(
        method: &'a Method,
        sequences: &'a [S],
        names: &'a [&'a str],
    ) -> Self {
        let sequences = sequences.iter().map(S::as_ref).collect();
        Self { method, sequences, names, joining: NeighborJoining::new() }
    }

    /// Joins with these settings. Their run's progress starts again with each tree.
    #[must_use]
    pub fn joining(self, joining: NeighborJoining<'a>) -> Self {
        Self { joining, ..self }
    }

    /// The unrooted tree.
    ///
    /// # Errors
    ///
    /// As for [`Method::distances`] and [`NeighborJoining::build`].
    pub fn tree(&self) -> Result<Tree, Error> {
        Ok(self.joining.build(&self.method.distances(&self.sequences)?, self.names)?)
    }

    /// The tree of each resampling, for [`Tree::with_support`] or [`Tree::majority_consensus`].
    ///
    /// They are joined by the method's alignment-free part.
    /// Resampled sequences share fewer words, so these trees' branches are too long.
    ///
    /// # Errors
    ///
    /// If the method is an aligner, the block is empty, the trees would not fit in memory, or as
    /// for [`tree`](Self::tree).
    pub fn replicates(&self, resampling: Resampling) -> Result<Vec<Tree>, Error> {
        let method = match self.method.downcast_ref::<crate::homology::Divergence>() {
            Some(both) => Some(Method::new("divergence", both.clone().without_alignment())),
            None => self.method.properties().reach.map(|_| self.method.clone()),
        };
        let method = &method.ok_or_else(|| Error::Aligner(self.method.to_string()))?;
        if resampling.block == 0 {
            return Err(Error::EmptyBlock);
        }
        let nodes = 2 * self.names.len() as u128 * resampling.replicates as u128;
        crate::pairwise::check_memory(nodes * size_of::<phylo::Node>() as u128)
            .map_err(Error::TooManyReplicates)?;

        let span = resampling::span(method, &self.sequences);
        let replicate = |number| {
            let drawn = resampling.draw(number, method, span, &self.sequences).into_iter();
            let (order, sequences): (Vec<_>, Vec<_>) = drawn.unzip();
            // With too few or too many names, joining reports it.
            let names = order.into_iter().chain(sequences.len()..self.names.len());
            let names: Vec<_> = names.filter_map(|position| self.names.get(position)).collect();
            Ok(self.joining.build(&method.distances(&sequences)?, &names)?)
        };
        (0..resampling.replicates).into_par_iter().map(replicate).collect()
    }
}
