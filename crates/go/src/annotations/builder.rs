use std::io::BufRead;

use foldhash::HashMap;
use protmetric_io::accession;

use super::{Annotations, Entity, Evidence, EvidenceFilter, Format, Report, formats};
use crate::{Aspect, Error, Ontology, Resolved};

/// What makes an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Key {
    /// Its accession, such as `P69905`.
    #[default]
    Accession,
    /// Its symbol, such as `HBA1`, which pools a gene's products. Without one, its accession.
    Symbol,
}

/// What a row of a file says beside its terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Annotation<'a> {
    /// The entity's accession.
    pub id: &'a str,
    /// The entity's symbol, or nothing.
    pub symbol: &'a str,
    /// A GO evidence code, an ECO id, or nothing.
    pub evidence: &'a str,
    /// Whether it is qualified by `NOT`.
    pub negated: bool,
}

/// Gathers [`Annotations`]. A setting holds for what is added after it.
///
/// Filters act here, and so before any weight or information content is computed.
///
/// ```
/// use protmetric_go::{Annotation, Annotations, Evidence, EvidenceFilter, Ontology};
///
/// let ontology = Ontology::read("[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n".as_bytes())?;
/// let mut builder =
///     Annotations::builder(&ontology).evidence(EvidenceFilter::Except(vec![Evidence::ELECTRONIC]));
/// builder.add("mine", ["X:2"]);
/// builder.add_with(Annotation { id: "guessed", evidence: "IEA", ..Default::default() }, ["X:2"]);
/// assert_eq!(builder.finish().report().unannotated, ["guessed"]);
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Builder {
    pub(super) ontology: Ontology,
    pub(super) report: Report,
    entities: Vec<Entity>,
    positions: HashMap<Box<str>, usize>,
    key: Key,
    evidence: EvidenceFilter,
    namespaces: Vec<bool>,
}

impl Builder {
    pub(super) fn new(ontology: &Ontology) -> Self {
        Self {
            ontology: ontology.clone(),
            report: Report::default(),
            entities: Vec::new(),
            positions: HashMap::default(),
            key: Key::default(),
            evidence: EvidenceFilter::default(),
            namespaces: vec![true; ontology.namespaces().len()],
        }
    }

    /// Chooses what makes an entity.
    #[must_use]
    pub fn key(self, key: Key) -> Self {
        Self { key, ..self }
    }

    /// Filters by evidence.
    #[must_use]
    pub fn evidence(self, evidence: EvidenceFilter) -> Self {
        Self { evidence, ..self }
    }

    /// Filters by the namespace that a term has in the ontology, whatever the file says.
    ///
    /// # Errors
    ///
    /// If the ontology lacks a namespace.
    pub fn aspect(self, aspect: &Aspect) -> Result<Self, Error> {
        Ok(Self { namespaces: aspect.chosen(&self.ontology)?, ..self })
    }

    /// Adds a file of any [`Format`], known by its content.
    ///
    /// # Errors
    ///
    /// If it is empty or of no such format, a row is malformed, or none of its terms is known.
    pub fn read(self, text: impl BufRead) -> Result<Self, Error> {
        self.read_any(text, None)
    }

    /// Adds a file of a stated format.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_as(self, text: impl BufRead, format: Format) -> Result<Self, Error> {
        self.read_any(text, Some(format))
    }

    fn read_any(mut self, text: impl BufRead, format: Option<Format>) -> Result<Self, Error> {
        let counts = |report: &Report| {
            let known = report.kept + report.obsolete.total() + report.other_namespace;
            (known + report.roots, report.unknown.total())
        };
        let (known, unknown) = counts(&self.report);
        formats::read(text, format, &mut self)?;
        let now = counts(&self.report);
        if now.0 == known && now.1 > unknown {
            let example = self.report.unknown.iter().take(1).map(|(id, _)| id).collect();
            return Err(Error::ForeignTerms(example));
        }
        Ok(self)
    }

    /// Annotates an entity with terms, by their ids.
    pub fn add(&mut self, id: &str, terms: impl IntoIterator<Item = impl AsRef<str>>) {
        self.add_with(Annotation { id, ..Annotation::default() }, terms);
    }

    /// Annotates an entity, with a symbol, evidence or `NOT`.
    pub fn add_with(
        &mut self,
        annotation: Annotation<'_>,
        terms: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let entity = self.entity(&annotation);
        let evidence = Evidence::find(annotation.evidence);
        let untold = evidence.is_none() && !annotation.evidence.is_empty();
        for term in terms {
            self.report.read += 1;
            if annotation.negated {
                self.report.negated += 1;
            } else if evidence == Some(Evidence::NO_DATA) {
                self.report.no_data += 1;
            } else if untold && self.evidence != EvidenceFilter::All {
                self.report.unknown_evidence.count(annotation.evidence);
            } else if !self.evidence.keeps(evidence) {
                self.report.other_evidence += 1;
            } else {
                self.attach(entity, term.as_ref());
            }
        }
    }

    fn entity(&mut self, annotation: &Annotation<'_>) -> usize {
        let symbol = Some(annotation.symbol).filter(|symbol| !symbol.is_empty());
        let id = symbol.filter(|_| self.key == Key::Symbol).unwrap_or(annotation.id);
        // Most files keep an entity's rows together.
        let position = match self.entities.last() {
            Some(last) if last.id == id => Some(self.entities.len() - 1),
            _ => self.positions.get(accession(id)).copied(),
        };
        let position = position.unwrap_or_else(|| {
            self.positions.insert(accession(id).into(), self.entities.len());
            self.entities.push(Entity::bare(&self.ontology, id.into()));
            self.entities.len() - 1
        });
        if self.entities[position].symbol.is_none() {
            self.entities[position].symbol = symbol.map(String::from);
        }
        position
    }

    fn attach(&mut self, entity: usize, id: &str) {
        let (ontology, report) = (&self.ontology, &mut self.report);
        let resolved = ontology.resolve(id);
        match resolved {
            Resolved::Current(_) => {}
            Resolved::Alternative(_) => report.alternative.count(id),
            Resolved::Replaced(_) => report.replaced.count(id),
            Resolved::Obsolete => return report.obsolete.count(id),
            Resolved::Unknown => return report.unknown.count(id),
        }
        let chosen = resolved.terms().iter().copied();
        let mut chosen = chosen.filter(|&term| self.namespaces[ontology.namespace_index(term)]);
        let terms = &mut self.entities[entity].terms;
        let before = terms.len();
        terms.extend(chosen.clone().filter(|&term| ontology.parents(term).len() > 0));
        if terms.len() > before {
            report.kept += 1;
        } else if chosen.next().is_some() {
            report.roots += 1;
        } else {
            report.other_namespace += 1;
        }
    }

    /// The annotations gathered.
    pub fn finish(self) -> Annotations {
        let Self { ontology, mut report, mut entities, positions, .. } = self;
        let mut symbols = HashMap::default();
        for (position, entity) in entities.iter_mut().enumerate() {
            entity.tidy();
            report.unannotated.extend(entity.terms.is_empty().then(|| entity.id.clone()));
            if let Some(symbol) = entity.symbol() {
                symbols
                    .entry(symbol.into())
                    .and_modify(|one| *one = None)
                    .or_insert(Some(position));
            }
        }
        Annotations { ontology, entities, positions, symbols, report }
    }
}
