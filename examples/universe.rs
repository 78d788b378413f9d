//! The universe example.

fn main() {}
