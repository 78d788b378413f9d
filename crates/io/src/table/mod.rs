//! TSV, CSV and other delimited text: its rows, and its columns by their headings.
//!
//! Cells may be split by tabs, commas, semicolons or spaces, and may be quoted or padded. Blank
//! rows and `#` comments are skipped. [`read`] and [`Reader`] give every other line as a row;
//! [`Table`] also sets titles and the header aside, and finds columns.
//!
//! ```
//! let text = "# made by hand\nid;label\nP69905; \"globin; alpha\"\n";
//! let rows = protmetric_io::table::read(text.as_bytes())?;
//! assert_eq!((rows[1].line(), rows[1].id(0)?, rows[1].cell(1)?), (3, "P69905", "globin; alpha"));
//! # Ok::<(), protmetric_io::table::Error>(())
//! ```

mod columns;
mod header;
mod read;
mod role;
mod row;
mod write;

pub use columns::{Joined, Table};
pub use read::{Reader, read};
pub use role::{Column, Role};
pub use row::Row;
#[cfg(feature = "matrix")]
pub(crate) use write::push_floats;
pub use write::{escape, push_number};

use crate::{DuplicateId, Sample};

/// Why a table, or a cell of it, could not be read. Columns in messages count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("cannot join by id: {0}")]
    Duplicate(#[from] DuplicateId),
    #[error("the file is empty: it has no row")]
    Empty,
    #[error("line {line}: a quote is not closed on its line")]
    Quote { line: usize },
    #[error("line {line}: column {} is missing or empty", column + 1)]
    Missing { line: usize, column: usize },
    #[error("line {line}: the id {id:?} is not valid UTF-8")]
    IdEncoding { line: usize, id: String },
    #[error("line {line}, column {}: {text:?} is not a number", column + 1)]
    Number { line: usize, column: usize, text: String },
    #[error("line {line}: {problem}")]
    Row { line: usize, problem: String },
    #[error("the table has no column for the {0}")]
    NoColumn(String),
    #[error(
        "the {role} could be in column {}; head the right one `{}`",
        .columns.join(" or "), .role.heading()
    )]
    Ambiguous { role: Role, columns: Vec<String> },
    #[error("no row can be used: {}", why_unused(.unknown))]
    NoJoin { unknown: Vec<String> },
}

fn why_unused(unknown: &[String]) -> String {
    match unknown {
        [] => "none has all the cells that are needed".into(),
        _ => format!("there are unknown ids: {}", Sample(unknown)),
    }
}
