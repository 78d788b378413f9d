//! The flags and files of the examples that compare by function.
