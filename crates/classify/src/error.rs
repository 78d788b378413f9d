/// Why a classifier could not be trained, read or used. Positions count from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("no class has two distinct members, which it needs so that one can be held out")]
    NoClass,
    #[error(
        "class {class:?} has {members} members and {others} other examples; at least 2 of each \
         are needed, so that some can be held out"
    )]
    TooFew { class: String, members: usize, others: usize },
    #[error(
        "the members of class {0:?}, or all the other examples, are copies or of one group, so \
         none can be held out"
    )]
    OneGroup(String),
    #[error("examples {first} and {second} are the same, but of different classes")]
    TwoClasses { first: usize, second: usize },
    #[error(
        "nothing was learned: held-out members were ranked no better than chance explains (the best \
         class, {class:?}, has an AUC of {auc:.2}); give more members, or try another kernel"
    )]
    NotLearned { class: String, auc: f64 },
    #[error("the false-positive rate must lie between 0 and 1, not {0}")]
    Rate(f64),

    #[error("a background needs at least 2 items that the kernel can score")]
    Background,
    #[error("{0} depends on the direction, and a classifier needs a symmetric measure")]
    Asymmetric(String),
    #[error("a decision value is not a finite number")]
    NotFinite,
    #[error("the model was trained on {found}, and cannot score {wanted}")]
    OtherItems { found: String, wanted: &'static str },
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
    Measure(protmetric_pairwise::BoxedError),
    #[error(transparent)]
    Grouping(#[from] protmetric_search::Error),
    #[error(transparent)]
    Kernel(#[from] protmetric_kernel::Error),
    #[error(transparent)]
    Align(#[from] protmetric_align::Error),
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
    #[error(transparent)]
    Svm(#[from] protmetric_svm::Error),
    #[error(transparent)]
    Eval(#[from] protmetric_eval::Error),
}
