use std::{collections::BTreeMap, fmt};

use protmetric_io::Sample;

/// A count of annotations for each term id, evidence code or column name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally(BTreeMap<String, usize>);

impl Tally {
    pub(super) fn count(&mut self, id: &str) {
        match self.0.get_mut(id) {
            Some(count) => *count += 1,
            None => _ = self.0.insert(id.into(), 1),
        }
    }

    /// The number of annotations.
    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    /// Each id with its number of annotations, in alphabetical order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, usize)> {
        self.0.iter().map(|(id, &count)| (id.as_str(), count))
    }
}

/// How many annotations were kept, mapped to another term or dropped, and why.
///
/// An annotation is one mention of a term for an entity. Each is kept, or dropped for the first
/// reason that applies in the order of these fields. It displays as a few lines for a user.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// All annotations.
    pub read: usize,
    /// Those that gave a term, repeats included.
    pub kept: usize,
    /// Those of the kept that have a confidence below 1.
    pub weighed: usize,
    /// Dropped for a `NOT` qualifier.
    pub negated: usize,
    /// Dropped for `ND` evidence.
    pub no_data: usize,
    /// Dropped because a filter on evidence did not recognise these codes.
    pub unknown_evidence: Tally,
    /// Dropped by the filter on evidence.
    pub other_evidence: usize,
    /// Dropped by the filter on qualifiers.
    pub other_qualifier: usize,
    /// Dropped for a confidence of 0, or one that is no probability.
    pub no_confidence: usize,
    /// Dropped because the ontology lacks these terms.
    pub unknown: Tally,
    /// Dropped because these terms are obsolete, with no replacement.
    pub obsolete: Tally,
    /// Dropped by the filter on namespaces.
    pub other_namespace: usize,
    /// Dropped because the term is a root.
    pub roots: usize,
    /// Mapped from these `alt_id`s, before the last two reasons applied.
    pub alternative: Tally,
    /// Mapped from these obsolete terms to their replacements, likewise.
    pub replaced: Tally,
    /// Not read as annotations: the terms in these columns of a table.
    pub other_columns: Tally,
    /// Lines above the data that were taken for a title or a header.
    pub header_lines: usize,
    /// The entities that are left with no term.
    pub unannotated: Vec<String>,
    /// After pooling, the members that were not among the entities.
    pub missing_members: Vec<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn tally(tally: &Tally) -> (usize, Vec<&str>) {
            (tally.total(), tally.iter().map(|(id, _)| id).collect())
        }
        fn names(names: &[String]) -> (usize, Vec<&str>) {
            (names.len(), names.iter().map(String::as_str).collect())
        }
        let count = |count| (count, Vec::new());
        write!(f, "kept {} of {} annotations", self.kept, self.read)?;
        for (what, (count, examples)) in [
            ("weighed by a confidence below 1", count(self.weighed)),
            ("mapped from an alternative id", tally(&self.alternative)),
            ("mapped from an obsolete term", tally(&self.replaced)),
            ("dropped as NOT", count(self.negated)),
            ("dropped as ND", count(self.no_data)),
            ("dropped for unknown evidence", tally(&self.unknown_evidence)),
            ("dropped by evidence", count(self.other_evidence)),
            ("dropped by qualifier", count(self.other_qualifier)),
            ("dropped for no confidence", count(self.no_confidence)),
            ("dropped for an unknown term", tally(&self.unknown)),
            ("dropped for an obsolete term with no replacement", tally(&self.obsolete)),
            ("dropped by namespace", count(self.other_namespace)),
            ("dropped for a root", count(self.roots)),
            (
                "terms not read, under a header that does not name them so",
                tally(&self.other_columns),
            ),
            ("header lines", count(self.header_lines)),
            ("entities with no usable term", names(&self.unannotated)),
            ("members not found", names(&self.missing_members)),
        ] {
            match (count, examples.is_empty()) {
                (0, _) => {}
                (_, true) => write!(f, "\n  {what}: {count}")?,
                (_, false) => write!(f, "\n  {what}: {count} ({})", Sample(&examples))?,
            }
        }
        Ok(())
    }
}
