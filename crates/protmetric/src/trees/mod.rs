//! Trees of sequences.
