//! The cells that a file gives, and the matrix that they make.

use std::ops::Range;

use protmetric_pairwise::{Matrix, Run, Sense, Shape, from_fn};

use super::Error;
use crate::Ids;

/// Two directions that differ by less than this share were rounded apart, as in single precision.
const ROUNDING: f64 = 1e-6;

/// A matrix and the ids of its rows and columns.
#[derive(Debug, PartialEq)]
pub struct Labelled {
    /// The scores.
    pub matrix: Matrix,
    /// An id for each row.
    pub row_ids: Vec<String>,
    /// An id for each column. For one collection they are the rows' ids.
    pub column_ids: Vec<String>,
}

/// The rows of a matrix. The cells that a triangle leaves out are NaN, or past its row's end.
pub(super) struct Cells {
    pub(super) row_ids: Vec<String>,
    pub(super) column_ids: Vec<String>,
    pub(super) rows: Vec<Vec<f64>>,
}

/// How much of each row a file holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Whole,
    BelowDiagonal,
    ToDiagonal,
    AboveDiagonal,
    FromDiagonal,
}

impl Layout {
    /// The columns that a row holds, of so many.
    pub(super) fn columns(self, row: usize, columns: usize) -> Range<usize> {
        match self {
            Self::Whole => 0..columns,
            Self::BelowDiagonal => 0..row,
            Self::ToDiagonal => 0..row + 1,
            Self::AboveDiagonal => row + 1..columns,
            Self::FromDiagonal => row..columns,
        }
    }
}

impl Cells {
    pub(super) fn into_matrix(self, sense: Sense) -> Result<Labelled, Error> {
        let Self { row_ids, mut column_ids, mut rows } = self;
        if rows.is_empty() {
            return Err(Error::NotAMatrix);
        }
        Ids::new(&row_ids)?;
        let columns = Ids::new(&column_ids)?;
        for (row, cells) in row_ids.iter().zip(&rows).filter(|_| sense == Sense::Distance) {
            if let Some((column, &found)) = column_ids.iter().zip(cells).find(|c| *c.1 < -ROUNDING)
            {
                return Err(Error::Negative { row: row.clone(), column: column.clone(), found });
            }
        }

        // Sorting the rows of a spreadsheet leaves its columns in the old order.
        let column_of = |id: &String| columns.find(id).filter(|&at| column_ids[at] == *id);
        let order: Option<Vec<_>> = row_ids.iter().map(column_of).collect();
        let one_collection = order.is_some() && row_ids.len() == column_ids.len();
        if let Some(order) = order.filter(|order| one_collection && !order.is_sorted()) {
            rows.iter_mut().for_each(|row| *row = order.iter().map(|&i| row[i]).collect());
            column_ids.clone_from(&row_ids);
        }

        let given = |i: usize, j: usize| rows[i].get(j).copied().filter(|cell| !cell.is_nan());
        let at = |i, j| given(i, j).or_else(|| given(j, i)).unwrap_or(0.0);
        let agree = |a: f64, b: f64| a == b || (a - b).abs() <= ROUNDING * a.abs().min(b.abs());
        let size = rows.len();
        let shape = match one_collection {
            false => Shape::Cross { rows: size, columns: column_ids.len() },
            true if (0..size).all(|i| (0..i).all(|j| agree(at(i, j), at(j, i)))) => {
                Shape::Symmetric(size)
            }
            true => Shape::Directed(size),
        };
        let score =
            |i, j| if shape.is_symmetric() { at(i, j).midpoint(at(j, i)) } else { at(i, j) };
        let matrix = Run::new().matrix(&from_fn(shape, sense, score))?;
        Ok(Labelled { matrix, row_ids, column_ids })
    }
}
