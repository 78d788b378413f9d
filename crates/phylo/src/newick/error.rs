/// Why Newick could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NewickError {
    /// The text is not a valid tree.
    #[error("line {line}, column {column}: {problem}")]
    Syntax {
        /// The line, from 1.
        line: usize,
        /// The character in that line, from 1.
        column: usize,
        /// The cause.
        problem: Problem,
    },
    /// The stream failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// What is wrong with some Newick text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// There is nothing but space and comments.
    #[error("there is no tree")]
    Empty,
    /// The text starts like another format.
    #[error("this is not Newick, which starts with `(`; it starts with {0:?}")]
    OtherFormat(String),
    /// The tree ends with so many brackets open.
    #[error("the tree ends with {0} `(` still open; is it cut off?")]
    CutOff(usize),
    /// A quote or a comment, opened by this character, never ends.
    #[error("this `{0}` is never closed")]
    Unclosed(char),
    /// A character that cannot come here.
    #[error("unexpected {0:?}; a name that holds spaces or punctuation must be in single quotes")]
    Unexpected(char),
    /// A `)` or `,` outside every bracket.
    #[error("this `{0}` has no `(` to belong to")]
    Unopened(char),
    /// What follows a `:` is not a finite number.
    #[error("the branch length {0:?} is not a finite number")]
    BadLength(String),
    /// A leaf has no name.
    #[error("a leaf has no name")]
    UnnamedLeaf,
    /// Two leaves have this name.
    #[error("a second leaf is named {0:?}")]
    DuplicateLeaf(String),
    /// More text follows the one tree that was expected.
    #[error("expected one tree, but more follows it")]
    SecondTree,
}
