use std::path::PathBuf;

use protmetric_pairwise::BoxedError;

/// Why a model could not be loaded, or a protein embedded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(
        "{0:?} is not a model. Give esm, esm.8m, esm.35m, esm.150m or esm.650m; or esm:FOLDER, for \
         a folder with config.json and model.safetensors"
    )]
    UnknownName(String),
    #[error(
        "{repository} is not in the Hugging Face cache, and {cause}. Fetch config.json and \
         model.safetensors from https://huggingface.co/{repository} into a folder, and give \
         esm:FOLDER"
    )]
    NotCached { repository: String, cause: String },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: BoxedError },
    #[error("{}: no safetensors file holds {tensor}", folder.display())]
    MissingTensor { folder: PathBuf, tensor: String },
    #[error("{tensor} has the shape {found:?}, where config.json calls for {expected:?}")]
    Shape { tensor: String, found: Vec<usize>, expected: Vec<usize> },
    #[error("the model has {layers} layers, and none is number {depth}")]
    Depth { depth: usize, layers: usize },
    #[error("the sequence at index {index} has no standard amino acid, and so no embedding")]
    NoResidues { index: usize },
    #[error(transparent)]
    Run(#[from] protmetric_pairwise::Error),
}

impl Error {
    /// Turns any cause into an error that names its file.
    pub(crate) fn in_file<E: Into<BoxedError>>(path: impl Into<PathBuf>) -> impl FnOnce(E) -> Self {
        |cause| Self::File { path: path.into(), cause: cause.into() }
    }
}
