//! A weighted sum of Gaussians, whose cost at a place does not grow with their number.
//!
//! exp(−(a − b)²) is (2/√π) ∫ exp(−2(a − t)²) exp(−2(b − t)²) dt. As a sum over t in steps of ¼,
//! that is right to 10⁻¹⁶, so the support can be added up on a grid beforehand.

use std::{f64::consts::FRAC_2_SQRT_PI, ops::Range};

use protmetric_alphabet::Sequence;
use protmetric_kernel::{Error, Features, Projection, Terms, WindowScorer, Windows};
use rayon::prelude::*;

use super::{Place, Places};

const STEP: f64 = 0.25;
/// The steps from a place beyond which its terms are under 10⁻¹⁷.
const REACH: isize = 18;

/// The steps along one axis that are near any of some places.
#[derive(Clone)]
struct Axis(Range<isize>);

/// The heights of a Gaussian at the steps of an axis that are near its middle.
struct Bell {
    first: usize,
    heights: Vec<f64>,
}

impl Axis {
    fn both(places: &[Place]) -> [Self; 2] {
        [0, 1].map(|axis| {
            let near = places.iter().map(|place| near(place.0[axis]));
            Self(near.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0))
        })
    }

    fn bell(&self, middle: f64) -> Bell {
        let held = |step: isize| step.clamp(self.0.start, self.0.end);
        let steps = held(near(middle).start)..held(near(middle).end);
        let height = |step| (-2.0 * (step as f64 * STEP - middle).powi(2)).exp();
        Bell { first: steps.start.abs_diff(self.0.start), heights: steps.map(height).collect() }
    }
}

fn near(coordinate: f64) -> Range<isize> {
    let nearest = (coordinate / STEP).round() as isize;
    nearest - REACH..nearest + REACH + 1
}

impl Bell {
    fn dot(&self, values: &[f64]) -> f64 {
        self.heights.iter().zip(&values[self.first..]).map(|(height, value)| height * value).sum()
    }

    fn add(&self, factor: f64, sums: &mut [f64]) {
        sums[self.first..].iter_mut().zip(&self.heights).for_each(|(sum, x)| *sum += factor * x);
    }
}

/// Vectors whose inner products are the places' nearness. Every other step is enough for 10⁻⁴.
pub(super) fn features(places: &[Place]) -> Option<Features> {
    let axes = Axis::both(places);
    let vector = |at: usize| {
        let [rows, columns] = [0, 1].map(|axis| {
            let mut heights = vec![0.0; axes[axis].0.len()];
            let factor = (FRAC_2_SQRT_PI * 2.0 * STEP).sqrt();
            axes[axis].bell(places[at].0[axis]).add(factor, &mut heights);
            Vec::from_iter(heights.into_iter().step_by(2))
        });
        Vec::from_iter(rows.iter().flat_map(|a| columns.iter().map(move |b| a * b)))
    };
    Features::new(places.len(), vector).ok()
}

/// Decision functions, on the same steps.
pub(super) struct Functions {
    axes: [Axis; 2],
    grids: Vec<Grid>,
}

/// One function. Each has a row for each step of length, and a column for each of leaning.
struct Grid {
    sums: Vec<Vec<f64>>,
    /// Its own values at the steps.
    values: Vec<Vec<f64>>,
}

impl Functions {
    pub fn new(places: &[Place], functions: &[Terms]) -> Self {
        let axes = Axis::both(places);
        let bells = |place: &Place| [0, 1].map(|axis| axes[axis].bell(place.0[axis]));
        let bells = Vec::from_iter(places.iter().map(bells));
        let [lengths, leanings] = axes
            .each_ref()
            .map(|axis| Vec::from_iter(axis.0.clone().map(|step| axis.bell(step as f64 * STEP))));
        let grid = |terms: &Terms| {
            let mut sums = vec![vec![0.0; leanings.len()]; lengths.len()];
            for &(at, weight) in terms {
                let [length, leaning] = &bells[at];
                let rows = sums[length.first..].iter_mut().zip(&length.heights);
                rows.for_each(|(row, height)| leaning.add(weight * height, row));
            }
            let values = lengths.iter().map(|length| {
                let row = row_at(&sums, length);
                leanings.iter().map(|leaning| leaning.dot(&row)).collect()
            });
            Grid { values: values.collect(), sums }
        };
        Self { grids: functions.par_iter().map(grid).collect(), axes }
    }

    /// `along` gives a function's value by leaning, at the logarithm of a length.
    fn project<F: Fn(f64) -> f64>(
        &self,
        x: &Sequence,
        wanted: &[Windows],
        along: impl Fn(usize, f64) -> F,
    ) -> Vec<Projection> {
        let (places, mut all) = (Places::new(x.as_bytes()), Vec::new());
        for &Windows { function, width, ref starts } in wanted {
            let value = along(function, (width.max(1) as f64).ln());
            let project = |leaning| Projection { sum: value(leaning), own: 1.0 };
            let leanings = starts.iter().map(|&start| places.leaning(start..start + width));
            all.extend(leanings.map(|leaning| leaning.map(project).unwrap_or_default()));
        }
        all
    }

    fn exactly(&self, function: usize, length: f64) -> impl Fn(f64) -> f64 {
        let row = row_at(&self.grids[function].sums, &self.axes[0].bell(length));
        move |leaning| self.axes[1].bell(leaning).dot(&row)
    }

    /// By bilinear interpolation, which is right to about 2% of the function's range.
    fn roughly(&self, function: usize, length: f64) -> impl Fn(f64) -> f64 {
        let between = |axis: usize, at: f64| {
            let steps = at / STEP - self.axes[axis].0.start as f64;
            (steps as usize, (steps - steps as usize as f64).max(0.0))
        };
        let (values, (row, down)) = (&self.grids[function].values, between(0, length));
        move |leaning| {
            let (column, right) = between(1, leaning);
            let along = |row: usize| match values.get(row).and_then(|row| row.get(column..)) {
                Some([a, b, ..]) => a + right * (b - a),
                _ => 0.0,
            };
            (1.0 - down) * along(row) + down * along(row + 1)
        }
    }
}

/// What a leaning's bell is multiplied with, for a function's value at some length.
fn row_at(sums: &[Vec<f64>], length: &Bell) -> Vec<f64> {
    let mut total = vec![0.0; sums.first().map_or(0, Vec::len)];
    for (row, height) in sums[length.first..].iter().zip(&length.heights) {
        let factor = height * (FRAC_2_SQRT_PI * STEP).powi(2);
        total.iter_mut().zip(row).for_each(|(total, sum)| *total += factor * sum);
    }
    total
}

impl WindowScorer for Functions {
    fn windows(&self, x: &Sequence, wanted: &[Windows]) -> Result<Vec<Projection>, Error> {
        Ok(self.project(x, wanted, |function, length| self.exactly(function, length)))
    }

    fn estimates(&self, x: &Sequence, wanted: &[Windows]) -> Option<Vec<Projection>> {
        Some(self.project(x, wanted, |function, length| self.roughly(function, length)))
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
            let functions = Functions::new(&places, &[weights.into_iter().enumerate().collect()]);
            let [length, leaning] = x.0;
            prop_assert!((functions.exactly(0, length)(leaning) - plain).abs() < 1e-14);
            prop_assert!((functions.roughly(0, length)(leaning) - plain).abs() < 0.05);
        }
    }
}
