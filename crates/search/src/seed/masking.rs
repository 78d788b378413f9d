//! A query's residues as seeding sees them, without its low-complexity tracts.
//!
//! Unrelated proteins share such tracts, which would flood the search with seeds.

use std::sync::LazyLock;

use protmetric_align::{BACKGROUND, filter::windows::Rows};

use crate::residues::{self, AMINO_ACIDS, NO_CLASS, SCORES, UNKNOWN};

/// A residue is masked if it scores so much above chance, on average, against so many neighbours
/// on each side.
const EXCESS: f64 = 2.3;
const REACH: usize = 7;

/// The scores of each code against each class. An unknown letter on either side scores −1.
pub(super) static ROWS: LazyLock<Rows> = LazyLock::new(|| {
    let mut rows = [[-1; 16]; AMINO_ACIDS + 1];
    for (code, row) in rows[..AMINO_ACIDS].iter_mut().enumerate() {
        for (class, score) in row[..NO_CLASS.into()].iter_mut().enumerate() {
            *score = residues::class_score(code, class).round() as i8;
        }
    }
    Rows::new(&rows)
});

/// The code of each residue, or [`UNKNOWN`] if it is masked.
pub(super) fn masked(letters: &[u8]) -> Vec<u8> {
    static MEANS: LazyLock<[f64; AMINO_ACIDS + 1]> = LazyLock::new(|| {
        SCORES.map(|row| BACKGROUND.iter().zip(row).map(|(b, score)| b.1 * f64::from(score)).sum())
    });
    let (scores, means) = (&*SCORES, &*MEANS);
    let codes: Vec<_> = letters.iter().map(|&letter| residues::code(letter)).collect();
    let mask = |(at, &code): (usize, &u8)| {
        let score = |&other: &u8| i32::from(scores[usize::from(code)][usize::from(other)]);
        let near = &codes[at.saturating_sub(REACH)..codes.len().min(at + REACH + 1)];
        let sum = f64::from(near.iter().map(score).sum::<i32>() - score(&code));
        let excess = sum - means[usize::from(code)] * (near.len() - 1) as f64;
        if excess >= EXCESS * 2.0 * REACH as f64 { UNKNOWN } else { code }
    };
    codes.iter().enumerate().map(mask).collect()
}
