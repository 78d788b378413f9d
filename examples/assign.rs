//! Gives each protein the label, or the ontology terms, of the known proteins that it matches.
//!
//! ```text
//! cargo run --release --example assign -- proteome.fasta --against examples/data/families.fasta
//! ```

use std::{io::Write, path::PathBuf, process::ExitCode, sync::Arc};

use anyhow::{Result, ensure};
use clap::Parser;
use protmetric::{
    Method, Run,
    assign::{Families, Functions, Match, Search, Settings},
    fasta::Record,
    go::Annotations,
    io::{Output, Sample, table::escape},
    search::Sensitivity,
};
use protmetric_examples::{
    Fasta, Program, annotated::Annotated, keep_usable, labels::LabelSource, note, note_dna,
    parse_arguments,
};

const MATCH_COLUMNS: &str = "hit evalue score start end hit_start hit_end coverage hit_coverage";
/// Below this length, an exact match to part of a reference may not be significant.
const PEPTIDE: usize = 25;

/// Gives each protein the label or the terms of the references that it matches, or `unassigned`.
#[derive(Parser)]
#[command(mut_arg("labels", |flag| flag.conflicts_with("ontology")))]
struct Arguments {
    #[command(flatten)]
    fasta: Fasta,
    /// The known proteins
    #[arg(long, value_name = "FASTA")]
    against: PathBuf,
    #[command(flatten)]
    labels: LabelSource,
    #[command(flatten)]
    annotated: Option<Annotated>,
    /// The largest E-value of a match
    #[arg(long, value_name = "X", default_value_t = Settings::default().evalue)]
    evalue: f64,
    /// The least share that a match must cover, of one protein or the other
    #[arg(long, value_name = "X", default_value_t = Settings::default().coverage)]
    coverage: f64,
    /// How hard to look for remote relatives: fast, sensitive, ultra or exhaustive
    #[arg(long, value_name = "MODE", default_value_t)]
    sensitivity: Sensitivity,
    /// Align only the references that are nearest by this measure, in place of a search
    #[arg(long, value_name = "NAME", conflicts_with = "sensitivity")]
    measure: Option<Method>,
    /// How many references that measure picks for each protein, and how many matches vote for terms
    #[arg(long, value_name = "N", default_value_t = Settings::default().candidates)]
    candidates: usize,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments::<Arguments>();
    arguments.program.run(|run, out| {
        let mut settings = Settings::default();
        settings.sensitivity = arguments.sensitivity;
        settings.candidates = arguments.candidates;
        settings.evalue = arguments.evalue;
        settings.coverage = arguments.coverage;
        let mut known = Fasta::whole(&arguments.against).read()?;
        if let Some(measure) = &arguments.measure {
            settings.method = Some(Arc::new(measure.clone()));
            known = keep_usable(measure, known);
        } else {
            note_dna("assign", &known, |_| true);
        }
        ensure!(!known.is_empty(), "{}: no sequence is left", arguments.against.display());
        match &arguments.annotated {
            None => by_label(&arguments, known, settings, run, out),
            Some(annotated) => by_terms(&arguments, known, &annotated.read()?, settings, run, out),
        }
    })
}

fn by_label(
    arguments: &Arguments,
    known: Vec<Record>,
    settings: Settings,
    run: Run<'_>,
    out: &mut Output,
) -> Result<()> {
    let (known, labels) = arguments.labels.keep_labelled(known)?;
    let families = Families::new(Search::new(&known, settings)?, labels)?;
    write_table(arguments, &format!("id label {MATCH_COLUMNS} margin next"), out, |batch| {
        let rows = families.assign(run, batch)?.into_iter().map(|found| {
            Vec::from_iter(found.map(|found| {
                let (label, next) =
                    (escape(found.label), escape(found.next.map_or("NA", |label| label)));
                format!("{label}\t{}\t{:.3}\t{next}", cells(&found.best, &known), found.margin)
            }))
        });
        Ok(rows.collect())
    })
}

fn by_terms(
    arguments: &Arguments,
    known: Vec<Record>,
    annotations: &Annotations,
    settings: Settings,
    run: Run<'_>,
    out: &mut Output,
) -> Result<()> {
    let entity = |record: &Record| {
        annotations.get(&record.id).filter(|e| !(e.terms().is_empty() && e.denied().is_empty()))
    };
    let (known, bare): (Vec<_>, Vec<_>) = known.into_iter().partition(|r| entity(r).is_some());
    let bare: Vec<_> = bare.into_iter().map(|record| record.id).collect();
    ensure!(!known.is_empty(), "the annotations name none of the references: {}", Sample(&bare));
    if !bare.is_empty() {
        note(format!("left out {} references with no term: {}", bare.len(), Sample(&bare)));
    }
    let entities = known.iter().filter_map(entity).cloned().collect();
    let (functions, ontology) =
        (Functions::new(Search::new(&known, settings)?, entities)?, annotations.ontology());

    write_table(
        arguments,
        &format!("id label confidence namespace name {MATCH_COLUMNS}"),
        out,
        |batch| {
            let rows = functions.predict(run, batch)?.into_iter().map(|terms| {
                let rows = terms.iter().filter(|found| !found.implied).map(|found| {
                    let term = found.term;
                    let [id, namespace, name] =
                        [ontology.id(term), ontology.namespace(term), ontology.name(term)]
                            .map(escape);
                    format!(
                        "{id}\t{:.3}\t{namespace}\t{name}\t{}",
                        found.confidence,
                        cells(&found.best, &known)
                    )
                });
                rows.collect()
            });
            Ok(rows.collect())
        },
    )
}

/// Streams the queries through `rows`, which gives the rows of each, less its id.
fn write_table(
    arguments: &Arguments,
    header: &str,
    out: &mut Output,
    rows: impl Fn(&[Record]) -> Result<Vec<Vec<String>>>,
) -> Result<()> {
    let unassigned = [format!("unassigned{}", "\tNA".repeat(header.split(' ').count() - 2))];
    let (mut assigned, mut total, mut dna) = (0, 0, 0);
    let mut short = Vec::new();
    arguments.fasta.for_each_batch(|batch| {
        let rows = rows(&batch)?;
        if let Some(measure) = &arguments.measure {
            let blank = measure.usable(&batch);
            let blank: Vec<_> = blank.left_out().iter().map(|&at| &*batch[at].id).collect();
            if !blank.is_empty() {
                note(format!("too few known letters for {measure}: {}", blank.join(", ")));
            }
        }
        if total == 0 {
            writeln!(out, "{}", header.replace(' ', "\t"))?;
        }
        for (record, rows) in batch.iter().zip(rows) {
            for row in if rows.is_empty() { &unassigned[..] } else { &rows } {
                writeln!(out, "{}\t{row}", escape(&record.id))?;
            }
            assigned += usize::from(!rows.is_empty());
            if rows.is_empty() && record.sequence.len() < PEPTIDE {
                short.push(record.id.clone());
            }
            dna += usize::from(record.sequence.looks_like_dna());
        }
        total += batch.len();
        Ok(())
    })?;
    if dna > 0 {
        note(format!("assign is for proteins, but {dna} queries look like DNA or RNA"));
    }
    if !short.is_empty() {
        let (count, ids) = (short.len(), Sample(&short));
        note(format!(
            "{count} are so short that even an exact match may need a larger --evalue: {ids}"
        ));
    }
    note(format!("assigned {assigned} of {total}"));
    Ok(())
}

/// The [`MATCH_COLUMNS`]. Residues count from 1.
fn cells(found: &Match, known: &[Record]) -> String {
    let (region, hit) = (&found.region, escape(&known[found.reference].id));
    let [own, other] =
        [&region.query, &region.reference].map(|at| format!("{}\t{}", at.start + 1, at.end));
    let Match { evalue, query_coverage, reference_coverage, .. } = found;
    format!(
        "{hit}\t{evalue:.1e}\t{}\t{own}\t{other}\t{query_coverage:.3}\t{reference_coverage:.3}",
        region.score
    )
}
