use protmetric_align as align;
use protmetric_distance::{self as distance, Statistic};
use protmetric_kernel as kernel;
use protmetric_pairwise as pairwise;

/// Why a [`Method`](crate::Method) could not be made or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum MethodError {
    #[error(
        "{0:?} is not a measure. Give segment, divergence, soft, remote, fold or esm; a k-mer \
         measure such as cos.3 or gsm.3.b40 ({words}); a kernel such as mismatch.5.1 ({kernels}); or an \
         aligner such as sw.b62 (sw, nw, identity, la)",
        kernels = kernel::FAMILIES.join(", "),
        words = Statistic::ALL.iter().map(Statistic::to_string).collect::<Vec<_>>().join(", ")
    )]
    UnknownName(String),
    #[error("{0} adds a distance to a similarity")]
    MixedSenses(String),
    #[error("{0} names no matrix to replace")]
    NoMatrix(String),
    #[error("{0} is not a string kernel, and only those have a raw form")]
    NotKernel(String),
    #[error(transparent)]
    Kernel(#[from] kernel::Error),
    #[error(transparent)]
    Words(#[from] distance::Error),
    #[error(transparent)]
    Alignment(#[from] align::Error),
    #[cfg(feature = "embed")]
    #[error(transparent)]
    Embedding(#[from] protmetric_embed::Error),
    #[error(transparent)]
    Pairwise(#[from] pairwise::Error),
}
