//! Searches among many synthetic proteins: mutated copies of real ones.

use std::{io::Write, path::PathBuf, time::Instant};

use anyhow::Result;
use clap::Parser;
use protmetric::{
    Method, Run, Sequence,
    alphabet::StandardMatrix,
    fasta::{self, Record},
    io::Output,
};
use protmetric_benches::{data, peak_memory};
use rand::{
    RngExt, SeedableRng,
    distr::{Distribution, weighted::WeightedIndex},
};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const COPIES: usize = 50;
const LETTERS: &[u8] = b"ACDEFGHIKLMNPQRSTVWY";

/// Prints the time and memory of the ten nearest of each, and the latency of one query.
#[derive(Parser)]
struct Arguments {
    /// Up to 1000000: 50 copies each of the first proteins of uniprot-20k
    proteins: usize,
    #[arg(long, default_value = "cos.6")]
    measure: Method,
    /// Write the proteins to this FASTA file instead
    #[arg(long)]
    write: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { proteins, measure, write } = Arguments::parse();
    let mut originals = fasta::read_file(data("sequences/uniprot-20k.fasta.gz")?)?;
    let substitutes = substitutes(&originals)?;
    originals.truncate(proteins.div_ceil(COPIES));
    let copy = |number: usize| mutate(&originals[number % originals.len()], number, &substitutes);
    let records = (0..proteins).into_par_iter().map(copy).collect::<Result<Vec<_>>>()?;
    if let Some(path) = write {
        let mut out = Output::create(&path)?;
        records
            .iter()
            .try_for_each(|record| writeln!(out, ">{}\n{}", record.id, record.sequence))?;
        return Ok(out.finish()?);
    }

    let records = measure.usable(&records).pick(records);
    let start = Instant::now();
    let scorer = measure.all_pairs(&records)?;
    let prepared = start.elapsed().as_secs_f64();
    Run::new().nearest(&scorer, 10)?;
    let (total, memory) = (start.elapsed().as_secs_f64(), peak_memory());
    drop(scorer);

    let (references, queries) = (
        measure.prepare(&records)?,
        fasta::read_file(data("sequences/uniprot-queries.fasta.gz")?)?,
    );
    let latency = |query: &Record| {
        let start = Instant::now();
        Run::new().nearest(&references.against(&[query])?, 10)?;
        Ok(start.elapsed())
    };
    let mut latencies = measure
        .usable(&queries)
        .pick(&queries)
        .into_iter()
        .map(latency)
        .collect::<Result<Vec<_>>>()?;
    latencies.sort();
    println!(
        "| Proteins | Index, s | In all, s | Peak memory | One query, median |\n|--:|--:|--:|--:|--:|"
    );
    println!(
        "| {proteins} | {prepared:.1} | {total:.1} | {memory} | {:.2?} |",
        latencies[latencies.len() / 2]
    );
    Ok(())
}

/// For each letter, the chance of each other: its frequency, times BLOSUM62's odds.
fn substitutes(records: &[Record]) -> Result<Vec<WeightedIndex<f64>>> {
    let mut counts = [0.0; 256];
    records
        .iter()
        .flat_map(|record| record.sequence.as_bytes())
        .for_each(|&letter| counts[usize::from(letter)] += 1.0);
    let odds = |a, b| {
        StandardMatrix::Blosum62
            .matrix()
            .score(a, b)
            .filter(|_| a != b)
            .map_or(0.0, |s| (s / 2.0).exp2())
    };
    let choice =
        |&a| WeightedIndex::new(LETTERS.iter().map(|&b| counts[usize::from(b)] * odds(a, b)));
    Ok(LETTERS.iter().map(choice).collect::<Result<_, _>>()?)
}

/// A copy with 10 to 60% of its letters substituted.
fn mutate(original: &Record, seed: usize, substitutes: &[WeightedIndex<f64>]) -> Result<Record> {
    let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
    let share = random.random_range(0.1..0.6);
    let letter = |&letter: &u8| match LETTERS.binary_search(&letter) {
        Ok(code) if random.random_bool(share) => LETTERS[substitutes[code].sample(&mut random)],
        _ => letter,
    };
    let sequence =
        Sequence::new(original.sequence.as_bytes().iter().map(letter).collect::<Vec<_>>())?;
    Ok(Record { id: format!("{}.{seed}", original.id), description: String::new(), sequence })
}
