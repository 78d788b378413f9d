//! Sequence classifiers.
