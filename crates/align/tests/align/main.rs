//! The crate through its public interface.

mod aligner;
mod kernel;
mod significance;
