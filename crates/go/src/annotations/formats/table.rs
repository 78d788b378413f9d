//! A plain table of ids and terms.

use std::io::BufRead;

use foldhash::HashSet;
use protmetric_io::table::{self, Column, Reader, Role, Row, Table};

use super::{is_negation, words};
use crate::{Annotation, Builder, Error, Evidence, Ontology, Qualifier};

const SYMBOL: Role = Role::new(
    "symbols",
    &["symbol *symbol genenamesprimary preferredname", "gene genename genenames"],
);
/// UniProt's `Gene Names` give the symbol first, and then its synonyms.
const SYNONYMS: Role = Role::new("synonyms", &["genenames* *synonym *synonyms entryname"]);
const EVIDENCE: Role = Role::new("evidence", &["*evidence *evidencecode", "eco ecoid"]);
const DATABASE: Role = Role::new("databases", &["db geneproductdb"]);
const QUALIFIER: Role = Role::new("qualifiers", &["qualifier* negation"]);
const CONFIDENCE: Role = Role::new("confidences", &["*confidence conf *probability prob *ppv"]);
const SCORE: Role = Role::new("scores", &["score"]);
/// Besides GAF's comments, the lines that head a submission to CAFA.
const COMMENTS: [&str; 8] =
    ["!", "AUTHOR ", "AUTHOR\t", "MODEL ", "MODEL\t", "KEYWORDS ", "KEYWORDS\t", "ACCURACY "];
/// What `assign` writes in place of a term.
const NO_TERM: [&str; 3] = ["unassigned", "unannotated", "uncertain"];
/// In these, `NOT` is part of a name, as of the gene NR4A2 or the CCR4-NOT complex.
const NAMES: Role =
    Role::new("names", &["*name *names *symbol *synonym *synonyms *description gene"]);
pub(crate) const TERMS: Role =
    Role::new("terms", &["go gos goid* goterm* geneontology* term terms termid"]);

/// Adds the rows, and counts the titles and headers above them.
pub(super) fn read(text: impl BufRead, builder: &mut Builder) -> Result<usize, Error> {
    let ontology = builder.ontology.clone();
    let has_term = |cell: &str| words(cell).any(|word| ontology.could_be_term(word));
    let roles = [Role::ID, SYMBOL, EVIDENCE, TERMS];
    let table =
        Table::new(Reader::ignoring(text, &COMMENTS)?, &roles, |row| row.cells().any(has_term))?;
    let layout = Layout::new(&table, builder.id_column.as_ref(), &ontology, has_term)?;

    // With no header, a word with nothing for terms is an entity that has none, and no title.
    let is_entity = |row: &&Row| {
        let is_word = row.cell(layout.id).is_ok_and(|id| !id.contains(' '));
        !table.has_header() && is_word && row.value(layout.terms).is_none()
    };
    let bare: Vec<_> = table.above().iter().filter(is_entity).cloned().collect();
    let headers = table.above().len() - bare.len();
    for row in bare.into_iter().map(Ok).chain(table) {
        let row = row?;
        let ends_cafa_file = layout.confidence.is_some() && row.cells().eq(["END"]);
        if !ends_cafa_file {
            layout.add(&row, &ontology, builder)?;
        }
    }
    Ok(headers)
}

/// What the columns hold.
struct Layout {
    id: usize,
    /// The first column with terms.
    terms: usize,
    symbol: Option<usize>,
    synonyms: Vec<usize>,
    database: Option<usize>,
    qualifier: Option<usize>,
    confidence: Option<usize>,
    /// The column that is headed so, or else those that hold codes.
    evidence: Result<usize, Vec<usize>>,
    /// The columns in which `NOT` does not negate.
    prose: Vec<usize>,
    /// The heading of each column whose terms are not annotations.
    remarks: Vec<Option<String>>,
}

impl Layout {
    fn new(
        table: &Table<impl BufRead>,
        given: Option<&Column>,
        ontology: &Ontology,
        has_term: impl Fn(&str) -> bool + Copy,
    ) -> Result<Self, Error> {
        let all = table.columns();
        let (with_terms, mut others): (Vec<_>, Vec<_>) =
            all.iter().partition(|&&at| table.values(at).any(has_term));
        // Beside a column that is named after the ontology, such as `hpo_id`, terms under another
        // name, such as `frequency` or `with`, say something about the annotation.
        let is_ours = |at| ontology.is_mentioned_in(table.heading(at));
        let named = with_terms.iter().copied().find(|&at| is_ours(at));
        let terms = named.or(with_terms.first().copied());
        let terms = terms.ok_or(Error::NotAnnotations("no row holds a term of the ontology"))?;
        let remark = |at| {
            let heading = table.heading(at);
            let is_other = !heading.is_empty() && !is_ours(at) && !Role::ID.matches(heading);
            (named.is_some() && is_other).then(|| heading.to_owned())
        };

        let is_code = |cell: &str| Evidence::find(cell).is_some();
        let holds_codes = |at| {
            let fitting = table.values(at).filter(|cell| is_code(cell) || has_term(cell)).count();
            2 * fitting >= table.values(at).count()
        };
        let first = table.sample().next().filter(|row| row.width() > 8 && !table.has_header());
        if let Some(row) =
            first.filter(|row| matches!(terms, 3 | 4) && row.cell(terms + 2).is_ok_and(is_code))
        {
            return Err(Error::line(
                row.line(),
                "this looks like GAF or GPAD, whose columns need tabs between them",
            ));
        }
        others.retain(|&at| !holds_codes(at));
        let id = match given {
            Some(_) => table.choose(Role::ID, given, &[])?,
            None => id_column(table, &others, terms)?,
        };

        let rest: Vec<_> = all.iter().copied().filter(|&at| at != id).collect();
        let headed = |role| table.headed(role, &rest).first().copied();
        let between =
            Some(id + 1).filter(|at| !table.has_header() && others.contains(at) && *at < terms);
        let symbol = headed(SYMBOL).or(between);
        let is_qualifier = |cell: &str| Qualifier::find(cell).is_some();
        let coded = || {
            (0..=all.last().map_or(0, |last| last + 1))
                .filter(|&at| at != id && holds_codes(at))
                .collect()
        };
        Ok(Self {
            id,
            terms,
            symbol,
            synonyms: table.headed(SYNONYMS, &all),
            database: headed(DATABASE),
            qualifier: rest.iter().copied().find(|&at| table.values(at).any(is_qualifier)),
            confidence: confidence_column(table, &rest, terms),
            prose: match headed(QUALIFIER) {
                Some(qualifier) => all.iter().copied().filter(|&at| at != qualifier).collect(),
                None => [table.headed(NAMES, &all), table.headed(SYNONYMS, &all)].concat(),
            },
            evidence: headed(EVIDENCE).ok_or_else(coded),
            remarks: (0..=all.last().copied().unwrap_or(0)).map(remark).collect(),
        })
    }

    fn add(&self, row: &Row, ontology: &Ontology, builder: &mut Builder) -> Result<(), Error> {
        // With a space after the id and commas between the terms, the first cell holds both.
        let (id, beside) = match row.id(self.id)? {
            cell if self.id == self.terms => cell.split_once(' ').unwrap_or((cell, "")),
            cell => (cell, ""),
        };
        let others = row.cells().enumerate().filter(|&(at, _)| at != self.id);
        let mut terms = Vec::new();
        for (at, cell) in others.clone().chain([(self.terms, beside)]) {
            let found = words(cell).filter(|word| ontology.could_be_term(word));
            match self.remarks.get(at) {
                Some(Some(name)) => found.for_each(|_| builder.report.other_columns.count(name)),
                _ => terms.extend(found),
            }
        }
        if terms.is_empty() && self.id != self.terms {
            terms.extend(row.value(self.terms).filter(|cell| !NO_TERM.contains(cell)));
        }

        // `not` alone is also a gene's symbol.
        let negates = |(at, cell): (usize, &str)| {
            let is_not = |word| word == "NOT" || word == "not" && Some(at) != self.symbol;
            let is_qualifier = cell.split([' ', ',']).count() <= 2 && cell.starts_with("NOT");
            !self.prose.contains(&at)
                && (cell.split('|').any(is_not) || is_qualifier && is_negation(cell))
        };
        let value = |column: Option<usize>| column.and_then(|at| row.value(at)).unwrap_or("");
        let symbol = match self.symbol {
            Some(at) if negates((at, value(self.symbol))) => "",
            Some(at) if self.synonyms.contains(&at) => {
                words(value(self.symbol)).next().unwrap_or("")
            }
            at => value(at),
        };
        let synonyms: Vec<_> =
            self.synonyms.iter().flat_map(|&at| words(value(Some(at)))).collect();
        let evidence = match &self.evidence {
            Ok(column) => value(Some(*column)),
            Err(columns) => {
                let mut cells = columns.iter().filter_map(|&at| row.value(at));
                cells.find(|cell| Evidence::find(cell).is_some()).unwrap_or("")
            }
        };
        let annotation = Annotation {
            id,
            database: value(self.database),
            symbol,
            synonyms: &synonyms.join("|"),
            evidence,
            negated: others.clone().any(negates),
            qualifiers: value(self.qualifier),
            confidence: self.confidence.map_or(Ok(None), |at| confidence(row, at))?,
        };
        builder.add_with(annotation, terms);
        Ok(())
    }
}

fn confidence_column(table: &Table<impl BufRead>, rest: &[usize], terms: usize) -> Option<usize> {
    let numeric: Vec<_> = rest.iter().copied().filter(|&at| table.is_numeric(at)).collect();
    let is_share = |&at: &usize| table.sample().all(|row| confidence(row, at).is_ok());
    let unheaded = Some(2).filter(|_| !table.has_header() && terms == 1 && rest == [1, 2]);
    let likely = table.headed(SCORE, &numeric).first().copied().or(unheaded);
    let likely = likely.filter(|at| numeric.contains(at)).filter(is_share);
    table.headed(CONFIDENCE, &numeric).first().copied().or(likely)
}

fn confidence(row: &Row, column: usize) -> Result<Option<f64>, Error> {
    match row.value(column).map(|_| row.number(column)).transpose()? {
        Some(value) if !(0.0..=1.0).contains(&value) => Err(Error::line(
            row.line(),
            format!("the confidence in column {} is {value}, and not from 0 to 1", column + 1),
        )),
        value => Ok(value),
    }
}

/// The first column that is headed for ids, or else the first that could hold them.
fn id_column(
    table: &Table<impl BufRead>,
    others: &[usize],
    terms: usize,
) -> Result<usize, table::Error> {
    let is_headed = |&&at: &&usize| {
        let heading = table.heading(at);
        Role::ID.matches(heading) || at == others[0] && SYMBOL.matches(heading)
    };
    if let Some(&column) = others.iter().find(is_headed) {
        return Ok(column);
    }
    let has_words = |at| !table.values(at).any(|cell| cell.contains(' '));
    let (before, after): (Vec<_>, Vec<_>) = others.iter().partition(|&&at| at < terms);
    let side = if before.is_empty() { after } else { before };
    let mut candidates: Vec<_> = side.iter().copied().filter(|&at| has_words(at)).collect();
    let Some(&first) = candidates.first().or(side.first()) else {
        // Only row numbers are left, or the ids share the terms' column.
        return match table.values(0).all(|cell| terms > 0 || cell.contains(' ')) {
            true => Ok(0),
            false => table.choose(Role::ID, None, &[]),
        };
    };
    // A database or a species has fewer values than the ids beside it, and would pool them.
    let distinct = |at| HashSet::from_iter(table.values(at)).len();
    candidates.retain(|&at| distinct(at) > distinct(first));
    candidates.insert(0, first);
    table.choose(Role::ID, None, &candidates)
}
