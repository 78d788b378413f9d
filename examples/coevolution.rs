//! The coevolution example.

fn main() {}
