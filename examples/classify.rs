//! The classify example.

fn main() {}
