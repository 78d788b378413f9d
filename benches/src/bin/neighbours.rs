//! Sets the time and accuracy of nearest neighbours beside those of MMseqs2.

use std::{collections::HashMap, fs, path::Path, process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use protmetric::{
    Method, Run,
    fasta::{self, Record},
    io::Ids,
};
use protmetric_benches::data;

/// Prints how often the nearest other domain of scope40-tuning is of the same superfamily.
#[derive(Parser)]
struct Arguments {
    /// MEASURE, MEASURE/N to rescore its N nearest by sw.b62, or mmseqs/SENSITIVITY
    #[arg(default_values = ["cos.4", "cos.4/50", "segment", "segment/50", "sw.b62", "mmseqs/5.7", "mmseqs/7.5"])]
    searches: Vec<String>,
}

fn main() -> Result<()> {
    let path = data("sequences/scope40-tuning.fasta.gz")?;
    let records = fasta::read_file(&path)?;
    let superfamily =
        |i: usize| records[i].label().and_then(|label| Some(label.rsplit_once('.')?.0));
    let mut sizes = HashMap::new();
    (0..records.len()).for_each(|i| *sizes.entry(superfamily(i)).or_insert(0) += 1);
    let queries: Vec<_> = (0..records.len()).filter(|&i| sizes[&superfamily(i)] > 1).collect();

    println!("{} of {} domains have a relative.\n", queries.len(), records.len());
    println!("| Search | Seconds | Accuracy |\n|---|--:|--:|");
    for search in Arguments::parse().searches {
        let start = Instant::now();
        let nearest = match search.split_once('/') {
            Some(("mmseqs", sensitivity)) => mmseqs(&path, &records, sensitivity)?,
            Some((name, candidates)) => ours(&path, &name.parse()?, Some(candidates.parse()?))?,
            None => ours(&path, &search.parse()?, None)?,
        };
        let seconds = start.elapsed().as_secs_f64();
        let right = queries
            .iter()
            .filter(|&&i| nearest[i].is_some_and(|j| superfamily(j) == superfamily(i)));
        println!(
            "| `{search}` | {seconds:.2} | {:.3} |",
            right.count() as f64 / queries.len() as f64
        );
    }
    Ok(())
}

fn ours(path: &Path, method: &Method, candidates: Option<usize>) -> Result<Vec<Option<usize>>> {
    let records = fasta::read_file(path)?;
    let mut hits = Run::new().nearest(&method.all_pairs(&records)?, candidates.unwrap_or(1))?;
    if candidates.is_some() {
        Run::new().rescore(&"sw.b62".parse::<Method>()?.all_pairs(&records)?, 0, &mut hits)?;
    }
    Ok(hits.iter().map(|hits| hits.first().map(|hit| hit.column)).collect())
}

/// Its hits come best first. The loose E-value lets it name a neighbour wherever it has one.
fn mmseqs(path: &Path, records: &[Record], sensitivity: &str) -> Result<Vec<Option<usize>>> {
    let folder = tempfile::tempdir()?;
    let (table, threads) = (folder.path().join("hits"), rayon::current_num_threads().to_string());
    let mut command = Command::new("mmseqs");
    command.arg("easy-search").args([path, path, &table, &folder.path().join("work")]);
    command.args([
        "-s",
        sensitivity,
        "-e",
        "10000",
        "--threads",
        &threads,
        "--format-output",
        "query,target",
    ]);
    let output = command.output().context("cannot start mmseqs")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let (ids, mut nearest) =
        (Ids::new(records.iter().map(|record| &*record.id))?, vec![None; records.len()]);
    for (query, target) in
        fs::read_to_string(table)?.lines().filter_map(|line| line.split_once('\t'))
    {
        let (query, target) =
            ids.find(query).zip(ids.find(target)).context("mmseqs changed an id")?;
        nearest[query] = nearest[query].or((target != query).then_some(target));
    }
    Ok(nearest)
}
