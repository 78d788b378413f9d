//! Terms and the edges between them.

mod aspect;
mod build;
mod obo;

use std::{collections::BTreeMap, fmt, io::BufRead, sync::Arc};

pub use aspect::Aspect;
use foldhash::HashMap;

use crate::{Error, lists::Lists};

/// A handle to a term of an [`Ontology`] that is not obsolete. Parents sort before their children.
///
/// It has meaning only in the ontology that gave it; another's methods may panic on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub(crate) u32);

impl Term {
    /// Its position among the ontology's [`terms`](Ontology::terms).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The result of looking up a term id, which may be current, an `alt_id`, obsolete or unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolved<'a> {
    /// The id of a current term.
    Current(Term),
    /// An `alt_id`, with the terms that it leads to.
    Alternative(&'a [Term]),
    /// An obsolete term, with those that replace it in the end.
    Replaced(&'a [Term]),
    /// An obsolete term that nothing replaces.
    Obsolete,
    /// Not in the ontology.
    Unknown,
}

impl Resolved<'_> {
    /// The current terms that stand for the id, if any.
    pub fn terms(&self) -> &[Term] {
        match self {
            Self::Current(term) => std::slice::from_ref(term),
            Self::Alternative(terms) | Self::Replaced(terms) => terms,
            Self::Obsolete | Self::Unknown => &[],
        }
    }
}

/// Counts of the stanzas and edges of an OBO file that were merged or left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Omitted {
    /// Obsolete terms.
    pub obsolete_terms: usize,
    /// Stanzas that were merged into an earlier one with the same id.
    pub repeated_stanzas: usize,
    /// Edges of relations that were not asked for.
    pub other_relations: usize,
    /// Edges between namespaces.
    pub crossing_edges: usize,
    /// Edges to terms that are obsolete or not in the file.
    pub dangling_edges: usize,
    /// Edges that do not hold of every instance of a term, such as those with a `gci_relation`.
    pub conditional_edges: usize,
    /// The `intersection_of` lines of terms that have no parent without them.
    pub unasserted_edges: usize,
}

impl Omitted {
    /// A sentence for a user that counts the omitted edges by reason, if there are any.
    pub fn edges(&self) -> Option<String> {
        let reasons = [
            (self.conditional_edges, "conditional (gci_relation and the like)"),
            (self.crossing_edges, "between namespaces"),
            (self.dangling_edges, "to terms that are obsolete or missing"),
            (self.unasserted_edges, "only implied by intersection_of"),
            (self.other_relations, "of other relations"),
        ];
        let found = reasons.iter().filter(|reason| reason.0 > 0);
        let found: Vec<_> = found.map(|(count, reason)| format!("{count} {reason}")).collect();
        (!found.is_empty()).then(|| format!("left out edges of the ontology: {}", found.join(", ")))
    }
}

/// Any ontology in OBO format, such as the Gene Ontology. Clones share it.
///
/// ```
/// let obo = "[Term]\nid: X:1\nname: binding\n\n[Term]\nid: X:2\nalt_id: X:9\nis_a: X:1 ! binding\n";
/// let ontology = protmetric_go::Ontology::read(obo.as_bytes())?;
/// let term = ontology.term("X:9")?;
/// assert_eq!(ontology.id(term), "X:2");
/// assert_eq!(ontology.parents(term).map(|up| ontology.name(up)).collect::<Vec<_>>(), ["binding"]);
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Ontology(Arc<Parts>);

#[derive(PartialEq)]
struct Parts {
    terms: Vec<Description>,
    parents: Lists<u32>,
    /// For each edge in `parents`, whether it is an `is_a`.
    is_a: Lists<bool>,
    namespaces: Vec<String>,
    ids: HashMap<Box<str>, Entry>,
    prefixes: Vec<String>,
    subsets: BTreeMap<String, Vec<Term>>,
    version: Option<String>,
    omitted: Omitted,
}

/// Lets `Arc` compare pointers before contents.
impl Eq for Parts {}

#[derive(PartialEq)]
struct Description {
    id: Box<str>,
    name: Box<str>,
    namespace: usize,
}

#[derive(PartialEq)]
enum Entry {
    Current(Term),
    Alternative(Box<[Term]>),
    Obsolete(Box<[Term]>),
}

impl Ontology {
    /// Reads an OBO file, over `is_a` and `part_of`.
    ///
    /// # Errors
    ///
    /// If it is not OBO, a tag that is used is malformed, or the edges form a cycle.
    pub fn read(text: impl BufRead) -> Result<Self, Error> {
        Self::read_with(text, &["is_a", "part_of"])
    }

    /// Reads an OBO file over the given relations, each by its id or name. Every edge counts as
    /// leading to a parent.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read), and if the file lacks a relation other than those two.
    pub fn read_with(text: impl BufRead, relations: &[impl AsRef<str>]) -> Result<Self, Error> {
        let relations: Vec<&str> = relations.iter().map(AsRef::as_ref).collect();
        Ok(Self(Arc::new(build::build(obo::read(text)?, &relations)?)))
    }

    /// Looks up a term id. `GO_0005515` and `go:0005515` are taken for `GO:0005515`.
    pub fn resolve(&self, id: &str) -> Resolved<'_> {
        let respelt = || self.0.ids.get(id.replacen('_', ":", 1).to_ascii_uppercase().as_str());
        match self.0.ids.get(id).or_else(respelt) {
            Some(Entry::Current(term)) => Resolved::Current(*term),
            Some(Entry::Alternative(terms)) if !terms.is_empty() => Resolved::Alternative(terms),
            Some(Entry::Obsolete(terms)) if !terms.is_empty() => Resolved::Replaced(terms),
            Some(_) => Resolved::Obsolete,
            None => Resolved::Unknown,
        }
    }

    /// The term with an id, or the first that replaces it.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn term(&self, id: &str) -> Result<Term, Error> {
        self.resolve(id).terms().first().copied().ok_or_else(|| Error::UnknownTerm(id.into()))
    }

    /// Every current term, parents first.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = Term> + use<> {
        (0..self.0.terms.len() as u32).map(Term)
    }

    /// A term's id, such as `GO:0005515`.
    pub fn id(&self, term: Term) -> &str {
        &self.0.terms[term.index()].id
    }

    /// A term's name, which may be empty.
    pub fn name(&self, term: Term) -> &str {
        &self.0.terms[term.index()].name
    }

    /// The name of a term's namespace.
    pub fn namespace(&self, term: Term) -> &str {
        &self.0.namespaces[self.namespace_index(term)]
    }

    /// The names of all namespaces, in alphabetical order.
    pub fn namespaces(&self) -> &[String] {
        &self.0.namespaces
    }

    /// A term's parents in its own namespace. A root has none.
    pub fn parents(&self, term: Term) -> impl ExactSizeIterator<Item = Term> + '_ {
        self.0.parents[term.index()].iter().copied().map(Term)
    }

    /// Some terms with all their ancestors, parents first.
    pub fn subgraph(&self, terms: impl IntoIterator<Item = Term>) -> Vec<Term> {
        self.0.parents.closure(terms.into_iter().map(|term| term.0)).into_iter().map(Term).collect()
    }

    /// Those of some terms that are no ancestor of another, parents first.
    pub fn most_specific(&self, terms: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let mut terms = Vec::from_iter(terms);
        let general = self.subgraph(terms.iter().flat_map(|&term| self.parents(term)));
        terms.retain(|term| general.binary_search(term).is_err());
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    /// The terms that the file puts in a subset, such as `goslim_yeast`.
    ///
    /// # Errors
    ///
    /// If it has no such subset.
    pub fn subset(&self, name: &str) -> Result<&[Term], Error> {
        let known = || self.0.subsets.keys().cloned().collect();
        let found = self.0.subsets.get(name).map(Vec::as_slice);
        found.ok_or_else(|| Error::UnknownSubset { name: name.into(), known: known() })
    }

    /// The file's `data-version`.
    pub fn version(&self) -> Option<&str> {
        self.0.version.as_deref()
    }

    /// Counts of what was merged or left out in reading.
    pub fn omitted(&self) -> Omitted {
        self.0.omitted
    }

    pub(crate) fn parent_lists(&self) -> &Lists<u32> {
        &self.0.parents
    }

    /// A term's name, or its id if it has none.
    pub(crate) fn title(&self, term: Term) -> &str {
        if self.name(term).is_empty() { self.id(term) } else { self.name(term) }
    }

    /// The position of a term's namespace among the [`namespaces`](Self::namespaces).
    pub fn namespace_index(&self, term: Term) -> usize {
        self.0.terms[term.index()].namespace
    }

    /// For each of a term's parents, whether the edge is an `is_a`.
    pub(crate) fn is_a(&self, term: Term) -> &[bool] {
        &self.0.is_a[term.index()]
    }

    /// Whether a column's name holds the prefix of its ids, or else speaks of terms or an ontology.
    pub(crate) fn is_mentioned_in(&self, name: &str) -> bool {
        let (name, prefixes) = (name.to_lowercase(), self.0.prefixes.iter().map(String::as_str));
        prefixes.chain(["term", "ontology"]).any(|word| name.contains(&word.to_lowercase()))
    }

    /// Whether a word is an id of this ontology, or looks like one.
    pub(crate) fn could_be_term(&self, word: &str) -> bool {
        let is_ours = |prefix: &str| self.0.prefixes.iter().any(|p| p.eq_ignore_ascii_case(prefix));
        let numbered = |local: &str| local.starts_with(|c: char| c.is_ascii_digit());
        word.split_once([':', '_'])
            .is_some_and(|(prefix, local)| is_ours(prefix) && numbered(local))
            || self.0.ids.contains_key(word)
    }
}

impl fmt::Debug for Ontology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Ontology").field("version", &self.0.version))
            .field("terms", &self.0.terms.len())
            .finish_non_exhaustive()
    }
}
