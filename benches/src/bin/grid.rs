//! Times every word measure at several word shapes, to show which is slow.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use protmetric::distance::Statistic;
use protmetric_benches::{file_to_matrix, seconds};

/// Prints the seconds from a file to its f32 matrix on one thread, as a Markdown table.
#[derive(Parser)]
struct Arguments {
    fasta: PathBuf,
    /// What follows the measure in each name
    #[arg(long, value_delimiter = ',', default_value = "1,2,3,4,5,1.b62,2.b62,3.b62,4.b62,5.b62")]
    words: Vec<String>,
    /// All of them, unless given
    #[arg(long, value_delimiter = ',')]
    measures: Vec<Statistic>,
}

fn main() -> Result<()> {
    let Arguments { fasta, words, measures } = Arguments::parse();
    println!("| | {} |\n|---|{}", words.join(" | "), "--:|".repeat(words.len()));
    for statistic in if measures.is_empty() { Statistic::ALL } else { &measures } {
        print!("| `{statistic}` |");
        for words in &words {
            let method = format!("{statistic}.{words}").parse()?;
            print!(" {:.3} |", seconds(1, || file_to_matrix::<f32>(&fasta, &method))?);
        }
        println!();
    }
    Ok(())
}
