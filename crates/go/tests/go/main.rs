//! The crate through its public interface.

mod common;
mod data;
mod expected;
mod inputs;
mod lists;
mod measures;
mod universe;
mod weighed;
