use std::io::BufRead;

use foldhash::HashSet;
use protmetric_io::table::{Reader, Role, Row, Table};

use crate::{
    Enriched, Error, Ontology, Term,
    annotations::formats::{TERMS, words},
};

const VALUE: Role = Role::new(
    "values",
    &[
        "q qval* fdr* *fdr padj* adjp* adjustedp* pfdr* benjamini",
        "p pval* *pvalue puncorrected",
        "value score",
    ],
);

/// Terms from a file, such as another tool's table of enriched ones, the most important first.
///
/// ```
/// use protmetric_go::{Ontology, TermList};
///
/// let ontology = Ontology::read("[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n".as_bytes())?;
/// let list = TermList::read("X:1 0.01\nX:2 1e-9\nX:7 0.02\n".as_bytes(), &ontology)?;
/// assert_eq!((ontology.id(list.terms[0]), list.unknown), ("X:2", vec!["X:7".into()]));
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TermList {
    /// Each term once: by its value, or else in the file's order.
    pub terms: Vec<Term>,
    /// Each term's value, if the file has any. If all lie between 0 and 1 they are p-values, and the
    /// smallest is first. Otherwise the largest is.
    pub values: Option<Vec<f64>>,
    /// The ids that are unknown to the ontology, or obsolete with no replacement.
    pub unknown: Vec<String>,
}

impl TermList {
    /// Reads a table with terms in one column. Values are in the column that is headed like `q`,
    /// `FDR` or `p-value`, or else in the only column of numbers.
    ///
    /// # Errors
    ///
    /// If it holds no term of the ontology, a value is not a number, or several columns could hold them.
    pub fn read(text: impl BufRead, ontology: &Ontology) -> Result<Self, Error> {
        let has_term = |cell: &str| !term_ids(cell, ontology).is_empty();
        let is_data = |row: &Row| row.cells().any(has_term);
        let table = Table::new(Reader::ignoring(text, &["!", "%"])?, &[TERMS, VALUE], is_data)?;
        let (mut all, numeric): (Vec<_>, Vec<_>) =
            table.columns().into_iter().partition(|&at| !table.is_numeric(at));
        all.retain(|&at| table.values(at).any(has_term));
        // Where the ids are all on one line, each is a column.
        if table.sample().count() > 1 || table.has_header() && all.len() > 1 {
            all = Vec::from_iter(table.headed(TERMS, &all).first().or(all.first()).copied());
        }
        let column = match (table.headed(VALUE, &numeric).first(), &numeric[..]) {
            (Some(&headed), _) => Some(headed),
            (None, []) => None,
            (None, _) => Some(table.choose(VALUE, None, &numeric)?),
        };

        let (mut found, mut unknown) = (Vec::new(), Vec::new());
        for row in table {
            let row = row?;
            let ids = all.iter().flat_map(|&at| term_ids(row.value(at).unwrap_or(""), ontology));
            let ids: Vec<&str> = ids.collect();
            unknown.extend(
                all.first()
                    .and_then(|&at| row.value(at))
                    .filter(|_| ids.is_empty())
                    .map(String::from),
            );
            for id in ids {
                let (resolved, value) =
                    (ontology.resolve(id), column.map_or(Ok(0.0), |at| row.number(at))?);
                unknown.extend(resolved.terms().is_empty().then(|| id.to_owned()));
                found.extend(resolved.terms().iter().map(|&term| (term, value)));
            }
        }
        if found.is_empty() {
            return Err(Error::NoTerms);
        }
        let sign = if are_p_values(found.iter().map(|pair| pair.1)) { 1.0 } else { -1.0 };
        found.sort_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
        let mut seen = HashSet::default();
        let (terms, values) = found.into_iter().filter(|pair| seen.insert(pair.0)).unzip();
        Ok(Self { terms, values: column.map(|_| values), unknown })
    }

    /// What grows with each term's importance: −log₁₀ of a p-value, any other value itself, or else 1.
    pub fn weights(&self) -> Vec<f64> {
        let Some(values) = &self.values else { return vec![1.0; self.terms.len()] };
        let weigh = match are_p_values(values.iter().copied()) {
            true => |p: f64| -p.max(f64::MIN_POSITIVE).log10(),
            false => |value: f64| value.clamp(0.0, 1e300),
        };
        values.iter().copied().map(weigh).collect()
    }
}

impl<'a> FromIterator<&'a Enriched> for TermList {
    /// The terms in their order, with their q-values.
    fn from_iter<I: IntoIterator<Item = &'a Enriched>>(enriched: I) -> Self {
        let (terms, values) = enriched.into_iter().map(|found| (found.term, found.q)).unzip();
        Self { terms, values: Some(values), unknown: Vec::new() }
    }
}

fn are_p_values(mut values: impl Iterator<Item = f64>) -> bool {
    values.all(|value| (0.0..=1.0).contains(&value))
}

/// DAVID joins a term and its name with `~`.
fn term_ids<'a>(cell: &'a str, ontology: &Ontology) -> Vec<&'a str> {
    let words = words(cell).flat_map(|word| word.split('~'));
    words.filter(|word| ontology.could_be_term(word)).collect()
}
