//! Measures how often splits of each bootstrap support are right, in distant and close families.

use std::collections::BTreeSet;

use anyhow::Result;
use clap::Parser;
use protmetric::{
    Method, Run,
    phylo::Tree,
    trees::{Builder, LikelihoodBuilder, Resampling},
};
use protmetric_benches::families::{Family, LIKELIHOOD};

const BANDS: [f64; 4] = [0.0, 50.0, 70.0, 95.0];

/// Prints, by support, the splits that the reference tree contradicts among those that it decides.
#[derive(Parser)]
struct Arguments {
    #[arg(default_values = [LIKELIHOOD, "divergence", "gdis.4", "soft"])]
    measures: Vec<String>,
    /// The residues in a block
    #[arg(long, value_delimiter = ',', default_value = "20")]
    blocks: Vec<usize>,
}

fn main() -> Result<()> {
    let Arguments { measures, blocks } = Arguments::parse();
    println!("| Families | Tree | Block | Under 50 | 50 to 69 | 70 to 94 | 95 and up |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    let sets = [("SwissTree", Family::curated()?), ("Close", Family::simulated(20, 0.01..0.08)?)];
    for (set, families) in &sets {
        for (measure, &block) in measures.iter().flat_map(|m| blocks.iter().map(move |b| (m, b))) {
            let mut bands = [(0, 0); BANDS.len()];
            for family in families {
                let tree =
                    supported(measure, family, Resampling { block, ..Resampling::default() })?;
                count(&tree, &family.tree, &mut bands);
            }
            let cells = bands.map(|(wrong, decided)| format!("{wrong} of {decided}"));
            println!("| {set} | `{measure}` | {block} | {} |", cells.join(" | "));
        }
    }
    Ok(())
}

fn supported(measure: &str, family: &Family, resampling: Resampling) -> Result<Tree> {
    let (sequences, names) = (&family.sequences, family.names());
    if measure == LIKELIHOOD {
        let builder = LikelihoodBuilder::new(sequences, &names, Run::new())?;
        return Ok(builder.tree()?.with_support(&builder.replicates(resampling)?)?);
    }
    let method: Method = measure.parse()?;
    let builder = Builder::new(&method, sequences, &names);
    Ok(builder.tree()?.with_support(&builder.replicates(resampling)?)?)
}

/// Adds each split to its band's wrong and decided ones.
fn count(tree: &Tree, reference: &Tree, bands: &mut [(usize, usize)]) {
    let (truth, leaves) = (clades(reference), tree.leaves().count());
    for (clade, support) in clades(tree) {
        let Some(support) = support else { continue };
        let cuts = |other: &Clade<'_>| {
            let both = clade.intersection(other).count();
            let neither = leaves + both - clade.len() - other.len();
            [both, neither, clade.len() - both, other.len() - both].map(|n| n > 0)
        };
        // A split that only resolves a polytomy of the reference is neither right nor wrong.
        let wrong = truth.iter().any(|(other, _)| cuts(other) == [true; 4]);
        let same = [[true, true, false, false], [false, false, true, true]];
        let right = truth.iter().any(|(other, _)| same.contains(&cuts(other)));
        let band = &mut bands[BANDS.partition_point(|&least| least <= support) - 1];
        *band = (band.0 + usize::from(wrong), band.1 + usize::from(wrong || right));
    }
}

type Clade<'a> = BTreeSet<&'a str>;

/// The leaves under each node, and its support.
fn clades(tree: &Tree) -> Vec<(Clade<'_>, Option<f64>)> {
    let nodes = tree.nodes().iter().enumerate();
    let under = |first: usize, count| {
        tree.leaves().filter(move |leaf| (first..=first + count).contains(&leaf.0))
    };
    nodes
        .map(|(at, node)| (under(at, node.descendants).map(|leaf| leaf.1).collect(), node.support))
        .collect()
}
