use protmetric_pairwise::{OutOfMemory, Shape};

/// Why a tree could not be built, rooted or compared. Positions count from 0, and from 1 in messages.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tree would be empty.
    #[error("a tree needs at least one leaf")]
    NoLeaves,
    /// The scorer does not compare the named items with each other.
    #[error("a tree of {names} names needs their {names} × {names} distances, not {shape}")]
    WrongShape {
        /// The number of names.
        names: usize,
        /// The scorer's shape.
        shape: Shape,
    },
    /// The scorer gives similarities.
    #[error("neighbor joining needs distances, but these scores are similarities")]
    Similarity,
    /// A name is the empty string.
    #[error("item {} has an empty name", position + 1)]
    EmptyName {
        /// Its position.
        position: usize,
    },
    /// Two items share a name.
    #[error("items {} and {} are both named {name:?}", first + 1, second + 1)]
    DuplicateName {
        /// The name.
        name: String,
        /// Its first position.
        first: usize,
        /// Its second position.
        second: usize,
    },
    /// A distance is NaN, infinite, or so large that sums of it could overflow.
    #[error("the distance between {a:?} and {b:?} is {value:e}; it must lie within ±1e150")]
    BadDistance {
        /// One item.
        a: String,
        /// The other.
        b: String,
        /// Their distance.
        value: f64,
    },
    /// The rows of an alignment differ in length.
    #[error("row {} has {length} columns and row 1 has {width}, so they are not aligned", row + 1)]
    Unaligned {
        /// The first row of another length.
        row: usize,
        /// Its length.
        length: usize,
        /// The length of the first row.
        width: usize,
    },
    /// The tree would not fit in memory.
    #[error(
        "a tree of {leaves} leaves {memory}; take fewer, such as one representative of each \
         cluster of close relatives"
    )]
    TooLarge {
        /// The number of leaves.
        leaves: usize,
        /// What it needs.
        memory: OutOfMemory,
    },
    /// The distances could not be collected.
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
    /// A branch has no length, so the tree has no midpoint.
    #[error("midpoint rooting needs branch lengths, and the branch towards {leaf:?} has none")]
    MissingLength {
        /// The first leaf below the branch.
        leaf: String,
    },
    /// A name is not among the leaves.
    #[error("the tree has no leaf named {name:?}")]
    UnknownLeaf {
        /// The name.
        name: String,
    },
    /// No branch separates the outgroup from the other leaves.
    #[error("no branch separates the outgroup {outgroup:?} from the other {others} leaves")]
    NoOutgroupBranch {
        /// The outgroup.
        outgroup: Vec<String>,
        /// The number of leaves outside it.
        others: usize,
    },
    /// Two trees have different leaves.
    #[error(
        "the trees must have the same leaves, but {count} are in only one, such as {example:?}"
    )]
    DifferentLeaves {
        /// How many leaves are in only one of them.
        count: usize,
        /// One of those.
        example: String,
    },
    /// There are no trees to count splits in.
    #[error("support and consensus need at least one tree")]
    NoTrees,
}
