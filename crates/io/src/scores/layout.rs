//! The standard layouts of scores, and what a score's heading says about it.

use std::io::BufRead;

use protmetric_pairwise::Sense;

use super::{Options, Unit};
use crate::{
    pairs,
    table::{Error, Reader, Role, Row, Table},
};

const BITS: &str = "bitscore bits";
const Z: &str = "zscore z";
const E_VALUES: &str = "evalue eval expect expectedvalue pvalue";
/// The column of a pair's score.
pub const SCORE: Role =
    Role::new("scores", &["score value similarity distance", BITS, Z, "*tmscore", E_VALUES]);

/// BLAST's `-outfmt 6`, which DIAMOND, MMseqs2 and Foldseek write too.
const BLAST: &str =
    "query target pident length mismatch gapopen qstart qend tstart tend evalue bits";
const FOLDSEEK_SERVER: &str =
    "query target pident length mismatch gapopen qstart qend tstart tend prob evalue bits";

pub(super) fn unit(heading: &str) -> Unit {
    match (Role::new("", &[BITS]).matches(heading), Role::new("", &[Z]).matches(heading)) {
        (true, _) => Unit::Bits,
        (_, true) => Unit::Z,
        _ => Unit::Other,
    }
}

/// Which way the scores under a heading run, if it says.
pub(super) fn sense(heading: &str) -> Option<Sense> {
    let distances = Role::new("", &[E_VALUES, "*distance dist rmsd"]).matches(heading);
    let similarities = Role::new("", &[BITS, Z, "*tmscore *similarity *identity pident"]);
    distances
        .then_some(Sense::Distance)
        .or(similarities.matches(heading).then_some(Sense::Similarity))
}

/// The columns of the two ids, and of the score.
pub(super) fn columns(
    table: &mut Table<impl BufRead>,
    options: &Options,
    is_known: impl Fn(&str) -> bool,
) -> Result<([usize; 2], usize), Error> {
    let all = table.columns();
    let first = all.first().copied().unwrap_or(0);
    if table.headed(SCORE, &all).is_empty()
        && let Some((first, headings)) =
            [first, 0].into_iter().find_map(|at| Some((at, search_layout(table, at)?)))
    {
        table.head(first, headings);
    }
    let ids = pairs::choose(table, options.id_columns.as_ref(), is_known)?;
    let mut others = table.columns();
    others.retain(|column| !ids.contains(column));
    let numeric: Vec<_> = others.iter().copied().filter(|&at| table.is_numeric(at)).collect();
    // A search's `score` is the raw one, which the bit score makes comparable.
    let bits = table.headed(Role::new("", &[BITS]), &others);
    let candidates =
        [bits, table.headed(SCORE, &others), numeric].into_iter().find(|c| !c.is_empty());
    Ok((ids, table.choose(SCORE, options.column.as_ref(), &candidates.unwrap_or(others))?))
}

/// The headings of a search's tabular output that starts in column `first`, if its values fit them.
fn search_layout(table: &Table<impl BufRead>, first: usize) -> Option<&'static str> {
    let all =
        |at, is: fn(f64) -> bool| table.sample().all(|row| row.number(first + at).is_ok_and(is));
    let any = |at, is: fn(&str) -> bool| table.values(first + at).any(is);
    let is_search = table.sample().next().is_some()
        && (2..12).all(|at| table.is_numeric(first + at))
        && (3..10).all(|at| !any(at, |cell| cell.parse().is_ok_and(|n: f64| n.fract() != 0.0)))
        && any(10, |cell| !cell.parse().is_ok_and(|length: u32| length > 0));
    let has_e_values = any(11, |cell| cell.parse().is_ok_and(|n: f64| n > 0.0 && n < 1.0));
    let has_coordinates = any(17, |cell| cell.contains(','));
    match has_e_values || has_coordinates {
        _ if !is_search => None,
        true if all(10, |probability| probability <= 1.0) && all(12, f64::is_finite) => {
            Some(FOLDSEEK_SERVER)
        }
        _ => (!has_e_values).then_some(BLAST),
    }
}

pub(super) fn is_dali(head: &[u8]) -> bool {
    String::from_utf8_lossy(head).lines().take(9).any(|line| line.starts_with("# No:"))
}

/// Whether the text starts with PHYLIP's count, or with a header of ids above an id and numbers.
pub(super) fn is_matrix(head: &[u8]) -> bool {
    let rows: Vec<_> = Reader::new(head).into_iter().flatten().take(5).flatten().collect();
    let is_start = |header: &Row, row: &Row| {
        let names_row = header.cells().any(|id| row.cell(0).is_ok_and(|first| first == id));
        let has_corner = matches!(header.cell(0), Ok("id") | Err(_)) && row.number(0).is_err();
        (names_row || has_corner)
            && header.number(0).is_err()
            && (1..row.width()).all(|at| row.number(at).is_ok() || row.cell(at).is_err())
    };
    rows.first().is_some_and(|row| row.width() == 1 && row.number(0).is_ok())
        || rows.windows(2).any(|two| two[0].width() > 1 && is_start(&two[0], &two[1]))
}
