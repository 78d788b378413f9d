//! The function example.

fn main() {}
