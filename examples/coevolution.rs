//! Relates functional distance to sequence, to outside scores and to phylogenetic profiles, as
//! Lerman and Shakhnovich (2007) did.
//!
//! ```text
//! cargo run --release --example coevolution -- --ontology examples/data/go-function.obo \
//!     --annotations examples/data/human.gaf --sequences examples/data/human.fasta --out-dir study
//! ```

use std::{fs, io::Write, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Parser};
use protmetric::{
    Run,
    coevolution::Trend,
    go::{Aspect, Measure, Model, UnifiedGraph},
    io::Output,
    plot::Panels,
};
use protmetric_examples::{
    Program,
    annotated::{Annotated, Groups, Measured, Sampling, ScoreFile},
    list_functional_measures, parse_arguments_or_list, save,
};

/// Correlates functional distance with sequence similarity, structural scores or phylogenetic profiles.
///
/// It prints rank correlations and curve fits. By default it uses molecular function only.
#[derive(Parser)]
#[command(
    after_help = "Example: coevolution --ontology go.obo --annotations yeast.gaf --sequences yeast.fasta --out-dir study"
)]
#[command(mut_arg("ontology", |flag| flag.required(true)))]
#[command(group = ArgGroup::new("other").args(["sequences", "scores", "profiles"]).multiple(true).required(true))]
struct Arguments {
    #[command(flatten)]
    annotated: Annotated,
    #[command(flatten)]
    groups: Groups,
    /// Sequences to align; with --instances, the proteins to cut the domains out of
    #[arg(long, value_name = "FASTA")]
    sequences: Option<PathBuf>,
    #[command(flatten)]
    scores: ScoreFile,
    /// Phylogenetic profiles: rows of an id and, for each genome, 0 for absent or more for present
    #[arg(long, value_name = "TABLE")]
    profiles: Option<PathBuf>,
    /// The functional measures; may be repeated
    #[arg(long, value_name = "NAME", default_values = ["lle", "diffusion.7", "laplacian", "geodesic"])]
    measure: Vec<Measure>,
    /// The number of bins of the sequence, structure or profile score [default: 10 to 100, by the number of pairs]
    #[arg(long, value_name = "N")]
    bins: Option<usize>,
    /// Fit only the bins that hold at least N pairs
    #[arg(long, value_name = "N", default_value_t = 10)]
    least: usize,
    #[command(flatten)]
    sampling: Sampling,
    /// Also write fits.tsv, bins.tsv and coevolution.svg here
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments_or_list::<Arguments>(list_functional_measures);
    arguments.program.run(|run, out| study(&arguments, run, out))
}

fn study(arguments: &Arguments, run: Run<'_>, out: &mut Output) -> Result<()> {
    let Arguments { annotated, groups, sampling, bins, least, .. } = arguments;
    let grouped = groups.apply(annotated.read_molecular_function()?, annotated)?;
    let annotations = &grouped.annotations;
    let graph = UnifiedGraph::new(annotations, &Aspect::All)?;
    if let Some(folder) = &arguments.out_dir {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }

    let mut others = Vec::new();
    let has_terms = |&entity: &usize| !annotations.entities()[entity].terms().is_empty();
    if let Some(scores) = arguments.scores.read(|id| annotations.position(id).filter(has_terms))? {
        others.push(Measured::scores(&scores, annotations));
    }
    if let Some(path) = &arguments.profiles {
        others.push(Measured::profiles(run, path, annotations, *sampling)?);
    }
    // Aligning takes longest, so it waits until the other files have proved readable.
    if let Some(path) = &arguments.sequences {
        others.insert(0, Measured::sequences(run, path, &grouped, *sampling)?);
    }

    let mut trends = Vec::new();
    for other in &others {
        for &measure in &arguments.measure {
            let (x, y) = other.beside(run, &Model::new(&graph, measure)?)?;
            trends.push(Trend::new(
                ([other.name, other.axis], &x),
                (measure, &y),
                (*bins, *least),
            )?);
        }
    }

    if let Some(folder) = &arguments.out_dir {
        let charts: Vec<_> = trends.iter().filter_map(Trend::chart).collect();
        ensure!(!charts.is_empty(), "no bin holds {least} pairs; lower --least or --bins");
        let figure = Panels::new(arguments.measure.len(), charts).to_svg()?;
        save(&folder.join("coevolution.svg"), |out| Ok(out.write_all(figure.as_bytes())?))?;
        save(&folder.join("bins.tsv"), |out| Ok(Trend::write_bins(&trends, out)?))?;
        save(&folder.join("fits.tsv"), |out| Ok(Trend::write_fits(&trends, out)?))?;
    }
    Ok(Trend::write_fits(&trends, out)?)
}
