use std::array::from_fn;

use fearless_simd::{Level, dispatch};
use ndarray::Array2;
use protmetric_pairwise::Pages;
use rayon::prelude::*;

use crate::{
    Error,
    lanes::{LANES, Lanes, for_each_with_scratch, zip},
};

/// A symmetric matrix of distances or kernel values between chosen nodes of a graph.
///
/// Rows and columns follow [`nodes`](Self::nodes). It holds one triangle, in strips of [`LANES`]
/// columns that reach down to the diagonal.
#[derive(Debug)]
pub struct Table {
    nodes: Vec<usize>,
    cells: Pages<Lanes>,
}

/// The number of rows in all strips before this one.
fn start(strip: usize) -> usize {
    strip * (strip + 1) / 2 * LANES
}

impl Table {
    /// Takes each pair from the column of its later node, so that no value depends on the others.
    ///
    /// `columns` fills a lane for each node that it is given, and has scratch space to do so.
    pub(crate) fn new(
        nodes: Vec<usize>,
        graph_size: usize,
        columns: impl Fn(&[usize], &mut [Lanes], &mut [Lanes]) + Sync,
    ) -> Result<Self, Error> {
        let mut cells = Pages::zeros(start(nodes.len().div_ceil(LANES)) as u128)?;
        let jobs = strips(&mut cells).into_iter().zip(nodes.chunks(LANES));
        for_each_with_scratch(jobs, 3 * graph_size, |(strip, sources), scratch| {
            let (panel, scratch) = scratch.split_at_mut(graph_size);
            columns(sources, panel, scratch);
            for (row, &node) in strip.iter_mut().zip(&nodes) {
                *row = panel[node];
            }
            let corner = strip.len() - LANES;
            for row in 0..LANES {
                for lane in 0..row {
                    strip[corner + row][lane] = strip[corner + lane][row];
                }
            }
        })?;
        Ok(Self { nodes, cells })
    }

    /// Replaces each Kst by `change(Kst, Kss, Ktt)`, and the diagonal by `diagonal`.
    pub(crate) fn map(
        mut self,
        diagonal: f64,
        change: impl Fn(f64, f64, f64) -> f64 + Sync,
    ) -> Self {
        let padded = self.nodes.len().next_multiple_of(LANES);
        let own: Vec<f64> = (0..padded).map(|at| self.cell(at, at)).collect();
        let level = Level::new();
        strips(&mut self.cells).into_par_iter().zip(own.as_chunks().0).for_each(
            |(strip, lanes)| {
                dispatch!(level, _ => map_strip(strip, &own, lanes, &change));
                let corner = strip.len() - LANES;
                (0..LANES).for_each(|lane| strip[corner + lane][lane] = diagonal);
            },
        );
        self
    }

    /// The nodes of the rows and of the columns, in ascending order.
    pub fn nodes(&self) -> &[usize] {
        &self.nodes
    }

    /// The value for two nodes of the graph, if the table holds both.
    pub fn between(&self, from: usize, to: usize) -> Option<f64> {
        let position = |node| self.nodes.binary_search(&node).ok();
        Some(self.cell(position(from)?, position(to)?))
    }

    /// The value at a row and a column. Panics outside the table.
    #[inline]
    pub fn at(&self, row: usize, column: usize) -> f64 {
        assert!(row.max(column) < self.nodes.len(), "({row}, {column}) is outside the table");
        self.cell(row, column)
    }

    #[inline]
    fn cell(&self, row: usize, column: usize) -> f64 {
        let (row, column) = (row.min(column), row.max(column));
        self.cells[start(column / LANES) + row][column % LANES]
    }

    /// Copies the [`LANES`] columns from `strip × LANES` on into `out`, which has a row for each node.
    /// Lanes past the last column hold anything. Panics outside the table.
    #[doc(hidden)]
    pub fn copy_strip(&self, strip: usize, out: &mut [Lanes]) {
        let (own, later) = out.split_at_mut(out.len().min((strip + 1) * LANES));
        own.copy_from_slice(&self.cells[start(strip)..][..own.len()]);
        for (rows, other) in later.chunks_mut(LANES).zip(strip + 1..) {
            let mirror = &self.cells[start(other) + strip * LANES..][..LANES];
            for (lane, row) in rows.iter_mut().enumerate() {
                *row = from_fn(|at| mirror[at][lane]);
            }
        }
    }

    /// The full square matrix, as an array.
    ///
    /// # Errors
    ///
    /// If the system refuses the memory.
    pub fn to_array(&self) -> Result<Array2<f64>, Error> {
        let n = self.nodes.len();
        let mut square = bytemuck::try_zeroed_vec(n * n)
            .map_err(|()| Error::Memory { bytes: 8 * (n * n) as u128 })?;
        let jobs = square.chunks_mut((n * LANES).max(1)).enumerate();
        for_each_with_scratch(jobs, n, |(strip, rows), columns| {
            self.copy_strip(strip, columns);
            for (lane, row) in rows.chunks_mut(n).enumerate() {
                row.iter_mut().zip(&*columns).for_each(|(cell, column)| *cell = column[lane]);
            }
        })?;
        Ok(Array2::from_shape_vec((n, n), square).expect("the square has n × n cells"))
    }
}

fn strips(mut cells: &mut [Lanes]) -> Vec<&mut [Lanes]> {
    (1..).map_while(|strip| cells.split_off_mut(..strip * LANES)).collect()
}

#[inline(always)]
fn map_strip(strip: &mut [Lanes], own: &[f64], lanes: &Lanes, f: impl Fn(f64, f64, f64) -> f64) {
    for (row, &own) in strip.iter_mut().zip(own) {
        *row = zip(*row, lanes, |value, other| f(value, own, other));
    }
}
