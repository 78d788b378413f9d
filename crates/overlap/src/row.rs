use std::{cmp::Reverse, sync::OnceLock};

use crate::{Error, Value};

/// Sums over all of one row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    /// Σ x.
    pub total: f64,
    /// Σ x², with the bits of the row's dot product with itself.
    pub squares: f64,
}

impl Moments {
    /// The moments of some values, and the largest magnitude among them.
    pub(crate) fn of<V: Value>(values: &[V]) -> Result<(Self, f64), Error> {
        let (mut total, mut squares, mut largest) = (0.0, 0.0, 0.0);
        for x in values.iter().map(|value| value.real()) {
            total += x;
            squares += x * x;
            largest = if x.abs() > largest { x.abs() } else { largest };
        }
        let fits = (largest * total).abs() < V::LIMIT && squares.is_finite();
        if fits {
            Ok((Self { total, squares }, largest))
        } else {
            Err(Error::TooLarge { total, largest })
        }
    }
}

/// A vector in the compact columns of one index, and for use only with that index.
#[derive(Clone, Debug)]
pub struct Row<V = u32> {
    pub(crate) columns: Vec<u32>,
    pub(crate) values: Vec<V>,
    /// These also cover the columns that the index lacks.
    pub(crate) moments: Moments,
    pub(crate) largest: f64,
    /// The largest value in a column that the index lacks.
    pub(crate) largest_unmatched: f64,
    ranked: OnceLock<Ranked>,
}

impl<V: Value> Row<V> {
    /// Keeps each value that `columns` gives a column for.
    pub(crate) fn new(
        columns: impl Iterator<Item = Option<u32>>,
        mut values: Vec<V>,
    ) -> Result<Self, Error> {
        let (moments, largest) = Moments::of(&values)?;
        let (mut kept, mut largest_unmatched) = (Vec::with_capacity(values.len()), 0_f64);
        for (position, column) in columns.enumerate() {
            let value = values[position];
            match column.filter(|_| value != V::default()) {
                Some(column) => {
                    values[kept.len()] = value;
                    kept.push(column);
                }
                None => largest_unmatched = largest_unmatched.max(value.real()),
            }
        }
        values.truncate(kept.len());
        Ok(Self {
            columns: kept,
            values,
            moments,
            largest,
            largest_unmatched,
            ranked: OnceLock::new(),
        })
    }

    /// Its total and its sum of squares.
    pub fn moments(&self) -> Moments {
        self.moments
    }

    #[inline(always)]
    pub(crate) fn entries(&self) -> impl Iterator<Item = (usize, V)> {
        self.columns.iter().zip(&self.values).map(|(&column, &value)| (column as usize, value))
    }
}

impl Row {
    /// Each count that the row has, from the largest down, with its columns in order.
    #[inline(always)]
    pub(crate) fn levels(&self) -> impl Iterator<Item = (u32, &[u32])> {
        let Ranked { levels, columns } = self.ranked.get_or_init(|| Ranked::new(self));
        levels.iter().map(|&(count, start, end)| (count, &columns[start as usize..end as usize]))
    }
}

#[derive(Clone, Debug)]
struct Ranked {
    /// A count, and where its columns start and end.
    levels: Vec<(u32, u32, u32)>,
    columns: Vec<u32>,
}

impl Ranked {
    fn new(row: &Row) -> Self {
        let mut entries: Vec<_> =
            row.values.iter().copied().zip(row.columns.iter().copied()).collect();
        entries.sort_by_key(|entry| Reverse(entry.0));
        let mut end = 0;
        let levels = entries.chunk_by(|a, b| a.0 == b.0).map(|level| {
            end += level.len() as u32;
            (level[0].0, end - level.len() as u32, end)
        });
        Self { levels: levels.collect(), columns: entries.iter().map(|entry| entry.1).collect() }
    }
}
