//! The default sequence measures, each tuned to detect homology for one job: search, trees or
//! classification.
//!
//! | Job | Take | It is |
//! |---|---|---|
//! | Nearest relatives | [`Segment`] | The best ungapped match, in bits above chance |
//! | Evolutionary distances | [`Divergence`] | Alignment and spaced k-mers, in substitutions per site |
//! | A classifier of fragments | [`Soft`] | A kernel of spaced k-mers, in which similar amino acids match in part |
//! | A classifier (the default), or domains of one fold | [`fold`] | [`Soft`], plus length and helix propensity |
//! | The most accurate classifier of domains | [`Remote`] | [`Soft`], plus the local alignment kernel |
//!
//! Every value depends on its two sequences alone. The parameters are fixed: they were chosen on
//! SCOP domains and on simulated families.

mod divergence;
mod name;
mod outline;
mod remote;
mod residues;
mod segment;
mod soft;

use std::sync::Arc;

pub use divergence::Divergence;
pub use name::{kernel_by_name, kernel_by_name_or};
pub use outline::Outline;
use protmetric_kernel::KernelSum;
pub use remote::Remote;
pub use segment::Segment;
pub use soft::Soft;

/// `fold`: a kernel that tells whether two domains have a similar structure. It is 16 parts of
/// [`Soft`] to 1 of [`Outline`].
///
/// A classifier on it predicts in time linear in the sequence's length.
///
/// ```
/// let (helix, strand) = ("SPEELLKKALELAKKLLEEA".parse()?, "GTVTVTGSYTVTWTGPGSVT".parse()?);
/// let other_helix = "DMAQKIRELMERIAEQLRKM".parse()?;
/// let fold = protmetric_homology::fold();
/// assert!(fold.between(&helix, &other_helix)? > fold.between(&helix, &strand)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn fold() -> KernelSum {
    KernelSum::weighted(vec![(16.0, Arc::new(Soft)), (1.0, Arc::new(Outline))])
        .expect("the weights are positive")
}
