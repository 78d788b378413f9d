//! Cheap scores that tell a search which pairs are worth aligning. They work on codes, not letters.
//!
//! | Module | Scores | Cells |
//! |---|---|---|
//! | [`segments`] | The best ungapped segment of whole sequences | All |
//! | [`windows`] | The best ungapped segment around a seed | 32 of one diagonal |
//! | [`bands`] | About the best gapped alignment around a seed | 32 diagonals |

pub mod bands;
pub mod segments;
pub mod windows;

pub use fearless_simd::Level;
