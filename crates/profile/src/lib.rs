//! Profile hidden Markov models: learn a protein family from a few members, and find the rest.
//!
//! ```
//! use protmetric_io::fasta;
//! use protmetric_pairwise::Run;
//! use protmetric_profile::{Alignment, Profile, Settings};
//!
//! let members = ">a\nMTEYKLVVVGAGGVGKSALTIQLIQNHFVDEYDPTIEDSY\n\
//!                >b\nMQAIKCVVVGDGAVGKTCLLISYTTNAFPGEYIPTVFDNY\n\
//!                >c\nDYLFKLLLIGDSGVGKSCLLLRFADDTYTESYISTIGVDF\n";
//! let alignment = Alignment::new(&fasta::read(members.as_bytes())?, Run::new())?;
//! let profile = Profile::new("ras", &alignment);
//!
//! let proteins = ">hba\nMVLSPADKTNVKAAWGKVGAHAGEYGAEALERMF\n\
//!                 >rho\nMAAIRKKLVIVGDGACGKTCLLIVFSKDQFPEVYVPTVFENYVADIEV\n";
//! let proteins = fasta::read(proteins.as_bytes())?;
//! let hits = profile.search(&proteins, &Settings::default(), Run::new())?;
//! assert_eq!((hits.len(), &*hits[0].protein.id), (1, "rho"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | You want | Take |
//! |---|---|
//! | Members from FASTA, A3M or Stockholm | [`Members::read`] |
//! | More members, from a database | [`Alignment::add_homologues`] |
//! | Pfam's models, or ours in `hmmsearch` | [`Profile::read`], [`Profile::write`] |
//! | Many profiles, or a file of any size | [`Search`] |
//! | A score or a vector for every sequence | [`Profile::scores`], [`Profile::fisher_scores`] |
//! | A sequence logo | [`Alignment::logo`] |
//!
//! The model and its scores are those of HMMER3 (Eddy 2008, 2011): local alignment, with any number
//! of domains, summed over all paths. A profile of m states and a protein of n residues take time m·n.

mod alignment;
mod build;
mod chain;
mod error;
mod fisher;
mod hmmer;
mod model;
mod residues;
mod scan;
mod search;
#[cfg(test)]
mod testing;

pub use alignment::{Alignment, Format, Members};
pub use build::{Iteration, Rounds};
pub use error::Error;
pub use model::Profile;
pub use scan::Domain;
pub use search::{Hit, Search, Settings};
