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
    Run,
    classifier::{
        Class, Classifier, DEFAULT_KERNEL, NamedKernel, Prediction, Training, Window, report,
    },
    io::{Output, table::escape},
};
use protmetric_examples::{
    Fasta, Program,
    classes::{TrainingFiles, Weights, keep_scorable},
    note, output_path, parse_arguments, save, svg_path,
};

/// More profiles would make a figure too long to read.
const MOST_PANELS: usize = 24;

/// Trains and uses a sequence classifier.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    program: Program,
}

#[derive(Subcommand)]
enum Command {
    /// Learn one family, or each label against the rest; print how well each does when held out
    Train(Box<Train>),
    /// Score each sequence of a file of any size by its best window
    Predict(Use),
    /// List the regions that speak for a class
    Motifs(Motifs),
}

#[derive(Args)]
struct Train {
    #[command(flatten)]
    files: TrainingFiles,
    /// A kernel (fold, soft, mismatch.5.1, spectrum.3, gappy.1.4); of several, cross-validation picks one
    #[arg(long, value_name = "NAME", default_value = DEFAULT_KERNEL)]
    kernel: Vec<NamedKernel>,
    /// The cost of a margin error; of several, cross-validation picks one
    #[arg(short, long, default_value = "1", value_delimiter = ',')]
    c: Vec<f64>,
    /// The classes' weights
    #[arg(long, default_value = "balanced")]
    weights: Weights,
    /// The share of unrelated sequences that all classes together may call
    #[arg(long, value_name = "X", default_value_t = 0.01)]
    fpr: f64,
    /// Unrelated sequences to set thresholds and p-values on [default: 1,000 built-in proteins]
    #[arg(long, value_name = "FASTA")]
    background: Option<PathBuf>,
    /// Score long sequences in windows of N residues; 0 scores them whole [default: the members'
    /// median length]
    #[arg(long, value_name = "N")]
    window: Option<usize>,
    /// It decides the folds
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where the model goes
    #[arg(long, value_name = "FILE", value_parser = output_path)]
    model: PathBuf,
}

#[derive(Args)]
struct Use {
    #[command(flatten)]
    fasta: Fasta,
    /// A model from `train`
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
}

#[derive(Args)]
struct Motifs {
    #[command(flatten)]
    files: Use,
    /// The class to look for [default: the likeliest of each sequence]
    #[arg(long, value_name = "NAME")]
    class: Option<String>,
    /// The score above which residues form regions [default: what 1 in 500 of decoys' pass]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Also write each class's 100 best words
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
    let Train { files, kernel: kernels, c: cs, .. } = arguments;
    let set = files.read(kernels)?;
    let examples = set.examples();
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
    let classifier = match &arguments.background {
        Some(path) => {
            let background = keep_scorable(&training.kernel, Fasta::whole(path).read()?);
            training.fit_with_background(run, &examples, &background)
        }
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

fn predict(Use { fasta, model }: &Use, out: &mut Output) -> Result<()> {
    let classifier = Classifier::load(model)?;
    let several = classifier.classes().len() > 1;
    let (none, more) = if several { ("unassigned", "\tlikeliest") } else { ("negative", "") };
    let mut header =
        format!("id\tscore\tclass\tprobability\tstart\tend\tdecision{more}\tp_value\n");
    let (mut scored, mut called) = (0, 0);
    fasta.for_each_batch(|batch| {
        let records = keep_scorable(classifier.kernel(), batch);
        let predictions = classifier.predict_all(&records)?;
        out.write_all(std::mem::take(&mut header).as_bytes())?;
        for (record, found) in records.iter().zip(predictions) {
            let found = found.with_context(|| format!("{} has no score", record.id))?;
            let Prediction { score, probability, window, decision, p_value, .. } = &found;
            (scored, called) = (scored + 1, called + usize::from(found.is_member));
            let [id, class, likeliest] =
                [&record.id, found.called().unwrap_or(none), found.class].map(escape);
            let (start, end) = (window.start + 1, window.end);
            let more = if several { format!("\t{likeliest}") } else { String::new() };
            writeln!(
                out,
                "{id}\t{score}\t{class}\t{probability:.4}\t{start}\t{end}\t{decision}{more}\t{p_value:.2e}"
            )?;
        }
        Ok(())
    })?;
    let expected = classifier.expected_false_calls(scored);
    note(format!(
        "called {called} of {scored}; were all unrelated, expect {expected:.1} false calls"
    ));
    Ok(())
}

fn motifs(arguments: &Motifs, out: &mut Output) -> Result<()> {
    let classifier = Classifier::load(&arguments.files.model)?;
    let is_wanted =
        |class: &&Class| arguments.class.as_ref().is_none_or(|name| name == class.name());
    let motifs = classifier.classes().iter().filter(is_wanted).map(Class::motifs);
    let mut motifs = motifs.collect::<Result<Vec<_>, _>>()?;
    motifs.iter_mut().for_each(|of| of.threshold = arguments.threshold.unwrap_or(of.threshold));
    let names: Vec<_> = classifier.classes().iter().map(|class| class.name()).collect();
    ensure!(!motifs.is_empty(), "the model's classes are {}", names.join(", "));
    ensure!(arguments.threshold.is_none_or(f64::is_finite), "the threshold must be a number");

    let records = keep_scorable(classifier.kernel(), arguments.files.fasta.read()?);
    let mut profiles = Vec::new();
    for (record, found) in records.iter().zip(classifier.predict_all(&records)?) {
        let class = arguments.class.as_deref().or(found.map(|found| found.class));
        let motifs = motifs.iter().find(|of| Some(of.class.name()) == class).context("no class")?;
        profiles.push(report::Profile {
            record,
            motifs,
            scores: motifs.profile(&record.sequence)?,
        });
    }
    report::write_regions(&profiles, out)?;
    if let Some(path) = &arguments.words {
        save(path, |file| Ok(report::write_words(&motifs, 100, file)?))?;
    }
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
