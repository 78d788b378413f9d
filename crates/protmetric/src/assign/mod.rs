//! Families and functions for new proteins.
