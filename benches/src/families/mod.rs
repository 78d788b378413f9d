//! Protein families with known trees.

mod simulation;

use std::ops::Range;

use anyhow::Result;
use protmetric::{Sequence, fasta, phylo::Tree};
pub use simulation::Evolution;

use crate::data;

/// The name under which the tables show the default of `tree`.
pub const LIKELIHOOD: &str = "likelihood";

/// Sequences, and the tree that relates them.
#[derive(Debug)]
pub struct Family {
    /// The members.
    pub sequences: Vec<Sequence>,
    names: Vec<String>,
    /// The true or the curated tree.
    pub tree: Tree,
}

impl Family {
    /// The name of each member.
    pub fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    /// So many simulated families, with so many substitutions per site from root to leaf.
    ///
    /// # Errors
    ///
    /// If the simulator writes a bad tree.
    pub fn simulated(count: u64, heights: Range<f64>) -> Result<Vec<Self>> {
        let family = |seed| {
            let (sequences, tree) = Evolution::new(seed, true).family(heights.clone());
            let names = (0..sequences.len()).map(|leaf| leaf.to_string()).collect();
            Ok(Self { sequences, names, tree: tree.parse()? })
        };
        (0..count).map(family).collect()
    }

    /// SwissTree's families.
    ///
    /// # Errors
    ///
    /// If the benchmark data cannot be read.
    pub fn curated() -> Result<Vec<Self>> {
        let mut paths = Vec::new();
        for entry in data("swisstree")?.read_dir()? {
            paths.extend(
                Some(entry?.path()).filter(|path| path.extension() == Some("nwk".as_ref())),
            );
        }
        paths.sort();
        let read = |path: &std::path::PathBuf| {
            let records = fasta::read_file(path.with_extension("fasta"))?;
            let (names, sequences) = records.into_iter().map(|r| (r.id, r.sequence)).unzip();
            Ok(Self { sequences, names, tree: std::fs::read_to_string(path)?.parse()? })
        };
        paths.iter().map(read).collect()
    }
}
