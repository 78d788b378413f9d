//! The evaluate example.

fn main() {}
