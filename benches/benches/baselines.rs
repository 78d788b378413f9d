//! Benchmarks: baselines.

fn main() {}
