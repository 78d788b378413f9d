//! The crate through its public interface.

mod esm;
mod network;
mod published;
