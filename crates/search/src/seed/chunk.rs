//! Some references, laid end to end for seeding.

use std::ops::Range;

use protmetric_align::filter::windows::{Packed, WIDTH};
use protmetric_alphabet::Sequence;
use protmetric_pairwise::Pages;

use super::words::{LEAD, PADDING};
use crate::{
    Error,
    residues::{self, NO_CLASS},
};

/// Where sequences lie when they are put end to end, with padding around each.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub starts: Vec<u32>,
    /// For each 16 positions, the only sequence that has any of them.
    owners: Vec<u32>,
    pub len: usize,
}

impl Layout {
    pub fn new(sequences: &[Sequence]) -> Self {
        let (mut starts, mut owners, mut len) = (Vec::new(), Vec::new(), PADDING);
        for (sequence, number) in sequences.iter().zip(0..) {
            starts.push(len as u32);
            owners.resize((len + sequence.len()).div_ceil(16), number);
            len += sequence.len() + PADDING;
        }
        Self { starts, owners, len: len + WIDTH }
    }

    /// The sequence that has a position, and the position within it.
    #[inline]
    pub fn locate(&self, position: u32) -> (u32, u32) {
        let owner = self.owners[position as usize / 16];
        (owner, position - self.starts[owner as usize])
    }
}

/// References that are seeded together.
#[derive(Debug)]
pub(crate) struct Chunk {
    pub sequences: Vec<Sequence>,
    pub(super) layout: Layout,
    /// For each position its class, and 16 times the class of the position 16 further on.
    pub(super) classes: Pages<u8>,
}

impl Chunk {
    /// The room of a chunk. Less leaves lanes idle, and more does not stay in the cache.
    pub const USUAL: usize = if cfg!(test) { 1 << 12 } else { 1 << 23 };

    /// The room that a sequence takes. Positions have 24 bits, which limits its length.
    pub fn room_for(sequence: &Sequence) -> Result<usize, Error> {
        let (length, most) = (sequence.len(), 16_000_000);
        if length <= most { Ok(length + PADDING) } else { Err(Error::TooLong { length, most }) }
    }

    /// Cuts sequences into runs that fit in some room. One that is too long has a run to itself.
    pub fn cut(sequences: &[Sequence], room: usize) -> Result<Vec<Range<usize>>, Error> {
        let (mut runs, mut taken) = (Vec::<Range<usize>>::new(), 0);
        for (at, sequence) in sequences.iter().enumerate() {
            let own = Self::room_for(sequence)?;
            match runs.last_mut() {
                Some(run) if taken + own <= room => (run.end, taken) = (at + 1, taken + own),
                _ => {
                    runs.push(at..at + 1);
                    taken = own;
                }
            }
        }
        Ok(runs)
    }

    /// The sequences must be one such run.
    pub fn new(sequences: Vec<Sequence>) -> Result<Self, Error> {
        let layout = Layout::new(&sequences);
        let mut pages = Pages::zeros(layout.len as u128).map_err(Error::Memory)?;
        let classes = &mut pages[..];
        classes.fill(NO_CLASS);
        for (sequence, &start) in sequences.iter().zip(&layout.starts) {
            let places = classes[start as usize..].iter_mut();
            places.zip(sequence.as_bytes()).for_each(|(to, &letter)| *to = residues::class(letter));
        }
        for at in 0..classes.len() - 16 {
            classes[at] |= classes[at + 16] << 4;
        }
        Ok(Self { sequences, layout, classes: pages })
    }

    /// The window around the word that starts at a position.
    #[inline(always)]
    pub(super) fn window(&self, position: u32) -> Packed {
        *self.classes[position as usize - LEAD..].first_chunk().expect("padding follows")
    }
}
