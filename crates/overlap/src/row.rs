use std::{cmp::Reverse, ops::Range, sync::OnceLock};

use crate::{Error, Value};

/// The total and the sum of squares of one vector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    /// Σ x.
    pub total: f64,
    /// Σ x², exactly equal to the vector's dot product with itself.
    pub squares: f64,
}

impl Moments {
    /// The moments of some values, and the largest magnitude among them.
    pub(crate) fn of<V: Value>(values: &[V]) -> Result<(Self, f64), Error> {
        let (mut total, mut squares, mut largest) = (0.0, 0.0, 0.0);
        if V::IS_COUNT {
            // Whole numbers may be added in any order, and so in vector registers.
            let counts = || values.iter().map(|value| value.count());
            let wide = || counts().map(u64::from);
            total = wide().sum::<u64>() as f64;
            squares = wide().fold(0, |sum: u64, x| sum.wrapping_add(x * x)) as f64;
            largest = counts().fold(0, u32::max).into();
        } else {
            for x in values.iter().map(|value| value.real()) {
                total += x;
                squares += x * x;
                largest = if x.abs() > largest { x.abs() } else { largest };
            }
        }
        let fits = (largest * total).abs() < V::LIMIT && squares.is_finite();
        if fits {
            Ok((Self { total, squares }, largest))
        } else {
            Err(Error::TooLarge { total, largest })
        }
    }
}

/// A vector in the column numbering of one index, and for use only with that index.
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
    /// Stands for a column that the index lacks.
    pub(crate) const ABSENT: u32 = u32::MAX;

    /// Keeps each value that is not 0, and whose column is not absent.
    pub(crate) fn new(mut columns: Vec<u32>, mut values: Vec<V>) -> Result<Self, Error> {
        let (moments, largest) = Moments::of(&values)?;
        let is_kept = |column: u32, value: V| (column != Self::ABSENT) & (value != V::default());
        let mut largest_unmatched = 0_f64;
        if !columns.iter().zip(&values).fold(true, |all, (&c, &value)| all & is_kept(c, value)) {
            let mut kept = 0;
            for position in 0..values.len() {
                let (column, value) = (columns[position], values[position]);
                (columns[kept], values[kept]) = (column, value);
                kept += usize::from(is_kept(column, value));
                let unmatched = if is_kept(column, value) { 0.0 } else { value.real() };
                largest_unmatched = largest_unmatched.max(unmatched);
            }
            columns.truncate(kept);
            values.truncate(kept);
        }
        Ok(Self { columns, values, moments, largest, largest_unmatched, ranked: OnceLock::new() })
    }

    /// Its total and its sum of squares.
    pub fn moments(&self) -> Moments {
        self.moments
    }

    #[inline(always)]
    pub(crate) fn entries(&self) -> impl Iterator<Item = (usize, V)> {
        self.columns.iter().zip(&self.values).map(|(&column, &value)| (column as usize, value))
    }

    /// The columns and values that lie in a range of columns.
    pub(crate) fn part(&self, columns: &Range<usize>) -> (&[u32], &[V]) {
        let find = |bound| self.columns.partition_point(|&column| (column as usize) < bound);
        let range = find(columns.start)..find(columns.end);
        (&self.columns[range.clone()], &self.values[range])
    }
}

impl Row {
    #[inline(always)]
    pub(crate) fn ranked(&self) -> &Ranked {
        self.ranked.get_or_init(|| Ranked::new(self))
    }
}

/// A row's columns by their counts.
#[derive(Clone, Debug)]
pub(crate) struct Ranked {
    /// A count, and where its columns start and end.
    levels: Vec<(u32, u32, u32)>,
    columns: Vec<u32>,
    /// The column and count of each entry that comes before the long levels.
    pub(crate) few: Vec<(u32, u32)>,
    first_long: usize,
}

impl Ranked {
    /// A level of so many columns repays a loop of its own.
    const LONG: u32 = 20;

    fn new(row: &Row) -> Self {
        // Nearly all counts are small, and are sorted by counting them. The others come first.
        const SMALL: u32 = 64;
        let bin = |count: u32| SMALL.saturating_sub(count) as usize;
        let mut ends = [0; SMALL as usize + 1];
        row.values.iter().for_each(|&count| ends[bin(count)] += 1);
        ends.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        let (mut columns, mut large) = (vec![0; row.values.len()], Vec::new());
        for (&count, &column) in row.values.iter().zip(&row.columns) {
            columns[ends[bin(count)] as usize] = column;
            ends[bin(count)] += 1;
            large.extend((count >= SMALL).then_some((count, column)));
        }
        large.sort_by_key(|entry| Reverse(entry.0));
        columns.iter_mut().zip(&large).for_each(|(column, entry)| *column = entry.1);

        let large = large.chunk_by(|a, b| a.0 == b.0).map(|level| (level[0].0, level.len() as u32));
        let small = (1..SMALL).rev().map(|count| (count, ends[bin(count)] - ends[bin(count) - 1]));
        let mut end = 0;
        let levels = large.chain(small).filter(|level| level.1 > 0).map(|(count, size)| {
            end += size;
            (count, end - size, end)
        });
        let levels: Vec<_> = levels.collect();
        let first_long = levels.iter().take_while(|level| level.2 - level.1 < Self::LONG).count();
        let mut ranked = Self { levels, columns, few: Vec::new(), first_long };
        let few = ranked.levels().take(first_long);
        ranked.few =
            few.flat_map(|(count, columns)| columns.iter().map(move |&c| (c, count))).collect();
        ranked
    }

    /// Each count that the row has, from the largest down, with its columns in order.
    #[inline(always)]
    pub(crate) fn levels(&self) -> impl Iterator<Item = (u32, &[u32])> {
        self.levels_from(0)
    }

    /// The levels that [`few`](Self::few) leaves.
    #[inline(always)]
    pub(crate) fn long_levels(&self) -> impl Iterator<Item = (u32, &[u32])> {
        self.levels_from(self.first_long)
    }

    #[inline(always)]
    fn levels_from(&self, first: usize) -> impl Iterator<Item = (u32, &[u32])> {
        let levels = self.levels[first..].iter();
        levels.map(|&(count, start, end)| (count, &self.columns[start as usize..end as usize]))
    }
}
