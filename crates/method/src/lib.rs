//! Every measure on protein sequences, by name: a [`Method`] is parsed from text such as `cos.3`,
//! `mismatch.5.1` or `sw.b62`, and [`catalogue`] lists them.
//!
//! The feature `embed` adds the language model, `esm`.

mod catalogue;
mod error;
mod method;
mod mixture;
mod name;

pub use catalogue::{Entry, catalogue};
pub use error::MethodError;
pub use method::Method;
