//! Scores that another program gave to pairs.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{BufRead, Read},
    num::NonZeroUsize,
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use protmetric::{
    Scorer,
    io::{self, Lines, Sample, matrix, table},
    pairwise::{Sense, Shape, from_fn},
};

use crate::{at_least_one, note};

type Pair = (usize, usize);

/// The flags that name a table of scores from another program.
#[derive(Clone, Debug, clap::Args)]
pub struct ScoreFile {
    /// Rows of two ids and a score; a matrix; BLAST, MMseqs2 or Foldseek tabular output; or DALI's summary
    #[arg(long, value_name = "TABLE")]
    pub scores: Option<PathBuf>,
    /// The column of the score, from 1 [default: the bit score of tabular output, or else 3]
    #[arg(long, value_name = "N", requires = "scores", value_parser = at_least_one)]
    score_column: Option<NonZeroUsize>,
    /// A small score means alike, as with E-values
    #[arg(long, requires = "scores")]
    scores_are_distances: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Bits,
    Z,
    Other,
}

/// The best score that a table gives to each pair of entities, in either direction.
#[derive(Clone, Debug)]
pub struct Scores {
    kind: Kind,
    sense: Sense,
    /// The earlier entity comes first. An entity may be listed with itself.
    best: BTreeMap<Pair, f64>,
}

impl ScoreFile {
    /// Reads the table, if one is named. Ids that `find` lacks are counted in a note.
    pub fn read(&self, find: impl Fn(&str) -> Option<usize>) -> Result<Option<Scores>> {
        let Some(path) = &self.scores else { return Ok(None) };
        let sense = if self.scores_are_distances { Sense::Distance } else { Sense::Similarity };
        let (mut best, mut unknown) = (BTreeMap::new(), BTreeSet::new());
        let mut add = |pair: [&str; 2], score: f64| {
            let found = pair.map(|id| {
                let found = find(id).or_else(|| find(structure_id(id)));
                unknown.extend((found.is_none() && !unknown.contains(id)).then(|| id.to_owned()));
                found
            });
            if let [Some(x), Some(y)] = found {
                let known = best.entry((x.min(y), x.max(y))).or_insert(score);
                *known = std::cmp::min_by(*known, score, |&a, &b| sense.order(a, b));
            }
        };
        let file = path.display();
        let kind = io::open(path).map_err(Into::into).and_then(|text| self.parse(text, &mut add));
        let kind = kind.with_context(|| file.to_string())?;

        let unknown = Vec::from_iter(unknown);
        let left_out =
            format!("{} ids are of no annotated entity: {}", unknown.len(), Sample(&unknown));
        ensure!(best.keys().any(|(x, y)| x != y), "{file}: no pair can be used; {left_out}");
        if !unknown.is_empty() {
            note(format!("{file}: {left_out}"));
        }
        let own = || best.iter().filter(|((x, y), _)| x == y).map(|(_, &score)| score);
        ensure!(
            sense == Sense::Distance || own().count() == 0 || own().any(|score| score != 0.0),
            "{file}: everything scores 0 against itself; give --scores-are-distances"
        );
        Ok(Some(Scores { kind, sense, best }))
    }

    fn parse(&self, mut text: impl BufRead, add: &mut dyn FnMut([&str; 2], f64)) -> Result<Kind> {
        let mut head = Vec::new();
        text.by_ref().take(1 << 20).read_to_end(&mut head)?;
        let text = head.chain(text);
        if String::from_utf8_lossy(&head).lines().take(9).any(|line| line.starts_with("# No:")) {
            return read_dali(text, add).map(|()| Kind::Z);
        }
        let first: Vec<_> = table::Reader::new(&head[..])?.take(2).flatten().collect();
        if self.score_column.is_none() && is_matrix(&first) {
            let read = matrix::read(text, Sense::Similarity)?;
            for (row, x) in read.row_ids.iter().enumerate() {
                let columns = read.column_ids.iter().enumerate();
                columns.for_each(|(column, y)| add([x, y], read.matrix.score(row, column)));
            }
            return Ok(Kind::Other);
        }

        let (mut chosen, mut problem) = (None, None);
        for row in table::Reader::new(text)? {
            let row = row?;
            let (column, kind) = chosen.unwrap_or_else(|| match self.score_column {
                Some(column) => (column.get() - 1, Kind::Other),
                None if (2..12).all(|at| row.number(at).is_ok()) => (11, Kind::Bits),
                None => (2, Kind::Other),
            });
            match row.number(column) {
                // Titles and headers stand above the first score.
                Err(error) if chosen.is_none() && row.line() <= 20 => problem = Some(error),
                score => {
                    add([row.id(0)?, row.id(1)?], score?);
                    chosen = Some((column, kind));
                }
            }
        }
        let Some((column, kind)) = chosen else {
            return Err(problem.unwrap_or(table::Error::Empty).into());
        };
        let alike = if self.scores_are_distances { "small" } else { "large" };
        note(format!("took column {} for the score, where {alike} means alike", column + 1));
        Ok(kind)
    }
}

/// Whether the first rows are a count alone or a header of `id` and ids, and then an id and numbers.
fn is_matrix(first: &[table::Row]) -> bool {
    let [header, row] = first else { return false };
    let counts = header.cells().len() == 1 && header.number(0).is_ok();
    counts
        || matches!(header.cell(0), Ok("id") | Err(_))
            && row.number(0).is_err() | (header.cell(1).ok() == row.cell(0).ok())
            && (1..row.cells().len()).all(|column| row.number(column).is_ok())
}

/// Under `# Query: 1pysA`, a hit reads `2: 1a8h-A 1.9 …`, with its Z-score third.
fn read_dali(text: impl BufRead, add: &mut dyn FnMut([&str; 2], f64)) -> Result<()> {
    let (mut lines, mut query) = (Lines::new(text), None);
    while let Some((number, line)) = lines.next_line()? {
        match String::from_utf8_lossy(line).split_whitespace().collect::<Vec<_>>()[..] {
            ["#", "Query:", name, ..] => query = Some(name.to_owned()),
            [rank, chain, z, ..] if rank.ends_with(':') => {
                // The later sections have a second chain here.
                let Some(z) = z.parse().ok().filter(|z: &f64| z.is_finite()) else { continue };
                let query =
                    query.as_ref().with_context(|| format!("line {number}: no `# Query:`"))?;
                add([query, &chain.replace('-', "")], z);
            }
            _ => {}
        }
    }
    Ok(())
}

/// The accession in `AF-P69905-F1-model_v4.cif`, or the name of any other structure's file.
fn structure_id(name: &str) -> &str {
    let predicted = name.strip_prefix("AF-").and_then(|rest| rest.split('-').next());
    let stem = || [".pdb", ".cif"].iter().find_map(|end| Some(name.split_once(end)?.0));
    predicted.or_else(stem).unwrap_or(name)
}

impl Scores {
    /// What the scores are, for an axis, and each pair of different entities with a finite one.
    ///
    /// Bit scores are divided by both self-scores, or they would mostly measure length.
    pub fn pairs(&self) -> (&'static str, Vec<(Pair, f64)>) {
        let listed =
            self.best.iter().filter(|((x, y), _)| x != y).map(|(&pair, &score)| (pair, score));
        let (listed, infinite): (Vec<_>, Vec<_>) = listed.partition(|(_, score)| score.is_finite());
        if !infinite.is_empty() {
            note(format!("left out {} pairs with an infinite score", infinite.len()));
        }
        match self.kind {
            Kind::Other => return ("Score", listed),
            Kind::Z => return ("DALI Z-score", listed),
            Kind::Bits => {}
        }
        let own = |item| self.best.get(&(item, item)).filter(|&&score| score > 0.0);
        let normalise =
            |&((x, y), score): &(_, f64)| Some(((x, y), score / (own(x)? * own(y)?).sqrt()));
        let normalised: Vec<_> = listed.iter().filter_map(normalise).collect();
        if normalised.is_empty() {
            note("the table has no self-hits, so its bit scores are not normalised for length");
            return ("Bit score", listed);
        } else if normalised.len() < listed.len() {
            note(format!(
                "left out {} pairs that lack a self-hit",
                listed.len() - normalised.len()
            ));
        }
        ("Normalised bit score", normalised)
    }

    /// A scorer of so many entities. A search lists only what it finds, so a pair that is not listed
    /// is least alike; but if the table never names one of the two, nothing says that they are
    /// unrelated, and the pair is most alike.
    pub fn scorer(&self, entities: usize) -> impl Scorer {
        let named = self.named();
        from_fn(Shape::Symmetric(entities), self.sense, move |x, y| {
            let searched = named.contains(&x) && named.contains(&y);
            let unlisted =
                self.sense.rank(if searched { f64::INFINITY } else { f64::NEG_INFINITY });
            self.best.get(&(x.min(y), x.max(y))).copied().unwrap_or(unlisted)
        })
    }

    /// The score from which a pair counts as related: 50 bits, a Z-score of 2, or for other scores
    /// the first that is more alike than the median pair.
    pub fn related(&self) -> f64 {
        match self.kind {
            Kind::Bits => 50.0,
            Kind::Z => 2.0,
            Kind::Other => {
                let ranks = self.best.iter().filter(|((x, y), _)| x != y);
                let mut ranks: Vec<_> = ranks.map(|(_, &score)| self.sense.rank(score)).collect();
                ranks.sort_by(f64::total_cmp);
                let named = self.named().len();
                let median = ranks.get(named * (named - 1) / 4).copied().unwrap_or(f64::INFINITY);
                self.sense.rank(*ranks.iter().rfind(|&&rank| rank < median).unwrap_or(&ranks[0]))
            }
        }
    }

    fn named(&self) -> BTreeSet<usize> {
        self.best.keys().flat_map(|&(x, y)| [x, y]).collect()
    }
}
