//! Which terms a list of genes has more often than chance would give, and how to sum them up.

mod groups;
mod slim;
mod statistics;
mod term_list;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
pub use groups::TermGroups;
use protmetric_io::accession;
use rayon::prelude::*;
pub use slim::Slim;
use statistics::{Hypergeometric, false_discovery_rates};
pub use term_list::TermList;

use crate::{Annotations, Entity, Error, Term};

/// How a [`Background`] tests terms. Start from the default, and set its fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EnrichmentSettings {
    /// Whether too few counts as well as too many, as in Fisher's exact test; not by default.
    pub two_sided: bool,
    /// The least confidence at which an entity has a term; ½ by default.
    pub min_confidence: f64,
    /// The only terms to test, if not all.
    pub slim: Option<Slim>,
}

impl Default for EnrichmentSettings {
    fn default() -> Self {
        Self { two_sided: false, min_confidence: 0.5, slim: None }
    }
}

/// The genes that a list could have been drawn from, prepared for testing any number of lists.
///
/// An entity has its terms and all their ancestors. Each term that the background has gets the
/// hypergeometric test, and the Benjamini-Hochberg correction within its namespace.
///
/// ```
/// use protmetric_go::{Annotations, Background, EnrichmentSettings, Ontology};
///
/// let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:1\n";
/// let ontology = Ontology::read(obo.as_bytes())?;
/// let annotations = Annotations::read("a X:2\nb X:2\nc X:3\nd X:3\ne X:3\n".as_bytes(), &ontology)?;
/// let found = Background::new(&annotations, EnrichmentSettings::default()).test(["a", "b"])?;
/// let best = &found.terms[0];
/// assert_eq!((ontology.id(best.term), &best.members[..]), ("X:2", &[0, 1][..]));
/// assert!((best.p - 0.1).abs() < 1e-12 && (best.q - 0.3).abs() < 1e-12);
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Background<'a> {
    annotations: &'a Annotations,
    settings: EnrichmentSettings,
    members: HashSet<Member>,
    /// For each term of the ontology, the members that have it.
    counts: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Member {
    /// A position among the annotations' entities.
    Annotated(usize),
    Unknown(String),
}

impl Member {
    fn named(annotations: &Annotations, name: &str) -> Self {
        annotations
            .position(name)
            .map_or_else(|| Self::Unknown(accession(name).into()), Self::Annotated)
    }
}

/// The result of testing a list against a [`Background`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Enrichment {
    /// Every tested term, from the smallest p-value up, and of equals the more specific first.
    pub terms: Vec<Enriched>,
    /// The number of different genes of the list that are in the background.
    pub list_size: usize,
    /// The number of genes in the background.
    pub background_size: usize,
    /// The names in the list that are not in the background.
    pub left_out: Vec<String>,
}

/// One term's test.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Enriched {
    /// The term.
    pub term: Term,
    /// The genes that have it, by their positions in the list.
    pub members: Vec<usize>,
    /// The number of genes in the background that have it.
    pub background: usize,
    /// Its share of the list over its share of the background.
    pub fold: f64,
    /// The p-value. One below 10⁻³⁰⁸ is 0.
    pub p: f64,
    /// The least false discovery rate at which it is significant.
    pub q: f64,
}

impl<'a> Background<'a> {
    /// All entities that have a term.
    pub fn new(annotations: &'a Annotations, settings: EnrichmentSettings) -> Self {
        let counts = |entity: &Entity| entity.confidences().any(|c| c.1 >= settings.min_confidence);
        let annotated = annotations.entities().iter().enumerate().filter(|entity| counts(entity.1));
        let members = annotated.map(|entity| Member::Annotated(entity.0)).collect();
        Self::count(annotations, members, settings)
    }

    /// The named genes, such as all that an experiment could detect. Those without annotations count
    /// too, as having no term.
    pub fn of(
        annotations: &'a Annotations,
        names: impl IntoIterator<Item: AsRef<str>>,
        settings: EnrichmentSettings,
    ) -> Self {
        let members = names.into_iter().map(|name| Member::named(annotations, name.as_ref()));
        Self::count(annotations, members.collect(), settings)
    }

    fn count(
        annotations: &'a Annotations,
        members: HashSet<Member>,
        settings: EnrichmentSettings,
    ) -> Self {
        let mut background = Self { annotations, settings, members, counts: Vec::new() };
        let members: Vec<_> = background.members.iter().collect();
        let held: Vec<_> = members.par_iter().map(|member| background.terms(member)).collect();
        background.counts = vec![0; annotations.ontology().terms().len()];
        held.iter().flatten().for_each(|term| background.counts[term.index()] += 1);
        background
    }

    fn terms(&self, member: &Member) -> Vec<Term> {
        let &Member::Annotated(position) = member else { return Vec::new() };
        let mut terms =
            self.annotations.entities()[position].subgraph(self.settings.min_confidence);
        terms.retain(|&term| self.settings.slim.as_ref().is_none_or(|slim| slim.contains(term)));
        terms
    }

    /// Tests a list of accessions or symbols. A gene that is listed twice counts once.
    ///
    /// # Errors
    ///
    /// If none of them is in the background.
    pub fn test(&self, list: impl IntoIterator<Item: AsRef<str>>) -> Result<Enrichment, Error> {
        let (mut listed, mut left_out) = (HashSet::default(), Vec::new());
        let mut holders = HashMap::<Term, Vec<usize>>::default();
        for (position, name) in list.into_iter().enumerate() {
            match self.members.get(&Member::named(self.annotations, name.as_ref())) {
                None => left_out.push(name.as_ref().to_owned()),
                Some(member) if !listed.insert(member) => {}
                Some(member) => {
                    self.terms(member)
                        .iter()
                        .for_each(|&t| holders.entry(t).or_default().push(position));
                }
            }
        }
        if listed.is_empty() {
            return Err(Error::OutsideBackground(left_out));
        }
        let (ontology, list_size, background_size) =
            (self.annotations.ontology(), listed.len(), self.members.len());
        let (test, mut known) = (Hypergeometric::new(background_size), HashMap::default());
        let mut tested = Vec::new();
        for term in ontology.terms().filter(|term| self.counts[term.index()] > 0) {
            let members = holders.remove(&term).unwrap_or_default();
            let (count, background) = (members.len(), self.counts[term.index()] as usize);
            let ln_p: f64 = *known.entry((count, background)).or_insert_with(|| {
                test.ln_p(count, list_size, background, self.settings.two_sided)
            });
            let fold = (count * background_size) as f64 / (list_size * background) as f64;
            tested
                .push((ln_p, Enriched { term, members, background, fold, p: ln_p.exp(), q: 1.0 }));
        }
        tested.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.term.cmp(&a.1.term)));
        let mut terms: Vec<Enriched> = tested.into_iter().map(|pair| pair.1).collect();

        let mut namespaces = BTreeMap::<usize, Vec<&mut Enriched>>::new();
        for found in &mut terms {
            namespaces.entry(ontology.namespace_index(found.term)).or_default().push(found);
        }
        for family in namespaces.into_values() {
            let rates = false_discovery_rates(&Vec::from_iter(family.iter().map(|found| found.p)));
            family.into_iter().zip(rates).for_each(|(found, rate)| found.q = rate);
        }
        Ok(Enrichment { terms, list_size, background_size, left_out })
    }
}
