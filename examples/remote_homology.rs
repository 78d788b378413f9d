//! Holds out each family of a benchmark, and reports how well each method finds it again.
//!
//! ```text
//! cargo run --release --example remote_homology -- scop153.fasta splits.txt \
//!     --kernel spectrum.3 --kernel mismatch.5.1 --baselines --plot families.svg
//! ```

use std::{io::Write, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result};
use clap::Parser;
use protmetric::{
    Run,
    classifier::benchmark::{Accuracy, Approach, Error, Family, ProfileApproach, Ranker},
    io::{Output, table::escape},
    plot::{Axis, Chart, Panels, Series},
    svm::{ClassWeights, Svm},
};
use protmetric_examples::{
    Fasta, Program,
    classes::{Weights, read_benchmark},
    parse_arguments, save, svg_path,
};

/// The numbers of training positives on a learning curve, and the random draws of each.
const POSITIVES: [usize; 7] = [1, 2, 4, 8, 16, 32, 64];
const DRAWS: u64 = 3;
const BASELINES: [&str; 4] = ["pairwise:sw.b62", "nearest:sw.b62", "profile", "fisher"];

/// Tests remote homology detection: ROC, ROC50 and the median rate of false positives for each held-out family.
#[derive(Parser)]
#[command(
    after_help = "Example: remote_homology domains.fasta splits.txt --kernel mismatch.5.1 --baselines"
)]
struct Arguments {
    #[command(flatten)]
    fasta: Fasta,
    /// The training and test sets: a row for each id and a column for each family: 0 unused, 1 and 2 positive and negative to
    /// train on, 3 and 4 positive and negative to test
    splits: PathBuf,
    /// A kernel (fold, remote, esm, esm+remote, mismatch.5.1) or other similarity for an SVM, or any measure after pairwise: or nearest:;
    /// or profile, for a profile HMM alone, or fisher, for SVM-Fisher
    #[arg(long, value_name = "NAME", default_value = "fold")]
    kernel: Vec<String>,
    /// Add SVM-pairwise and nearest neighbour on Smith-Waterman scores, a profile HMM, and SVM-Fisher
    #[arg(long)]
    baselines: bool,
    /// More positives to train on; each header's second word names a family, or the id of the
    /// sequence that it is a homologue of
    #[arg(long, value_name = "FASTA")]
    homologues: Option<PathBuf>,
    /// Find such homologues among these proteins, by an iterated search with each family's profile
    #[arg(long, value_name = "FASTA", conflicts_with = "homologues")]
    database: Option<PathBuf>,
    /// Report the means for 1, 2, 4 ... 64 training positives, in place of each family
    #[arg(long)]
    learning_curve: bool,
    /// The SVM's cost of a margin error
    #[arg(short, long, default_value_t = 1.0)]
    c: f64,
    /// How the SVM weights positives against negatives [default: equal for the k-mer kernels, as published; else balanced]
    #[arg(long)]
    weights: Option<Weights>,
    /// Draw the number of families above each score, or the learning curve
    #[arg(long, value_name = "SVG", value_parser = svg_path)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments::<Arguments>();
    arguments.program.run(|run, out| benchmark(&arguments, run, out))
}

fn benchmark(arguments: &Arguments, run: Run<'_>, out: &mut Output) -> Result<()> {
    let Arguments { fasta, splits, homologues, database, learning_curve, .. } = arguments;
    let adjusted = |svm: Svm| Svm {
        c: arguments.c,
        weights: arguments.weights.map_or(svm.weights, Into::into),
        ..svm
    };
    let fisher = adjusted(Svm { weights: ClassWeights::Balanced, ..Svm::default() });
    let (mut approaches, mut profiles) = (Vec::<Approach>::new(), Vec::new());
    let baselines = BASELINES.into_iter().filter(|_| arguments.baselines);
    for name in arguments.kernel.iter().map(String::as_str).chain(baselines) {
        match name {
            "profile" => profiles.push(ProfileApproach::Alone),
            "fisher" => profiles.push(ProfileApproach::Fisher(fisher)),
            _ => approaches.push(name.parse().with_context(|| format!("--kernel {name}"))?),
        }
    }
    let (records, families) = read_benchmark(
        fasta,
        splits,
        homologues.as_deref(),
        database.as_deref(),
        &approaches,
        run,
    )?;
    let report = |evaluate: &Evaluate<'_>| match learning_curve {
        true => curve(evaluate, &families),
        false => Ok(evaluate(&families)?),
    };

    let (mut results, mut last) = (Vec::new(), None::<Ranker>);
    for mut approach in approaches {
        approach.svm = adjusted(approach.svm);
        let reused = last.take().and_then(|last| last.reuse(&approach));
        let ranker = last.insert(reused.map_or_else(|| approach.prepare(run, &records), Ok)?);
        results.push((approach.to_string(), report(&|families| ranker.evaluate(families))?));
    }
    for approach in profiles {
        let rows = report(&|families| approach.evaluate(&records, families, run))?;
        results.push((approach.to_string(), rows));
    }

    let (heading, names) = match learning_curve {
        true => ("positives", POSITIVES.map(|count| count.to_string()).to_vec()),
        false => ("family", families.iter().map(|family| escape(&family.name).into()).collect()),
    };
    writeln!(out, "method\t{heading}\troc\troc50\tmedian_rfp")?;
    for (method, rows) in &results {
        let mean = Accuracy::mean(rows).filter(|_| !learning_curve).map(|mean| ("mean", mean));
        for (name, row) in names.iter().map(String::as_str).zip(rows.iter().copied()).chain(mean) {
            writeln!(
                out,
                "{method}\t{name}\t{:.4}\t{:.4}\t{:.4}",
                row.roc, row.roc50, row.median_rfp
            )?;
        }
    }
    let Some(path) = &arguments.plot else { return Ok(()) };
    let chart = if *learning_curve { curve_chart } else { families_chart };
    let charts = [chart("ROC", |row| row.roc, &results), chart("ROC50", |row| row.roc50, &results)];
    save(path, |file| Ok(file.write_all(Panels::new(2, charts).to_svg()?.as_bytes())?))
}

type Evaluate<'a> = dyn Fn(&[Family]) -> Result<Vec<Accuracy>, Error> + 'a;

/// The mean accuracy at each number of positives. A family that has fewer trains on all it has.
fn curve(evaluate: &Evaluate<'_>, families: &[Family]) -> Result<Vec<Accuracy>> {
    let mut means = Vec::new();
    for count in POSITIVES {
        let draws =
            (0..DRAWS).flat_map(|seed| families.iter().map(move |f| f.with_positives(count, seed)));
        means.extend(Accuracy::mean(&evaluate(&draws.collect::<Vec<_>>())?));
    }
    Ok(means)
}

type Results = [(String, Vec<Accuracy>)];

fn families_chart(score: &str, of: fn(&Accuracy) -> f64, results: &Results) -> Chart {
    Chart::families_above(score, results.iter().map(|(method, rows)| (method, rows.iter().map(of))))
}

fn curve_chart(score: &str, of: fn(&Accuracy) -> f64, results: &Results) -> Chart {
    let axes = Chart::new(Axis::log("Training positives, at most"), format!("Mean {score}"));
    results.iter().fold(axes, |chart, (method, rows)| {
        let points = POSITIVES.iter().zip(rows).map(|(&count, row)| (count as f64, of(row)));
        chart.series(Series::joined(method, points))
    })
}
