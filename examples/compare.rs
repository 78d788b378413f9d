//! Compares sequences: a matrix, the nearest few of each, those within a threshold, or given pairs.
//!
//! ```text
//! cargo run --release --example compare -- examples/data/families.fasta --measure gsm.3.b40
//! ```

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use clap::Parser;
use protmetric::{
    Method, Run, Scorer,
    alphabet::SubstitutionMatrix,
    fasta::Record,
    io::{Output, read_file},
    pairwise::{Cutoff, Shard},
};
use protmetric_examples::{
    Fasta, Limits, MatrixFormat, PairTable, Program, ids, keep_usable, note, read_pairs,
};

/// Compares sequences with each other, or against references.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    fasta: Fasta,
    /// References to compare with, in place of the sequences themselves
    #[arg(long, value_name = "FASTA")]
    against: Option<PathBuf>,
    /// A word measure (cos.3, gsm.3.b40, js.xx-x, ed.6.murphy10) or an aligner (sw.b62)
    #[arg(long, value_name = "NAME", default_value = "cos.4")]
    measure: Method,
    /// A substitution matrix to use in place of the one in the measure's name
    #[arg(long, value_name = "FILE")]
    matrix: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    /// Score only the pairs of ids in this table
    #[arg(long, value_name = "TABLE", conflicts_with_all = ["top", "within", "shard"])]
    pairs: Option<PathBuf>,
    /// Do only part I of N; the parts, joined in order, are the whole output
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    format: MatrixFormat,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    arguments.program.run(|run, out| compare(&arguments, run, out))
}

fn compare(arguments: &Arguments, run: Run<'_>, out: &mut Output) -> Result<()> {
    let Arguments { fasta, against, limits, shard, format, program, .. } = arguments;
    let mut method = arguments.measure.clone();
    if let Some(path) = &arguments.matrix {
        method = method.with_matrix(&read_file(path, SubstitutionMatrix::read)?)?;
    }
    let read = |fasta: &Fasta| {
        let records = keep_usable(&method, fasta.read()?);
        ensure!(!records.is_empty(), "{}: no sequence is left", fasta.path.display());
        Ok(records)
    };
    let records = read(fasta)?;
    let references = against.as_ref().map(|path| read(&Fasta::whole(path))).transpose()?;
    let (row_ids, column_ids) = (ids(&records), ids(references.as_ref().unwrap_or(&records)));

    let scorer = match &references {
        Some(references) => method.prepare(references)?.against(&records)?,
        None if format.needs_distances() => {
            note(format!("PHYLIP holds symmetric distances, so {method} is given as for a tree"));
            method.distances(&records)?
        }
        None => method.all_pairs(&records)?,
    };
    let rows = shard.rows(&work(&records, &scorer, limits.cutoff()));
    if limits.cutoff().is_none() && arguments.pairs.is_none() {
        let part = (rows, shard.is_first());
        return format.write(run, &scorer, [&row_ids, &column_ids], part, (out, &program.output));
    }

    format.check_is_tsv()?;
    let mut table = PairTable::new(out, shard.is_first());
    if let Some(cutoff) = limits.cutoff() {
        run.stream_hits(&scorer, rows, cutoff, |row, hits| {
            anyhow::Ok(table.hits(row_ids[row], &hits, &column_ids)?)
        })?;
    } else if let Some(path) = &arguments.pairs {
        let pairs = read_pairs(path, [&row_ids, &column_ids])?;
        table.pairs(&pairs, &run.pairs(&scorer, &pairs)?, [&row_ids, &column_ids])?;
    }
    Ok(table.finish()?)
}

/// A row's work follows its length, and the columns that it meets.
fn work(records: &[Record], scorer: &dyn Scorer, cutoff: Option<Cutoff>) -> Vec<f64> {
    let triangle = scorer.shape().is_symmetric() && matches!(cutoff, Some(Cutoff::Within(_)));
    let columns = |row| if triangle { records.len() - row } else { 1 };
    records
        .iter()
        .enumerate()
        .map(|(row, record)| (record.sequence.len() * columns(row)) as f64)
        .collect()
}
