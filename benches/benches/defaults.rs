//! Benchmarks: defaults.

fn main() {}
