//! Measures how often splits of each bootstrap support are right, on SwissTree's gene families.

use anyhow::Result;
use clap::Parser;
use protmetric::{
    Method, fasta,
    io::read_file,
    phylo::{Tree, newick},
    trees::{Builder, Resampling},
};
use protmetric_benches::data;
use std::collections::BTreeSet;

const FAMILIES: [&str; 7] = ["ST001", "ST002", "ST003", "ST005", "ST007", "ST009", "ST011"];
const BANDS: [f64; 4] = [0.0, 50.0, 70.0, 95.0];

/// Prints, by support, the splits that the reference tree contradicts among those that it decides.
#[derive(Parser)]
struct Arguments {
    #[arg(default_values = ["gdis.4", "divergence"])]
    measures: Vec<Method>,
    /// The windows in a block
    #[arg(long, value_delimiter = ',', default_value = "1,20")]
    blocks: Vec<usize>,
}

fn main() -> Result<()> {
    let Arguments { measures, blocks } = Arguments::parse();
    println!(
        "| Measure | Block | Under 50 | 50 to 69 | 70 to 94 | 95 and up |\n|---|--:|--:|--:|--:|--:|"
    );
    for (measure, &block) in measures.iter().flat_map(|m| blocks.iter().map(move |b| (m, b))) {
        let mut bands = [(0, 0); BANDS.len()];
        for family in FAMILIES {
            let records = fasta::read_file(data(&format!("swisstree/{family}.fasta"))?)?;
            let reference = read_file(data(&format!("swisstree/{family}.nwk"))?, newick::read)?;
            let names: Vec<_> = records.iter().map(|record| &*record.id).collect();
            let builder = Builder::new(measure, &records, &names);
            let replicates = builder.replicates(Resampling { block, ..Resampling::default() })?;
            let tree = builder.tree()?.with_support(&replicates)?;

            let truth = clades(&reference);
            for (clade, support) in clades(&tree) {
                let Some(support) = support else { continue };
                let cuts = |other: &Clade<'_>| {
                    let both = clade.intersection(other).count();
                    let neither = names.len() + both - clade.len() - other.len();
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
        let cells = bands.map(|(wrong, decided)| format!("{wrong} of {decided}"));
        println!("| `{measure}` | {block} | {} |", cells.join(" | "));
    }
    Ok(())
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
