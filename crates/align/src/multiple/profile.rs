//! A group of aligned sequences, as the shares of its letters and gaps in each column.

use std::sync::LazyLock;

use protmetric_alphabet::{Alphabet, Sequence, StandardMatrix};

use super::path::Path;

/// The standard amino acids. Any other letter counts as present, and scores 0.
pub(super) const LETTERS: usize = 20;

/// The cost of a gap, in BLOSUM62's units: half to open it, and half to close it.
const GAP: f32 = 10.0;
/// This is added to each pair's score. It stands for half as much on each position of a gap.
const SHIFT: f32 = 0.8;
/// The share of its cost that a gap still has where one is already.
const REOPENING: f32 = 0.3;

static SCORES: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let table = StandardMatrix::Blosum62.matrix().table(&Alphabet::protein());
    table.expect("it has every letter").iter().map(|&score| score as f32 + SHIFT).collect()
});

/// Each share is of the sequences that have begun and not yet ended.
#[derive(Clone, Copy, Default)]
pub(super) struct Column {
    pub letters: [f32; LETTERS],
    /// The mean score of each letter against this column.
    pub scores: [f32; LETTERS],
    /// The share that has a residue here.
    present: f32,
    /// The share that has a residue both here and in the column before.
    unbroken: f32,
}

#[derive(Clone)]
pub(super) struct Profile {
    pub columns: Vec<Column>,
    sequences: usize,
}

impl Profile {
    pub fn of(sequence: &Sequence) -> Self {
        let alphabet = Alphabet::protein();
        let column = |(position, &letter): (usize, &u8)| {
            let unbroken = f32::from(position > 0);
            let mut column = Column { present: 1.0, unbroken, ..Column::default() };
            if let Some(code) = alphabet.code(letter).map(usize::from) {
                column.letters[code] = 1.0;
                column.scores.copy_from_slice(&SCORES[code * LETTERS..][..LETTERS]);
            }
            column
        };
        Self { columns: sequence.as_bytes().iter().enumerate().map(column).collect(), sequences: 1 }
    }

    pub fn merged(parts: [&Self; 2], path: &Path) -> Self {
        // A large group is mostly near copies, which must not drown a newcomer.
        let weights = parts.map(|part| (part.sequences as f32).sqrt());
        let mut columns = vec![Column::default(); path.width];
        for (side, part) in parts.iter().enumerate() {
            let (mut next, others) = (0, &path.places[1 - side]);
            for (own, place) in part.columns.iter().zip(&path.places[side]) {
                // Past its ends the other group is missing, and does not count as gaps.
                let is_alone = others.first() > Some(place) || others.last() < Some(place);
                let share = if is_alone { 1.0 } else { weights[side] / (weights[0] + weights[1]) };
                let place = *place as usize;
                let column = &mut columns[place];
                for letter in 0..LETTERS {
                    column.letters[letter] += share * own.letters[letter];
                    column.scores[letter] += share * own.scores[letter];
                }
                column.present += share * own.present;
                column.unbroken += if place == next { share * own.unbroken } else { 0.0 };
                next = place + 1;
            }
        }
        Self { columns, sequences: parts[0].sequences + parts[1].sequences }
    }

    /// What gaps cost at the boundary after so many columns.
    pub fn boundary(&self, position: usize) -> Boundary {
        let column = |at: Option<usize>| at.and_then(|at| self.columns.get(at));
        let [before, after] = [position.checked_sub(1), Some(position)]
            .map(|at| column(at).copied().unwrap_or_default());
        let reopened = REOPENING * (before.present.max(after.present) - after.unbroken);
        let is_end = position == 0 || position == self.columns.len();
        Boundary {
            resistance: if is_end { 0.0 } else { after.unbroken + reopened },
            open: GAP / 2.0 * after.present,
            close: GAP / 2.0 * before.present,
        }
    }
}

/// A gap in one profile faces a run of the other's columns. It costs that run's `open` and
/// `close`, times the `resistance` of its own place, which is less where others have gaps.
#[derive(Clone, Copy, Default)]
pub(super) struct Boundary {
    pub resistance: f32,
    /// For a run that starts after this boundary.
    pub open: f32,
    /// For a run that ends before it.
    pub close: f32,
}
