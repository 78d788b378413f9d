//! Labels, from headers or from a table.
