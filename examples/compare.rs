//! Compares sequences: a matrix, the nearest few of each, those within a threshold, or given pairs.
//!
//! ```text
//! cargo run --release --example compare -- examples/data/families.fasta --measure gsm.3.b40
//! ```

use std::{io::Write, num::NonZeroUsize, path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use clap::{ArgGroup, Parser};
use protmetric::{
    Method, Run, Scorer,
    alphabet::SubstitutionMatrix,
    fasta::Record,
    homology::Segment,
    io::{Ids, Output, pairs::PairTable, read_file, table::escape},
    pairwise::{Cutoff, Hit, Shard},
};
use protmetric_examples::{
    Fasta, Limits, MatrixFormat, PairColumns, Program, at_least_one, ids, keep_usable, note,
    note_repeated, parse_arguments,
};

/// Compares sequences with each other, or against references.
#[derive(Parser)]
#[command(group(ArgGroup::new("hits").args(["top", "within"]).multiple(true)))]
struct Arguments {
    #[command(flatten)]
    fasta: Fasta,
    /// References to compare with, in place of the sequences themselves
    #[arg(long, value_name = "FASTA")]
    against: Option<PathBuf>,
    /// A word measure (cos.3, gsm.3.b40), a kernel (mismatch.5.1) or an aligner (sw.b62); the
    /// default is a similarity in bits, where 30 is seldom chance
    #[arg(long, value_name = "NAME", default_value = "segment")]
    measure: Method,
    /// Leave a kernel unnormalised
    #[arg(long)]
    raw: bool,
    /// A substitution matrix to use in place of the one in the measure's name
    #[arg(long, value_name = "FILE")]
    matrix: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    /// Score and rank by this measure, such as sw.b62, the hits that --measure has chosen
    #[arg(long, value_name = "NAME", requires = "hits")]
    rescore: Option<Method>,
    /// Rescore the M nearest, and list the best --top of those [default: 100, or 4 times --top]
    #[arg(long, value_name = "M", requires_all = ["rescore", "top"], value_parser = at_least_one)]
    candidates: Option<NonZeroUsize>,
    /// List the cluster of each sequence, where the pairs --within X are linked
    #[arg(long, requires = "within", conflicts_with_all = ["against", "top", "rescore", "shard"])]
    clusters: bool,
    /// Score only the pairs of ids in this table
    #[arg(long, value_name = "TABLE", conflicts_with_all = ["hits", "shard"])]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    columns: PairColumns,
    /// Do only part I of N; the parts, joined in order, are the whole output
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    format: MatrixFormat,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments::<Arguments>();
    arguments.program.run(|run, out| {
        let mut method = arguments.measure.clone();
        if let Some(path) = &arguments.matrix {
            method = method.with_matrix(&read_file(path, SubstitutionMatrix::read)?)?;
        }
        let method = if arguments.raw { method.raw()? } else { method };
        let job = Job { arguments: &arguments, method, run };
        let Limits { top, within } = arguments.limits;
        let candidates = arguments.rescore.as_ref().and(arguments.candidates.or(top.map(enough)));
        match (Limits { top: top.max(candidates), within }.cutoff(), within) {
            (_, Some(threshold)) if arguments.clusters => job.clusters(threshold, out),
            (Some(cutoff), _) => job.search(cutoff, out),
            (None, _) => job.matrix_or_pairs(out),
        }
    })
}

/// How many candidates to rescore for `top` hits, since the two measures rank differently.
fn enough(top: NonZeroUsize) -> NonZeroUsize {
    top.saturating_add(top.get().saturating_mul(3).max(100_usize.saturating_sub(top.get())))
}

struct Job<'a> {
    arguments: &'a Arguments,
    method: Method,
    run: Run<'a>,
}

impl Job<'_> {
    fn matrix_or_pairs(&self, out: &mut Output) -> Result<()> {
        let Self {
            arguments: Arguments { fasta, against, pairs, shard, format, program, .. },
            method,
            run,
        } = self;
        let records = self.read(fasta)?;
        let references = against.as_ref().map(|path| self.read(&Fasta::whole(path))).transpose()?;
        let ids = [&ids(&records)[..], &ids(references.as_ref().unwrap_or(&records))];
        let scorer = match &references {
            Some(references) => method.prepare(references)?.against(&records)?,
            None if format.needs_distances() => {
                note(format!(
                    "PHYLIP holds symmetric distances, so {method} is given as for a tree"
                ));
                method.distances(&records)?
            }
            None => method.all_pairs(&records)?,
        };
        let Some(path) = pairs else {
            let part = (shard.rows(&work(&records, false)), shard.is_first());
            return format.write(*run, &scorer, ids, part, (out, &program.output));
        };
        format.check_is_tsv()?;
        let [rows, columns] = [Ids::new(ids[0])?, Ids::new(ids[1])?];
        let pairs =
            self.arguments.columns.read(path, [&|id| rows.find(id), &|id| columns.find(id)])?;
        let mut table = PairTable::new(out, true);
        Ok(table.pairs(&pairs, &run.pairs(&scorer, &pairs)?, ids)?)
    }

    fn search(&self, cutoff: Cutoff, out: &mut Output) -> Result<()> {
        let Arguments { fasta, against, limits, rescore, shard, format, .. } = self.arguments;
        format.check_is_tsv()?;
        let references =
            self.read(&against.as_deref().map_or_else(|| fasta.clone(), Fasta::whole))?;
        let (columns, mut table) = (ids(&references), PairTable::new(out, shard.is_first()));
        note_repeated(&columns);
        self.note_threshold(columns.len());
        let mut list =
            |first: &dyn Scorer, second: Option<Box<dyn Scorer>>, queries: &[Record], rows| {
                let write = |row: usize, mut hits: Vec<Hit>| {
                    hits.truncate(limits.top.map_or(usize::MAX, usize::from));
                    anyhow::Ok(table.hits(&queries[row].id, &hits, &columns)?)
                };
                match second {
                    Some(second) => self.run.stream_rescored([first, &second], rows, cutoff, write),
                    None => self.run.stream_hits(first, rows, cutoff, write),
                }
            };

        if against.is_none() {
            let first = self.method.all_pairs(&references)?;
            let second =
                rescore.as_ref().map(|method| method.all_pairs(&references)).transpose()?;
            let is_triangle = first.shape().is_symmetric() && limits.top.is_none();
            list(&first, second, &references, shard.rows(&work(&references, is_triangle)))?;
        } else {
            let first = self.method.prepare(&references)?;
            let second = rescore.as_ref().map(|method| method.prepare(&references)).transpose()?;
            fasta.for_each_batch_in(*shard, |batch| {
                let queries = self.usable(batch);
                let second = second.as_ref().map(|second| second.against(&queries)).transpose()?;
                list(&first.against(&queries)?, second, &queries, 0..queries.len())
            })?;
        }
        Ok(table.finish()?)
    }

    fn clusters(&self, threshold: f64, out: &mut Output) -> Result<()> {
        self.arguments.format.check_is_tsv()?;
        let records = self.read(&self.arguments.fasta)?;
        Ids::new(ids(&records))?;
        self.note_threshold(records.len());
        let clusters = self.run.clusters(&self.method.all_pairs(&records)?, threshold)?;
        writeln!(out, "id\tcluster")?;
        for (record, cluster) in records.iter().zip(clusters) {
            writeln!(out, "{}\t{}", escape(&record.id), cluster + 1)?;
        }
        Ok(())
    }

    /// Warns of a threshold that is likely meant for another measure.
    fn note_threshold(&self, references: usize) {
        let (method, chance) = (&self.method, (references as f64).log2());
        let Some(within) = self.arguments.limits.within else { return };
        if let Some(second) = &self.arguments.rescore {
            note(format!(
                "--within {within} applies to {method}; the values are those of {second}"
            ));
        }
        if method.downcast_ref::<Segment>().is_some() && within < chance {
            note(format!(
                "segment is in bits, and among {references} sequences chance alone gives about {chance:.0}"
            ));
        }
    }

    fn read(&self, fasta: &Fasta) -> Result<Vec<Record>> {
        let records = self.usable(fasta.read()?);
        ensure!(!records.is_empty(), "{}: no sequence is left", fasta.path.display());
        let residues: usize = records.iter().map(|record| record.sequence.len()).sum();
        if residues > 4_000_000 && self.method.downcast_ref::<Segment>().is_some() {
            note(
                "segment meets every residue with every other; for so many, --measure cos.5 is far faster",
            );
        }
        Ok(records)
    }

    fn usable(&self, records: Vec<Record>) -> Vec<Record> {
        let methods = [&self.method].into_iter().chain(&self.arguments.rescore);
        methods.fold(records, |records, method| keep_usable(method, records))
    }
}

/// A row's work follows its length, and the columns that it meets.
fn work(records: &[Record], is_triangle: bool) -> Vec<f64> {
    let columns = |row| if is_triangle { records.len() - row } else { 1 };
    (0..records.len()).map(|row| (records[row].sequence.len() * columns(row)) as f64).collect()
}
