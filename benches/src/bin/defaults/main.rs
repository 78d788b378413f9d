//! Prints the figures of `docs/choosing.md`, with 95% bootstrap intervals.
//!
//! ```text
//! cargo run --release -p protmetric-benches --bin defaults
//! ```

mod domains;
mod homology;
mod trees;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use protmetric::eval::Bootstrap;
use protmetric_benches::families::LIKELIHOOD;

/// Judges the default measures beside their rivals.
#[derive(Parser)]
struct Arguments {
    /// The tables to print [default: all]
    tables: Vec<Table>,
    /// Judge these measures in place of each table's own
    #[arg(long, value_name = "NAME")]
    measure: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    Nearest,
    Speed,
    Pairs,
    Trees,
    Lengths,
    Homology,
    Proteins,
}

/// Prints a table of the named measures.
type Printer = fn(&[&str]) -> Result<()>;

fn main() -> Result<()> {
    let Arguments { tables, measure } = Arguments::parse();
    let given: Vec<_> = measure.iter().map(String::as_str).collect();
    for table in if tables.is_empty() { Table::value_variants() } else { &tables } {
        let (print, own): (Printer, &[&str]) = match table {
            Table::Nearest => (domains::nearest, &["segment", "sw.b62", "cos.4"]),
            Table::Speed => (domains::speed, &["sw.b62", "segment", "cos.4"]),
            Table::Pairs => (domains::pairs, &["fold", "outline", "google.1", "sw.b62", "segment"]),
            Table::Trees => (
                trees::topologies,
                &[trees::PEER, LIKELIHOOD, "divergence", "sw.b62", "gdis.4", "cos.4"],
            ),
            Table::Lengths => (trees::lengths, &["divergence"]),
            Table::Homology => (homology::families, &["mismatch.5.2", "soft", "fold", "remote"]),
            Table::Proteins => (homology::proteins, &["fold", "soft"]),
        };
        print(if given.is_empty() { own } else { &given })?;
        println!();
    }
    Ok(())
}

/// Prints a table's headings as Markdown.
fn heading(cells: &[&str]) {
    row(cells[0], &cells[1..]);
    println!("|{}", "---|".repeat(cells.len()));
}

fn row(first: &str, cells: &[impl AsRef<str>]) {
    println!("| {first} | {} |", cells.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" | "));
}

fn with_interval(value: f64, (low, high): (f64, f64)) -> String {
    format!("{value:.3} ({low:.3} to {high:.3})")
}

fn mean(values: &[f64]) -> Result<String> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    Ok(with_interval(mean, Bootstrap::default().mean(values)?.interval(0.95)?))
}
