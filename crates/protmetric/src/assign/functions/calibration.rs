//! Turns evidence into probabilities, by logistic regression on references that are held out.

use rayon::prelude::*;

use super::{
    algebra::{dot, solve},
    evidence::{FEATURES, MATCH_FEATURES},
};

/// The weights of the features with matches alone, fitted on human and E. coli proteins.
const BY_MATCHES: [f64; MATCH_FEATURES] =
    [-0.54, 0.85, 0.5, -1.23, 0.34, -0.03, 0.1, 0.05, 0.26, -3.21, -1.61, 2.53, -0.29];
/// The weights with vectors too, fitted on human proteins under ESM-2 35M.
const WITH_VECTORS: [f64; FEATURES] = [
    0.57, -0.11, 0.04, -0.7, 0.15, -0.29, -0.0, 0.09, -0.01, -1.44, -0.46, 1.94, -0.04, 0.31, 0.88,
    -0.98, -0.13, -1.87, -0.14, -1.22, 0.94, -0.27, -0.22, -0.09,
];
/// How firmly weights are held to those. A protein's terms are far from independent, so it is high.
const PENALTY: f64 = 30.0;
/// With fewer held-out proteins, the weights stay as they are.
const FEWEST: usize = 100;
/// The most terms that are fitted on.
const MOST: usize = 150_000;
/// The log-odds at which the curve bends run from −4 to 4.
const KNOTS: usize = 9;

/// A term's features, and whether its protein has it.
pub(super) type Trial = ([f32; FEATURES], f32);

/// The model of one namespace.
#[derive(Clone, Debug)]
pub(super) struct Calibration {
    weights: Vec<f64>,
    /// The true log-odds at each knot, since the weights alone miss some bins.
    curve: [f64; KNOTS],
}

impl Calibration {
    /// Adapts the built-in weights to the trials of each held-out protein.
    pub fn fit(with_vectors: bool, proteins: &[&[Trial]]) -> Self {
        let prior = if with_vectors { &WITH_VECTORS[..] } else { &BY_MATCHES };
        let straight = std::array::from_fn(|knot| knot as f64 - (KNOTS / 2) as f64);
        if proteins.iter().filter(|trials| !trials.is_empty()).count() < FEWEST {
            return Self { weights: prior.into(), curve: straight };
        }
        let trials = || proteins.iter().copied().flatten();
        let step = trials().count().div_ceil(MOST);
        let trials: Vec<_> = trials()
            .step_by(step)
            .map(|trial| (trial.0.map(f64::from), f64::from(trial.1)))
            .collect();
        let weights = regress(&trials, prior);
        let placed: Vec<_> =
            trials.iter().map(|trial| (nearness(dot(&weights, &trial.0)), trial.1)).collect();
        let fitted = regress(&placed, &straight);
        // The curve must rise. Knots that are out of order meet halfway, so that none is favoured.
        let curve = std::array::from_fn(|knot| {
            let highest = fitted[..=knot].iter().copied().fold(f64::MIN, f64::max);
            highest.midpoint(fitted[knot..].iter().copied().fold(f64::MAX, f64::min))
        });
        Self { weights, curve }
    }

    pub fn probability(&self, features: &[f64; FEATURES]) -> f64 {
        let (odds, edge) = (dot(&self.weights, features), (KNOTS / 2) as f64);
        sigmoid(dot(&self.curve, &nearness(odds)) + odds - odds.clamp(-edge, edge))
    }
}

/// The weights that interpolate between the knots.
fn nearness(odds: f64) -> [f64; KNOTS] {
    let place = (odds + (KNOTS / 2) as f64).clamp(0.0, (KNOTS - 1) as f64);
    std::array::from_fn(|knot| (1.0 - (place - knot as f64).abs()).max(0.0))
}

fn sigmoid(odds: f64) -> f64 {
    1.0 / (1.0 + (-odds).exp())
}

/// Logistic regression on as many features as `prior` has weights, by Newton's method.
fn regress<const N: usize>(trials: &[([f64; N], f64)], prior: &[f64]) -> Vec<f64> {
    let (size, mut weights) = (prior.len(), prior.to_vec());
    for _ in 0..20 {
        let part = |trials: &[([f64; N], f64)]| {
            let (mut slope, mut curvature) = ([0.0; N], [[0.0; N]; N]);
            for (features, truth) in trials {
                let p = sigmoid(dot(&weights, features));
                for ((slope, row), own) in
                    slope.iter_mut().zip(&mut curvature).zip(&features[..size])
                {
                    *slope += (truth - p) * own;
                    let scale = p * (1.0 - p) * own;
                    row.iter_mut().zip(features).for_each(|(cell, other)| *cell += scale * other);
                }
            }
            (slope, curvature)
        };
        let parts: Vec<_> = trials.par_chunks(8192).map(part).collect();
        let slope = |i: usize| {
            parts.iter().map(|part| part.0[i]).sum::<f64>() + PENALTY * (prior[i] - weights[i])
        };
        let curvature = |(i, j): (usize, usize)| {
            parts.iter().map(|part| part.1[i][j]).sum::<f64>() + PENALTY * f64::from(i == j)
        };
        let cells = (0..size).flat_map(|i| (0..size).map(move |j| (i, j)));
        let step = solve(cells.map(curvature).collect(), (0..size).map(slope).collect());
        // Far from the best weights, a whole step can overshoot.
        let longest = step.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        weights.iter_mut().zip(step).for_each(|(weight, step)| *weight += step / longest.max(1.0));
        if longest < 0.01 {
            break;
        }
    }
    weights
}

#[test]
fn probabilities_follow_the_trials_and_not_the_prior() {
    let features =
        |vote: f32| std::array::from_fn(|at| [1.0, vote].get(at).copied().unwrap_or(0.0));
    let trials = |vote, right| (0..10).map(move |at| (features(vote), f32::from(at < right)));
    let protein: Vec<Trial> = trials(0.0, 1).chain(trials(0.5, 6)).chain(trials(1.0, 7)).collect();
    let fitted = Calibration::fit(false, &vec![&protein[..]; 1000]);
    for (vote, share) in [(0.0, 0.1), (0.5, 0.6), (1.0, 0.7)] {
        assert!(
            (fitted.probability(&features(vote).map(f64::from)) - share).abs() < 0.02,
            "{vote}"
        );
    }
}
