//! Learns a family from its members, finds its relatives in a proteome, and shows its motifs.
//!
//! ```text
//! cargo run --release --example classify -- train examples/data/smc.fasta --model smc.json
//! cargo run --release --example classify -- predict examples/data/human.fasta --model smc.json
//! cargo run --release --example classify -- motifs examples/data/smc.fasta --model smc.json
//! ```

use std::{io::Write, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser, Subcommand};
use protmetric::{
    Method, Run,
    classifier::{
        self, Class, Classifiable, Classifier, DEFAULT_KERNEL, NamedKernel, Training, Window,
        report,
    },
    dense,
    fasta::Record,
    io::{Output, read_file, table::escape},
    pairwise::Shard,
};
use protmetric_examples::{
    AnyMeasure, Fasta, Input, Items, Program,
    classes::{TrainingFiles, TrainingSet, Weights},
    keep_usable, language_model, note, output_path, parse_arguments, save, svg_path,
};
use rayon::prelude::*;

/// More profiles would make a figure too long to read.
const MOST_PANELS: usize = 24;

/// Trains an SVM classifier of protein families, on sequences or vectors, and searches with it.
#[derive(Parser)]
#[command(after_help = "Example: classify train labelled.fasta --model families.json")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    program: Program,
}

#[derive(Subcommand)]
enum Command {
    /// Learn one family, or each label against the rest; print each class's cross-validated AUC and recall
    #[command(
        after_help = "Example: classify train --positives kinases.fasta --negatives others.fasta --model kinase.json"
    )]
    Train(Box<Train>),
    /// Give each sequence of a file of any size a class, a score and a p-value
    #[command(after_help = "Example: classify predict proteome.fasta --model kinase.json")]
    Predict(Predict),
    /// List the regions of each sequence that score highly for a class
    #[command(
        after_help = "Example: classify motifs kinases.fasta --model kinase.json --plot motifs.svg"
    )]
    Motifs(Motifs),
}

#[derive(Args)]
struct Train {
    #[command(flatten)]
    files: TrainingFiles,
    /// A kernel: fold, soft, remote, esm, mismatch.5.1 or a sum such as esm+remote; for vectors radial,
    /// cosine or dot. Of several, cross-validation picks one [default: fold, or for vectors radial]
    #[arg(long, value_name = "NAME")]
    kernel: Vec<AnyMeasure>,
    /// The SVM's C, the cost of a margin error; of several, cross-validation picks one
    #[arg(short, long, default_value = "1", value_delimiter = ',')]
    c: Vec<f64>,
    /// How the SVM weights members against negatives
    #[arg(long, default_value = "balanced")]
    weights: Weights,
    /// The false-positive rate: the share of unrelated sequences that all classes together may call
    #[arg(long, value_name = "X", default_value_t = 0.01)]
    fpr: f64,
    /// Score long sequences in windows of N residues; 0 scores them whole [default: the members'
    /// median length]
    #[arg(long, value_name = "N", conflicts_with = "vectors")]
    window: Option<usize>,
    /// The random seed of the cross-validation
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where the model goes
    #[arg(long, value_name = "FILE", value_parser = output_path)]
    model: PathBuf,
}

#[derive(Args)]
struct Saved {
    /// A model from `train`
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    /// Where the weights of an esm model are now: a folder, or a name such as esm.35m [default: as
    /// in training]
    #[arg(long, value_name = "NAME")]
    language_model: Option<String>,
}

impl Saved {
    fn load(&self) -> Result<Classifier> {
        let kernel = |name: &str| kernel(name, self.language_model.as_deref());
        Ok(read_file(&self.model, |text| Classifier::read_with(text, kernel))?)
    }
}

/// Parses a kernel on sequences, whose language model moves the progress bar.
fn kernel(name: &str, weights: Option<&str>) -> Result<NamedKernel, classifier::Error> {
    NamedKernel::with_model(name, |own| Ok(language_model(weights.unwrap_or(own))?))
}

/// A classifier's kernel as a measure, which tells the sequences that it can score.
fn method(classifier: &Classifier) -> Method {
    Method::new(classifier.kernel().to_string(), classifier.kernel().clone())
}

#[derive(Args)]
struct Predict {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    model: Saved,
}

#[derive(Args)]
struct Motifs {
    #[command(flatten)]
    fasta: Fasta,
    #[command(flatten)]
    model: Saved,
    /// The class to look for [default: the likeliest of each sequence]
    #[arg(long, value_name = "NAME")]
    class: Option<String>,
    /// The residue score, in the SVM's units, above which residues form regions [default: what 1 in 500 residues of decoys
    /// pass]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Also write each class's 100 best k-mers
    #[arg(long, value_name = "TABLE", value_parser = output_path)]
    words: Option<PathBuf>,
    /// Also write each residue's score
    #[arg(long, value_name = "TABLE", value_parser = output_path)]
    profile: Option<PathBuf>,
    /// Draw the profiles, with their regions
    #[arg(long, value_name = "SVG", value_parser = svg_path)]
    plot: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Arguments { command, program } = parse_arguments::<Arguments>();
    program.run(|run, out| match &command {
        Command::Train(arguments) => train(arguments, run, out),
        Command::Predict(arguments) => predict(arguments, out),
        Command::Motifs(arguments) => motifs(arguments, out),
    })
}

fn train(arguments: &Train, run: Run<'_>, out: &mut Output) -> Result<()> {
    let (mut names, on_vectors) = (arguments.kernel.clone(), arguments.files.vectors.is_some());
    if names.is_empty() {
        names.push(if on_vectors { "radial" } else { DEFAULT_KERNEL }.parse()?);
    }
    let set = arguments.files.read(&names)?;
    let (names, background) = (names.iter().map(AnyMeasure::to_string), set.background.as_ref());
    if on_vectors {
        if background.is_none() {
            note(
                "the false-positive rate is for vectors like these; to search others, give --background",
            );
        }
        let kernel =
            |name: String| dense::Measure::named(&name, &set.vectors).map(NamedKernel::new);
        let kernels = names.map(kernel).collect::<Result<Vec<_>, _>>()?;
        fit(arguments, &kernels, &set, (&set.vectors, background.map(|x| &x.1[..])), run, out)
    } else {
        let kernels = names.map(|name| kernel(&name, None)).collect::<Result<Vec<_>, _>>()?;
        fit(arguments, &kernels, &set, (&set.records, background.map(|x| &x.0[..])), run, out)
    }
}

fn fit<T: Classifiable, S: AsRef<T>>(
    arguments: &Train,
    kernels: &[NamedKernel<T>],
    set: &TrainingSet,
    (items, background): (&[S], Option<&[S]>),
    run: Run<'_>,
    out: &mut Output,
) -> Result<()> {
    let (examples, cs) = (set.examples(items), &arguments.c);
    let mut training = Training::new(kernels[0].clone());
    (training.svm.c, training.svm.weights) = (cs[0], arguments.weights.into());
    (training.false_positive_rate, training.seed) = (arguments.fpr, arguments.seed);
    training.window = match arguments.window {
        None => Window::LikeMembers,
        Some(0) => Window::Whole,
        Some(width) => Window::Width(width),
    };
    if kernels.len() * cs.len() > 1 {
        let mut trials =
            training.search(run, &examples, kernels, cs).map_err(|e| set.explain(e))?;
        for trial in &trials {
            let Training { kernel, svm, .. } = &trial.training;
            note(format!("held-out AUC {:.4} for {kernel} with C = {}", trial.auc, svm.c));
        }
        training = trials.remove(0).training;
    }
    let classifier = match background {
        Some(background) => training.fit_with_background(run, &examples, background),
        None => training.fit(run, &examples),
    };
    let classifier = classifier.map_err(|error| set.explain(error))?;
    classifier.save(&arguments.model)?;

    writeln!(out, "class\tsupport\twindow\tthreshold\theld_out_auc\theld_out_recall")?;
    for class in classifier.classes() {
        let (name, support) = (escape(class.name()), class.support().len());
        let (window, threshold) = (class.window().unwrap_or(0), class.threshold());
        let (auc, recall) = (class.held_out_auc(), class.held_out_recall());
        writeln!(out, "{name}\t{support}\t{window}\t{threshold}\t{auc:.4}\t{recall:.4}")?;
        if !class.is_learned() {
            note(format!(
                "class {name} did no better than chance when held out, and calls nothing"
            ));
        }
    }
    Ok(())
}

fn predict(arguments: &Predict, out: &mut Output) -> Result<()> {
    let Predict { input, model } = arguments;
    if input.vectors.is_some() {
        let classifier = Classifier::load_vectors(&model.model)?;
        let kernel = AnyMeasure::Vectors(classifier.kernel().to_string());
        return write_calls(&classifier, kernel, input, Items::vectors, out);
    }
    let classifier = model.load()?;
    let sequences = |_: &_, all: &[Record]| all.iter().map(|x| x.sequence.clone()).collect();
    write_calls(&classifier, AnyMeasure::Sequences(method(&classifier)), input, sequences, out)
}

fn write_calls<T: Classifiable>(
    classifier: &Classifier<T>,
    kernel: AnyMeasure,
    input: &Input,
    queries: impl Fn(&Items, &[Record]) -> Vec<T>,
    out: &mut Output,
) -> Result<()> {
    let kernel = [kernel];
    let (items, mut table) = (input.open(&kernel)?, report::PredictionTable::new(classifier));
    items.for_each_batch_in((&kernel, Shard::new(1, 1)?), |records| {
        let predictions = classifier.predict_all(&queries(&items, &records))?;
        records.iter().zip(predictions).try_for_each(|(Record { id, .. }, found)| {
            Ok(table.write(id, &found.with_context(|| format!("{id} has no score"))?, &mut *out)?)
        })
    })?;
    let (calls, rows) = (table.calls, table.rows);
    ensure!(rows > 0, "no sequence could be scored");
    let expected = classifier.expected_false_calls(rows);
    note(format!("called {calls} of {rows}; were all unrelated, expect {expected:.1} false calls"));
    Ok(())
}

fn motifs(arguments: &Motifs, out: &mut Output) -> Result<()> {
    let classifier = arguments.model.load()?;
    let (names, asked) =
        (Vec::from_iter(classifier.classes().iter().map(Class::name)), arguments.class.as_deref());
    ensure!(
        asked.is_none_or(|name| names.contains(&name)),
        "the model's classes are {}",
        names.join(", ")
    );
    ensure!(arguments.threshold.is_none_or(f64::is_finite), "the threshold must be a number");

    let records = keep_usable(&method(&classifier), arguments.fasta.read()?);
    let found = classifier.predict_all(&records)?;
    let classes =
        Vec::from_iter(found.iter().map(|found| asked.or(found.as_ref().map(|found| found.class))));
    // A class's threshold is slow to set, so only those in use get one.
    let is_used = |class: &&Class| {
        classes.contains(&Some(class.name()))
            || arguments.words.is_some() && asked.is_none_or(|name| name == class.name())
    };
    let motifs = classifier.classes().iter().filter(is_used).map(Class::motifs);
    let mut motifs = motifs.collect::<Result<Vec<_>, _>>()?;
    motifs.iter_mut().for_each(|of| of.threshold = arguments.threshold.unwrap_or(of.threshold));

    let profile = |(at, record): (usize, _)| {
        let class = classes[at];
        let motifs = motifs.iter().find(|of| Some(of.class.name()) == class).context("no class")?;
        Ok(report::Profile { record, motifs, scores: motifs.profile(&records[at].sequence)? })
    };
    let profiles = records.par_iter().enumerate().map(profile).collect::<Result<Vec<_>>>()?;
    if let Some(path) = &arguments.words {
        save(path, |file| Ok(report::write_words(&motifs, 100, file)?))?;
    }
    report::write_regions(&profiles, out)?;
    if let Some(path) = &arguments.profile {
        save(path, |file| Ok(report::write_profiles(&profiles, file)?))?;
    }
    let Some(path) = &arguments.plot else { return Ok(()) };
    if profiles.len() > MOST_PANELS {
        note(format!("the figure has the {MOST_PANELS} highest profiles; --ids picks others"));
    }
    let figure = report::draw_profiles(&profiles, MOST_PANELS).to_svg()?;
    save(path, |file| Ok(file.write_all(figure.as_bytes())?))
}
