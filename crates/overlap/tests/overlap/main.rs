//! The crate through its public interface.

mod bags;
mod sums;
