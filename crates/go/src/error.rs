use protmetric_io::{DuplicateId, Sample, table};
use protmetric_pairwise::{OutOfMemory, Shape};

/// Why an ontology or annotations could not be read, or entities compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error(transparent)]
    Diffusion(#[from] protmetric_diffusion::Error),
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
    #[error(transparent)]
    Plot(#[from] protmetric_plot::Error),
    #[error(transparent)]
    DuplicateId(#[from] DuplicateId),

    #[error("the file is empty")]
    Empty,
    #[error("this is not an ontology in OBO format: it has no [Term] stanza")]
    NotObo,
    #[error("line {line}: {problem}")]
    Line { line: usize, problem: String },
    #[error("the ontology has a cycle, {}; choose fewer relations", .terms.join(" → "))]
    Cycle { terms: Vec<String> },
    #[error("the ontology has no relation {name:?}; it has {}", .known.join(", "))]
    UnknownRelation { name: String, known: Vec<String> },
    #[error("the ontology has no namespace {name:?}; it has {}", .known.join(", "))]
    UnknownNamespace { name: String, known: Vec<String> },
    #[error("{0:?} is no current term of the ontology, and none replaces it")]
    UnknownTerm(String),
    #[error("{0:?} is neither a GO evidence code, such as IEA, nor an ECO id that stands for one")]
    UnknownEvidence(String),
    #[error(
        "unknown format {0:?}; the formats are gaf, gpad, interproscan, eggnog, pfam2go and table"
    )]
    UnknownFormat(String),
    #[error("unknown format {0:?}; annotations are written as gaf, cafa or terms")]
    UnknownExport(String),
    #[error("GAF holds only the Gene Ontology's three namespaces, and not {0:?}")]
    NotGo(String),
    #[error("{name:?} is not a qualifier; they are {}", .known.join(", "))]
    UnknownQualifier { name: String, known: Vec<&'static str> },
    #[error("the ontology has no subset {name:?}; it has {}", if .known.is_empty() { "none".into() } else { .known.join(", ") })]
    UnknownSubset { name: String, known: Vec<String> },
    #[error("no row holds a term of the ontology")]
    NoTerms,
    #[error("none of the listed ids is in the background: {}", Sample(.0))]
    OutsideBackground(Vec<String>),
    #[error("this is not a file of annotations: {0}")]
    NotAnnotations(&'static str),
    #[error("none of the file's terms is in the ontology, {0} for one; is it the right ontology?")]
    ForeignTerms(String),
    #[error("{domain} was found in a protein of {expected} residues, but the sequence has {found}")]
    SequenceLength { domain: String, expected: usize, found: usize },

    #[error("{name:?} is not a measure: {problem}")]
    Measure { name: String, problem: &'static str },
    #[error("no entity has a usable term in {0}")]
    NoAnnotations(String),
    #[error("{0:?} was annotated under another ontology than the graph's")]
    OtherOntology(String),
    #[error("the metric has {found} nodes, but the graph of {namespace} has {expected}")]
    MetricSize { namespace: String, expected: usize, found: usize },
    #[error("comparing so many entities or terms {0}; compare fewer, or in one namespace")]
    TooLarge(#[from] OutOfMemory),

    #[error("a universe needs a symmetric scorer of one collection, not {0}")]
    NotSymmetric(Shape),
    #[error("the quantile is {0}, and must be above 0 and at most 1")]
    Quantile(f64),
    #[error("the universe has {expected} entities, but there are {found} {what}")]
    Count { what: &'static str, expected: usize, found: usize },
}

impl Error {
    pub(crate) fn line(line: usize, problem: impl Into<String>) -> Self {
        Self::Line { line, problem: problem.into() }
    }
}

/// Bytes that serve as a key, and so must be UTF-8.
pub(crate) fn id_text(line: usize, bytes: &[u8]) -> Result<&str, Error> {
    str::from_utf8(bytes).map_err(|_| {
        Error::line(line, format!("the id {:?} is not valid UTF-8", String::from_utf8_lossy(bytes)))
    })
}
