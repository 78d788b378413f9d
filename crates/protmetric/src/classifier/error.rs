use crate::{MethodError, align, eval, kernel, pairwise, svm};

/// Why a classifier could not be trained, read or used. Positions count from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("{0} is not a kernel; give one such as mismatch.5.1")]
    NotKernel(String),
    #[error("no training sequence is a member of any class")]
    NoClass,
    #[error(
        "class {class:?} has {members} members and {others} other sequences; at least 2 of each \
         are needed, so that some can be held out"
    )]
    TooFew { class: String, members: usize, others: usize },
    #[error(
        "the members of class {0:?}, or all the other sequences, are copies or of one group, so \
         none can be held out"
    )]
    OneGroup(String),
    #[error("examples {first} and {second} are the same sequence, but of different classes")]
    TwoClasses { first: usize, second: usize },
    #[error(
        "nothing was learned: held-out members were ranked no better than chance explains (the best \
         class, {class:?}, has an AUC of {auc:.2}); give more members, or try another kernel"
    )]
    NotLearned { class: String, auc: f64 },
    #[error("the false-positive rate must lie between 0 and 1, not {0}")]
    Rate(f64),

    #[error("a background needs at least 2 sequences that the kernel can score")]
    Background,
    #[error("this is not a model file")]
    NotModel,
    #[error("the model file is cut off")]
    CutOff,
    #[error("the model file is damaged or was edited: {0}")]
    Damaged(String),
    #[error("the model file is of version {found}, and this release reads up to {newest}")]
    Newer { found: u64, newest: u64 },

    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Method(#[from] MethodError),
    #[error(transparent)]
    Kernel(#[from] kernel::Error),
    #[error(transparent)]
    Align(#[from] align::Error),
    #[error(transparent)]
    Pairwise(#[from] pairwise::Error),
    #[error(transparent)]
    Svm(#[from] svm::Error),
    #[error(transparent)]
    Eval(#[from] eval::Error),
}
