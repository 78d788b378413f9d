//! The crate through its public interface.

mod collectors;
mod compare;
