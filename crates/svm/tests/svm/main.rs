//! Holds the solver to the conditions of optimality, and what is built on it to its definitions.

mod libsvm;
mod linear;
mod solver;
mod validation;

use proptest::test_runner::{Config, RngSeed};
use protmetric_pairwise::{Scorer, Sense, Shape, from_fn};
use protmetric_svm::KernelMatrix;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn config() -> Config {
    Config {
        cases: 96,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Points on a coarse grid, so that some coincide, positive inside a circle but for some noise.
fn cloud(size: usize, noise: f64, seed: u64) -> (Vec<[f64; 2]>, Vec<(usize, bool)>) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut coordinate = || f64::from(random.random_range(-20..=20)) / 10.0;
    let mut points: Vec<_> = (0..size).map(|_| [coordinate(), coordinate()]).collect();
    points[..2].copy_from_slice(&[[0.0, 0.0], [2.0, 2.0]]);
    let label = |(i, [x, y]): (usize, &[f64; 2])| {
        (i, (x * x + y * y < 1.5) != (i > 1 && random.random_bool(noise)))
    };
    let examples = points.iter().enumerate().map(label).collect();
    (points, examples)
}

/// Gaussian, linear, or one that is not positive definite.
fn scorer(points: &[[f64; 2]], kind: u8) -> impl Scorer {
    from_fn(Shape::Symmetric(points.len()), Sense::Similarity, move |i, j| {
        let ([a, b], [c, d]) = (points[i], points[j]);
        match kind {
            0 => (-(a - c).powi(2) - (b - d).powi(2)).exp(),
            1 => a * c + b * d,
            _ => (a * c + b * d - 1.0).tanh(),
        }
    })
}

fn on_demand(scorer: &dyn Scorer) -> KernelMatrix<'_> {
    KernelMatrix::on_demand(scorer).unwrap()
}
