//! Measures tuned to find related proteins, classify them and build their trees.
//!
//! | Job | Take | It is |
//! |---|---|---|
//! | Nearest relatives | [`Segment`] | The best ungapped match, in bits above chance |
//! | A tree | [`Divergence`] | Alignment and spaced words, in substitutions per site |
//! | A classifier | [`Soft`] | A kernel of spaced words whose letters match by degrees |
//! | The most accurate classifier of domains | [`Remote`] | That, with the local alignment kernel |
//! | Domains of one fold or class | [`fold`] | [`Soft`], with length and leaning to helix |
//!
//! Every value depends on its two sequences alone. The parameters are fixed: they were chosen on
//! SCOP domains and on simulated families.

mod divergence;
mod error;
mod outline;
mod remote;
mod residues;
mod segment;
mod sides;
mod soft;

use std::sync::Arc;

pub use divergence::{Divergence, Divergences};
pub use error::Error;
pub use outline::Outline;
use protmetric_kernel::Blend;
pub use remote::Remote;
pub use segment::Segment;
pub use soft::Soft;

/// `fold`: 8 parts of [`Soft`] to 1 of [`Outline`], to tell whether two domains are built alike.
///
/// ```
/// let (helix, strand) = ("SPEELLKKALELAKKLLEEA".parse()?, "GTVTVTGSYTVTWTGPGSVT".parse()?);
/// let other_helix = "DMAQKIRELMERIAEQLRKM".parse()?;
/// let fold = protmetric_homology::fold();
/// assert!(fold.between(&helix, &other_helix)? > fold.between(&helix, &strand)? + 0.2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn fold() -> Blend {
    Blend::weighted(vec![(8.0, Arc::new(Soft)), (1.0, Arc::new(Outline))])
        .expect("the weights are positive")
}
