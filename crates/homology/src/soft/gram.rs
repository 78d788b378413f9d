//! Inner products of features.

use fearless_simd::{Level, dispatch};
use protmetric_dense::{
    Aligned,
    product::{Columns, Integers},
};
use protmetric_pairwise::{Block, Error, Filler, Scorer, Sense, Shape, Tile, adapt::SelfScores};

use super::features::{CHUNK, CHUNKS, Features, dot};
use crate::sides::Sides;

/// With fewer rows or columns, widening and packing the bytes costs more than it gains.
const FEWEST_FOR_MATRIX: usize = 24;

pub(super) fn product(x: &Features, y: &Features) -> f64 {
    dispatch!(Level::new(), _ => {
        let mut sum = 0.0;
        for chunk in 0..CHUNKS {
            let dot = dot(&x.values[chunk], &y.values[chunk]) as f32;
            sum += term(x.scales[chunk], y.scales[chunk], dot);
        }
        sum
    })
}

#[inline(always)]
fn term(x_scale: f32, y_scale: f32, dot: f32) -> f64 {
    f64::from(x_scale * y_scale * dot)
}

/// The same for a block. A chunk's inner product is a whole number, and so exact in any order.
fn products(rows: &[Features], columns: &[Features], out: &mut [f64]) {
    let [mut left, mut right] = [rows, columns].map(|side| vec![[0; CHUNK / 2]; side.len()]);
    let (level, mut packed, mut dots) =
        (Level::new(), Columns::<Integers>::default(), Aligned::default());
    out.fill(0.0);
    for chunk in 0..CHUNKS {
        dispatch!(level, _ => {
            widen(rows, chunk, &mut left);
            widen(columns, chunk, &mut right);
        });
        packed.pack(columns.len(), CHUNK / 2, |at| &right[at]);
        let width =
            packed.multiply(level, (rows.len(), |at| &left[at]), 0..columns.len(), &mut dots);
        let scales: Vec<_> = columns.iter().map(|y| y.scales[chunk]).collect();
        let each =
            rows.iter().zip(dots.chunks_exact(width)).zip(out.chunks_exact_mut(columns.len()));
        dispatch!(level, _ => for ((x, dots), out) in each {
            for ((sum, &scale), &dot) in out.iter_mut().zip(&scales).zip(dots) {
                *sum += term(x.scales[chunk], scale, dot as f32);
            }
        });
    }
}

#[inline(always)]
fn widen(side: &[Features], chunk: usize, cells: &mut [[i32; CHUNK / 2]]) {
    for (cells, features) in cells.iter_mut().zip(side) {
        for (cell, &[a, b]) in cells.iter_mut().zip(features.values[chunk].as_chunks().0) {
            *cell = Integers::cell([a.into(), b.into()]);
        }
    }
}

impl Scorer for Sides<Features> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn sense(&self) -> Sense {
        Sense::Similarity
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        product(&self.rows[row], &self.columns[column])
    }

    fn self_scores(&self) -> Result<SelfScores, Error> {
        let [rows, columns] =
            [&self.rows, &self.columns].map(|side| side.iter().map(|x| x.square).collect());
        Ok(SelfScores { rows, columns })
    }

    fn tile(&self) -> Tile {
        Tile { rows: 192, columns: 256 }
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(|block: &Block, out: &mut [f64]| {
            if block.rows.len().min(block.columns.len()) >= FEWEST_FOR_MATRIX {
                let Block { rows, columns } = block.clone();
                return products(&self.rows[rows], &self.columns[columns], out);
            }
            // Column after column, so that the few rows stay in the cache.
            for (j, i) in block.transposed().pairs() {
                let place = (i - block.rows.start) * block.columns.len() + j - block.columns.start;
                out[place] = self.score(i, j);
            }
        })
    }
}
