use protmetric_pairwise::Pages;

use super::scan::padded;
use crate::Error;
use crate::kernel::Rows;

/// Padded rows of a square matrix, made on demand. The one longest unused makes room.
pub(super) struct Cache<'a> {
    source: Rows<'a>,
    /// An array in which rows can be read where they lie, and the distance between them.
    array: (&'a [f64], usize),
    /// Memory is taken only as slots are first written.
    pages: Pages<f64>,
    capacity: usize,
    slot_of: Vec<Option<usize>>,
    slots: Vec<Slot>,
    clock: u64,
}

struct Slot {
    row: usize,
    used: u64,
}

impl<'a> Cache<'a> {
    /// Holds two rows even if `bytes` would not.
    pub fn new(rows: usize, bytes: usize, source: Rows<'a>) -> Result<Self, Error> {
        let row_bytes = padded(rows.max(1)) * size_of::<f64>();
        let capacity = (bytes / row_bytes).min(rows).max(2);
        let pages = Pages::zeros((capacity * padded(rows.max(1))) as u128)?;
        let (slot_of, slots) = (vec![None; rows], Vec::new());
        Ok(Self { source, array: (&[], 0), pages, capacity, slot_of, slots, clock: 0 })
    }

    /// Reads rows in place, padded with whatever follows them. Only a row too near the array's end for
    /// that is copied.
    pub fn over(self, values: &'a [f64], stride: usize) -> Self {
        Self { array: (values, stride), ..self }
    }

    pub fn row(&mut self, row: usize) -> Result<&[f64], Error> {
        self.load(row)?;
        Ok(self.loaded(row))
    }

    pub fn pair(&mut self, a: usize, b: usize) -> Result<[&[f64]; 2], Error> {
        self.load(a)?;
        self.load(b)?;
        Ok([self.loaded(a), self.loaded(b)])
    }

    fn width(&self) -> usize {
        padded(self.slot_of.len())
    }

    fn loaded(&self, row: usize) -> &[f64] {
        let start = match self.slot_of[row] {
            Some(slot) => &self.pages[slot * self.width()..],
            None => &self.array.0[row * self.array.1..],
        };
        &start[..self.width()]
    }

    fn load(&mut self, row: usize) -> Result<(), Error> {
        if row * self.array.1 + self.width() <= self.array.0.len() {
            return Ok(());
        }
        let slot = match self.slot_of[row] {
            Some(slot) => slot,
            None => {
                let (slot, rows) = (self.vacate(), self.slot_of.len());
                (self.source)(row, &mut self.pages[slot * padded(rows)..][..rows])?;
                slot
            }
        };
        self.clock += 1;
        (self.slot_of[row], self.slots[slot]) = (Some(slot), Slot { row, used: self.clock });
        Ok(())
    }

    /// Searching the slots costs less than making the row that follows.
    fn vacate(&mut self) -> usize {
        if self.slots.len() < self.capacity {
            self.slots.push(Slot { row: 0, used: 0 });
            return self.slots.len() - 1;
        }
        let oldest = (0..self.capacity).min_by_key(|&slot| self.slots[slot].used).unwrap_or(0);
        self.slot_of[self.slots[oldest].row] = None;
        oldest
    }
}
