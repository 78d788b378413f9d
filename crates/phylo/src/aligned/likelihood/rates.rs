//! A rate for each site, since conserved sites say more about deep branches than fast ones do.

use fearless_simd::Level;
use rayon::prelude::*;

use super::{
    partial::{LANES, Partial},
    patterns::Patterns,
    topology::Topology,
};

/// The rates that are tried, each twice the one before.
const TRIED: [f32; 8] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// The shape of their gamma prior, whose mean is 1.
const SHAPE: f32 = 1.5;

/// Each pattern's posterior mean rate on a tree, scaled so that the mean over the sites is 1.
pub(super) fn of_patterns(level: Level, patterns: &Patterns, tree: &Topology) -> Vec<f32> {
    let logs = TRIED.par_iter().map(|&rate| log_likelihoods(level, patterns, tree, rate));
    let logs: Vec<_> = logs.collect();
    let posterior_mean = |pattern: usize| {
        let logs =
            logs.iter().zip(TRIED).map(|(logs, rate)| logs[pattern] + SHAPE * (rate.ln() - rate));
        let most = logs.clone().fold(f32::MIN, f32::max);
        let odds = logs.map(|log| (log - most).exp());
        odds.clone().zip(TRIED).map(|(odds, rate)| odds * rate).sum::<f32>() / odds.sum::<f32>()
    };
    let rates: Vec<_> = (0..patterns.weights.len()).map(posterior_mean).collect();
    let total: f32 = rates.iter().zip(&patterns.weights).map(|(rate, weight)| rate * weight).sum();
    let scale = patterns.weights.iter().sum::<f32>() / total;
    rates.iter().map(|rate| rate * scale).collect()
}

/// The log-likelihood of each pattern, if it evolves at this rate.
pub(super) fn log_likelihoods(
    level: Level,
    patterns: &Patterns,
    tree: &Topology,
    rate: f32,
) -> Vec<f32> {
    let sites = patterns.at_one_rate(level, rate);
    let mut logs = vec![[0.0; LANES]; patterns.blocks()];
    let mut partials: Vec<Option<Partial>> = vec![None; tree.lengths.len()];
    let moved = |node: usize, partials: &mut [Option<Partial>]| {
        let partial = partials[node].take().unwrap_or_else(|| patterns.partial(node));
        sites.along(&partial, tree.lengths[node])
    };
    for node in tree.upwards() {
        let [a, b] = tree.children[node].map(|child| moved(child, &mut partials));
        partials[node] = Some(sites.product(&a, &b, &mut logs));
    }
    sites.product(&moved(tree.top, &mut partials), &patterns.partial(0), &mut logs);
    logs.into_flattened()
}
