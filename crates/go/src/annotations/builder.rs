use std::io::BufRead;

use foldhash::HashMap;
use protmetric_io::{accession, table::Column};

use super::{
    Annotations, Entity, Evidence, EvidenceFilter, Format, Names, Qualifier, Report, formats,
};
use crate::{Aspect, Error, Ontology, Resolved};

/// Which identifier groups annotations into one [`Entity`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// Its accession, such as `P69905`.
    #[default]
    Accession,
    /// Its symbol, such as `HBA1`, which pools a gene's products. Without one, its accession.
    Symbol,
}

/// The fields of an annotation other than its terms: whose it is, and on what evidence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Annotation<'a> {
    /// The entity's accession.
    pub id: &'a str,
    /// The database that gave it, or nothing. It tells apart accessions that are only numbers.
    pub database: &'a str,
    /// The entity's symbol, or nothing.
    pub symbol: &'a str,
    /// Its other names, with `|` between them.
    pub synonyms: &'a str,
    /// A GO evidence code, an ECO id, or nothing.
    pub evidence: &'a str,
    /// Whether it is qualified by `NOT`.
    pub negated: bool,
    /// Its [qualifiers](Qualifier), with `|` between them.
    pub qualifiers: &'a str,
    /// The probability that it is right, if one is stated. Unless that is above 0 and at most 1, the
    /// annotation is dropped.
    pub confidence: Option<f64>,
}

/// Collects [`Annotations`] from files or code. A setting applies to what is added after it.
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
    pub(super) id_column: Option<Column>,
    entities: Vec<Entity>,
    /// By accession.
    positions: HashMap<Box<str>, usize>,
    /// For each accession that is a number: the first database to give it, and whether another did.
    numbers: HashMap<Box<str>, (Box<str>, bool)>,
    synonyms: Vec<(usize, String)>,
    key: Key,
    evidence: EvidenceFilter,
    excluded: Vec<Qualifier>,
    namespaces: Vec<bool>,
}

impl Builder {
    pub(super) fn new(ontology: &Ontology) -> Self {
        Self {
            ontology: ontology.clone(),
            report: Report::default(),
            entities: Vec::new(),
            id_column: None,
            positions: HashMap::default(),
            numbers: HashMap::default(),
            synonyms: Vec::new(),
            key: Key::default(),
            evidence: EvidenceFilter::default(),
            excluded: Vec::new(),
            namespaces: vec![true; ontology.namespaces().len()],
        }
    }

    /// Chooses whether annotations are grouped by accession or by gene symbol.
    #[must_use]
    pub fn key(self, key: Key) -> Self {
        Self { key, ..self }
    }

    /// Says which column of a [table](Format::Table) holds the ids, where its header does not.
    #[must_use]
    pub fn id_column(self, column: impl Into<Option<Column>>) -> Self {
        Self { id_column: column.into(), ..self }
    }

    /// Keeps only the annotations whose evidence code passes a filter.
    #[must_use]
    pub fn evidence(self, evidence: EvidenceFilter) -> Self {
        Self { evidence, ..self }
    }

    /// Drops the annotations that have one of some qualifiers, such as `contributes_to`.
    #[must_use]
    pub fn without_qualifiers(self, excluded: impl IntoIterator<Item = Qualifier>) -> Self {
        Self { excluded: excluded.into_iter().collect(), ..self }
    }

    /// Keeps only some namespaces, such as molecular function. The ontology says which a term is in.
    ///
    /// # Errors
    ///
    /// If the ontology lacks a namespace.
    pub fn aspect(self, aspect: &Aspect) -> Result<Self, Error> {
        Ok(Self { namespaces: aspect.chosen(&self.ontology)?, ..self })
    }

    /// Adds a file of any [`Format`], which is detected from its content.
    ///
    /// # Errors
    ///
    /// If it is empty or of no such format, a row is malformed, or none of its terms is known.
    pub fn read(self, text: impl BufRead) -> Result<Self, Error> {
        self.read_as(text, None)
    }

    /// Adds a file of a stated format, or with `None` of the one that is detected.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_as(
        mut self,
        text: impl BufRead,
        format: impl Into<Option<Format>>,
    ) -> Result<Self, Error> {
        let counts = |report: &Report| {
            let known = report.kept + report.obsolete.total() + report.other_namespace;
            (known + report.roots, report.unknown.total())
        };
        let (known, unknown) = counts(&self.report);
        formats::read(text, format.into(), &mut self)?;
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

    /// Annotates an entity, with a symbol, evidence, qualifiers or a confidence.
    pub fn add_with(
        &mut self,
        annotation: Annotation<'_>,
        terms: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let entity = self.entity(&annotation);
        let evidence = Evidence::find(annotation.evidence);
        let is_unknown = evidence.is_none() && !annotation.evidence.is_empty();
        let is_excluded =
            self.excluded.iter().any(|excluded| excluded.is_in(annotation.qualifiers));
        let confidence = annotation.confidence.unwrap_or(1.0);
        for term in terms {
            self.report.read += 1;
            if annotation.negated {
                self.report.negated += 1;
                if self.evidence.keeps(evidence) && !is_excluded {
                    let denied = self.ontology.resolve(term.as_ref());
                    self.entities[entity].denied.extend(denied.terms());
                }
            } else if evidence == Some(Evidence::NO_DATA) {
                self.report.no_data += 1;
            } else if is_unknown && self.evidence != EvidenceFilter::All {
                self.report.unknown_evidence.count(annotation.evidence);
            } else if !self.evidence.keeps(evidence) {
                self.report.other_evidence += 1;
            } else if is_excluded {
                self.report.other_qualifier += 1;
            } else if confidence > 0.0 && confidence <= 1.0 {
                self.attach(entity, term.as_ref(), confidence);
            } else {
                self.report.no_confidence += 1;
            }
        }
    }

    fn entity(&mut self, annotation: &Annotation<'_>) -> usize {
        let symbol = Some(annotation.symbol).filter(|symbol| !symbol.is_empty());
        let (prefixed, is_taken) = self.prefixed(annotation).unzip();
        let own = prefixed.as_deref().filter(|_| is_taken == Some(true)).unwrap_or(annotation.id);
        let id = symbol.filter(|_| self.key == Key::Symbol).unwrap_or(own);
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
        // Rows repeat their entity's names, so those of the last few are not kept again.
        let pooled = if id == own { "" } else { own };
        for names in [annotation.synonyms, pooled, prefixed.as_deref().unwrap_or("")] {
            let mut recent = self.synonyms.iter().rev().take(3);
            if !names.is_empty() && !recent.any(|(at, known)| *at == position && known == names) {
                self.synonyms.push((position, names.into()));
            }
        }
        position
    }

    /// For an accession that is a number: `RGD:2004`, and whether another database has `2004`.
    fn prefixed(
        &mut self,
        &Annotation { id, database, .. }: &Annotation<'_>,
    ) -> Option<(String, bool)> {
        if database.is_empty() || !id.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let (first, is_shared) =
            self.numbers.entry(id.into()).or_insert_with(|| (database.into(), false));
        let is_taken = !first.eq_ignore_ascii_case(database);
        *is_shared |= is_taken;
        Some((format!("{database}:{id}"), is_taken))
    }

    fn attach(&mut self, entity: usize, id: &str, confidence: f64) {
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
        let entity = &mut self.entities[entity];
        let before = entity.terms.len();
        let usable = chosen.clone().filter(|&term| ontology.parents(term).len() > 0);
        usable.for_each(|term| entity.push(term, confidence));
        if entity.terms.len() > before {
            report.kept += 1;
            report.weighed += usize::from(confidence < 1.0);
        } else if chosen.next().is_some() {
            report.roots += 1;
        } else {
            report.other_namespace += 1;
        }
    }

    /// Ends the collection, and indexes the entities by name.
    pub fn finish(self) -> Annotations {
        let Self { ontology, mut report, mut entities, positions, numbers, synonyms, .. } = self;
        for entity in &mut entities {
            if let Some((database, true)) = numbers.get(&*entity.id) {
                let id = format!("{database}:{}", entity.id);
                if !positions.contains_key(&*id) {
                    entity.id = id;
                }
            }
            entity.tidy();
            report.unannotated.extend(entity.terms.is_empty().then(|| entity.id.clone()));
        }
        Annotations { names: Names::new(&entities, &synonyms), ontology, entities, report }
    }
}
