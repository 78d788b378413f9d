//! Comparing more entities than one table of costs can hold.

mod best;
mod tables;

use std::{
    fmt,
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use best::Best;
use protmetric_pairwise::{
    Block, Cutoff, Hit, Pages, Run, Scorer, Selection, Shape, check_memory, from_fn,
};
use tables::Tables;

use super::{Comparison, Side};
use crate::{Entity, Error, Model};

/// The bytes that the entities' tables take by default.
const MEMORY: usize = 800 << 20;
/// A matrix is several times faster from whole tables, which it takes up to this size.
const MATRIX_MEMORY: usize = 4 << 30;
/// The most hits that are held until the end, so that a symmetric pair is scored only once.
const MOST_HELD: usize = 1 << 23;

/// Compares any number of entities in bounded memory, a batch against a batch.
///
/// The results are exactly those of [`Model::matrix_scorer`], whose tables grow with the number of
/// entities. Here the memory goes to the costs between the t terms in use, 4t² bytes in each
/// namespace, to [a batch's tables](Self::memory), and to the hits.
///
/// ```
/// use protmetric_go::{Annotations, Aspect, Batches, Measure, Model, Ontology};
/// use protmetric_pairwise::Run;
///
/// let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:1\n";
/// let ontology = Ontology::read(obo.as_bytes())?;
/// let annotations = Annotations::read("a X:2\nb X:3\nc X:2\n".as_bytes(), &ontology)?;
/// let model = Model::fit(&annotations, &Aspect::All, Measure::default())?;
/// let nearest = Batches::all_pairs(&model, annotations.entities())?.nearest(Run::new(), 1)?;
/// assert_eq!(nearest[0][0].column, 2);
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone)]
pub struct Batches {
    model: Model,
    shape: Shape,
    rows: Arc<Side>,
    columns: Arc<Side>,
    memory: Option<usize>,
}

impl Batches {
    /// Entities against each other. Those without a usable term are left out.
    ///
    /// # Errors
    ///
    /// If an entity is of another ontology.
    pub fn all_pairs<'a>(
        model: &Model,
        entities: impl IntoIterator<Item = &'a Entity>,
    ) -> Result<Self, Error> {
        let side = Arc::new(Side::of_entities(model, entities)?);
        let (model, shape) = (model.clone(), Shape::Symmetric(side.len()));
        Ok(Self { model, shape, rows: side.clone(), columns: side, memory: None })
    }

    /// Queries, as rows, against references. Those without a usable term are left out.
    ///
    /// # Errors
    ///
    /// If an entity is of another ontology.
    pub fn against<'a>(
        model: &Model,
        queries: impl IntoIterator<Item = &'a Entity>,
        references: impl IntoIterator<Item = &'a Entity>,
    ) -> Result<Self, Error> {
        let (rows, references) =
            (Side::of_entities(model, queries)?, Self::all_pairs(model, references)?);
        let shape = Shape::Cross { rows: rows.len(), columns: references.columns.len() };
        Ok(Self { shape, rows: rows.into(), ..references })
    }

    /// Sets the bytes that the entities' tables may take; more is faster. The default is 800 MB, and
    /// for a [matrix](Self::for_each_strip) up to 4 GB if that holds them whole.
    #[must_use]
    pub fn memory(self, bytes: impl Into<Option<usize>>) -> Self {
        Self { memory: bytes.into(), ..self }
    }

    /// Which inputs became rows, and which were left out for want of annotations.
    pub fn rows(&self) -> &Selection {
        &self.rows.selection
    }

    /// Which inputs became columns.
    pub fn columns(&self) -> &Selection {
        &self.columns.selection
    }

    /// The numbers of rows and columns, and whether they are the same entities.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// As [`Run::nearest`].
    ///
    /// # Errors
    ///
    /// As for [`stream_hits`](Self::stream_hits).
    pub fn nearest(&self, run: Run<'_>, count: usize) -> Result<Vec<Vec<Hit>>, Error> {
        let mut nearest = Vec::new();
        self.stream_hits(run, 0..self.shape.rows(), Cutoff::Nearest(count), |_, hits| {
            nearest.push(hits);
            Ok::<_, Error>(())
        })?;
        Ok(nearest)
    }

    /// As [`Run::stream_hits`].
    ///
    /// # Errors
    ///
    /// As there, and if memory is short or a kernel of your own is not one.
    pub fn stream_hits<E: From<Error> + From<protmetric_pairwise::Error>>(
        &self,
        run: Run<'_>,
        rows: Range<usize>,
        cutoff: Cutoff,
        mut sink: impl FnMut(usize, Vec<Hit>) -> Result<(), E>,
    ) -> Result<(), E> {
        let memory = self.memory.unwrap_or(MEMORY);
        if self.whole_size() <= memory {
            return run.stream_hits(&self.whole()?, rows, cutoff, sink);
        }
        self.check(rows.end.saturating_sub(1), 0)?;
        let (sense, all) = (self.model.measure().sense(), 0..self.shape.columns());
        let (empty, is_symmetric) = (Best::new(sense, cutoff)?, self.shape.is_symmetric());
        let is_mirrored = is_symmetric
            && rows == all
            && empty.count().is_some_and(|n| n.saturating_mul(all.len()) <= MOST_HELD);
        let is_triangle = is_mirrored || is_symmetric && empty.count().is_none();
        let columns =
            |batch: &Range<usize>| if is_triangle { batch.start..all.end } else { all.clone() };

        let mut tables = Tables::new(self, run, memory)?;
        let batches = tables.batches(rows);
        tables.expect(batches.iter().map(|batch| batch.len() * columns(batch).len()).sum());
        let best: Vec<_> = (0..self.shape.rows()).map(|_| Mutex::new(empty.clone())).collect();
        for batch in batches {
            tables.sweep(&batch, columns(&batch), is_triangle, |block, scores| {
                let barred = |row| {
                    if is_triangle {
                        0..row + 1
                    } else if is_symmetric {
                        row..row + 1
                    } else {
                        0..0
                    }
                };
                best::offer(&best, block, scores, barred, is_mirrored);
            })?;
            for row in batch {
                sink(row, best[row].lock().unwrap_or_else(PoisonError::into_inner).take())?;
            }
        }
        Ok(())
    }

    /// As [`Run::pairs`].
    ///
    /// # Errors
    ///
    /// As there, and if memory is short or a kernel of your own is not one.
    pub fn pairs(&self, run: Run<'_>, pairs: &[(usize, usize)]) -> Result<Vec<f64>, Error> {
        let memory = self.memory.unwrap_or(MEMORY);
        if self.whole_size() <= memory {
            return Ok(run.pairs(&self.whole()?, pairs)?);
        }
        pairs.iter().try_for_each(|&(row, column)| self.check(row, column))?;
        Tables::new(self, run, memory)?.pairs(pairs)
    }

    /// Passes the matrix through `take` in strips, which together are `rows`. Each comes as its range
    /// and a scorer of the whole shape, which may be asked only for the rows in that range.
    ///
    /// # Errors
    ///
    /// If `take` fails, or as for [`stream_hits`](Self::stream_hits).
    pub fn for_each_strip<E: From<Error>>(
        &self,
        run: Run<'_>,
        rows: Range<usize>,
        mut take: impl FnMut(Range<usize>, &dyn Scorer) -> Result<(), E>,
    ) -> Result<(), E> {
        let (size, width) = (self.whole_size(), self.shape.columns());
        let is_roomy = self.memory.is_none()
            && size <= MATRIX_MEMORY
            && check_memory(2 * size as u128).is_ok();
        let (memory, sense) = (self.memory.unwrap_or(MEMORY), self.model.measure().sense());
        if rows.is_empty() {
            return take(rows, &from_fn(self.shape, sense, |_, _| f64::NAN));
        } else if is_roomy || size <= memory {
            return take(rows, &self.whole()?);
        }
        self.check(rows.end - 1, 0)?;
        let mut tables = Tables::new(self, run, memory / 2)?;
        tables.expect(rows.len() * width);
        let height = (memory / 2 / (8 * width.max(1))).clamp(1, tables.batch).min(rows.len());
        let mut scores = Pages::<f64>::zeros((height * width) as u128).map_err(Error::from)?;
        for first in rows.clone().step_by(height) {
            let (strip, shared) =
                (first..rows.end.min(first + height), Mutex::new(&mut scores[..]));
            tables.sweep(&strip, 0..width, false, |block: &Block, part: &[f64]| {
                let mut scores = shared.lock().unwrap_or_else(PoisonError::into_inner);
                for (row, part) in block.rows.clone().zip(part.chunks(block.columns.len())) {
                    scores[(row - first) * width..][block.columns.clone()].copy_from_slice(part);
                }
            })?;
            let scores = &scores[..];
            take(
                strip,
                &from_fn(self.shape, sense, |row, column| scores[(row - first) * width + column]),
            )?;
        }
        Ok(())
    }

    fn check(&self, row: usize, column: usize) -> Result<(), Error> {
        let (shape, is_inside) =
            (self.shape, row < self.shape.rows() && column < self.shape.columns());
        is_inside
            .then_some(())
            .ok_or(protmetric_pairwise::Error::OutOfRange { row, column, shape }.into())
    }

    /// The bytes of the tables of all entities at once.
    fn whole_size(&self) -> usize {
        let [rows, columns] =
            [&self.rows, &self.columns].map(|side| tables::bytes_per_target(&self.model, side));
        let backward = if self.shape.is_symmetric() { 0 } else { columns * self.rows.len() };
        rows * self.columns.len() + backward
    }

    fn whole(&self) -> Result<Comparison, Error> {
        match self.shape.is_symmetric() {
            true => Comparison::square(&self.model, self.rows.clone()),
            false => Comparison::cross(&self.model, &self.rows, &self.columns),
        }
    }
}

impl fmt::Debug for Batches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batches").field("shape", &self.shape).finish_non_exhaustive()
    }
}
