//! Family assignment: a query takes the label of its best match among known proteins.

mod families;
mod search;

pub use families::{Assignment, Families};
pub use search::{Search, Settings};
