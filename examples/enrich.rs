//! Finds the terms that a gene list is enriched in, groups the redundant ones, and draws them.
//!
//! ```text
//! cargo run --release --example enrich -- --ontology examples/data/go-function.obo \
//!     --annotations examples/data/human.gaf --ids examples/data/genes.txt --plot terms.svg
//! ```

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Parser, builder::Resettable};
use protmetric::{
    go::{
        Annotations, Aspect, Background, Base, Enrichment, EnrichmentSettings, Export, Measure,
        Model, Ontology, Slim, Statement, Term, TermGroups, TermList, Writer,
    },
    io::{Output, read_file, table::escape},
    pairwise::Sense,
};
use protmetric_examples::{
    Limits, Program,
    annotated::{Annotated, read_names},
    list_functional_measures, note, note_ids, parse_arguments_or_list, remove_stale, save, share,
    svg_path,
};

/// Tests which GO terms a gene list has more often than its background, and groups the redundant ones.
///
/// It uses the hypergeometric test, with the Benjamini-Hochberg correction in each GO aspect.
/// --terms groups another tool's terms instead, and --slim alone maps the annotations to a slim.
#[derive(Parser)]
#[command(
    after_help = "Example: enrich --ontology go.obo --annotations yeast.gaf --ids genes.txt --plot terms.svg"
)]
#[command(mut_arg("ontology", |flag| flag.required(true).requires(Resettable::Reset)))]
#[command(group = ArgGroup::new("job").args(["ids", "terms", "slim"]).required(true).multiple(true))]
#[command(group = ArgGroup::new("list").args(["ids", "terms"]))]
struct Arguments {
    #[command(flatten)]
    annotated: Annotated,
    /// The gene list: accessions or symbols that start the lines of this file
    #[arg(long, value_name = "FILE", requires = "annotations")]
    ids: Option<PathBuf>,
    /// The genes that the list could have held [default: all that have a term]
    #[arg(long, value_name = "FILE", requires = "ids")]
    background: Option<PathBuf>,
    /// List the terms whose q-value is at most this false discovery rate; 1 lists all that the list has
    #[arg(long, value_name = "Q", default_value = "0.05", value_parser = share, requires = "ids")]
    fdr: f64,
    /// Also find depleted terms, by Fisher's two-sided test, as goatools does by default
    #[arg(long, requires = "ids")]
    two_sided: bool,
    /// Where annotations have confidences, count those of at least X
    #[arg(long, value_name = "X", default_value = "0.5", value_parser = share, requires = "ids")]
    min_confidence: f64,
    /// A subset of the ontology such as goslim_yeast, or a slim's OBO file or list of terms; only its terms are tested
    #[arg(long, value_name = "NAME|FILE", requires = "annotations", conflicts_with = "terms")]
    slim: Option<PathBuf>,
    /// Group the terms in this table, which may give their p-values
    #[arg(long, value_name = "TABLE")]
    terms: Option<PathBuf>,
    /// How terms are compared for grouping; see --list-measures [default: relevance, or wang without --annotations]
    #[arg(long, value_name = "NAME", requires = "list")]
    measure: Option<Measure>,
    /// Group terms with a similarity of at least X, or a distance of at most X [default: a similarity of 0.5]
    #[arg(long, value_name = "X", allow_negative_numbers = true, requires = "list")]
    within: Option<f64>,
    /// Draw the groups of terms as a map
    #[arg(long, value_name = "SVG", value_parser = svg_path, requires = "list")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments_or_list::<Arguments>(list_functional_measures);
    arguments.program.run(|_, out| {
        let annotations = arguments.annotated.read()?;
        let slim = arguments.slim.as_deref().map(|name| read_slim(name, annotations.ontology()));
        match (&arguments.ids, &arguments.terms, slim.transpose()?) {
            (Some(ids), _, slim) => enrich(&arguments, &annotations, ids, slim, out),
            (_, Some(terms), _) => group_alone(&arguments, &annotations, terms, out),
            (.., slim) => write_mapped(&slim.unwrap_or_default().map(&annotations), out),
        }
    })
}

fn read_slim(name: &Path, ontology: &Ontology) -> Result<Slim> {
    if !name.exists() {
        let terms = ontology.subset(&name.to_string_lossy()).context("--slim names no file")?;
        return Ok(terms.iter().copied().collect());
    }
    let slim = read_file(name, |text| Slim::read(text, ontology))?;
    note_ids("terms of the slim are unknown or obsolete", slim.unknown());
    Ok(slim)
}

fn enrich(
    arguments: &Arguments,
    annotations: &Annotations,
    ids: &Path,
    slim: Option<Slim>,
    out: &mut Output,
) -> Result<()> {
    let mut settings = EnrichmentSettings::default();
    (settings.two_sided, settings.min_confidence) = (arguments.two_sided, arguments.min_confidence);
    settings.slim = slim;
    let is_known = |name: &str| annotations.position(name).is_some();
    let (names, background) = match &arguments.background {
        None => (read_names(ids, is_known)?, Background::new(annotations, settings)),
        Some(path) => {
            let all = read_names(path, is_known)?;
            let unknown: Vec<_> = all.iter().filter(|name| !is_known(name)).collect();
            note_ids(
                "ids of the background have no annotations, and count as having no term",
                &unknown,
            );
            (read_names(ids, is_known)?, Background::of(annotations, all, settings))
        }
    };
    let Enrichment { mut terms, list_size, background_size, left_out, .. } =
        background.test(&names)?;
    let lack = if arguments.background.is_some() {
        "not in the background"
    } else {
        "unknown or have no term"
    };
    note_ids(&format!("listed ids are {lack}, and were left out"), &left_out);
    let tested = terms.len();
    terms.retain(|found| {
        found.q <= arguments.fdr && (arguments.two_sided || !found.members.is_empty())
    });
    note(format!(
        "{} of {tested} terms have q ≤ {}, in {list_size} genes of {background_size}",
        terms.len(),
        arguments.fdr
    ));

    // A depleted term is no summary of enriched ones.
    let (enriched, depleted): (Vec<_>, Vec<_>) = terms.iter().partition(|found| found.fold >= 1.0);
    let list: TermList = enriched.iter().copied().collect();
    let groups = group(arguments, annotations, &list)?;
    let representatives = groups.iter().map(|&first| list.terms[first]);
    let rows = enriched
        .iter()
        .zip(representatives)
        .chain(depleted.iter().map(|found| (found, found.term)));

    let ontology = annotations.ontology();
    writeln!(
        out,
        "{TERM}\tp\tq\tfold\tcount\tlist_size\tbackground_count\tbackground_size\t{GROUP}\tids"
    )?;
    for (found, representative) in rows {
        let members: Vec<_> = found.members.iter().map(|&at| &*names[at]).collect();
        let (term, group) =
            (term_cells(ontology, found.term), group_cells(ontology, representative));
        let (p, q, fold, count, background) =
            (found.p, found.q, found.fold, members.len(), found.background);
        write!(out, "{term}\t{p:e}\t{q:e}\t{fold:.3}\t{count}\t{list_size}\t{background}\t")?;
        writeln!(out, "{background_size}\t{group}\t{}", escape(&members.join(",")))?;
    }
    Ok(())
}

fn group_alone(
    arguments: &Arguments,
    annotations: &Annotations,
    path: &Path,
    out: &mut Output,
) -> Result<()> {
    let ontology = annotations.ontology();
    let list = read_file(path, |text| TermList::read(text, ontology))?;
    note_ids("terms are unknown or obsolete, and were left out", &list.unknown);
    let groups = group(arguments, annotations, &list)?;
    writeln!(out, "{TERM}\tvalue\t{GROUP}")?;
    for (at, (&term, first)) in list.terms.iter().zip(groups).enumerate() {
        let value = list.values.as_ref().map_or("NA".into(), |values| format!("{:e}", values[at]));
        writeln!(
            out,
            "{}\t{value}\t{}",
            term_cells(ontology, term),
            group_cells(ontology, list.terms[first])
        )?;
    }
    Ok(())
}

/// The position of each term's representative. It also draws the map, if one is asked for.
fn group(arguments: &Arguments, annotations: &Annotations, list: &TermList) -> Result<Vec<usize>> {
    let Arguments { annotated, within, plot, .. } = arguments;
    let is_bare = annotated.annotations.is_empty();
    let measure =
        arguments.measure.unwrap_or(if is_bare { Base::Wang } else { Base::Relevance }.into());
    ensure!(
        !is_bare || measure.base.is_structural(),
        "give --annotations; only wang and simui need none"
    );
    ensure!(
        within.is_some() || measure.sense() == Sense::Similarity,
        "{measure} is a distance; give --within"
    );
    if list.terms.is_empty() {
        if let Some(path) = plot {
            note("there is no term to draw");
            remove_stale(path)?;
        }
        return Ok(Vec::new());
    }
    let model =
        Model::fit(annotations, annotated.aspect.as_ref().unwrap_or(&Aspect::All), measure)?;
    Limits { top: None, within: *within }.check_range(measure, &model.range())?;
    let groups = TermGroups::new(&model, list, within.unwrap_or(0.5))?;
    let firsts = groups.representatives().iter().enumerate().filter(|pair| pair.0 == *pair.1);
    note(format!("gathered {} terms into {} groups", list.terms.len(), firsts.count()));
    if let Some(path) = plot {
        let figure = groups.figure()?.to_svg()?;
        save(path, |out| Ok(out.write_all(figure.as_bytes())?))?;
    }
    Ok(groups.representatives().into())
}

fn write_mapped(mapped: &Annotations, out: &mut Output) -> Result<()> {
    note_ids("entities have no term of the slim", &mapped.report().unannotated);
    let is_weighed = mapped.report().weighed > 0;
    let mut writer =
        Writer::new(out, mapped.ontology(), if is_weighed { Export::Cafa } else { Export::Terms })?;
    for entity in mapped.entities() {
        let statement = |(term, confidence)| Statement { term, confidence, source: None };
        writer.write(entity.id(), &Vec::from_iter(entity.confidences().map(statement)))?;
    }
    Ok(())
}

const TERM: &str = "term\tname\tnamespace";
const GROUP: &str = "representative\trepresentative_name";

fn term_cells(ontology: &Ontology, term: Term) -> String {
    format!("{}\t{}", group_cells(ontology, term), escape(ontology.namespace(term)))
}

fn group_cells(ontology: &Ontology, term: Term) -> String {
    [ontology.id(term), ontology.name(term)].map(escape).join("\t")
}
