//! Benchmarks: function.

fn main() {}
