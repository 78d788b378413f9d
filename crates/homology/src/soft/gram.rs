//! Inner products of features.

use fearless_simd::{Level, dispatch};
use protmetric_alphabet::Sequence;
use protmetric_dense::{
    Aligned,
    product::{Columns, Integers},
};
use protmetric_pairwise::{BoxedError, Featurise, FillFeatures, Properties, Shape, Tile};
use rayon::prelude::*;

use super::features::{CHUNK, CHUNKS, Features, dot};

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
fn products(rows: &[&Features], columns: &[&Features], out: &mut [f64]) {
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
fn widen(side: &[&Features], chunk: usize, cells: &mut [[i32; CHUNK / 2]]) {
    for (cells, features) in cells.iter_mut().zip(side) {
        for (cell, &[a, b]) in cells.iter_mut().zip(features.values[chunk].as_chunks().0) {
            *cell = Integers::cell([a.into(), b.into()]);
        }
    }
}

/// The kernel's values, before they are normalised.
pub(super) struct Products;

impl Featurise for Products {
    type Item = Sequence;
    type Features = Features;

    fn properties(&self) -> Properties {
        Properties::kernel()
    }

    fn extract(&self, sequences: &[&Sequence], _: bool) -> Result<Vec<Features>, BoxedError> {
        super::check_room(sequences)?;
        Ok(sequences.par_iter().with_min_len(16).map(|x| super::features(x)).collect())
    }

    fn score(&self, x: &Features, y: &Features) -> Result<f64, BoxedError> {
        Ok(product(x, y))
    }

    fn filler(&self) -> Option<FillFeatures<'_, Features>> {
        Some(Box::new(|rows, columns, out| {
            if rows.len().min(columns.len()) >= FEWEST_FOR_MATRIX {
                return products(rows, columns, out);
            }
            // Column after column, so that the few rows stay in the cache.
            for (j, y) in columns.iter().enumerate() {
                rows.iter()
                    .enumerate()
                    .for_each(|(i, x)| out[i * columns.len() + j] = product(x, y));
            }
        }))
    }

    fn tile(&self, _: Shape) -> Tile {
        Tile { rows: 192, columns: 256 }
    }
}
