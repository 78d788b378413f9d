//! Clusters proteins by identity, writes a non-redundant set, or splits them for machine learning.
//!
//! ```text
//! cargo run --release --example cluster -- examples/data/smc.fasta --identity 0.5 --representatives kept.fa
//! ```

use std::{io::Write, path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::Parser;
use protmetric::{
    Run, fasta,
    io::{Ids, Output, table::escape},
    search::cluster::{Split, Thresholds},
};
use protmetric_examples::{
    Fasta, Program, ids, note, note_dna, output_path, parse_arguments, save,
};

/// Clusters proteins by sequence identity. Prints each protein with its representative, and the
/// identity and coverage of their exact alignment.
#[derive(Parser)]
#[command(after_help = "Example: cluster proteins.fasta --identity 0.5 --representatives kept.fa")]
struct Arguments {
    #[command(flatten)]
    fasta: Fasta,
    /// The least identity with the representative, from 0 to 1, over all columns of their alignment
    #[arg(long, value_name = "SHARE")]
    identity: f64,
    /// The least share of a member that the alignment covers, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.8)]
    coverage: f64,
    /// Write the representatives, a non-redundant set, to this file
    #[arg(long, value_name = "FASTA", value_parser = output_path)]
    representatives: Option<PathBuf>,
    /// Add a column with each protein's set, so that no pair across sets meets the thresholds:
    /// 0.8,0.1,0.1 gives train, validation and test; 0.8,0.2 train and test; more give fold1, fold2, …
    #[arg(long, value_name = "SHARES", value_delimiter = ',')]
    split: Vec<f64>,
    /// The same seed gives the same sets
    #[arg(long, value_name = "N", default_value_t = 0, requires = "split")]
    seed: u64,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments::<Arguments>();
    arguments.program.run(|run, out| cluster(&arguments, run, out))
}

fn cluster(arguments: &Arguments, run: Run<'_>, out: &mut Output) -> Result<()> {
    let thresholds = Thresholds::new(arguments.identity, arguments.coverage)?;
    let (records, shares) = (arguments.fasta.read()?, &arguments.split);
    Ids::new(ids(&records))?;
    note_dna("cluster", &records, |_| true);

    let (clustering, sets) = if shares.is_empty() {
        (thresholds.cluster(run, &records)?, Vec::new())
    } else {
        let split = thresholds.split(run, &records, shares, arguments.seed)?;
        note_split(&split, shares);
        (split.clustering, split.sets)
    };
    let kept = clustering.representatives().pick(&records);
    note(format!("{} proteins form {} clusters", records.len(), kept.len()));

    let names = set_names(shares.len());
    writeln!(
        out,
        "id\trepresentative\tidentity\tcoverage{}",
        if sets.is_empty() { "" } else { "\tset" }
    )?;
    for (row, member) in clustering.members().iter().enumerate() {
        let [id, representative] = [row, member.representative].map(|at| escape(&records[at].id));
        write!(out, "{id}\t{representative}\t{:.4}\t{:.4}", member.identity, member.coverage)?;
        match sets.get(row) {
            Some(&set) => writeln!(out, "\t{}", names[set])?,
            None => writeln!(out)?,
        }
    }
    match &arguments.representatives {
        Some(path) => save(path, |out| Ok(fasta::write(out, kept)?)),
        None => Ok(()),
    }
}

fn set_names(count: usize) -> Vec<String> {
    match count {
        2 => vec!["train".into(), "test".into()],
        3 => vec!["train".into(), "validation".into(), "test".into()],
        _ => (1..=count).map(|fold| format!("fold{fold}")).collect(),
    }
}

/// Tells the sizes of the sets, what the check found, and whether a giant group skews them.
fn note_split(split: &Split, shares: &[f64]) {
    let Split { sets, largest_group, leaks_mended, .. } = split;
    let sizes: Vec<_> =
        (0..shares.len()).map(|own| sets.iter().filter(|&&set| set == own).count()).collect();
    let share = |size: usize| size as f64 / sets.len() as f64;
    let named = set_names(shares.len()).into_iter().zip(&sizes);
    let named: Vec<_> =
        named.map(|(name, &size)| format!("{name} {size} ({:.3})", share(size))).collect();
    note(named.join(", "));
    note(match leaks_mended {
        0 => "a search across the sets found no pair that meets the thresholds".into(),
        _ => format!(
            "a search across the sets found {leaks_mended} pairs that meet the thresholds; their \
             groups were moved together, and a last search found no pair"
        ),
    });
    if sizes
        .iter()
        .zip(shares)
        .any(|(&size, &asked)| (share(size) - asked).abs() > 0.05_f64.min(asked / 2.0))
    {
        note(format!(
            "the shares asked for are impossible with groups this large: the largest holds \
             {largest_group} of the {} proteins, and cannot be parted. Raise --identity",
            sets.len()
        ));
    }
}
