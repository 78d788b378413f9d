//! Cheap scores that tell which pairs are worth aligning. They work on codes, not letters.

pub mod segments;

pub use fearless_simd::Level;
