use memmap2::MmapMut;
use protmetric_pairwise::{OutOfMemory, check_memory};

use super::scan::padded;
use crate::Error;

/// Writes the values of one row.
type Source<'a> = &'a mut dyn FnMut(usize, &mut [f64]) -> Result<(), Error>;

/// Padded rows of a square matrix, made on demand. The one longest unused makes room.
pub(super) struct Cache<'a> {
    /// The memory that it was allowed.
    pub bytes: usize,
    source: Source<'a>,
    /// Memory is taken only as slots are first written.
    pages: MmapMut,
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
    pub fn new(rows: usize, bytes: usize, source: Source<'a>) -> Result<Self, Error> {
        let row_bytes = padded(rows.max(1)) * size_of::<f64>();
        let capacity = (bytes / row_bytes).min(rows).max(2);
        let size = (capacity * row_bytes) as u128;
        let pages =
            MmapMut::map_anon(check_memory(size)?).map_err(|_| OutOfMemory { bytes: size })?;
        // On small pages, the faults would take longer than the solver.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        let (slot_of, slots) = (vec![None; rows], Vec::new());
        Ok(Self { bytes, source, pages, capacity, slot_of, slots, clock: 0 })
    }

    pub fn row(&mut self, row: usize) -> Result<&[f64], Error> {
        self.load(row).map(|slot| self.values(slot))
    }

    pub fn pair(&mut self, a: usize, b: usize) -> Result<[&[f64]; 2], Error> {
        Ok([self.load(a)?, self.load(b)?].map(|slot| self.values(slot)))
    }

    fn values(&self, slot: usize) -> &[f64] {
        let width = padded(self.slot_of.len());
        &bytemuck::cast_slice(&self.pages)[slot * width..][..width]
    }

    fn load(&mut self, row: usize) -> Result<usize, Error> {
        let slot = match self.slot_of[row] {
            Some(slot) => slot,
            None => {
                let (slot, rows) = (self.vacate(), self.slot_of.len());
                let values: &mut [f64] = bytemuck::cast_slice_mut(&mut self.pages);
                (self.source)(row, &mut values[slot * padded(rows)..][..rows])?;
                slot
            }
        };
        self.clock += 1;
        (self.slot_of[row], self.slots[slot]) = (Some(slot), Slot { row, used: self.clock });
        Ok(slot)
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
