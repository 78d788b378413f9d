//! Phylogenetic trees with bootstrap supports, from unaligned sequences or any other items.
//!
//! | You have | Take | It does |
//! |---|---|---|
//! | A family of proteins | [`LikelihoodBuilder`] | Multiple alignment and maximum likelihood |
//! | Any items, and a [measure](crate::Compare) on them | [`Builder`] | Neighbor joining |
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
mod joining;
mod likelihood;
mod resample;
mod resampling;

#[cfg(feature = "plot")]
pub use figures::{figure, heat_map};
pub use joining::Builder;
pub use likelihood::LikelihoodBuilder;
pub use resample::Resample;
pub use resampling::Resampling;

use crate::{align, pairwise, phylo};

/// Why a tree could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("a bootstrap block needs at least one position")]
    EmptyBlock,
    #[error("keeping the bootstrap's trees {0}; ask for fewer")]
    TooManyReplicates(pairwise::OutOfMemory),
    #[error("there are {items} items and {names} names")]
    Names { items: usize, names: usize },
    #[error("the bootstrap draws columns, but one item has {0} and another {1}")]
    Ragged(usize, usize),
    #[error(transparent)]
    Measure(#[from] pairwise::Error),
    #[error(transparent)]
    Alignment(#[from] align::Error),
    #[error(transparent)]
    Tree(#[from] phylo::Error),
}

/// What can be refused before any work is done.
fn check(items: usize, names: &[&str]) -> Result<(), Error> {
    if items != names.len() {
        return Err(Error::Names { items, names: names.len() });
    }
    Ok(phylo::NeighborJoining::check(names)?)
}
