/// Why a classifier could not be trained, read or used. Positions count from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    /// There is no class to learn.
    #[error("no class has two distinct members, which it needs so that one can be held out")]
    NoClass,
    /// A class or its rest is too small to cross-validate.
    #[error(
        "class {class:?} has {members} members and {others} other examples; at least 2 of each \
         are needed, so that some can be held out"
    )]
    TooFew { class: String, members: usize, others: usize },
    /// The named class cannot be split into folds.
    #[error(
        "the members of class {0:?}, or all the other examples, are copies or of one group, so \
         none can be held out"
    )]
    OneGroup(String),
    /// Two examples are copies, but their classes differ.
    #[error("examples {first} and {second} are the same, but of different classes")]
    TwoClasses { first: usize, second: usize },
    /// No class did better than chance in cross-validation.
    #[error(
        "nothing was learned: held-out members were ranked no better than chance explains (the best \
         class, {class:?}, has an AUC of {auc:.2}); give more members, or try another kernel"
    )]
    NotLearned { class: String, auc: f64 },
    /// The false-positive rate is out of range.
    #[error("the false-positive rate must lie between 0 and 1, not {0}")]
    Rate(f64),
    /// A search was given no kernel or no C.
    #[error("a search needs at least one kernel and one C")]
    NoTrial,
    /// The background is too small to set thresholds on.
    #[error("a background needs at least 2 items that the kernel can score")]
    Background,
    /// The named measure is not symmetric.
    #[error("{0} depends on the direction, and a classifier needs a symmetric measure")]
    Asymmetric(String),
    /// The kernel gave no finite score.
    #[error("a decision value is not a finite number")]
    NotFinite,
    /// A model of sequences was read as one of vectors, or the reverse.
    #[error("the model was trained on {found}, and cannot score {wanted}")]
    OtherItems { found: String, wanted: &'static str },
    /// The language model is not the one that the classifier was trained on.
    #[error("the model was trained on weights with the checksum {trained}, and these have {found}")]
    OtherWeights { trained: String, found: String },
    /// K-mers were asked of a classifier that is only a language model's weights.
    #[error("this model keeps no sequences, so it has no k-mers to list")]
    NoSupport,
    /// The file is of some other kind.
    #[error("this is not a model file")]
    NotModel,
    /// The model file ends early.
    #[error("the model file is cut off")]
    CutOff,
    /// The model file does not hold what was saved, for the given cause.
    #[error("the model file is damaged or was edited: {0}")]
    Damaged(String),
    /// A later release wrote the model file.
    #[error("the model file is of version {found}, and this release reads up to {newest}")]
    Newer { found: u64, newest: u64 },

    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A measure could not be made, or failed on a pair.
    #[error(transparent)]
    Measure(protmetric_pairwise::BoxedError),
    /// The examples could not be grouped by identity.
    #[error(transparent)]
    Grouping(#[from] protmetric_search::Error),
    /// A string kernel could not be made or computed.
    #[error(transparent)]
    Kernel(#[from] protmetric_kernel::Error),
    /// Aligning the built-in proteins with a class failed.
    #[error(transparent)]
    Align(#[from] protmetric_align::Error),
    /// An item is unusable, memory ran out, or the run was cancelled.
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
    /// An SVM could not be fitted.
    #[error(transparent)]
    Svm(#[from] protmetric_svm::Error),
    /// Held-out scores could not be evaluated.
    #[error(transparent)]
    Eval(#[from] protmetric_eval::Error),
}
