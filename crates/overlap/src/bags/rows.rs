use protmetric_pairwise::Pages;

use crate::{Error, columns::Columns};

/// Bags in the columns of one [`BagIndex`](super::BagIndex), and for use only with that index.
#[derive(Debug)]
pub struct Bags(pub(super) Vec<Rows>);

/// One part of each bag, end to end.
#[derive(Debug)]
pub(super) struct Rows {
    pub(super) starts: Vec<usize>,
    pub(super) columns: Pages<u32>,
}

impl Rows {
    pub(super) fn with_room(entries: usize) -> Result<Self, Error> {
        Ok(Self { starts: vec![0], columns: Pages::zeros(entries as u128)? })
    }

    /// Leaves out the codes that have no column.
    pub(super) fn new(
        columns: &Columns,
        (count, entries): (usize, usize),
        bag: impl Fn(usize, &mut Vec<usize>),
    ) -> Result<Self, Error> {
        let (mut rows, mut codes) = (Self::with_room(entries)?, Vec::new());
        for row in 0..count {
            codes.clear();
            bag(row, &mut codes);
            let end = rows.all().len();
            let room = rows.columns.get_mut(end..end + codes.len()).ok_or(Error::TooMany)?;
            rows.starts.push(end + columns.write_known(&codes, room));
        }
        Ok(rows)
    }

    pub(super) fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn all(&self) -> &[u32] {
        &self.columns[..self.starts[self.count()]]
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[u32] {
        &self.columns[self.starts[row]..self.starts[row + 1]]
    }
}
