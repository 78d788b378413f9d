//! The tree example.

fn main() {}
