//! Scores that another program gave to pairs: BLAST, MMseqs2, Foldseek, DALI, a table or a matrix.
//!
//! ```
//! use protmetric_io::{Ids, scores::{self, Options, Unit}};
//!
//! let ids = Ids::new(["a", "b"])?;
//! let text = "# Fields: query id, subject id, evalue, bit score\nb\ta\t1e-20\t90\n";
//! let scores = scores::read(text.as_bytes(), &Options::default(), |id| ids.find(id))?.value;
//! assert_eq!((scores.unit(), scores.pairs().collect()), (Unit::Bits, vec![((0, 1), 90.0)]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod best;
mod layout;

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{BufRead, Read},
};

pub use best::{Scores, Unit};
pub use layout::SCORE;
use protmetric_pairwise::{Scorer, Sense};

use crate::{
    Lines, matrix,
    table::{self, Column, Joined, Reader, Role, Row, Table},
};

/// How to read a file of scores, where its header and layout do not say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The columns of the two ids.
    pub id_columns: Option<[Column; 2]>,
    /// The column of the score.
    pub column: Option<Column>,
    /// Whether a small score means alike. A column that is headed as E-values or distances says so itself.
    pub are_distances: bool,
}

/// Why scores could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error(transparent)]
    Matrix(#[from] matrix::Error),
    #[error("a small score means alike here, since {0}")]
    AreDistances(String),
    #[error("a large score means alike here, since {0}")]
    AreSimilarities(String),
}

/// Reads the best score of each pair of ids that `find` knows. The layout is known by its content.
///
/// # Errors
///
/// If it is unclear which column holds the score, a score is no number, no pair is known, or the
/// scores run the other way than `options` say.
pub fn read(
    mut text: impl BufRead,
    options: &Options,
    find: impl Fn(&str) -> Option<usize>,
) -> Result<Joined<Scores>, Error> {
    let mut head = Vec::new();
    text.by_ref().take(1 << 20).read_to_end(&mut head)?;
    let text = head.chain(text);
    let sense = if options.are_distances { Sense::Distance } else { Sense::Similarity };
    // Foldseek's server follows a target's id with its description.
    let find = |id: &str| find(id).or_else(|| find(id.split_once(' ')?.0));
    let mut scores = Scores { unit: Unit::Other, sense, best: BTreeMap::new() };
    let (mut unknown, mut header_lines, mut choice) = (BTreeSet::new(), 0, None);
    let mut add = |scores: &mut Scores, pair: [&str; 2], score: f64| {
        let found = pair.map(|id| {
            let found = find(id);
            unknown.extend((found.is_none() && !unknown.contains(id)).then(|| id.to_owned()));
            found
        });
        if let [Some(x), Some(y)] = found {
            scores.add(x, y, score);
        }
    };

    let mut is_stated = false;
    if layout::is_dali(&head) {
        if options.are_distances {
            return Err(Error::AreSimilarities("these are DALI's Z-scores".into()));
        }
        scores.unit = Unit::Z;
        read_dali(text, |pair, z| add(&mut scores, pair, z))?;
    } else if options.column.is_none() && layout::is_matrix(&head) {
        let read = matrix::read(text, sense)?;
        for (row, x) in read.row_ids.iter().enumerate() {
            for (column, y) in read.column_ids.iter().enumerate() {
                add(&mut scores, [x, y], read.matrix.score(row, column));
            }
        }
    } else {
        let is_known = |id: &str| find(id).is_some();
        let is_data =
            |row: &Row| row.cells().any(is_known) && !row.cells().any(|c| SCORE.matches(c));
        // PSI-BLAST closes a query's hits with this line.
        let rows = Reader::ignoring(text, &["Search has CONVERGED!"])?;
        let mut table = Table::new(rows, &[Role::X, Role::Y, SCORE], is_data)?;
        let ([x, y], column) = layout::columns(&mut table, options, is_known)?;
        let (heading, described) = (table.heading(column), table.describe(column));
        match layout::sense(heading) {
            Some(Sense::Similarity) if options.are_distances => {
                return Err(Error::AreSimilarities(format!("they are in column {described}")));
            }
            Some(sense) => (scores.sense, is_stated) = (sense, true),
            None => {}
        }
        scores.unit = if options.column.is_some() { Unit::Other } else { layout::unit(heading) };
        let alike = if scores.sense == Sense::Distance { "small" } else { "large" };
        choice = Some(format!("{described} for the scores, where {alike} means alike"));
        header_lines = table.above().len();
        for row in table {
            let row = row?;
            add(&mut scores, [row.id(x)?, row.id(y)?], row.number(column)?);
        }
    }

    let unknown = Vec::from_iter(unknown);
    if scores.pairs().next().is_none() {
        return Err(table::Error::NoJoin { unknown }.into());
    }
    if !is_stated {
        check_sense(&scores, options.column.is_some())?;
    }
    Ok(Joined { value: scores, unknown, header_lines, choice })
}

/// Scores that are read the wrong way round would make the closest pairs look unrelated.
fn check_sense(scores: &Scores, is_chosen: bool) -> Result<(), Error> {
    let (mut compared, mut reversed, mut nonzero, mut tiny) = (0, 0, 0, 0);
    for ((x, y), score) in scores.pairs() {
        for &own in [x, y].iter().filter_map(|&item| scores.best.get(&(item, item))) {
            compared += 1;
            reversed += usize::from(scores.sense.order(score, own).is_lt());
        }
        nonzero += usize::from(score != 0.0);
        tiny += usize::from(score > 0.0 && score < 1e-9);
    }
    let why = || "most ids would be less like themselves than like others".into();
    match (scores.sense, 2 * reversed > compared) {
        (Sense::Similarity, true) => Err(Error::AreDistances(why())),
        (Sense::Distance, true) => Err(Error::AreSimilarities(why())),
        (Sense::Similarity, false) if !is_chosen && 10 * tiny > nonzero => {
            Err(Error::AreDistances("many are as tiny as only E-values are".into()))
        }
        _ => Ok(()),
    }
}

/// Under `# Query: 1pysA`, a hit reads `2: 1a8h-A 1.9 …`, with its Z-score third.
fn read_dali(text: impl BufRead, mut add: impl FnMut([&str; 2], f64)) -> Result<(), table::Error> {
    let (mut lines, mut query) = (Lines::new(text), None);
    while let Some((line, text)) = lines.next_line()? {
        match String::from_utf8_lossy(text).split_whitespace().collect::<Vec<_>>()[..] {
            ["#", "Query:", name, ..] => query = Some(name.to_owned()),
            [rank, chain, z, ..] if rank.ends_with(':') => {
                // The later sections have a second chain here.
                let Some(z) = z.parse().ok().filter(|z: &f64| z.is_finite()) else { continue };
                let problem = || "a hit comes before any `# Query:`".into();
                let query =
                    query.as_ref().ok_or_else(|| table::Error::Row { line, problem: problem() })?;
                add([query, &chain.replace('-', "")], z);
            }
            _ => {}
        }
    }
    Ok(())
}
