//! Spaced words, and the keys that are their neighbours.

use std::ops::Range;

use crate::residues::{self, AMINO_ACIDS, LAMBDA, NO_CLASS};

/// The residues of a word.
pub(super) const WEIGHT: usize = 4;
pub(super) const KEYS: usize = 1 << (4 * WEIGHT);
/// The residues of a window before its word starts.
pub(super) const LEAD: usize = 13;
/// The padding before and after each sequence, so that no window reaches another.
pub(super) const PADDING: usize = 20;

/// The weight of a key's frequency beside its score.
const RARITY: f64 = 0.4;

/// The offsets of a word's residues from its first.
pub(crate) type Shape = [usize; WEIGHT];

/// The key of four classes. Only the low half of each byte counts.
#[inline(always)]
pub(super) fn key([a, b, c, d]: [u8; WEIGHT]) -> u16 {
    u16::from_le_bytes([a & 15 | b << 4, c & 15 | d << 4])
}

/// For words of amino acids, the keys that score at least a threshold. They are listed on demand.
pub(super) struct Neighbours {
    /// For each amino acid, each class with its score, the best first.
    choices: [Vec<(f32, u8)>; AMINO_ACIDS],
    threshold: f32,
    lists: Vec<[u32; 2]>,
    keys: Vec<u16>,
}

impl Neighbours {
    pub fn new(threshold: f32) -> Self {
        let choices = std::array::from_fn(|code| {
            let choice = |class: u8| {
                // A rare key leaves most vector lanes idle, so it must promise more.
                let rarity = (15.0 * residues::share(class.into())).ln() / LAMBDA;
                let score = residues::class_score(code, class.into()) + RARITY * rarity;
                (score as f32, class)
            };
            let mut choices: Vec<_> = (0..NO_CLASS).map(choice).collect();
            choices.sort_by(|a, b| b.0.total_cmp(&a.0));
            choices
        });
        let lists = vec![[0; 2]; AMINO_ACIDS.pow(WEIGHT as u32)];
        Self { choices, threshold, lists, keys: vec![0] }
    }

    /// Where [`keys`](Self::keys) has the neighbours of a word of codes.
    pub fn find(&mut self, word: [u8; WEIGHT]) -> Range<usize> {
        let number = word.iter().fold(0, |number, &code| number * AMINO_ACIDS + usize::from(code));
        if self.lists[number][0] == 0 {
            let first = self.keys.len() as u32;
            let choices = word.map(|code| &self.choices[usize::from(code)][..]);
            list(&choices, self.threshold, 0, &mut self.keys);
            self.lists[number] = [first, self.keys.len() as u32];
        }
        self.lists[number][0] as usize..self.lists[number][1] as usize
    }

    pub fn keys(&self) -> &[u16] {
        &self.keys
    }
}

/// Lists the ways to go on from a key's top classes and gain at least `needed`.
fn list(choices: &[&[(f32, u8)]], needed: f32, key: u16, keys: &mut Vec<u16>) {
    let Some((last, others)) = choices.split_last() else { return keys.push(key) };
    let most: f32 = others.iter().map(|choices| choices[0].0).sum();
    for &(score, class) in last.iter().take_while(|choice| choice.0 + most >= needed) {
        list(others, needed - score, key << 4 | u16::from(class), keys);
    }
}
