//! The assign example.

fn main() {}
