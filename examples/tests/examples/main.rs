//! The examples, as users run them.

mod assign;
mod classify;
mod cluster;
mod coevolution;
mod common;
mod compare;
mod embeddings;
mod enrich;
mod evaluate;
mod files;
mod function;
mod help;
mod mismatch_tree;
mod profile;
mod remote_homology;
mod search;
mod tree;
mod universe;
mod vectors;
