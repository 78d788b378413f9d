/// Why a search or an assignment failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("{what} must be {allowed}, not {value}")]
    Setting { what: &'static str, allowed: &'static str, value: f64 },
    #[error("{0:?} is not a sensitivity: give fast, sensitive, ultra or exhaustive")]
    UnknownSensitivity(String),
    #[error("{name:?} is not a column: give std or any of {known}")]
    UnknownColumn { name: String, known: String },
    #[error("a sequence has {length} residues, and a search takes at most {most}")]
    TooLong { length: usize, most: usize },
    #[error("there are {references} references, but {found} {what}")]
    Count { references: usize, what: &'static str, found: usize },
    #[error(
        "a vector has {found} numbers, but the first reference's has {expected}; take all from one model"
    )]
    Width { expected: usize, found: usize },
    #[error("the references are annotated in different ontologies")]
    Ontologies,
    #[error("line {line} of part {part} was not written by a search of a part of the references")]
    NotAPart { part: usize, line: usize },
    #[error("the index of these sequences {0}")]
    Memory(protmetric_pairwise::OutOfMemory),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Alignment(#[from] protmetric_align::Error),
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
}
