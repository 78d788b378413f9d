//! A weighted sum of Gaussians, whose cost at a place does not grow with their number.
//!
//! exp(−(a − b)²) is (2/√π) ∫ exp(−2(a − t)²) exp(−2(b − t)²) dt. As a sum over t in steps of ¼,
//! that is right to 10⁻¹⁶, so the support can be added up on a grid beforehand.

use std::{f64::consts::FRAC_2_SQRT_PI, ops::Range};

use protmetric_alphabet::Sequence;
use protmetric_kernel::{Error, Projection, WindowScorer};

use super::Place;
use crate::residues;

const STEP: f64 = 0.25;
/// The steps from a place beyond which its terms are under 10⁻¹⁷.
const REACH: isize = 18;

pub(super) struct Grid {
    /// The steps that it holds along each axis.
    steps: [Range<isize>; 2],
    sums: Vec<f64>,
}

impl Grid {
    pub fn new(places: &[Place], weights: &[f64]) -> Self {
        let steps = [0, 1].map(|axis| {
            let near = places.iter().map(|place| near(place.0[axis]));
            near.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0)
        });
        let mut sums = vec![0.0; steps[0].len() * steps[1].len()];
        for (place, weight) in places.iter().zip(weights) {
            visit(&steps, place, |cell, height| sums[cell] += weight * height);
        }
        Self { steps, sums }
    }

    fn at(&self, place: &Place) -> f64 {
        let mut sum = 0.0;
        visit(&self.steps, place, |cell, height| sum += self.sums[cell] * height);
        sum * (FRAC_2_SQRT_PI * STEP).powi(2)
    }
}

fn near(coordinate: f64) -> Range<isize> {
    let nearest = (coordinate / STEP).round() as isize;
    nearest - REACH..nearest + REACH + 1
}

/// Shows each cell near a place, with the place's height there.
fn visit(steps: &[Range<isize>; 2], place: &Place, mut visit: impl FnMut(usize, f64)) {
    let [rows, columns] = [0, 1].map(|axis| {
        let (held, at) = (&steps[axis], place.0[axis]);
        let height = |step| (-2.0 * (step as f64 * STEP - at).powi(2)).exp();
        let near = near(at).filter(|step| held.contains(step));
        near.map(|step| (step.abs_diff(held.start), height(step))).collect::<Vec<_>>()
    });
    for (row, a) in rows {
        columns.iter().for_each(|(column, b)| visit(row * steps[1].len() + column, a * b));
    }
}

impl WindowScorer for Grid {
    fn windows(
        &self,
        x: &Sequence,
        width: usize,
        starts: &[usize],
    ) -> Result<Vec<Projection>, Error> {
        let project = |&start: &usize| {
            let window = x.region(start..start + width);
            let window = window.ok_or(Error::Windows { width, length: x.len() })?;
            let known = residues::has_known(&window).then(|| Place::new(&window));
            Ok(known.map(|place| Projection { sum: self.at(&place), own: 1.0 }).unwrap_or_default())
        };
        starts.iter().map(project).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    fn place() -> impl Strategy<Value = Place> {
        (0.0..12.0, -4.0..4.0).prop_map(|(length, leaning)| Place([length, leaning]))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_grid_gives_the_plain_sum(support in vec((place(), -1.0..1.0), 0..9), x in place()) {
            let plain: f64 = support.iter().map(|(y, weight)| weight * x.nearness(y)).sum();
            let (places, weights): (Vec<_>, Vec<_>) = support.into_iter().unzip();
            prop_assert!((Grid::new(&places, &weights).at(&x) - plain).abs() < 1e-14);
        }
    }
}
