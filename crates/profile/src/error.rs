/// Why a profile could not be read, built or searched with.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("the file is empty: it has no profile")]
    Empty,
    #[error("line {line}: {start:?} does not start a profile in HMMER3's text format")]
    NotHmmer { line: usize, start: String },
    #[error("line {line}: this is HMMER2's format; hmmconvert turns it into HMMER3's")]
    Hmmer2 { line: usize },
    #[error("line {line}: the profile {name} is for {alphabet}, and only proteins are searched")]
    NotProtein { line: usize, name: String, alphabet: String },
    #[error("line {line}: expected {expected}, but found {found:?}")]
    Unexpected { line: usize, expected: String, found: String },
    #[error("line {line}: probabilities that must add up to 1 add up to {sum:.3}")]
    NotProbabilities { line: usize, sum: f32 },
    #[error("the file is cut off: it ends before the // that closes its last entry")]
    CutOff,
    #[error("there is no member with a known residue")]
    NoMembers,
    #[error("{id} has {found} columns, but {first} has {expected}")]
    Ragged { id: String, found: usize, first: String, expected: usize },
    #[error("the members look like DNA or RNA, and profiles are for proteins")]
    Dna,
    #[error("the profile {0} has no gathering threshold (a GA line)")]
    NoGathering(String),
    #[error("the E-value must be above 0, and is {0}")]
    Evalue(f64),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Fasta(#[from] protmetric_io::fasta::Error),
    #[error(transparent)]
    Memory(#[from] protmetric_pairwise::OutOfMemory),
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
    #[error(transparent)]
    Vector(#[from] protmetric_dense::Error),
}

impl Error {
    pub(crate) fn unexpected(line: usize, expected: impl Into<String>, found: &str) -> Self {
        Self::Unexpected { line, expected: expected.into(), found: start_of(found) }
    }
}

/// As much of a line as a message shows.
pub(crate) fn start_of(text: &str) -> String {
    text.trim().chars().take(40).collect()
}
