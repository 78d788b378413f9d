//! Protein language model embeddings: ESM-2 (Lin et al. 2023) on the CPU, with no Python.
//!
//! [`Esm`] gives a vector for each residue and for each protein. It is also a
//! [`Compare`](protmetric_pairwise::Compare), the cosine of those vectors, which finds relatives
//! that are too remote for alignment. [`Network`] gives the model's hidden states as they are.
//!
//! ```no_run
//! use protmetric_embed::Esm;
//! use protmetric_pairwise::Compare;
//!
//! let esm = Esm::named("esm.8m")?;
//! let (x, y) = ("MQIFVKTLTGKTITLEVEPSDTIENVKAKIQD".parse()?, "MLIKVKTLTGKEIEIDIEPTDKVERIKERVEE".parse()?);
//! assert_eq!(esm.residues(&x).dim(), (32, 320));
//! println!("{}", esm.between(&x, &y)?);
//! # Ok::<(), protmetric_pairwise::BoxedError>(())
//! ```
//!
//! Weights come from a folder, or from the Hugging Face cache. The feature `download` fills that
//! cache on first use; without it, this crate never touches the network.
//!
//! A protein's vector depends on that protein alone, never on its batch or the threads.

mod checkpoint;
mod error;
mod esm;
mod hub;
mod network;
mod projection;
#[doc(hidden)]
pub mod tiny;

pub use error::Error;
pub use esm::Esm;
pub use network::Network;
#[doc(hidden)]
pub use projection::Projection;
