use std::{io::Write, ops::Range};

use protmetric_pairwise::{Element, Run, Scorer, Sense, Spares};

use super::{Error, phylip::NAME_WIDTH};
use crate::{
    Ids,
    table::{escape, push_floats},
};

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
    /// A NumPy array of floats. It holds no ids.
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
    is_f32: bool,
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
            is_f32: false,
            run,
        }
    }

    /// Writes only some rows, with or without the header. Such parts join into the whole file.
    #[must_use]
    pub fn part(self, rows: Range<usize>, header: bool) -> Self {
        Self { rows, header, ..self }
    }

    /// Rounds scores to `f32`, about seven digits, which halves the file and the memory.
    #[must_use]
    pub fn in_f32(self, is_f32: bool) -> Self {
        Self { is_f32, ..self }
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
        match self.is_f32 {
            true => self.write_as::<f32>(scorer, &mut out),
            false => self.write_as::<f64>(scorer, &mut out),
        }
    }

    fn write_as<T: Element>(&self, scorer: &dyn Scorer, out: &mut dyn Write) -> Result<(), Error> {
        let rows = self.row_ids.len();
        let hold = scorer.shape().is_symmetric() && self.rows.len() == rows && rows <= HELD;
        let held = hold.then(|| self.run.matrix::<T>(scorer)).transpose()?;
        let scorer = held.as_ref().map_or(scorer, |matrix| matrix);
        match self.format {
            Format::Tsv => self.write_tsv(scorer, out),
            Format::Phylip => self.write_phylip(scorer, out),
            #[cfg(feature = "npy")]
            Format::Npy => self.write_npy(scorer, held.as_ref(), out),
        }
    }

    /// Writes `header` if it is wanted, then what `encode` appends for each row.
    fn stream(
        &self,
        scorer: &dyn Scorer,
        out: &mut dyn Write,
        header: &[u8],
        encode: impl Fn(usize, &[f64], &mut Vec<u8>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        out.write_all(if self.header { header } else { &[] })?;
        let spares = Spares::default();
        let encode = |row, scores: &[f64]| {
            let mut bytes: Vec<u8> = spares.take().unwrap_or_default();
            bytes.clear();
            encode(row, scores, &mut bytes).map(|()| bytes)
        };
        self.run.stream(scorer, self.rows.clone(), encode, |_, bytes| {
            let bytes = bytes?;
            out.write_all(&bytes)?;
            spares.give(bytes);
            Ok(())
        })
    }

    fn write_tsv(&self, scorer: &dyn Scorer, out: &mut dyn Write) -> Result<(), Error> {
        let ids = ["id"].iter().chain(&self.column_ids).map(|id| escape(id));
        let header = ids.collect::<Vec<_>>().join("\t") + "\n";
        self.stream(scorer, out, header.as_bytes(), |row, scores, line| {
            self.push_line(line, &escape(self.row_ids[row]), b'\t', scores.iter().copied());
            Ok(())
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
        self.stream(scorer, out, format!("{:5}\n", ids.len()).as_bytes(), |row, scores, line| {
            if let Some(column) = scores.iter().position(|score| score.is_infinite()) {
                return Err(Error::Infinite { row: ids[row].into(), column: ids[column].into() });
            }
            let scores =
                scores.iter().enumerate().map(|(i, &score)| if i == row { 0.0 } else { score });
            self.push_line(line, &format!("{:NAME_WIDTH$}", ids[row]), b' ', scores);
            Ok(())
        })
    }

    #[cfg(feature = "npy")]
    fn write_npy<T: Element>(
        &self,
        scorer: &dyn Scorer,
        held: Option<&protmetric_pairwise::Matrix<T>>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        use bytemuck::cast_slice;
        use npyz::{AutoSerialize, WriterBuilder};

        let shape = [self.row_ids.len() as u64, self.column_ids.len() as u64];
        let dtype = if self.is_f32 { f32::default_dtype() } else { f64::default_dtype() };
        let options = npyz::WriteOptions::new_header_only().dtype(dtype);
        let header = options.shape(&shape).writer(Vec::new()).write_header_only()?;
        let Some(matrix) = held else {
            return self.stream(scorer, out, &header, |_, scores, bytes| {
                let row: Vec<_> = scores.iter().map(|&score| T::from_score(score)).collect();
                bytes.extend_from_slice(cast_slice(&row));
                Ok(())
            });
        };
        out.write_all(if self.header { &header } else { &[] })?;
        matrix.stream_rows(|rows| {
            self.run.check_cancelled()?;
            Ok(out.write_all(cast_slice(rows))?)
        })
    }

    /// Appends a line of text: its start, then each score behind `gap`.
    fn push_line(
        &self,
        line: &mut Vec<u8>,
        start: &str,
        gap: u8,
        scores: impl ExactSizeIterator<Item = f64>,
    ) {
        line.extend_from_slice(start.as_bytes());
        match self.is_f32 {
            true => push_floats(line, gap, scores.map(|score| score as f32)),
            false => push_floats(line, gap, scores),
        }
        line.push(b'\n');
    }
}
