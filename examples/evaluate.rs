//! Tells which measure best separates labelled proteins, beside what their lengths alone can do.
//!
//! ```text
//! cargo run --release --example evaluate -- examples/data/families.fasta --measure gsm.2 --measure sw.b62
//! ```

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};
use clap::Parser;
use protmetric::{
    Run,
    eval::{Bootstrap, Hierarchy},
    fasta::Record,
    io::{Ids, Output, table::escape},
    search::cluster::{Member, Thresholds},
    study::{self, Study, Sweep, Verdict},
};
use protmetric_examples::{
    AnyMeasure, Input, Program, ids, labels::LabelSource, list_measures, note, output_path,
    parse_arguments_or_list, save, svg_path,
};

/// Scores how well measures rank the pairs that share a label, at each level of dotted labels.
#[derive(Parser)]
#[command(
    after_help = "Example: evaluate labelled.fasta --measure gsm.2 --measure sw.b62 --plot roc.svg"
)]
struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    labels: LabelSource,
    /// Any measure that compare takes; may be repeated [default: gsm.2, fold, segment and sw.b62, or for vectors cosine and euclidean]
    #[arg(long, value_name = "NAME")]
    measure: Vec<AnyMeasure>,
    /// Also try every word measure for k = 1 to 4 and both aligners, under ten matrices
    #[arg(long, requires = "path")]
    sweep: bool,
    /// Resample the proteins N times, for 95% intervals [default: 200, or 0 in a sweep]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    bootstrap: Option<u32>,
    /// The same seed gives the same intervals
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// First cluster the proteins at this identity, from 0 to 1, and keep only the representatives
    #[arg(long, value_name = "IDENTITY", requires = "path")]
    reduce: Option<f64>,
    /// Write each protein's representative to this table
    #[arg(long, value_name = "TABLE", requires = "reduce", value_parser = output_path)]
    representatives: Option<PathBuf>,
    /// Draw the ROC curves; in a sweep, DAUC and MAUC at the first level
    #[arg(long, value_name = "SVG", value_parser = svg_path)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments_or_list::<Arguments>(list_measures);
    arguments.program.run(|run, out| evaluate(&arguments, run, out))
}

fn evaluate(arguments: &Arguments, run: Run<'_>, out: &mut Output) -> Result<()> {
    let mut measures = arguments.measure.clone();
    let defaults: &[_] = match (&arguments.input.vectors, arguments.sweep) {
        _ if !measures.is_empty() => &[],
        (Some(_), _) => &["cosine", "euclidean"],
        (None, true) => &[],
        (None, false) => &["gsm.2", "fold", "segment", "sw.b62"],
    };
    measures.extend(defaults.iter().map(|name| name.parse()).collect::<Result<Vec<_>>>()?);
    // Every measure meets the same pairs, so a protein that one cannot use is left out of all.
    let most_demanding = arguments.sweep.then(|| "cos.4".parse()).transpose()?;
    let items = arguments.input.open(&measures)?;
    let records = items.read(&[&measures, most_demanding.as_slice()].concat())?;
    let (mut records, mut labels) = arguments.labels.keep_labelled(records)?;
    if let Err(repeated) = Ids::new(ids(&records)) {
        note(format!("{repeated}; each counts, and copies flatter every measure"));
    }
    if let Some(identity) = arguments.reduce {
        let clustering = Thresholds::new(identity, 0.8)?.cluster(run, &records)?;
        if let Some(path) = &arguments.representatives {
            save_representatives(path, &records, clustering.members())?;
        }
        let chosen = clustering.representatives();
        note(format!("kept {} of {} at {identity} identity", chosen.kept().len(), records.len()));
        (records, labels) = (chosen.pick(records), chosen.pick(labels));
    }

    let replicates = arguments.bootstrap.unwrap_or(if arguments.sweep { 0 } else { 200 }) as usize;
    let bootstrap = (replicates > 0).then_some(Bootstrap::new(replicates, arguments.seed));
    let hierarchy = Hierarchy::new(&labels);
    let study = match arguments.input.path {
        Some(_) => Study::new(run, &records, &hierarchy, bootstrap)?,
        None => Study::of_items(run, &records, &hierarchy, bootstrap)?,
    };
    for level in (1..=hierarchy.depth()).filter(|&level| study.control().at(level).is_none()) {
        note(format!("left out level {level}, where the labels are all equal or all different"));
    }
    let mut verdicts = vec![study.control().clone()];
    for measure in &measures {
        let scorer = items.prepare(measure, &records).and_then(|all| all.all_pairs());
        let name = measure.to_string();
        verdicts.push(study.judge_scorer(&name, &scorer.context(name.clone())?)?);
    }
    let sweep = arguments.sweep.then(|| study.sweep()).transpose()?;

    if let Some(path) = &arguments.plot {
        let figure = match &sweep {
            Some(sweep) => sweep.figure(&study.control().levels[0]),
            None => study::roc_figure(&verdicts),
        };
        save(path, |out| Ok(out.write_all(figure.to_svg()?.as_bytes())?))?;
    }
    let header = "measure level auc low high gain gain_low gain_high roc50 precision nearest";
    let more = if sweep.is_some() { "\tdauc\tmauc" } else { "" };
    writeln!(out, "{}{more}", header.replace(' ', "\t"))?;
    let mut verdicts = verdicts.iter().chain(sweep.iter().flat_map(Sweep::verdicts));
    verdicts.try_for_each(|verdict| write_rows(out, verdict, study.control(), sweep.as_ref()))
}

/// A row for each level, and one for their mean.
fn write_rows(
    out: &mut Output,
    verdict: &Verdict,
    control: &Verdict,
    sweep: Option<&Sweep>,
) -> Result<()> {
    let name = &verdict.name;
    let mut write = |level: &str, values: &[Option<f64>]| {
        let cell = |column| {
            values.get(column).copied().flatten().map_or("NA".into(), |v: f64| format!("{v:.4}"))
        };
        let cells: Vec<_> = (0..if sweep.is_some() { 11 } else { 9 }).map(cell).collect();
        writeln!(out, "{}\t{level}\t{}", escape(name), cells.join("\t"))
    };
    for at in &verdict.levels {
        let (low, high) = at.intervals.map(|intervals| intervals.auc).unzip();
        let (gain_low, gain_high) = at.intervals.map(|intervals| intervals.gain).unzip();
        let areas = [Some(at.auc), low, high, Some(at.gain), gain_low, gain_high];
        let others = [at.roc50, at.average_precision, at.nearest].map(Some);
        let swept = [Sweep::dauc, Sweep::mauc].map(|value| value(sweep?, name, at.level));
        write(&at.level.to_string(), &[&areas[..], &others, &swept].concat())?;
    }
    if verdict.levels.len() > 1 {
        let auc = verdict.mean_auc();
        write("mean", &[Some(auc), None, None, Some(auc - control.mean_auc())])?;
    }
    Ok(())
}

fn save_representatives(path: &Path, records: &[Record], members: &[Member]) -> Result<()> {
    save(path, |out| {
        writeln!(out, "id\trepresentative")?;
        for (record, member) in records.iter().zip(members) {
            writeln!(
                out,
                "{}\t{}",
                escape(&record.id),
                escape(&records[member.representative].id)
            )?;
        }
        Ok(())
    })
}
