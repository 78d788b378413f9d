//! The remote_homology example.

fn main() {}
