use std::{collections::BTreeSet, io::BufRead};

use crate::{Annotations, Error, Ontology, Term, TermList};

/// A slim: a few broad terms of an ontology, to which annotations are mapped for an overview.
///
/// ```
/// use protmetric_go::{Annotations, Ontology, Slim};
///
/// let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\nsubset: broad\n[Term]\nid: X:3\nis_a: X:2\n";
/// let ontology = Ontology::read(obo.as_bytes())?;
/// let annotations = Annotations::read("a X:3\n".as_bytes(), &ontology)?;
/// let slim: Slim = ontology.subset("broad")?.iter().copied().collect();
/// assert_eq!(slim.map(&annotations).entities()[0].terms(), [ontology.term("X:2")?]);
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slim {
    terms: BTreeSet<Term>,
    unknown: Vec<String>,
}

impl Slim {
    /// Reads a slim's own OBO file, or a [list](TermList) of its terms.
    ///
    /// # Errors
    ///
    /// If it is neither, or has no term of the ontology.
    pub fn read(mut text: impl BufRead, ontology: &Ontology) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        text.read_to_end(&mut bytes)?;
        match Ontology::read(&bytes[..]) {
            Ok(own) => {
                bytes = own.terms().flat_map(|term| own.id(term).bytes().chain(*b"\n")).collect()
            }
            Err(Error::NotObo) => {}
            Err(error) => return Err(error),
        }
        let TermList { terms, unknown, .. } = TermList::read(&bytes[..], ontology)?;
        Ok(Self { terms: terms.into_iter().collect(), unknown })
    }

    /// The ids in its file that are unknown to the ontology, or obsolete with no replacement.
    pub fn unknown(&self) -> &[String] {
        &self.unknown
    }

    /// Whether a term is one of its own.
    pub fn contains(&self, term: Term) -> bool {
        self.terms.contains(&term)
    }

    /// Replaces each annotated term by its most specific ancestors in the slim, or keeps it if it is
    /// in the slim. Roots are left out, and the new report names the entities that then have no term.
    pub fn map(&self, annotations: &Annotations) -> Annotations {
        let ontology = annotations.ontology();
        let is_kept = |&term: &Term| self.contains(term) && ontology.parents(term).len() > 0;
        annotations.map_terms(|term| {
            ontology.most_specific(ontology.subgraph([term]).into_iter().filter(is_kept))
        })
    }
}

impl FromIterator<Term> for Slim {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        Self { terms: terms.into_iter().collect(), unknown: Vec::new() }
    }
}
