//! The distinct columns of an alignment.

use fearless_simd::Level;

use super::partial::{Block, LANES, Partial, Sites};
use crate::aligned::{Column, MISSING, model::STATES};

/// Sites are pooled into at most so many classes of one rate.
const CLASSES: usize = 16;

/// The columns that can tell trees apart, each once.
pub(super) struct Patterns {
    /// For each row, its code in each pattern.
    rows: Vec<Vec<u8>>,
    /// How often an alignment has each pattern, on average.
    pub weights: Vec<f32>,
}

impl Patterns {
    /// For the columns of so many alignments, each of the same rows.
    pub fn new(mut columns: Vec<Column>, rows: usize, alignments: usize) -> Self {
        let present = |column: &Column| column.iter().filter(|&&code| code != MISSING).count();
        columns.retain(|column| present(column) > 1);
        columns.sort_unstable();
        let mut distinct: Vec<_> = columns.chunk_by(|a, b| a == b).collect();

        // Most columns of a large alignment are insertions in a few rows. Those that together
        // hold a hundredth of the residues are not worth their time and memory.
        distinct.sort_by_cached_key(|copies| present(&copies[0]));
        let mut spare = columns.iter().map(present).sum::<usize>() / 100;
        distinct.retain(|copies| {
            let present = present(&copies[0]);
            let left = spare.checked_sub(present * copies.len()).filter(|_| 100 * present < rows);
            spare = left.unwrap_or(0);
            left.is_none()
        });
        Self {
            rows: (0..rows)
                .map(|row| distinct.iter().map(|copies| copies[0][row]).collect())
                .collect(),
            weights: distinct
                .iter()
                .map(|copies| copies.len() as f32 / alignments as f32)
                .collect(),
        }
    }

    pub fn blocks(&self) -> usize {
        self.weights.len().div_ceil(LANES)
    }

    pub fn at_one_rate(&self, level: Level, rate: f32) -> Sites {
        Sites::new(level, &self.weights, vec![rate], usize::MAX)
    }

    /// Orders the patterns so that neighbours, which share a vector, can share a rate.
    pub fn sort_by_rate(&mut self, level: Level, rates: &[f32]) -> Sites {
        let mut order: Vec<_> = (0..rates.len()).collect();
        order.sort_by(|&a, &b| rates[a].total_cmp(&rates[b]));
        for row in &mut self.rows {
            *row = order.iter().map(|&pattern| row[pattern]).collect();
        }
        self.weights = order.iter().map(|&pattern| self.weights[pattern]).collect();

        let blocks = self.blocks().div_ceil(CLASSES).max(1);
        let mean = |(class, weights): (&[usize], &[f32])| {
            let sum: f32 = class.iter().zip(weights).map(|(&at, weight)| rates[at] * weight).sum();
            sum / weights.iter().sum::<f32>()
        };
        let classes = order.chunks(blocks * LANES).zip(self.weights.chunks(blocks * LANES));
        Sites::new(level, &self.weights, classes.map(mean).collect(), blocks)
    }

    /// A leaf's partial: 1 for its amino acid, or for all if it has none.
    pub fn partial(&self, leaf: usize) -> Partial {
        let block = |codes: &[u8]| {
            let mut padded = [MISSING; LANES];
            padded[..codes.len()].copy_from_slice(codes);
            let mut block = Block([padded.map(|code| f32::from(code == MISSING)); STATES]);
            for (lane, code) in padded.into_iter().enumerate() {
                block.0[usize::from(code) % STATES][lane] = 1.0;
            }
            block
        };
        self.rows[leaf].chunks(LANES).map(block).collect()
    }
}
