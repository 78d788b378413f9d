//! Compares proteins, domains or terms by function: a matrix, the nearest few, or given pairs.
//!
//! ```text
//! cargo run --release --example function -- --ontology examples/data/go-function.obo \
//!     --annotations examples/data/human.gaf --top 3
//! ```

use std::{io::Write, path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use clap::{Parser, builder::Resettable};
use protmetric::{
    Run, Scorer,
    go::{Aspect, Batches, Comparison, Entity, Measure, Model, Term},
    io::{Output, pairs::PairTable, table::escape},
    pairwise::{Hit, Selection, Sense, Shard, adapt},
};
use protmetric_examples::{
    Limits, MatrixFormat, PairColumns, Program,
    annotated::{Annotated, Groups, Listed, kept_names},
    list_functional_measures, note, parse_arguments_or_list,
};

/// Scores the semantic similarity of proteins, domains or terms from their GO or other annotations.
///
/// It prints a matrix, or with --top, --within or --pairs a list of pairs. By default it uses all
/// namespaces (GO aspects).
#[derive(Parser)]
#[command(after_help = "Example: function --ontology go.obo --annotations human.gaf --top 10")]
#[command(mut_arg("ontology", |flag| flag.required(true).requires(Resettable::Reset)))]
struct Arguments {
    #[command(flatten)]
    annotated: Annotated,
    #[command(flatten)]
    groups: Groups,
    /// A similarity (blend, lin, resnik, jiang, relevance, wang, simgic, simui) or a distance
    /// (diffusion.7, lazy.7, heat.1, laplacian, lle, geodesic), with options as in lin.max
    #[arg(long, value_name = "NAME", default_value_t)]
    measure: Measure,
    /// Compare only the accessions or symbols that start the lines of this file
    #[arg(long, value_name = "FILE")]
    ids: Option<PathBuf>,
    /// Score only the pairs of ids in this table
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ids", "top", "within", "queries"])]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    columns: PairColumns,
    /// For each pair of --pairs, list every term with its best match
    #[arg(long, requires = "pairs", conflicts_with = "terms")]
    explain: bool,
    /// Compare ontology terms instead of proteins; wang and simui then need no --annotations
    #[arg(long, conflicts_with = "queries")]
    terms: bool,
    /// Annotations of query proteins to score against --annotations, which alone give the term frequencies
    #[arg(long, value_name = "FILE")]
    queries: Vec<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    /// Do only part I of N; the parts, joined in order, are the whole output
    #[arg(long, value_name = "I/N", default_value = "1/1", conflicts_with = "pairs")]
    shard: Shard,
    /// Megabytes for the proteins' tables, beside those of the terms; more is faster [default: 800; up to 4000 for a matrix]
    #[arg(long, value_name = "MB", conflicts_with_all = ["terms", "explain"], value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    #[command(flatten)]
    format: MatrixFormat,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments_or_list::<Arguments>(list_functional_measures);
    arguments.program.run(|run, out| compare(&arguments, run, out))
}

fn compare(arguments: &Arguments, run: Run<'_>, out: &mut Output) -> Result<()> {
    let Arguments { annotated, groups, ids, pairs, .. } = arguments;
    let is_matrix = pairs.is_none() && arguments.limits.cutoff().is_none();
    if !is_matrix {
        arguments.format.check_is_tsv()?;
    }
    ensure!(
        !annotated.annotations.is_empty()
            || arguments.terms && arguments.measure.base.is_structural(),
        "give --annotations; only --terms with the measure wang or simui needs none"
    );
    let annotations = groups.apply(annotated.read()?, annotated)?.annotations;
    let aspect = annotated.aspect.as_ref().unwrap_or(&Aspect::All);
    let model = Model::fit(&annotations, aspect, arguments.measure)?;
    arguments.limits.check_range(arguments.measure, &model.range())?;
    let (ontology, ids) = (annotations.ontology(), ids.as_deref());
    let pairs = pairs.as_deref().zip(Some(&arguments.columns));

    if arguments.terms {
        let is_used = |&term: &Term| match annotated.annotations.is_empty() {
            true => model.graph().locate(term).is_some(),
            false => model.graph().information(term).is_some(),
        };
        let all = ontology.terms().filter(is_used).map(|term| (ontology.id(term), term));
        let listed = Listed::read(ids, pairs, all, |id| ontology.term(id).ok())?;
        let scorer = model.term_scorer(listed.items.iter().copied())?;
        let lack = match arguments.measure.base.is_structural() {
            true => "a namespace that is not in --aspect",
            false => "no annotation at or below them, which only wang and simui can do without",
        };
        let ids = kept_names(scorer.rows(), listed.names(), lack)?;
        let pairs = kept_pairs(scorer.rows(), &listed.pairs);
        return write(arguments, run, &Scores::Terms(scorer), ([&ids, &ids], &pairs), out);
    }

    let all = annotations.entities().iter().map(|entity| (entity.id(), entity));
    let listed = Listed::read(ids, pairs, all, |name| annotations.get(name))?;
    let entities = listed.items.iter().copied();
    if arguments.explain {
        return explain(&model, &listed, out);
    }
    let memory = arguments.memory.map(|megabytes| megabytes as usize * 1_000_000);
    if !arguments.queries.is_empty() {
        let queries = annotated.read_others(&arguments.queries, ontology)?;
        let batches = Batches::against(&model, queries.entities(), entities)?.memory(memory);
        let rows = kept_names(batches.rows(), queries.entities().iter().map(Entity::id), NO_TERM)?;
        let columns = kept_names(batches.columns(), listed.names(), NO_TERM)?;
        return write(arguments, run, &Scores::Entities(batches), ([&rows, &columns], &[]), out);
    }
    let batches = Batches::all_pairs(&model, entities)?.memory(memory);
    let ids = kept_names(batches.rows(), listed.names(), NO_TERM)?;
    let pairs = kept_pairs(batches.rows(), &listed.pairs);
    write(arguments, run, &Scores::Entities(batches), ([&ids, &ids], &pairs), out)
}

enum Scores {
    Terms(Comparison),
    Entities(Batches),
}

impl Scores {
    fn pairs(&self, run: Run<'_>, pairs: &[(usize, usize)]) -> Result<Vec<f64>> {
        Ok(match self {
            Self::Terms(scorer) => run.pairs(scorer, pairs)?,
            Self::Entities(batches) => batches.pairs(run, pairs)?,
        })
    }
}

const NO_TERM: &str = "no usable term";

/// The listed pairs of which both sides were kept, numbered as the scorer's rows.
fn kept_pairs(rows: &Selection, pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let kept = pairs.iter().filter_map(|&(x, y)| rows.position_of(x).zip(rows.position_of(y)));
    let kept: Vec<_> = kept.collect();
    if kept.len() < pairs.len() {
        note(format!("left out the {} pairs that they are in", pairs.len() - kept.len()));
    }
    kept
}

fn write(
    arguments: &Arguments,
    run: Run<'_>,
    scores: &Scores,
    (ids, pairs): ([&[&str]; 2], &[(usize, usize)]),
    out: &mut Output,
) -> Result<()> {
    let Arguments { limits, shard, format, program, .. } = arguments;
    // `apart` counts the pairs of terms that have no value.
    let (shape, mut apart) = match scores {
        Scores::Terms(scorer) => (scorer.shape(), scorer.pairs_without_value()),
        Scores::Entities(batches) => (batches.shape(), 0),
    };
    let is_triangle = shape.is_symmetric() && limits.top.is_none() && limits.within.is_some();
    let work =
        (0..shape.rows()).map(|row| if is_triangle { (shape.rows() - row) as f64 } else { 1.0 });
    let rows = shard.rows(&Vec::from_iter(work));

    let mut table = PairTable::new(out, shard.is_first());
    if let Some(cutoff) = limits.cutoff() {
        let list = |row: usize, mut hits: Vec<Hit>| {
            hits.retain(|hit| hit.score.is_finite());
            anyhow::Ok(table.hits(ids[0][row], &hits, ids[1])?)
        };
        match scores {
            Scores::Terms(scorer) => run.stream_hits(scorer, rows, cutoff, list)?,
            Scores::Entities(batches) => batches.stream_hits(run, rows, cutoff, list)?,
        }
    } else if arguments.pairs.is_some() {
        let scored = pairs.iter().zip(scores.pairs(run, pairs)?);
        let (valued, scores): (Vec<_>, Vec<_>) = scored.filter(|pair| pair.1.is_finite()).unzip();
        apart = (pairs.len() - valued.len()) as u64;
        table.pairs(&valued, &scores, ids)?;
    } else {
        ensure!(
            apart == 0,
            "{apart} pairs of terms share no namespace; give --aspect, --top or --within"
        );
        let mut own = Vec::new();
        if format.needs_distances()
            && shape.is_symmetric()
            && arguments.measure.sense() == Sense::Similarity
        {
            note(
                "PHYLIP holds distances, so s is given as (s(x,x) + s(y,y))/2 − s(x,y), or 0 if less",
            );
            own = scores.pairs(run, &Vec::from_iter((0..shape.rows()).map(|row| (row, row))))?;
        }
        let distance = |x: usize, y: usize, s: f64| (own[x].midpoint(own[y]) - s).max(0.0);
        return format.write_strips(
            run,
            shape,
            ids,
            shard.is_first(),
            (out, &program.output),
            |write| {
                let mut write = |rows, scorer: &dyn Scorer| match own.is_empty() {
                    true => write(rows, scorer),
                    false => write(rows, &adapt::map(scorer, Sense::Distance, distance)),
                };
                match scores {
                    Scores::Terms(scorer) => write(rows, scorer),
                    Scores::Entities(batches) => batches.for_each_strip(run, rows, write),
                }
            },
        );
    }
    if apart > 0 {
        note(format!("left out {apart} pairs of terms that share no namespace"));
    }
    Ok(table.finish()?)
}

fn explain(model: &Model, listed: &Listed<&Entity>, out: &mut Output) -> Result<()> {
    let ontology = model.graph().ontology();
    let describe = |term| [ontology.id(term), ontology.name(term)].map(escape).join("\t");
    writeln!(out, "x\ty\tvalue\tnamespace\tof\tterm\tname\tmatch\tmatch_name\tmatch_value")?;
    for &(x, y) in &listed.pairs {
        let why = model.explain(listed.items[x], listed.items[y])?;
        let [x, y] = [x, y].map(|at| escape(&listed.names[at]));
        let Some(value) = why.score else {
            note(format!("left out {x} and {y}, as one has {NO_TERM}"));
            continue;
        };
        if why.namespaces.is_empty() {
            writeln!(out, "{x}\t{y}\t{value}{}", "\t".repeat(7))?;
        }
        for matching in &why.namespaces {
            let start = format!("{x}\t{y}\t{value}\t{}", escape(&matching.namespace));
            for (owner, matches) in [(&x, &matching.forward), (&y, &matching.backward)] {
                for found in matches {
                    let (term, best) = (describe(found.term), describe(found.best));
                    writeln!(out, "{start}\t{owner}\t{term}\t{best}\t{}", found.score)?;
                }
            }
        }
    }
    Ok(())
}
