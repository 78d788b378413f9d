//! Benchmarks: kernels.

fn main() {}
