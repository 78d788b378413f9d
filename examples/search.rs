//! Finds each protein's relatives among references, and prints BLAST's table.
//!
//! ```text
//! cargo run --release --example search -- examples/data/rab.fasta --against examples/data/human.fasta > hits.m8
//! ```

use std::{
    io::Write,
    ops::Range,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::mpsc,
    thread,
};

use anyhow::{Result, ensure};
use clap::Parser;
use protmetric::{
    Run,
    alphabet::StandardMatrix,
    fasta::Record,
    io::{Output, Sample, read_file},
    pairwise::{Progress, Shard},
    search::{
        Hits, Sensitivity, Settings, Stream, parts,
        table::{Columns, Header, Row},
    },
};
use protmetric_examples::{Fasta, Program, note, note_dna, parse_arguments};

/// Searches proteins against references, like blastp, and prints BLAST's table (-outfmt 6), best first.
#[derive(Parser)]
#[command(after_help = "Example: search proteome.fasta --against swissprot.fa --top 5 -o hits.m8")]
struct Arguments {
    #[command(flatten)]
    fasta: Fasta,
    /// The proteins to search among, plain or gzipped; the file may be of any size
    #[arg(long, value_name = "FASTA")]
    against: PathBuf,
    /// How hard to look for remote relatives: fast, sensitive, ultra or exhaustive
    #[arg(long, value_name = "MODE", default_value_t)]
    sensitivity: Sensitivity,
    /// List at most N references for each query
    #[arg(long, value_name = "N", default_value_t = Settings::default().top)]
    top: usize,
    /// The largest E-value of a match; an identical sequence is listed at any
    #[arg(long, value_name = "X", default_value_t = Settings::default().evalue)]
    evalue: f64,
    /// The least share of an alignment's columns that are identical, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = 0.0)]
    identity: f64,
    /// The least share of the query that an alignment covers, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = 0.0)]
    coverage: f64,
    /// The substitution matrix: b40, b45, b62, b80, b100, p40, p80, p120, p200 or p250
    #[arg(long, value_name = "NAME", default_value_t = Settings::default().matrix)]
    matrix: StandardMatrix,
    /// Give E-values as for references of N residues in all [default: their own number]
    #[arg(long, value_name = "N")]
    database_size: Option<usize>,
    /// The columns, by BLAST's names: std (the usual twelve), any of those, score, qlen, slen, qseq,
    /// sseq, cigar, nident, gaps, positive, ppos, qcovhsp, scovhsp, qtitle or stitle
    #[arg(long, value_name = "NAMES", default_value = "std")]
    columns: Columns,
    /// Print the alignments, in place of the table
    #[arg(long, conflicts_with = "columns")]
    alignments: bool,
    /// Search only part I of N of the queries; the parts, joined in order, are the whole output
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Search only part I of N of the references, and label the output for --merge
    #[arg(long, value_name = "I/N")]
    reference_shard: Option<Shard>,
    /// Do not search, but merge what the same command gave for each --reference-shard, in order
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "reference_shard")]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments::<Arguments>();
    arguments.program.run(|run, out| {
        if !arguments.merge.is_empty() {
            let parts = arguments.merge.iter().map(|path| read_file(path, Ok::<_, std::io::Error>));
            return Ok(parts::merge(parts.collect::<Result<_, _>>()?, arguments.top, out)?);
        }

        let paths = [&arguments.fasta.path, &arguments.against];
        ensure!(
            paths != [Path::new("-"); 2],
            "standard input cannot be both queries and references"
        );
        let mut job = Job::new(&arguments, run)?;
        let mut waiting = Vec::new();
        arguments.fasta.for_each_batch_in(arguments.shard, |queries| {
            // A pipe cannot be read again for each batch.
            if arguments.against.is_file() {
                return job.search(&queries, out);
            }
            waiting.extend(queries);
            Ok(())
        })?;
        if !waiting.is_empty() {
            job.search(&waiting, out)?;
        }
        job.sum_up();
        Ok(())
    })
}

struct Job<'a> {
    arguments: &'a Arguments,
    run: Run<'a>,
    settings: Settings,
    /// The positions of the references to search.
    wanted: Range<usize>,
    searched: usize,
    matched: usize,
    /// The queries that even a perfect match would leave insignificant.
    weak: Vec<String>,
}

impl<'a> Job<'a> {
    fn new(arguments: &'a Arguments, run: Run<'a>) -> Result<Self> {
        let mut settings = Settings::default();
        settings.sensitivity = arguments.sensitivity;
        settings.top = arguments.top;
        settings.evalue = arguments.evalue;
        settings.identity = arguments.identity;
        settings.coverage = arguments.coverage;
        settings.matrix = arguments.matrix;
        settings.database_size = arguments.database_size;

        let mut wanted = 0..usize::MAX;
        if let Some(shard) = arguments.reference_shard {
            ensure!(arguments.against.is_file(), "--reference-shard needs references in a file");
            let mut lengths = Vec::new();
            Fasta::whole(&arguments.against).read_batches(|batch| {
                lengths.extend(batch.iter().map(|record| record.sequence.len() as f64));
                Ok(())
            })?;
            settings.database_size.get_or_insert((lengths.iter().sum::<f64>() as usize).max(1));
            wanted = shard.rows(&lengths);
        }
        Ok(Self { arguments, run, settings, wanted, searched: 0, matched: 0, weak: Vec::new() })
    }

    fn search(&mut self, queries: &[Record], out: &mut Output) -> Result<()> {
        note_dna("search", queries, |_| true);
        let hits = self.stream(queries)?;
        for (query, matches) in queries.iter().zip(hits.matches()) {
            for found in matches {
                let (reference, matrix) = (header(hits.reference(found)), self.settings.matrix);
                let (row, mut text) =
                    (Row { query: header(query), reference, found, matrix }, Vec::new());
                match self.arguments.alignments {
                    true => row.write_alignment(&mut text)?,
                    false => self.arguments.columns.write(&mut text, &row)?,
                }
                match self.arguments.reference_shard {
                    Some(_) => parts::label(&mut *out, self.searched, found, &text)?,
                    None => out.write_all(&text)?,
                }
            }
            if matches.is_empty() && hits.is_too_weak(&query.sequence) {
                self.weak.push(query.id.clone());
            }
            self.searched += 1;
            self.matched += usize::from(!matches.is_empty());
        }
        Ok(())
    }

    /// Passes the references by the queries, while another thread reads ahead.
    fn stream(&self, queries: &[Record]) -> Result<Hits<Record>> {
        let (path, mut stream) = (&self.arguments.against, Stream::new(queries, &self.settings)?);
        let (mut positions, mut done) = (0.., 0);
        let total = path.metadata().map_or(0, |file| file.len());
        let notes = thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(4);
            let reader = scope
                .spawn(move || Fasta::whole(path).read_batches(|batch| Ok(sender.send(batch)?)));
            for mut batch in batches {
                if self.searched == 0 && done == 0 {
                    note_dna("search", &batch, |_| true);
                }
                done += batch.iter().map(|record| record.sequence.len() as u64).sum::<u64>();
                batch.retain(|_| positions.next().is_some_and(|at| self.wanted.contains(&at)));
                stream.push(self.run, batch)?;
                self.run.report(Progress { done, total: total.max(done) })?;
            }
            reader.join().expect("reading does not panic")
        })?;
        if self.searched == 0 {
            notes.iter().for_each(note);
        }
        Ok(stream.finish(self.run)?)
    }

    fn sum_up(&self) {
        if !self.weak.is_empty() {
            note(format!(
                "{} queries are too short or too repetitive to reach E ≤ {}: chance would explain \
                 even an exact match to part of a reference. A larger --evalue lists such matches: {}",
                self.weak.len(),
                self.settings.evalue,
                Sample(&self.weak)
            ));
        }
        note(format!("{} of {} queries have a match", self.matched, self.searched));
    }
}

fn header(record: &Record) -> Header<'_> {
    Header { id: &record.id, description: &record.description }
}
