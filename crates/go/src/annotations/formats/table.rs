//! A plain table of ids and terms.

use std::io::BufRead;

use protmetric_io::table::{Reader, Row};

use super::{is_negation, words};
use crate::{Annotation, Builder, Error, Evidence, Ontology};

/// Adds the rows, and counts the titles and headers above them.
pub(super) fn read(text: impl BufRead, head: &[u8], builder: &mut Builder) -> Result<usize, Error> {
    let ontology = builder.ontology.clone();
    let mut rows = Reader::new(text)?.filter(|row| !row.as_ref().is_ok_and(is_comment));
    let mut above = Vec::new();
    let (first, terms) = loop {
        let row = rows.next().transpose()?;
        let row = row.ok_or(Error::NotAnnotations("no row holds a term of the ontology"))?;
        let found =
            row.cells().position(|cell| words(cell).any(|word| ontology.could_be_term(word)));
        match found {
            Some(terms) => break (row, terms),
            None => above.push(row),
        }
    };
    let layout = Layout::new(&first, terms, above.last(), head)?.named(above.last(), &ontology);
    // Above the first term, a row with one word for an id and nothing for terms is data too.
    let is_data = |row: &&Row| {
        let mut cells = row.cells().enumerate().skip(terms);
        row.cell(layout.id).is_ok_and(|id| !id.contains(' '))
            && cells.all(|(at, cell)| at == layout.id || is_placeholder(cell))
    };
    let headers = above.iter().rposition(|row| !is_data(&row)).map_or(0, |last| last + 1);

    // A database or a species in the first column would pool everything into one entity.
    let pair =
        |row: &Row| [layout.id, layout.id + 1].map(|at| row.cell(at).unwrap_or("").to_owned());
    let (start, mut varies) = (pair(&first), [false; 2]);
    for row in above.drain(headers..).chain([first]).map(Ok).chain(rows) {
        let row = row?;
        layout.add(&row, &ontology, builder)?;
        if !varies[0] {
            let cells = pair(&row);
            varies = [cells[0] != start[0], varies[1] || cells[1] != start[1]];
        }
    }
    match start {
        [value, _] if terms > layout.id + 1 && varies == [false, true] => {
            Err(Error::IdColumn { column: layout.id, value })
        }
        _ => Ok(headers),
    }
}

fn is_comment(row: &Row) -> bool {
    row.cells().next().is_some_and(|cell| cell.starts_with('!'))
}

fn is_placeholder(cell: &str) -> bool {
    ["", "-", ".", "NA", "N/A", "#N/A", "NaN", "none", "null"]
        .iter()
        .any(|p| p.eq_ignore_ascii_case(cell))
}

struct Layout {
    id: usize,
    /// The first column with terms.
    terms: usize,
    /// The header of each column whose terms are not annotations.
    remarks: Vec<Option<String>>,
}

impl Layout {
    fn new(first: &Row, terms: usize, header: Option<&Row>, head: &[u8]) -> Result<Self, Error> {
        let is_evidence = |at| first.cell(at).is_ok_and(|cell| Evidence::find(cell).is_some());
        if (terms == 4 && is_evidence(6) || terms == 3 && is_evidence(5)) && first.cells().len() > 8
        {
            return Err(Error::line(
                first.line(),
                "this looks like GAF or GPAD, whose columns need tabs between them",
            ));
        }
        // R and pandas put row numbers first, under no name, and NCBI's gene2go the species.
        let unnamed = header.is_some_and(|row| row.cell(0).is_err());
        let numbered = unnamed && terms > 1 && first.number(0).is_ok();
        let terms_first = terms == 0 && first.cell(0).is_ok_and(|cell| words(cell).count() == 1);
        let id = usize::from(numbered || terms_first || head.starts_with(b"#tax_id"));
        Ok(Self { id, terms, remarks: Vec::new() })
    }

    /// Beside a column that is named after the ontology, such as `hpo_id`, terms under another name,
    /// such as `frequency` or `with`, say something about the annotation.
    fn named(mut self, header: Option<&Row>, ontology: &Ontology) -> Self {
        let is_ours = |name: &str| ontology.is_mentioned_in(name);
        if let Some(header) = header.filter(|header| header.cell(self.terms).is_ok_and(is_ours)) {
            let remark = |name: &str| (!name.is_empty() && !is_ours(name)).then(|| name.to_owned());
            self.remarks = header.cells().map(remark).collect();
        }
        self
    }

    fn add(&self, row: &Row, ontology: &Ontology, builder: &mut Builder) -> Result<(), Error> {
        // With a space after the id and commas between the terms, the first cell holds both.
        let (id, beside) = match row.id(self.id)? {
            cell if self.id == self.terms => cell.split_once(' ').unwrap_or((cell, "")),
            cell => (cell, ""),
        };
        let others = row.cells().enumerate().filter(|&(at, _)| at != self.id);
        let others = others.chain([(self.terms, beside)]);
        let mut terms = Vec::new();
        for (at, cell) in others.clone() {
            let found = words(cell).filter(|word| ontology.could_be_term(word));
            match self.remarks.get(at) {
                Some(Some(name)) => found.for_each(|_| builder.report.other_columns.count(name)),
                _ => terms.extend(found),
            }
        }
        if terms.is_empty() && self.id != self.terms {
            terms.extend(row.cell(self.terms).ok().filter(|cell| !is_placeholder(cell)));
        }
        let is_code =
            |cell: &&str| !cell.contains(char::is_lowercase) && Evidence::find(cell).is_some();
        let is_not = |cell: &str| (cell.starts_with("NOT") || cell == "not") && is_negation(cell);
        let symbol =
            row.cell(self.id + 1).ok().filter(|cell| self.id + 1 < self.terms && !is_not(cell));
        let annotation = Annotation {
            id,
            symbol: symbol.unwrap_or(""),
            evidence: row.cells().skip(self.terms.max(self.id) + 1).find(is_code).unwrap_or(""),
            negated: others.clone().any(|(_, cell)| is_not(cell)),
        };
        builder.add_with(annotation, terms);
        Ok(())
    }
}
