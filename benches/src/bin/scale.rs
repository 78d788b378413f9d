//! How time and memory grow with the number of real proteins, and how soon one query is answered.

use std::{path::PathBuf, time::Instant};

use anyhow::Result;
use clap::Parser;
use protmetric::{
    Method, Run,
    fasta::{self, Record},
    search::{Database, Settings},
};
use protmetric_benches::{data, peak_memory};

/// Times the ten nearest of each protein by a measure, or else single queries of a search.
#[derive(Parser)]
struct Arguments {
    /// The proteins, such as the swissprot.fa that proteins.py makes
    fasta: PathBuf,
    /// Take only every Nth of them
    #[arg(long, value_name = "N", default_value_t = 1)]
    every: usize,
    #[arg(long)]
    measure: Option<Method>,
}

fn main() -> Result<()> {
    let Arguments { fasta, every, measure } = Arguments::parse();
    let records = Vec::from_iter(fasta::read_file(fasta)?.into_iter().step_by(every.max(1)));
    let queries = fasta::read_file(data("sequences/uniprot-queries.fasta.gz")?)?;
    let start = Instant::now();
    let seconds = || start.elapsed().as_secs_f64();
    print!("{} proteins: ", records.len());

    let Some(measure) = measure else {
        let database = Database::new(&records)?;
        print!("prepared in {:.1} s, {}; ", seconds(), peak_memory());
        return latency(&queries[..100], |query| {
            Ok(database.search(Run::new(), &[query], &Settings::default())?)
        });
    };
    let references = measure.prepare(&measure.usable(&records).pick(records))?;
    print!("indexed in {:.1} s; ", seconds());
    Run::new().nearest(&references.all_pairs()?, 10)?;
    print!("{:.1} s in all, {}; ", seconds(), peak_memory());
    latency(&measure.usable(&queries).pick(queries), |query| {
        Ok(Run::new().nearest(&references.against(&[query])?, 10)?)
    })
}

fn latency<T>(queries: &[Record], answer: impl Fn(&Record) -> Result<T>) -> Result<()> {
    let time = |query| {
        let start = Instant::now();
        answer(query).map(|_| start.elapsed())
    };
    let mut times = queries.iter().map(time).collect::<Result<Vec<_>>>()?;
    times.sort_unstable();
    let [median, ninth, slowest] = [5, 9, 10].map(|tenths| times[(times.len() - 1) * tenths / 10]);
    println!("one query takes {median:.1?} (median), {ninth:.1?} (90%), {slowest:.1?} (slowest)");
    Ok(())
}
