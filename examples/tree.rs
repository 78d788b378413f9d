//! Builds a phylogenetic tree from unaligned proteins, vectors or distances, and prints it as Newick.
//!
//! ```text
//! cargo run --release --example tree -- examples/data/smc.fasta --bootstrap 100 --plot smc.svg
//! ```

use std::{
    collections::BTreeSet,
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use protmetric::{
    Method, Run, Scorer, dense,
    homology::Divergence,
    io::{Ids, Output, matrix, read_file},
    pairwise::Sense,
    phylo::{NegativeBranches, NeighborJoining, Tree, newick},
    trees::{self, Builder, LikelihoodBuilder, Resampling},
};
use protmetric_examples::{
    AnyMeasure, Input, Program, ids,
    labels::{Colours, LabelSource},
    list_measures, note, parse_arguments_or_list, save, svg_path,
};

/// Builds a phylogenetic tree, rooted at its midpoint, and prints it as Newick.
///
/// By default it aligns the proteins and takes the maximum-likelihood tree, whose branch lengths
/// are in substitutions per site.
#[derive(Parser)]
#[command(after_help = "Example: tree family.fasta --bootstrap 100 --plot tree.svg")]
struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The input is a matrix of distances, as PHYLIP or TSV, in place of sequences
    #[arg(long, conflicts_with_all = ["measure", "bootstrap", "ids", "vectors"])]
    distances: bool,
    /// Build a neighbor-joining tree on this measure, which is any that compare takes [default for
    /// --vectors: euclidean]
    #[arg(long, value_name = "NAME")]
    measure: Option<AnyMeasure>,
    /// Give each branch its support, in percent of N bootstrap replicates
    #[arg(long, value_name = "N", default_value_t = 0)]
    bootstrap: usize,
    /// The same seed gives the same supports
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many neighbouring residues the bootstrap draws together; fewer overstate support
    #[arg(long, value_name = "N", default_value_t = Resampling::default().block)]
    block: usize,
    /// Print the majority consensus of the replicates in place of the tree
    #[arg(long, requires = "bootstrap")]
    consensus: bool,
    /// Set the negative branch lengths of neighbor joining to 0 (the default)
    #[arg(long)]
    clamp: bool,
    /// Keep them, as PHYLIP does; they are still drawn as 0
    #[arg(long, conflicts_with = "clamp")]
    keep_negative: bool,
    /// Root the tree beside this leaf; repeat it for a clade
    #[arg(long, value_name = "ID")]
    outgroup: Vec<String>,
    /// Leave the tree without a root
    #[arg(long, conflicts_with = "outgroup")]
    unrooted: bool,
    /// Report the Robinson-Foulds distance to this tree
    #[arg(long, value_name = "NEWICK")]
    reference: Option<PathBuf>,
    /// Draw the tree, coloured by label
    #[arg(long, value_name = "SVG", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Draw it without branch lengths, which opens a tree that looks like a star
    #[arg(long, requires = "plot")]
    cladogram: bool,
    /// Draw it round a circle
    #[arg(long, requires = "plot")]
    circular: bool,
    /// Draw the distances, in the order of the leaves
    #[arg(long, value_name = "SVG", value_parser = svg_path)]
    heat_map: Option<PathBuf>,
    #[command(flatten)]
    labels: LabelSource,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments_or_list::<Arguments>(list_measures);
    arguments.program.run(|run, out| {
        let negative =
            if arguments.keep_negative { NegativeBranches::Keep } else { NegativeBranches::Clamp };
        let joining = NeighborJoining::new().negative_branches(negative).with_run(run);
        if arguments.distances {
            of_matrix(&arguments, joining, out)
        } else {
            of_items(&arguments, joining, run, out)
        }
    })
}

fn of_items(
    arguments: &Arguments,
    joining: NeighborJoining<'_>,
    run: Run<'_>,
    out: &mut Output,
) -> Result<()> {
    let for_vectors =
        arguments.input.vectors.as_ref().map(|_| AnyMeasure::Vectors("euclidean".into()));
    let chosen = arguments.measure.clone().or(for_vectors);
    // The default needs as much of a sequence as `divergence` does.
    let default = || AnyMeasure::Sequences(Method::new("the default tree", Divergence::default()));
    let needs = [chosen.clone().unwrap_or_else(default)];
    let items = arguments.input.open(&needs)?;
    let records = items.read(&needs)?;
    let names = ids(&records);
    let colours = arguments.labels.colours(&names, &records)?;

    let tree = match &chosen {
        None => {
            let builder = LikelihoodBuilder::new(&records, &names, run)?;
            let tree = supported(arguments, || builder.tree(), |draws| builder.replicates(draws))?;
            return report(arguments, &tree, &names, &colours, || Ok(builder.distances()?), out);
        }
        Some(AnyMeasure::Sequences(method)) => {
            let builder = Builder::new(method, &records, &names).joining(joining);
            supported(arguments, || builder.tree(), |draws| builder.replicates(draws))?
        }
        Some(AnyMeasure::Vectors(name)) => {
            let vectors = items.vectors(&records);
            let measure = dense::Measure::named(name, &vectors)?;
            let builder = Builder::new(&measure, &vectors, &names).joining(joining);
            supported(arguments, || builder.tree(), |draws| builder.replicates(draws))?
        }
    };
    let distances = || Ok(run.matrix::<f64>(&items.prepare(&needs[0], &records)?.distances()?)?);
    report(arguments, &tree, &names, &colours, distances, out)
}

/// The tree with its bootstrap supports, or the consensus, if they are asked for.
fn supported(
    arguments: &Arguments,
    tree: impl FnOnce() -> Result<Tree, trees::Error>,
    replicates: impl FnOnce(Resampling) -> Result<Vec<Tree>, trees::Error>,
) -> Result<Tree> {
    let &Arguments { bootstrap, seed, block, consensus, .. } = arguments;
    let resampling = Resampling { replicates: bootstrap, seed, block };
    Ok(match (bootstrap, consensus) {
        (0, _) => tree()?,
        (_, true) => Tree::majority_consensus(&replicates(resampling)?)?,
        (_, false) => tree()?.with_support(&replicates(resampling)?)?,
    })
}

fn of_matrix(arguments: &Arguments, joining: NeighborJoining<'_>, out: &mut Output) -> Result<()> {
    let path = arguments.input.path.as_deref().context("no matrix is named")?;
    let matrix::Labelled { matrix, row_ids, column_ids } =
        read_file(path, |text| matrix::read(text, Sense::Distance))?;
    let names: Vec<_> = row_ids.iter().map(String::as_str).collect();
    let [rows, columns] = [&row_ids, &column_ids].map(BTreeSet::from_iter);
    if let Some(lone) = rows.symmetric_difference(&columns).next() {
        bail!("{}: {lone:?} does not name both a row and a column", path.display());
    }
    let tree = joining.build(&matrix, &names)?;
    for (item, name) in names.iter().enumerate() {
        let own = matrix.score(item, item);
        ensure!(
            own.abs() < 1e-6,
            "{}: {name} scores {own} against itself, so these are not distances",
            path.display()
        );
    }
    report(arguments, &tree, &names, &arguments.labels.colours(&names, &[])?, || Ok(&matrix), out)
}

/// Roots the tree, compares it, draws it and prints it.
fn report<S: Scorer>(
    arguments: &Arguments,
    tree: &Tree,
    names: &[&str],
    colours: &Colours<'_>,
    distances: impl FnOnce() -> Result<S>,
    out: &mut Output,
) -> Result<()> {
    let index = Ids::new(names.iter().copied())?;
    let spelt = |id: &str| index.find(id).map_or(id, |at| names[at]).to_owned();
    let tree = match &arguments.outgroup.iter().map(|id| spelt(id)).collect::<Vec<_>>()[..] {
        [] if arguments.unrooted => tree.clone(),
        [] => tree.rooted_at_midpoint()?,
        outgroup => tree.rooted_at_outgroup(outgroup)?,
    };
    if let Some(path) = &arguments.reference {
        let reference = read_file(path, |text| anyhow::Ok(newick::read(text)?.renamed(spelt)?))?;
        compare(&tree, &reference, path)?;
    }
    if let Some(path) = &arguments.plot {
        let figure = trees::figure(&tree, |name| colours.of(name));
        let figure = if arguments.cladogram { figure.cladogram() } else { figure };
        let svg = if arguments.circular { figure.circular() } else { figure }.to_svg()?;
        save(path, |out| Ok(out.write_all(svg.as_bytes())?))?;
    }
    if let Some(path) = &arguments.heat_map {
        let map = trees::heat_map(&tree, &distances()?, names, |name| colours.of(name));
        save(path, |out| Ok(out.write_all(map.quantity("Distance").to_svg()?.as_bytes())?))?;
    }
    Ok(writeln!(out, "{tree}")?)
}

/// Notes how far a tree is from the one in a file, on the leaves that both have.
fn compare(tree: &Tree, reference: &Tree, path: &Path) -> Result<()> {
    let [ours, theirs] =
        [tree, reference].map(|tree| tree.leaves().map(|leaf| leaf.1).collect::<BTreeSet<_>>());
    let shared = tree.pruned(|name| theirs.contains(name)).ok();
    let shared = shared
        .with_context(|| format!("{}: no leaf has one of the tree's names", path.display()))?;
    let (leaves, lone) = (shared.leaves().count(), ours.symmetric_difference(&theirs).count());
    if lone > 0 {
        ensure!(
            leaves >= 4,
            "{}: it shares {leaves} leaves with the tree, and splits need 4",
            path.display()
        );
        note(format!("compared on the {leaves} leaves of both trees; {lone} are in only one"));
    }
    let splits = shared.robinson_foulds(&reference.pruned(|name| ours.contains(name))?)?;
    note(format!(
        "Robinson-Foulds distance {}, normalised {:.4}; {} splits are shared",
        splits.distance(),
        splits.normalised(),
        splits.shared
    ));
    Ok(())
}
