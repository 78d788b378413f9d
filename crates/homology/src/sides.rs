use std::sync::Arc;

use protmetric_alphabet::Sequence;
use protmetric_pairwise::Shape;
use rayon::prelude::*;

/// What a measure keeps of each row and each column. Clones share it.
#[derive(Debug)]
pub(crate) struct Sides<T> {
    pub rows: Arc<[T]>,
    pub columns: Arc<[T]>,
    pub shape: Shape,
}

impl<T: Send + Sync> Sides<T> {
    /// References against each other.
    pub fn new(references: &[&Sequence], keep: fn(&Sequence) -> T) -> Self {
        let columns = keep_all(references, keep);
        Self { shape: Shape::Symmetric(columns.len()), rows: columns.clone(), columns }
    }

    /// The queries, if there are any, in place of the rows.
    pub fn with_rows(&self, queries: Option<&[&Sequence]>, keep: fn(&Sequence) -> T) -> Self {
        let Some(queries) = queries else { return self.clone() };
        let shape = Shape::Cross { rows: queries.len(), columns: self.columns.len() };
        Self { rows: keep_all(queries, keep), columns: self.columns.clone(), shape }
    }
}

fn keep_all<T: Send>(sequences: &[&Sequence], keep: fn(&Sequence) -> T) -> Arc<[T]> {
    sequences.par_iter().with_min_len(16).map(|sequence| keep(sequence)).collect::<Vec<_>>().into()
}

impl<T> Clone for Sides<T> {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), columns: self.columns.clone(), shape: self.shape }
    }
}
