use std::{io::Write, ops::Range};

use protmetric_pairwise::{Run, Scorer, Sense};

use super::{Error, phylip::NAME_WIDTH};
use crate::{Ids, table::escape};

/// Up to this size a symmetric matrix is held, in 400 MB at most, to score each pair only once.
const HELD: usize = 10_000;

/// The file format of a matrix. Numbers read back exactly in each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A header of `id` and the column ids, then each row's id and scores.
    #[default]
    Tsv,
    /// Square PHYLIP, with whole names padded to 10 characters. PHYLIP's own programs need
    /// [`strict_names`](super::strict_names) as the ids.
    Phylip,
    /// A NumPy array of float64. It holds no ids.
    #[cfg(feature = "npy")]
    Npy,
}

/// Writes a scorer's matrix, scoring and formatting rows on all threads as it goes.
#[derive(Clone, Debug)]
pub struct Writer<'a> {
    format: Format,
    row_ids: Vec<&'a str>,
    column_ids: Vec<&'a str>,
    rows: Range<usize>,
    header: bool,
    run: Run<'a>,
}

impl<'a> Writer<'a> {
    /// A writer of the whole matrix. For one collection, give its ids twice.
    pub fn new<S: AsRef<str>>(format: Format, row_ids: &'a [S], column_ids: &'a [S]) -> Self {
        let list = |ids: &'a [S]| ids.iter().map(S::as_ref).collect();
        let (rows, run) = (0..row_ids.len(), Run::new());
        Self {
            format,
            row_ids: list(row_ids),
            column_ids: list(column_ids),
            rows,
            header: true,
            run,
        }
    }

    /// Writes only some rows, with or without the header. Such parts join into the whole file.
    #[must_use]
    pub fn part(self, rows: Range<usize>, header: bool) -> Self {
        Self { rows, header, ..self }
    }

    /// Reports progress and takes cancellation through `run`.
    #[must_use]
    pub fn with_run(self, run: Run<'a>) -> Self {
        Self { run, ..self }
    }

    /// Writes the scores.
    ///
    /// # Errors
    ///
    /// If the ids repeat or do not fit the scorer, the format cannot hold the scores, or scoring
    /// or writing fails.
    pub fn write(&self, scorer: &dyn Scorer, mut out: impl Write) -> Result<(), Error> {
        let (rows, columns, shape) = (self.row_ids.len(), self.column_ids.len(), scorer.shape());
        if (rows, columns) != (shape.rows(), shape.columns()) {
            return Err(Error::IdCount { rows, columns, shape });
        }
        Ids::new(&self.row_ids)?;
        Ids::new(&self.column_ids)?;
        let hold = shape.is_symmetric() && self.rows.len() == rows && rows <= HELD;
        let held = hold.then(|| self.run.matrix::<f64>(scorer)).transpose()?;
        let scorer = held.as_ref().map_or(scorer, |matrix| matrix);
        match self.format {
            Format::Tsv => self.write_tsv(scorer, &mut out),
            Format::Phylip => self.write_phylip(scorer, &mut out),
            #[cfg(feature = "npy")]
            Format::Npy => self.write_npy(scorer, &mut out),
        }
    }

    /// Writes `header` if it is wanted, then what `encode` makes of each row.
    fn stream(
        &self,
        scorer: &dyn Scorer,
        out: &mut dyn Write,
        header: &[u8],
        encode: impl Fn(usize, &[f64]) -> Result<Vec<u8>, Error> + Sync,
    ) -> Result<(), Error> {
        out.write_all(if self.header { header } else { &[] })?;
        self.run.stream(scorer, self.rows.clone(), encode, |_, bytes| Ok(out.write_all(&bytes?)?))
    }

    fn write_tsv(&self, scorer: &dyn Scorer, out: &mut dyn Write) -> Result<(), Error> {
        let ids = ["id"].iter().chain(&self.column_ids).map(|id| escape(id));
        let header = ids.collect::<Vec<_>>().join("\t") + "\n";
        self.stream(scorer, out, header.as_bytes(), |row, scores| {
            Ok(line(&escape(self.row_ids[row]), b'\t', scores.iter().copied()))
        })
    }

    fn write_phylip(&self, scorer: &dyn Scorer, out: &mut dyn Write) -> Result<(), Error> {
        let ids = &self.row_ids;
        if !scorer.shape().is_symmetric() || scorer.sense() != Sense::Distance {
            return Err(Error::NotSymmetricDistance);
        }
        // A space can be read back only if every name can be told by its columns.
        let strict = ids.iter().all(|id| id.chars().count() <= NAME_WIDTH);
        let breaks = |c: char| c.is_whitespace() && !(strict && c == ' ');
        if let Some(id) = ids.iter().find(|id| id.trim().is_empty() || id.contains(breaks)) {
            return Err(Error::Name(id.to_string()));
        }
        self.stream(scorer, out, format!("{:5}\n", ids.len()).as_bytes(), |row, scores| {
            if let Some(column) = scores.iter().position(|score| score.is_infinite()) {
                return Err(Error::Infinite { row: ids[row].into(), column: ids[column].into() });
            }
            let scores =
                scores.iter().enumerate().map(|(i, &score)| if i == row { 0.0 } else { score });
            Ok(line(&format!("{:NAME_WIDTH$}", ids[row]), b' ', scores))
        })
    }

    #[cfg(feature = "npy")]
    fn write_npy(&self, scorer: &dyn Scorer, out: &mut dyn Write) -> Result<(), Error> {
        use npyz::{AutoSerialize, WriterBuilder};

        let shape = [self.row_ids.len() as u64, self.column_ids.len() as u64];
        let options = npyz::WriteOptions::new_header_only().dtype(f64::default_dtype());
        let header = options.shape(&shape).writer(Vec::new()).write_header_only()?;
        let encode = |_, scores: &[f64]| Ok(scores.iter().flat_map(|s| s.to_ne_bytes()).collect());
        self.stream(scorer, out, &header, encode)
    }
}

/// A line of text: its start, then each score behind `gap`.
fn line(start: &str, gap: u8, scores: impl ExactSizeIterator<Item = f64>) -> Vec<u8> {
    let mut line = Vec::with_capacity(start.len() + 21 * scores.len());
    line.extend_from_slice(start.as_bytes());
    for score in scores {
        line.push(gap);
        crate::table::push_number(&mut line, score);
    }
    line.push(b'\n');
    line
}
