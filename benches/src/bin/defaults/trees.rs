//! Trees against curated and simulated ones.

use anyhow::Result;
use protmetric::{
    Method, Sequence, fasta,
    phylo::{NeighborJoining, Tree},
};
use protmetric_benches::data;

use crate::{heading, mean, row, simulation::Evolution};

struct Family {
    sequences: Vec<Sequence>,
    names: Vec<String>,
    tree: Tree,
}

impl Family {
    fn simulated(seed: u64) -> Result<Self> {
        let (sequences, tree) = Evolution::new(seed, true).family();
        let names = (0..sequences.len()).map(|leaf| leaf.to_string()).collect();
        Ok(Self { sequences, names, tree: tree.parse()? })
    }

    fn curated() -> Result<Vec<Self>> {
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

    /// The normalised Robinson-Foulds distance of a method's tree from the family's.
    fn error(&self, method: &Method) -> Result<f64> {
        let built =
            NeighborJoining::new().build(&method.distances(&self.sequences)?, &self.names)?;
        Ok(built.robinson_foulds(&self.tree)?.normalised())
    }
}

/// The differences are from the first measure, family by family.
pub fn topologies(names: &[&str]) -> Result<()> {
    heading(&["Normalised RF", "SwissTree", "Difference", "100 simulated", "Difference"]);
    let sets = [Family::curated()?, (0..100).map(Family::simulated).collect::<Result<_>>()?];
    let mut firsts = [None, None];
    for name in names {
        let (method, mut cells) = (name.parse()?, Vec::new());
        for (families, first) in sets.iter().zip(&mut firsts) {
            let errors = families.iter().map(|f| f.error(&method)).collect::<Result<Vec<_>>>()?;
            let minus = |first: &Vec<f64>| {
                mean(&errors.iter().zip(first).map(|(a, b)| a - b).collect::<Vec<_>>())
            };
            cells.extend([
                mean(&errors)?,
                first.as_ref().map(minus).transpose()?.unwrap_or_default(),
            ]);
            first.get_or_insert(errors);
        }
        row(&format!("`{name}`"), &cells);
    }
    Ok(())
}

pub fn lengths(names: &[&str]) -> Result<()> {
    for name in names {
        let method: Method = name.parse()?;
        heading(&[
            "Substitutions per site",
            &format!("`{name}`, equal rates"),
            "Varied rates, and indels",
        ]);
        for distance in [0.05, 0.2, 0.5, 1.0, 2.0] {
            let estimate = |rough| {
                let mut evolution = Evolution::new(0, rough);
                let estimates =
                    (0..200).map(|_| evolution.pair(distance)).map(|[x, y]| method.between(&x, &y));
                mean(&estimates.collect::<Result<Vec<_>, _>>()?)
            };
            row(&distance.to_string(), &[estimate(false)?, estimate(true)?]);
        }
    }
    Ok(())
}
