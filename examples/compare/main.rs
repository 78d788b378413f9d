//! Compares sequences or vectors: a matrix, the nearest few, all within a threshold, or given pairs.
//!
//! ```text
//! cargo run --release --example compare -- examples/data/families.fasta --measure gsm.3.b40
//! ```

use std::{io::Write, num::NonZeroUsize, path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use clap::{ArgGroup, Parser, builder::ArgPredicate};
use protmetric_alphabet::SubstitutionMatrix;
use protmetric_examples_common::{
    AnyMeasure, Input, Items, Limits, MatrixFormat, PairColumns, Program, at_least_one, ids,
    list_measures, note, note_repeated, parse_arguments_or_list,
};
use protmetric_homology::Segment;
use protmetric_io::{Ids, Output, fasta::Record, pairs::PairTable, read_file, table::escape};
use protmetric_method::{Method, MethodError};
use protmetric_pairwise::{Cutoff, Hit, Run, Scorer, Shard};

/// Compares sequences or vectors, all against all or against references.
///
/// It writes the whole matrix, unless --top, --within or --pairs asks for a list of pairs.
#[derive(Parser)]
#[command(after_help = "Example: compare proteins.fasta --measure cos.4 --top 10")]
#[command(group(ArgGroup::new("hits").args(["top", "within"]).multiple(true)))]
struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Take the input as queries, and this file as the references; with --vectors it may be an npy
    #[arg(long, value_name = "FASTA")]
    against: Option<PathBuf>,
    /// A k-mer distance (cos.3, gsm.3.b40), a string kernel (mismatch.5.1), an alignment score
    /// (sw.b62), a language model (esm) or a weighted mean (80*esm+segment).
    /// The default is the best ungapped match in bits, where 30 is seldom chance. For
    /// vectors: cosine (their default), euclidean, dot or radial
    #[arg(long, value_name = "NAME", default_value = "segment")]
    #[arg(default_value_if("vectors", ArgPredicate::IsPresent, "cosine"))]
    measure: AnyMeasure,
    /// Give a string kernel's raw values, not divided by the self-scores
    #[arg(long)]
    raw: bool,
    /// A substitution matrix, to replace the one that --measure or --rescore names
    #[arg(long, value_name = "FILE")]
    matrix: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    /// Score the hits of --measure again with this slower one, such as sw.b62, and rank them by it
    #[arg(long, value_name = "NAME", requires = "hits")]
    rescore: Option<AnyMeasure>,
    /// Rescore the M nearest, and list the best --top of those [default: 100, or 4 times --top]
    #[arg(long, value_name = "M", requires_all = ["rescore", "top"], value_parser = at_least_one)]
    candidates: Option<NonZeroUsize>,
    /// List each item's single-linkage cluster, linking the pairs --within X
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
    let arguments = parse_arguments_or_list::<Arguments>(list_measures);
    arguments.program.run(|run, out| {
        let measures = measures(&arguments)?;
        arguments.limits.check_range(&measures[0], &measures[0].properties().range)?;
        let items = arguments.input.open(&measures)?;
        let job = Job { arguments: &arguments, measures, items, run };
        let Limits { top, within } = arguments.limits;
        let candidates = arguments.rescore.as_ref().and(arguments.candidates.or(top.map(enough)));
        match (Limits { top: top.max(candidates), within }.cutoff(), within) {
            (_, Some(threshold)) if arguments.clusters => job.clusters(threshold, out),
            (Some(cutoff), _) => job.search(cutoff, out),
            (None, _) => job.matrix_or_pairs(out),
        }
    })
}

/// `--measure` and then any `--rescore`, with `--matrix` and `--raw` applied wherever they fit.
fn measures(arguments: &Arguments) -> Result<Vec<AnyMeasure>> {
    let mut all =
        Vec::from_iter([&arguments.measure].into_iter().chain(&arguments.rescore).cloned());
    let mut apply = |flag, change: &dyn Fn(Method) -> Result<Method, MethodError>| {
        let mut refusals = Vec::new();
        for measure in &mut all {
            match measure.method().cloned().map(change) {
                Some(Ok(method)) => *measure = AnyMeasure::Sequences(method),
                Some(Err(unfit @ (MethodError::NoMatrix(_) | MethodError::NotKernel(_)))) => {
                    refusals.push(unfit.to_string());
                }
                Some(Err(error)) => return Err(error.into()),
                None => refusals.push(format!("{measure} takes no {flag}")),
            }
        }
        ensure!(refusals.len() < all.len(), refusals.join("; "));
        Ok(())
    };
    if let Some(path) = &arguments.matrix {
        let matrix = read_file(path, SubstitutionMatrix::read)?;
        apply("--matrix", &|method| method.with_matrix(&matrix))?;
    }
    if arguments.raw {
        apply("--raw", &Method::raw)?;
    }
    Ok(all)
}

/// How many candidates to rescore for `top` hits, since the two measures rank differently.
fn enough(top: NonZeroUsize) -> NonZeroUsize {
    const LEAST: NonZeroUsize = NonZeroUsize::new(100).unwrap();
    LEAST.max(top.saturating_add(top.get().saturating_mul(3)))
}

struct Job<'a> {
    arguments: &'a Arguments,
    measures: Vec<AnyMeasure>,
    items: Items,
    run: Run<'a>,
}

impl Job<'_> {
    fn matrix_or_pairs(&self, out: &mut Output) -> Result<()> {
        let Arguments { pairs, shard, format, program, .. } = self.arguments;
        let (run, measure, records) = (&self.run, &self.measures[0], self.read(&self.items)?);
        let against = self.against()?;
        let others = against.as_ref().map(|items| self.read(items)).transpose()?;
        let references = others.as_ref().unwrap_or(&records);
        let ids = [&ids(&records)[..], &ids(references)];
        let prepared = against.as_ref().unwrap_or(&self.items).prepare(measure, references)?;
        let scorer = match against {
            Some(_) => prepared.against(&self.items, &records)?,
            None if format.needs_distances() => {
                note(format!(
                    "PHYLIP holds symmetric distances, so {measure} is given as for a tree"
                ));
                prepared.distances()?
            }
            None => prepared.all_pairs()?,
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
        let Arguments { limits, shard, format, .. } = self.arguments;
        format.check_is_tsv()?;
        let against = self.against()?;
        let source = against.as_ref().unwrap_or(&self.items);
        let references = self.read(source)?;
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

        let first = source.prepare(&self.measures[0], &references)?;
        let second = self.measures.get(1).map(|m| source.prepare(m, &references)).transpose()?;
        if against.is_none() {
            let (first, second) = (first.all_pairs()?, second.map(|s| s.all_pairs()).transpose()?);
            let is_triangle = first.shape().is_symmetric() && limits.top.is_none();
            list(&first, second, &references, shard.rows(&work(&references, is_triangle)))?;
        } else {
            self.items.for_each_batch_in((&self.measures, *shard), |queries| {
                let second =
                    second.as_ref().map(|s| s.against(&self.items, &queries)).transpose()?;
                list(&first.against(&self.items, &queries)?, second, &queries, 0..queries.len())
            })?;
        }
        Ok(table.finish()?)
    }

    fn clusters(&self, threshold: f64, out: &mut Output) -> Result<()> {
        self.arguments.format.check_is_tsv()?;
        let records = self.read(&self.items)?;
        Ids::new(ids(&records))?;
        self.note_threshold(records.len());
        let scorer = self.items.prepare(&self.measures[0], &records)?.all_pairs()?;
        let clusters = self.run.clusters(&scorer, threshold)?;
        writeln!(out, "id\tcluster")?;
        for (record, cluster) in records.iter().zip(clusters) {
            writeln!(out, "{}\t{}", escape(&record.id), cluster + 1)?;
        }
        Ok(())
    }

    /// Warns of a threshold that is likely meant for another measure.
    fn note_threshold(&self, references: usize) {
        let (method, chance) = (&self.measures[0], (references as f64).log2());
        let Some(within) = self.arguments.limits.within else { return };
        if let Some(second) = &self.arguments.rescore {
            note(format!(
                "--within {within} applies to {method}; the values are those of {second}"
            ));
        }
        if self.is_segment() && within < chance {
            note(format!(
                "segment is in bits, and among {references} sequences chance alone gives about {chance:.0}"
            ));
        }
    }

    fn is_segment(&self) -> bool {
        self.measures[0].method().and_then(Method::downcast_ref::<Segment>).is_some()
    }

    fn against(&self) -> Result<Option<Items>> {
        self.arguments
            .against
            .as_ref()
            .map(|path| self.items.other(path, &self.measures))
            .transpose()
    }

    fn read(&self, items: &Items) -> Result<Vec<Record>> {
        let records = items.read(&self.measures)?;
        let residues: usize = records.iter().map(|record| record.sequence.len()).sum();
        if residues > 4_000_000 && self.is_segment() {
            note(
                "segment meets every residue with every other; for so many, --measure cos.5 is far faster",
            );
        }
        Ok(records)
    }
}

/// A row's work follows its length, and the columns that it meets.
fn work(records: &[Record], is_triangle: bool) -> Vec<f64> {
    let columns = |row| if is_triangle { records.len() - row } else { 1 };
    (0..records.len())
        .map(|row| (records[row].sequence.len().max(1) * columns(row)) as f64)
        .collect()
}
