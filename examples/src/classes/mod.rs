//! What the examples that classify share.
