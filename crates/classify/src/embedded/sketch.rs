use std::{array::from_fn, sync::OnceLock};

use fearless_simd::{Level, dispatch};
use protmetric_kernel::{Projection, Windows};

const LANES: usize = 16;

/// A sequence's residue vectors, summed in blocks and rounded to bytes.
pub(super) struct Sketch {
    /// The residues in a block. The last may have fewer.
    pub block: usize,
    length: usize,
    width: usize,
    /// For each block, what 1 stands for as an `f32`, and then its values.
    pub bytes: Vec<u8>,
    direction: OnceLock<Vec<f64>>,
}

/// The sum of the vectors before each block, and of all.
pub(super) struct PrefixSums {
    block: usize,
    length: usize,
    sums: Vec<Vec<f32>>,
}

impl Sketch {
    /// From vectors of `width`, end to end.
    pub fn new(residues: &[f32], width: usize, block: usize) -> Self {
        let length = residues.len() / width;
        let mut bytes = Vec::with_capacity(Self::size(length, width, block));
        for residues in residues.chunks(block * width) {
            let mut sums = vec![0.0; width];
            for residue in residues.chunks(width) {
                sums.iter_mut().zip(residue).for_each(|(sum, value)| *sum += value);
            }
            let scale = sums.iter().fold(0.0, |most: f32, sum| most.max(sum.abs())) / 127.0;
            bytes.extend(scale.to_le_bytes());
            bytes.extend(sums.iter().map(|sum| ((sum / scale).round() as i8).cast_unsigned()));
        }
        Self::of_bytes(bytes, length, width, block)
    }

    pub fn of_bytes(bytes: Vec<u8>, length: usize, width: usize, block: usize) -> Self {
        Self { block, length, width, bytes, direction: OnceLock::new() }
    }

    /// The bytes of the sketch of so many residues.
    pub fn size(length: usize, width: usize, block: usize) -> usize {
        length.div_ceil(block) * (size_of::<f32>() + width)
    }

    /// The mean vector, scaled to a length of 1.
    pub fn direction(&self) -> &[f64] {
        self.direction.get_or_init(|| {
            let sum = self.prefix_sums().sums.pop().unwrap_or_default();
            let norm = sum.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
            sum.iter().map(|&value| f64::from(value) / norm).collect()
        })
    }

    pub fn prefix_sums(&self) -> PrefixSums {
        let (mut sums, mut total) = (Vec::new(), vec![0.0; self.width]);
        for block in self.bytes.chunks(size_of::<f32>() + self.width) {
            sums.push(total.clone());
            let scale = f32::from_le_bytes(from_fn(|at| block[at]));
            for (sum, byte) in total.iter_mut().zip(&block[size_of::<f32>()..]) {
                *sum += scale * f32::from(byte.cast_signed());
            }
        }
        sums.push(total);
        PrefixSums { block: self.block, length: self.length, sums }
    }
}

impl PrefixSums {
    /// Appends the weights' inner product with the direction of each window.
    pub fn project(&self, weights: &[f32], windows: &Windows, all: &mut Vec<Projection>) {
        dispatch!(Level::new(), _ => for &start in &windows.starts {
            let ((a, b, from), (c, d, to)) = (self.around(start), self.around(start + windows.width));
            let (mut sums, mut squares) = ([0.0; LANES], [0.0; LANES]);
            let mut add = |lane: usize, [a, b, c, d, weight]: [f32; 5]| {
                let value = (c + to * (d - c)) - (a + from * (b - a));
                sums[lane] += weight * value;
                squares[lane] += value * value;
            };
            let (rows, whole) = ([a, b, c, d, weights], weights.len() / LANES * LANES);
            for first in (0..whole).step_by(LANES) {
                let [a, b, c, d, weights] = rows.map(|row| &row[first..first + LANES]);
                (0..LANES).for_each(|i| add(i, [a[i], b[i], c[i], d[i], weights[i]]));
            }
            (whole..weights.len()).for_each(|at| add(0, rows.map(|row| row[at])));
            let [sum, square] = [sums, squares].map(|lanes| f64::from(lanes.iter().sum::<f32>()));
            all.push(if square == 0.0 { Projection::default() } else { Projection { sum: sum / square.sqrt(), own: 1.0 } });
        });
    }

    /// The sums on either side of a place, and how far it lies from the first to the second. The
    /// residues of a block count as equal.
    #[inline(always)]
    fn around(&self, place: usize) -> (&[f32], &[f32], f32) {
        let before = place.saturating_sub(1) / self.block;
        let (start, end) = (before * self.block, self.length.min((before + 1) * self.block));
        (&self.sums[before], &self.sums[before + 1], (place - start) as f32 / (end - start) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_the_mean_of_its_residues() {
        let (width, length) = (37, 21);
        let value = |at: usize| (at as f32).sqrt().sin() + (at % width) as f32 / 20.0;
        let (residues, weights) =
            (Vec::from_iter((0..width * length).map(value)), [0.3, -0.2].repeat(19));
        for (block, start, span) in [(1, 3, 5), (1, 0, 1), (8, 0, 21), (8, 8, 13), (8, 0, 16)] {
            let feature =
                |i| (start..start + span).map(|row| residues[row * width + i]).sum::<f32>();
            let square: f32 = (0..width).map(|i| feature(i).powi(2)).sum();
            let plain = (0..width).map(|i| feature(i) * weights[i]).sum::<f32>() / square.sqrt();

            let (windows, mut found) =
                (Windows { function: 0, width: span, starts: vec![start] }, Vec::new());
            Sketch::new(&residues, width, block).prefix_sums().project(
                &weights[..width],
                &windows,
                &mut found,
            );
            assert!((found[0].sum - f64::from(plain)).abs() < 0.003, "{found:?} {plain}");
        }
    }
}
