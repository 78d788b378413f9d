use rayon::prelude::*;
use sprs::CsVec;

use crate::{Error, Row, Value};

/// Numbers the columns of an index, in their order, so that tables follow the data and never the
/// dimension, which is 4·10¹⁵ for words of 12 letters.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    dimension: usize,
    /// The columns in use, where there are too many others to keep their own numbers.
    used: Option<Vec<usize>>,
}

impl Columns {
    pub(crate) fn all(dimension: usize) -> Self {
        Self { dimension, used: None }
    }

    /// The columns of some references, and their rows.
    pub(crate) fn of<V: Value>(vectors: Vec<CsVec<V>>) -> Result<(Self, Vec<Row<V>>), Error> {
        let dimension = vectors.first().map_or(0, CsVec::dim);
        let entries: usize = vectors.iter().map(CsVec::nnz).sum();
        let mut columns = Self::all(dimension);
        u32::try_from(vectors.len().max(entries.min(dimension))).map_err(|_| Error::TooMany)?;
        if dimension <= entries.saturating_mul(16).min(u32::MAX as usize) {
            let rows = columns.rows(vectors)?;
            return Ok((columns, rows));
        }

        // Sorting each entry's place along with it spares a search for its number afterwards.
        let codes = vectors.iter().flat_map(|vector| vector.indices());
        let mut sorted: Vec<(usize, usize)> = codes.copied().zip(0..).collect();
        sorted.par_sort_unstable_by_key(|entry| entry.0);
        let (mut numbers, mut used) = (vec![0; entries], Vec::new());
        for run in sorted.chunk_by(|a, b| a.0 == b.0) {
            run.iter().for_each(|&(_, place)| numbers[place] = used.len() as u32);
            used.push(run[0].0);
        }
        drop(sorted);
        columns.used = Some(used);
        let mut numbers = numbers.into_iter().map(Some);
        let rows = vectors.into_iter().map(|vector| {
            let (codes, values) = columns.open(vector)?;
            Row::new(numbers.by_ref().take(codes.len()), values)
        });
        let rows = rows.collect::<Result<_, _>>()?;
        Ok((columns, rows))
    }

    pub(crate) fn width(&self) -> usize {
        self.used.as_ref().map_or(self.dimension, Vec::len)
    }

    pub(crate) fn rows<V: Value>(&self, vectors: Vec<CsVec<V>>) -> Result<Vec<Row<V>>, Error> {
        let row = |vector| {
            let (codes, values) = self.open(vector)?;
            let codes = codes.into_iter();
            match &self.used {
                None => Row::new(
                    codes.map(|code| (code < self.dimension).then_some(code as u32)),
                    values,
                ),
                Some(used) => {
                    Row::new(codes.map(|code| Some(used.binary_search(&code).ok()? as u32)), values)
                }
            }
        };
        vectors.into_par_iter().map(row).collect()
    }

    /// No references at all have dimension 0, and suit any query.
    fn open<V>(&self, vector: CsVec<V>) -> Result<(Vec<usize>, Vec<V>), Error> {
        match vector.dim() {
            found if found == self.dimension || self.dimension == 0 => {
                Ok(vector.into_raw_storage())
            }
            found => Err(Error::Dimensions(self.dimension, found)),
        }
    }
}
