use protmetric_pairwise::Pages;

use crate::Error;

/// Bags of columns, end to end.
#[derive(Debug)]
pub(super) struct Rows {
    starts: Vec<usize>,
    columns: Pages<u32>,
}

impl Rows {
    /// The room costs memory only as it is filled.
    pub(super) fn with_room(entries: usize) -> Result<Self, Error> {
        Ok(Self { starts: vec![0], columns: Pages::zeros(entries as u128)? })
    }

    /// Adds a row. `write` fills some of `room` places, and tells how many.
    pub(super) fn push_with(
        &mut self,
        room: usize,
        write: impl FnOnce(&mut [u32]) -> usize,
    ) -> Result<(), Error> {
        let end = self.all().len();
        let room = self.columns.get_mut(end..end + room).ok_or(Error::TooMany)?;
        self.starts.push(end + write(room));
        Ok(())
    }

    pub(super) fn push(&mut self, columns: &[u32]) -> Result<(), Error> {
        self.push_with(columns.len(), |room| {
            room.copy_from_slice(columns);
            room.len()
        })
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

    /// A row's length, and the columns from its start on.
    #[inline(always)]
    pub(super) fn onwards(&self, row: usize) -> (usize, &[u32]) {
        (self.starts[row + 1] - self.starts[row], &self.columns[self.starts[row]..])
    }
}
