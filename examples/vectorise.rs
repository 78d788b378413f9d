//! Turns sequences into k-mer counts or language model embeddings, for machine learning in Python or R.
//!
//! ```text
//! cargo run --release --example vectorise -- examples/data/families.fasta --words 3 --output counts.npz
//! cargo run --release --example vectorise -- examples/data/rab.fasta --model esm --output vectors.npy
//! ```

use std::{collections::BTreeSet, process::ExitCode, sync::Arc};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{ArgGroup, Parser, ValueEnum};
use protmetric::{
    Compare, Method, Run,
    distance::Comparison,
    fasta::Record,
    io::{Output, Sample, labels::from_headers, sparse, vectors},
    kword::{CountMatrix, Vectoriser},
};
use protmetric_examples::{
    Fasta, Program, ids, keep_usable, labels::LabelSource, language_model, note, note_dna,
    note_repeated, parse_arguments, remove_stale, save_lines,
};

/// Writes a matrix with a row for each sequence: its k-mer counts, or its embedding.
///
/// The ids of the rows go to OUTPUT.ids, and the k-mers of the columns to OUTPUT.words. The other
/// programs read embeddings back with --vectors.
#[derive(Parser)]
#[command(group(ArgGroup::new("features").args(["words", "model"]).required(true)))]
#[command(after_help = "Example: vectorise proteins.fasta --model esm --output proteins.npy")]
struct Arguments {
    #[command(flatten)]
    fasta: Fasta,
    /// What to count: k-mers (3), spaced ones (xx-x), those of a reduced alphabet (5.murphy10), or
    /// each with all that resemble it under a substitution matrix (3.b62)
    #[arg(long, value_name = "K", value_parser = vectoriser)]
    words: Option<Arc<dyn Vectoriser>>,
    /// Embed with this ESM-2 model, which is downloaded on first use: esm.8m, esm (35M parameters),
    /// esm.150m, esm.650m, or a folder with config.json and safetensors
    #[arg(long, value_name = "NAME", conflicts_with_all = ["all_words", "labels"])]
    model: Option<String>,
    /// Give every possible k-mer a column, so that different files get the same columns [default:
    /// only those that occur]
    #[arg(long)]
    all_words: bool,
    /// How to write the matrix [default: what the name of OUTPUT says]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    labels: LabelSource,
    #[command(flatten)]
    program: Program,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// For scipy.sparse.load_npz
    Npz,
    /// Matrix Market, for scipy.io.mmread and R's Matrix::readMM
    Mtx,
    /// For LIBSVM and scikit-learn's load_svmlight_file; each row starts with its label
    Libsvm,
    /// For numpy.load and --vectors; embeddings only
    Npy,
}

/// The words are named as they are behind the statistic in a measure's name.
fn vectoriser(name: &str) -> Result<Arc<dyn Vectoriser>> {
    let prefix = format!("\"cos.{name}\" is not a word measure: ");
    match format!("cos.{name}").parse::<Comparison>() {
        Ok(comparison) => Ok(comparison.vectoriser),
        Err(error) => Err(anyhow!(error.to_string().replace(&prefix, ""))),
    }
}

fn main() -> ExitCode {
    let arguments = parse_arguments::<Arguments>();
    arguments.program.run(|run, out| match (&arguments.words, &arguments.model) {
        (Some(words), _) => count(&arguments, &**words, out),
        (None, model) => embed(&arguments, model.as_deref().unwrap_or_default(), run, out),
    })
}

fn embed(arguments: &Arguments, model: &str, run: Run<'_>, out: &mut Output) -> Result<()> {
    let Arguments { fasta, format, program, .. } = arguments;
    ensure!(*format == Some(Format::Npy), "embeddings are dense; give --output a name in .npy");
    let (records, model) = (fasta.read()?, language_model(model)?);
    let records = keep_usable(&Method::new(model.name(), model.clone()), records);
    ensure!(!records.is_empty(), "{}: nothing is left to embed", fasta.path.display());
    note_repeated(&ids(&records));
    vectors::write(&mut *out, model.vectors(&records, run)?.view())?;
    if out.is_file() {
        save_lines(&vectors::ids_path(&program.output), ids(&records))?;
    }
    Ok(())
}

fn count(arguments: &Arguments, words: &dyn Vectoriser, out: &mut Output) -> Result<()> {
    let Arguments { all_words, labels, .. } = arguments;
    let format = arguments.format.filter(|&format| format != Format::Npy).context(
        "counts are sparse; give --output a name in .npz, .mtx or .libsvm, or give --format",
    )?;
    ensure!(labels.labels.is_none() || format == Format::Libsvm, "only libsvm holds labels");
    let space = words.space();
    ensure!(
        !all_words || space.dimension() <= 1 << 27,
        "{} columns are too many; take a smaller k, or leave out --all-words",
        space.dimension()
    );
    let records = arguments.fasta.read()?;
    note_repeated(&ids(&records));
    note_dna(&space.to_string(), &records, |proteins| words.count(&proteins[0]).is_ok());

    let matrix = match all_words {
        true => CountMatrix::with_all_words(words, &records)?,
        false => CountMatrix::new(words, &records)?,
    };
    let counts = matrix.counts();
    let rows = records.iter().zip(counts.outer_iterator());
    let empty: Vec<_> = rows.filter(|row| row.1.nnz() == 0).map(|row| &row.0.id).collect();
    ensure!(empty.len() < records.len(), "no sequence has enough known letters for one word");
    if !empty.is_empty() {
        note(format!(
            "{} have too few known letters, and empty rows: {}",
            empty.len(),
            Sample(&empty)
        ));
    }

    let mut classes = Vec::new();
    match format {
        Format::Npz => sparse::write_npz(&mut *out, counts)?,
        Format::Mtx => sparse::write_matrix_market(&mut *out, counts)?,
        _ => {
            let numbers;
            (numbers, classes) = numbered(labels, &records)?;
            sparse::write_libsvm(&mut *out, counts, &numbers)?;
        }
    }
    if out.is_file() {
        let beside = |ending| arguments.program.output.with_added_extension(ending);
        save_lines(&beside("ids"), ids(&records))?;
        save_lines(&beside("words"), matrix.words())?;
        match classes.is_empty() {
            true => remove_stale(&beside("classes"))?,
            false => save_lines(&beside("classes"), classes)?,
        }
    }
    Ok(())
}

/// LIBSVM's labels are numbers. Others are numbered from 1, and returned in that order; none is 0.
fn numbered(source: &LabelSource, records: &[Record]) -> Result<(Vec<f64>, Vec<String>)> {
    let labels = source.table(&ids(records))?.or_else(|| from_headers(records).ok());
    let Some(labels) = labels else {
        note("every label is 0; give --labels TABLE, or write headers as `>id label`");
        return Ok((vec![0.0; records.len()], Vec::new()));
    };
    let number =
        |label: &Option<String>| label.as_ref()?.parse().ok().filter(|n: &f64| n.is_finite());
    if let Some(numbers) = labels.iter().map(number).collect() {
        return Ok((numbers, Vec::new()));
    }
    let classes = Vec::from_iter(BTreeSet::from_iter(labels.iter().flatten().cloned()));
    note(format!("numbered the labels from 1, with 0 for none: {}", Sample(&classes)));
    let place = |label: &String| classes.partition_point(|class| class <= label) as f64;
    Ok((labels.iter().map(|label| label.as_ref().map_or(0.0, place)).collect(), classes))
}
