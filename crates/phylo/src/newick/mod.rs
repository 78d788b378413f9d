//! Reads and writes the Newick format. A single [`Tree`] uses [`str::parse`] and [`Display`](std::fmt::Display).
//!
//! - An inner node's label is its support if it is an unquoted number, and else its name. A node
//!   with both is written `name[&support=95]`. Other comments are skipped.
//! - `_` stays `_` on reading. It is quoted on writing, since other readers turn it into a space.
//! - Every leaf needs a name of its own.
//!
//! ```
//! use protmetric_phylo::Tree;
//!
//! let tree: Tree = "(SMC1_HUMAN:0.1, ('E. coli':2e-1, 'it''s':0.3)87:0.4) [a comment];".parse()?;
//! assert_eq!(format!("{tree:.1}"), "('SMC1_HUMAN':0.1,('E. coli':0.2,'it''s':0.3)87:0.4);");
//! # Ok::<(), protmetric_phylo::NewickError>(())
//! ```

mod error;
mod parser;
mod writer;

use std::{io::BufRead, str::FromStr};

pub use error::{NewickError, Problem};
use parser::Parser;

use crate::Tree;

/// Opens the comment that carries the support of a named node.
const SUPPORT_TAG: &str = "&support=";

/// Reads every tree from a stream of text.
///
/// # Errors
///
/// If the stream fails or is not UTF-8, or as [`parse_all`].
pub fn read_all(reader: impl BufRead) -> Result<Vec<Tree>, NewickError> {
    parse_all(&std::io::read_to_string(reader)?)
}

/// Reads the one tree of a stream of text.
///
/// # Errors
///
/// If there is a second tree, or as [`read_all`].
pub fn read(reader: impl BufRead) -> Result<Tree, NewickError> {
    std::io::read_to_string(reader)?.parse()
}

/// Parses one tree or more, each closed by `;`.
///
/// # Errors
///
/// [`NewickError::Syntax`], with the line, the column and the cause.
pub fn parse_all(text: &str) -> Result<Vec<Tree>, NewickError> {
    let mut parser = Parser::new(text);
    let mut trees = vec![parser.tree()?];
    while !parser.is_done()? {
        trees.push(parser.tree()?);
    }
    Ok(trees)
}

impl FromStr for Tree {
    type Err = NewickError;

    fn from_str(text: &str) -> Result<Self, NewickError> {
        let mut parser = Parser::new(text);
        let tree = parser.tree()?;
        if parser.is_done()? { Ok(tree) } else { Err(parser.error(Problem::SecondTree)) }
    }
}
