//! The crate through its public interface.

mod expected;
mod plain;
mod search;
