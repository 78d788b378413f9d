//! Finds a family's conserved motifs by walking its mismatch tree.
//!
//! ```text
//! cargo run --release --example mismatch_tree -- examples/data/smc.fasta
//! ```

use std::{cmp::Reverse, collections::BinaryHeap, io::Write, process::ExitCode};

use clap::Parser;
use protmetric::{alphabet::Alphabet, kernel::MismatchTree, kword::Words};
use protmetric_examples::{Fasta, Program, parse_arguments};

/// Lists the k-mers that the most sequences contain, allowing for mismatches.
#[derive(Parser)]
#[command(after_help = "Example: mismatch_tree family.fasta -k 6 --top 20")]
struct Arguments {
    #[command(flatten)]
    fasta: Fasta,
    /// The length of a k-mer, in residues
    #[arg(short, default_value_t = 7)]
    k: usize,
    /// The mismatches allowed; each one more takes about 50 times as long
    #[arg(short, long, default_value_t = 1)]
    mismatches: usize,
    /// How many k-mers to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let Arguments { fasta, k, mismatches, top, program } = parse_arguments();
    program.run(|_, out| {
        let (records, words) = (fasta.read()?, Words::new(Alphabet::protein(), k)?);

        // Each leaf is a k-mer, with the sequences that hold it. The heap keeps the commonest.
        let mut best = BinaryHeap::new();
        MismatchTree::new(&words, mismatches, &records)?.traverse(|code, holders| {
            best.push((Reverse(holders.len()), code));
            if best.len() > top {
                best.pop();
            }
        });

        writeln!(out, "kmer\tsequences\texactly")?;
        for (Reverse(holders), code) in best.into_sorted_vec() {
            let kmer = words.decode(code);
            let exactly = records.iter().filter(|r| r.sequence.as_str().contains(&kmer)).count();
            writeln!(out, "{kmer}\t{holders}\t{exactly}")?;
        }
        Ok(())
    })
}
