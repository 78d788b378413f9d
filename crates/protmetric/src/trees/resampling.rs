//! The draws of a bootstrap.

use std::ops::Range;

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Error, Resample};
use crate::{
    pairwise::{Properties, check_memory},
    phylo::{NeighborJoining, Node, Tree},
};

/// Short sequences take shorter blocks, or every draw would be the whole of them.
const FEWEST_BLOCKS: usize = 4;

/// The settings of a bootstrap.
///
/// Each replicate draws blocks of alignment columns, the same for all sequences. They start
/// anywhere and run round the end (the circular block bootstrap). Neighbouring columns share
/// k-mers and errors of alignment, so drawing them singly would overstate support.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resampling {
    /// How many trees to build; 100 by default.
    pub replicates: usize,
    /// The same seed draws the same blocks.
    pub seed: u64,
    /// The length of a block, in residues or k-mers; 20 by default. It is capped at a quarter of a
    /// typical sequence's length.
    pub block: usize,
}

impl Default for Resampling {
    fn default() -> Self {
        Self { replicates: 100, seed: 0, block: 20 }
    }
}

impl Resampling {
    /// What can be refused before any work is done.
    pub(super) fn check(self, leaves: usize) -> Result<(), Error> {
        let nodes = (2 * leaves as u128).saturating_mul(self.replicates as u128);
        check_memory(nodes.saturating_mul(size_of::<Node>() as u128))
            .map_err(Error::TooManyReplicates)?;
        if self.block == 0 { Err(Error::EmptyBlock) } else { Ok(()) }
    }

    /// The tree of each replicate. The replicates take turns among the tables, and `build` gets
    /// the table's position, the draw, and the names in the draw's order.
    pub(super) fn trees(
        self,
        tables: &[Table],
        names: &[&str],
        build: impl Fn(usize, &Draw, &[&str]) -> Result<Tree, Error> + Sync,
    ) -> Result<Vec<Tree>, Error> {
        let replicate = |number: usize| {
            let table = number % tables.len();
            let draw = tables[table].draw(self.seed, number);
            build(table, &draw, &Vec::from_iter(draw.order.iter().map(|&row| names[row])))
        };
        // A thread that waits inside one replicate starts another, so only batches bound memory.
        let fits = |&trees: &usize| {
            check_memory(2 * trees as u128 * NeighborJoining::memory(names.len())).is_ok()
        };
        let batch = (1..=4 * rayon::current_num_threads()).rev().find(fits).unwrap_or(1);
        let mut trees = Vec::with_capacity(self.replicates);
        for first in (0..self.replicates).step_by(batch) {
            let numbers = (first..self.replicates.min(first + batch)).into_par_iter();
            trees.extend(numbers.map(replicate).collect::<Result<Vec<_>, _>>()?);
        }
        Ok(trees)
    }
}

/// Where the rows of a table have cells.
pub(super) struct Table {
    width: usize,
    /// The cells of the median row.
    pub typical: usize,
    /// In columns.
    block: usize,
    /// For each row, its columns that are no gaps.
    filled: Vec<Vec<u32>>,
}

/// One replicate.
pub(super) struct Draw {
    blocks: Vec<Range<usize>>,
    /// The rows, shuffled. Otherwise every replicate would break ties alike, and give full
    /// support to splits that nothing speaks for.
    pub order: Vec<usize>,
    seed: u64,
}

impl Draw {
    /// The blocks of a row of cells, in which a share of them start elsewhere.
    pub fn of<'a, C>(&self, row: usize, cells: &'a [C], own_share: f64) -> Vec<&'a [C]> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(row as u64);
        let take = |block: &Range<usize>| {
            let is_own = own_share > 0.0 && random.random::<f64>() < own_share;
            let last = (cells.len() - block.len()) as u64;
            let start = if is_own { random.random_range(0..=last) as usize } else { block.start };
            &cells[start..start + block.len()]
        };
        self.blocks.iter().map(take).collect()
    }
}

impl Table {
    /// For blocks of the size asked for in the median row, for a measure with these properties.
    pub fn new<T: Resample + ?Sized>(
        rows: &[Vec<T::Cell>],
        asked: usize,
        measure: &Properties,
    ) -> Result<Self, Error> {
        let width = rows.first().map_or(0, Vec::len);
        if let Some(other) = rows.iter().find(|row| row.len() != width) {
            return Err(Error::Ragged(width, other.len()));
        }
        let filled = |row: &Vec<T::Cell>| {
            (0..).zip(row).filter(|(_, cell)| !T::is_gap(cell)).map(|(column, _)| column).collect()
        };
        let filled: Vec<Vec<u32>> = rows.iter().map(filled).collect();
        let mut lengths: Vec<_> = filled.iter().map(Vec::len).collect();
        lengths.sort_unstable();
        let median = lengths.get(rows.len() / 2).map_or(1, |&median| median.max(1));
        let cells = T::block(asked.min(median.div_ceil(FEWEST_BLOCKS)), measure);
        Ok(Self {
            width,
            typical: median,
            block: (cells.min(median) * width / median).max(1),
            filled,
        })
    }

    pub fn draw(&self, seed: u64, replicate: usize) -> Draw {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(replicate as u64);
        let (mut blocks, mut times) = (Vec::new(), vec![0; self.width]);
        let mut add = |start: usize, length: usize, times: &mut [usize]| {
            let end = start + length;
            for run in [start..end.min(self.width), 0..end.saturating_sub(self.width)] {
                times[run.clone()].iter_mut().for_each(|count| *count += 1);
                blocks.extend(Some(run).filter(|run| !run.is_empty()));
            }
        };
        for done in (0..self.width).step_by(self.block) {
            let start = random.random_range(0..self.width as u64) as usize;
            add(start, self.block.min(self.width - done), &mut times);
        }
        // A fragment that the draw has missed would fall anywhere, and cost every split its support.
        for own in &self.filled {
            while 4 * own.iter().map(|&column| times[column as usize]).sum::<usize>() < own.len() {
                let middle = own[random.random_range(0..own.len() as u64) as usize] as usize;
                add(middle.saturating_sub(self.block / 2), self.block, &mut times);
            }
        }
        let mut order: Vec<_> = (0..self.filled.len()).collect();
        order.shuffle(&mut random);
        Draw { blocks, order, seed: random.random() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Sequence;

    #[test]
    fn a_draw_holds_as_many_columns_and_each_is_equally_likely() {
        let table = Table::new::<Sequence>(&[vec![b'A'; 17]], 4, &Properties::distance()).unwrap();
        let mut times = [0; 17];
        for replicate in 0..1000 {
            table.draw(0, replicate).blocks.into_iter().flatten().for_each(|at| times[at] += 1);
        }
        assert_eq!(times.iter().sum::<usize>(), 17_000);
        assert!(times.iter().all(|times| (900..1100).contains(times)), "{times:?}");
    }

    #[test]
    fn no_draw_misses_a_fragment() {
        let fragment = [vec![b'-'; 500], vec![b'A'; 12], vec![b'-'; 88]].concat();
        let table =
            Table::new::<Sequence>(&[vec![b'A'; 600], fragment], 20, &Properties::distance())
                .unwrap();
        for replicate in 0..100 {
            let columns = table.draw(0, replicate).blocks.into_iter().flatten();
            assert!(columns.filter(|column| (500..512).contains(column)).count() >= 3);
        }
    }
}
