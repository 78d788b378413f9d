//! Annotations: which ontology terms each protein, gene or domain has.

mod builder;
mod domain;
mod evidence;
pub(crate) mod formats;
mod names;
mod qualifier;
mod report;
mod writer;

use std::io::BufRead;

pub use builder::{Annotation, Builder, Key};
pub use domain::Domain;
pub use evidence::{Evidence, EvidenceFilter};
pub use formats::Format;
use names::Names;
pub use qualifier::Qualifier;
pub use report::{Report, Tally};
pub use writer::{Export, Statement, Writer};

use crate::{Error, Ontology, Term};

/// An annotated protein, gene or domain family, with its ontology terms.
#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    id: String,
    symbol: Option<String>,
    terms: Vec<Term>,
    /// One for each term, or none if all are 1.
    confidences: Vec<f64>,
    denied: Vec<Term>,
    ontology: Ontology,
}

impl Entity {
    /// An entity with the given terms, or their replacements. Roots are left out.
    ///
    /// # Errors
    ///
    /// If a term is unknown, or obsolete with no replacement. A [`Builder`] counts those instead.
    pub fn new(
        ontology: &Ontology,
        id: impl Into<String>,
        terms: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        let mut entity = Self::bare(ontology, id.into());
        for term in terms {
            ontology.term(term.as_ref())?;
            entity.terms.extend(ontology.resolve(term.as_ref()).terms());
        }
        entity.terms.retain(|&term| ontology.parents(term).len() > 0);
        entity.tidy();
        Ok(entity)
    }

    fn bare(ontology: &Ontology, id: String) -> Self {
        let (terms, confidences, denied) = Default::default();
        Self { id, symbol: None, terms, confidences, denied, ontology: ontology.clone() }
    }

    fn push(&mut self, term: Term, confidence: f64) {
        if confidence < 1.0 || !self.confidences.is_empty() {
            self.confidences.resize(self.terms.len(), 1.0);
            self.confidences.push(confidence);
        }
        self.terms.push(term);
    }

    /// Sorts the terms, and keeps the most confident mention of each.
    fn tidy(&mut self) {
        if !self.confidences.is_empty() {
            let mut weighed: Vec<_> = self.confidences().collect();
            weighed.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            weighed.dedup_by_key(|pair| pair.0);
            (self.terms, self.confidences) = Default::default();
            weighed.into_iter().for_each(|(term, confidence)| self.push(term, confidence));
        }
        for terms in [&mut self.terms, &mut self.denied] {
            terms.sort_unstable();
            terms.dedup();
        }
    }

    /// Its accession, or its gene symbol under [`Key::Symbol`].
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its gene symbol, if the file gave one.
    pub fn symbol(&self) -> Option<&str> {
        self.symbol.as_deref()
    }

    /// The terms that it is directly annotated to, ascending. There may be none.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// Its [`terms`](Self::terms), each with the highest confidence that it was given: above 0, and
    /// 1 where none was stated.
    pub fn confidences(&self) -> impl Iterator<Item = (Term, f64)> + Clone + '_ {
        let stated = self.confidences.iter().copied();
        self.terms.iter().copied().zip(stated.chain(std::iter::repeat(1.0)))
    }

    /// Its terms of at least some confidence, with all their ancestors, parents first.
    pub fn subgraph(&self, least_confidence: f64) -> Vec<Term> {
        let sure = self.confidences().filter(|pair| pair.1 >= least_confidence);
        self.ontology.subgraph(sure.map(|pair| pair.0))
    }

    /// Its terms with all their ancestors, parents first, each with the confidence of its surest descendant.
    pub fn weighed_subgraph(&self) -> Vec<(Term, f64)> {
        let parents = self.ontology.parent_lists();
        let closure = parents.closure(self.terms.iter().map(|term| term.0));
        let confidences = match self.confidences.is_empty() {
            true => vec![1.0; closure.len()],
            false => parents.inherit(self.confidences().map(|pair| (pair.0.0, pair.1)), &closure),
        };
        closure.into_iter().map(Term).zip(confidences).collect()
    }

    /// The terms that it is annotated `NOT` to have, ascending. It lacks their descendants too.
    pub fn denied(&self) -> &[Term] {
        &self.denied
    }

    /// The ontology of its terms.
    pub fn ontology(&self) -> &Ontology {
        &self.ontology
    }
}

/// The ontology terms of a set of proteins or genes, as read from GAF, GPAD or another [`Format`].
///
/// Its [`Report`] counts the annotations that were mapped to other terms, or dropped.
///
/// `ND` evidence and annotations to a root are dropped. `NOT` annotations give no term, and are
/// kept apart, as [`Entity::denied`].
///
/// ```
/// use protmetric_go::{Annotations, Ontology};
///
/// let ontology = Ontology::read("[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n".as_bytes())?;
/// let table = "protein,terms\nP69905,X:2\nP68871,X:7\n";
/// let annotations = Annotations::read(table.as_bytes(), &ontology)?;
/// assert_eq!(annotations.get("sp|P69905|HBA_HUMAN").map(|entity| entity.terms().len()), Some(1));
/// assert_eq!(annotations.report().unknown.total(), 1);
/// assert_eq!(annotations.report().unannotated, ["P68871"]);
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Annotations {
    ontology: Ontology,
    entities: Vec<Entity>,
    names: Names,
    report: Report,
}

impl Annotations {
    /// Reads a file of any [`Format`], which is detected from its content, with no filter.
    ///
    /// # Errors
    ///
    /// As for [`Builder::read`].
    pub fn read(text: impl BufRead, ontology: &Ontology) -> Result<Self, Error> {
        Ok(Self::builder(ontology).read(text)?.finish())
    }

    /// A [`Builder`], to filter annotations, merge several files, or add annotations from code.
    pub fn builder(ontology: &Ontology) -> Builder {
        Builder::new(ontology)
    }

    /// The ontology of the terms.
    pub fn ontology(&self) -> &Ontology {
        &self.ontology
    }

    /// Every entity in order of first mention, also those that are left with no term.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// What was kept, mapped and dropped.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// An entity's position among the [`entities`](Self::entities): by its id, under the rule of
    /// [`Ids`](protmetric_io::Ids), or else by a symbol or a synonym that no other entity has.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names.find(name)
    }

    /// The entity at [`position`](Self::position).
    pub fn get(&self, name: &str) -> Option<&Entity> {
        Some(&self.entities[self.position(name)?])
    }

    /// Merges entities into groups, such as proteins into the [`Domain`] families that they contain.
    ///
    /// It takes `(member, group)` pairs, and gives each group the terms of all its members. The new
    /// report names the members that were not found.
    pub fn pool(
        &self,
        memberships: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Self {
        let mut groups = Self::builder(&self.ontology);
        let mut missing = std::collections::BTreeSet::new();
        for (member, group) in memberships {
            let found = self.get(member.as_ref());
            missing.extend(found.is_none().then(|| member.as_ref().to_owned()));
            groups.add(group.as_ref(), [""; 0]);
            for (term, confidence) in found.into_iter().flat_map(Entity::confidences) {
                let (id, confidence) = (group.as_ref(), Some(confidence));
                let annotation = Annotation { id, confidence, ..Annotation::default() };
                groups.add_with(annotation, [self.ontology.id(term)]);
            }
        }
        let mut groups = groups.finish();
        groups.report.missing_members = missing.into_iter().collect();
        groups
    }

    /// The same entities, with each term replaced by some others of its confidence.
    pub(crate) fn map_terms(&self, replace: impl Fn(Term) -> Vec<Term>) -> Self {
        let mut mapped = self.clone();
        for (new, old) in mapped.entities.iter_mut().zip(&self.entities) {
            (new.terms, new.confidences) = Default::default();
            for (term, confidence) in old.confidences() {
                replace(term).into_iter().for_each(|term| new.push(term, confidence));
            }
            new.tidy();
        }
        let bare = mapped.entities.iter().filter(|entity| entity.terms.is_empty());
        mapped.report.unannotated = bare.map(|entity| entity.id.clone()).collect();
        mapped
    }
}
