use fearless_simd::{Level, Simd, dispatch};
use ndarray::Array2;
use protmetric_pairwise::Pages;

use crate::{
    Error,
    lanes::{LANES, Lanes, for_each_with_scratch, max, transpose, zip},
};

/// A symmetric matrix of distances or kernel values between chosen nodes of a graph.
///
/// Rows and columns follow [`nodes`](Self::nodes). It holds one triangle, in strips of [`LANES`]
/// columns that reach down to the diagonal.
#[derive(Debug)]
pub struct Table {
    nodes: Vec<usize>,
    cells: Pages<Lanes>,
    /// The diagonal of the cells, padded to whole strips.
    own: Vec<f64>,
    view: View,
}

/// What the cells of a kernel become as they are read, which saves a pass over them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct View {
    pub cosine: bool,
    pub distance: bool,
}

impl View {
    /// The value of two different nodes, from Kst, Kss and Ktt.
    #[inline(always)]
    fn of(self, mut st: f64, mut ss: f64, mut tt: f64) -> f64 {
        if self.cosine {
            let norms = (ss * tt).sqrt();
            (st, ss, tt) =
                (if norms > 0.0 { (st / norms).clamp(-1.0, 1.0) } else { 0.0 }, 1.0, 1.0);
        }
        if self.distance { max(ss + tt - 2.0 * st, 0.0).sqrt() } else { st }
    }

    /// The value of a node with itself.
    fn diagonal(self, ss: f64) -> f64 {
        match self {
            Self { distance: true, .. } => 0.0,
            Self { cosine: true, .. } => 1.0,
            _ => ss,
        }
    }

    /// Changes the cells of a strip's columns, from the first row on, into their values.
    #[inline(always)]
    fn apply(self, own: &[f64], strip: usize, rows: &mut [Lanes]) {
        let lanes = &own.as_chunks().0[strip];
        // With constant fields, each loop has no branch.
        match (self.cosine, self.distance) {
            (false, false) => return,
            (false, true) => Self { cosine: false, distance: true }.map(own, lanes, rows),
            (true, false) => Self { cosine: true, distance: false }.map(own, lanes, rows),
            (true, true) => Self { cosine: true, distance: true }.map(own, lanes, rows),
        }
        for (lane, row) in rows[strip * LANES..].iter_mut().take(LANES).enumerate() {
            row[lane] = self.diagonal(lanes[lane]);
        }
    }

    #[inline(always)]
    fn map(self, own: &[f64], lanes: &Lanes, rows: &mut [Lanes]) {
        for (row, &own) in rows.iter_mut().zip(own) {
            *row = zip(*row, lanes, |value, other| self.of(value, own, other));
        }
    }
}

/// The number of rows in all strips before this one.
fn start(strip: usize) -> usize {
    strip * (strip + 1) / 2 * LANES
}

impl Table {
    /// Takes each pair from the column of its later node, so that no value depends on the others.
    ///
    /// `columns` fills a lane for each node that it is given, and has scratch space to do so.
    ///
    /// # Errors
    ///
    /// If the system refuses the memory.
    #[doc(hidden)]
    pub fn new(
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
        let diagonal = |at: usize| cells[start(at / LANES) + at][at % LANES];
        let own = (0..nodes.len().next_multiple_of(LANES)).map(diagonal).collect();
        Ok(Self { nodes, cells, own, view: View::default() })
    }

    pub(crate) fn seen_as(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Lets `change` rewrite each strip of columns down to the diagonal, with so many rows of scratch space.
    ///
    /// # Errors
    ///
    /// If the system refuses the memory.
    #[doc(hidden)]
    pub fn rewrite(
        mut self,
        scratch: usize,
        change: impl Fn(usize, &mut [Lanes], &mut [Lanes]) + Sync,
    ) -> Result<Self, Error> {
        let (view, level, size) = (std::mem::take(&mut self.view), Level::new(), self.nodes.len());
        let jobs = strips(&mut self.cells).into_iter().enumerate();
        for_each_with_scratch(jobs, scratch, |(strip, rows), scratch| {
            dispatch!(level, _ => view.apply(&self.own, strip, rows));
            change(strip, &mut rows[..size.min((strip + 1) * LANES)], scratch);
        })?;
        Ok(self)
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
        let cell = self.cells[start(column / LANES) + row][column % LANES];
        if row == column {
            self.view.diagonal(cell)
        } else {
            self.view.of(cell, self.own[row], self.own[column])
        }
    }

    /// Copies the [`LANES`] columns from `strip × LANES` on into `out`, which has a row for each node.
    /// Lanes past the last column hold anything. Panics outside the table.
    #[doc(hidden)]
    pub fn copy_strip(&self, strip: usize, out: &mut [Lanes]) {
        dispatch!(Level::new(), simd => self.copy_strip_with(simd, strip, out));
    }

    #[inline(always)]
    fn copy_strip_with<S: Simd>(&self, simd: S, strip: usize, out: &mut [Lanes]) {
        let (own, later) = out.split_at_mut(out.len().min((strip + 1) * LANES));
        own.copy_from_slice(&self.cells[start(strip)..][..own.len()]);
        let mirror = |other: usize| &self.cells.as_chunks().0[start(other) / LANES + strip];
        let (whole, rest) = later.as_chunks_mut();
        for (rows, other) in whole.iter_mut().zip(strip + 1..) {
            transpose(simd, mirror(other), rows);
        }
        if !rest.is_empty() {
            let mut last = [[0.0; LANES]; LANES];
            transpose(simd, mirror(strip + 1 + whole.len()), &mut last);
            rest.copy_from_slice(&last[..rest.len()]);
        }
        self.view.apply(&self.own, strip, out);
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
