//! Measures tuned to find related proteins, classify them and build their trees.
