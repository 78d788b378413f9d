//! Embeds an ontology's terms, or annotated genes, as points by their diffusion coordinates, as Lerman and Shakhnovich
//! (2007) did.
//!
//! ```text
//! cargo run --release --example coordinates -- --ontology examples/data/go-function.obo \
//!     --annotations examples/data/human.gaf --dimensions 3
//! ```

use std::{io::Write, iter::repeat, num::NonZeroUsize, path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use clap::Parser;
use protmetric::{
    diffusion::{Metric, MetricKind},
    go::{Annotations, Aspect, Namespace, UnifiedGraph},
    io::{Output, table::escape},
};
use protmetric_examples::{
    Program,
    annotated::{Annotated, Listed},
    at_least_one, note_ids, parse_arguments,
};

/// Prints coordinates for every term in use, or for genes, such that Euclidean distance approximates functional
/// distance.
///
/// By default it uses molecular function only. Each namespace has axes of its own.
#[derive(Parser)]
#[command(
    after_help = "Example: coordinates --ontology go.obo --annotations yeast.gaf --ids genes.txt --aspect P"
)]
#[command(mut_arg("ontology", |flag| flag.required(true)))]
struct Arguments {
    #[command(flatten)]
    annotated: Annotated,
    /// Embed the annotated genes or proteins, and not the terms
    #[arg(long)]
    entities: bool,
    /// Embed only the accessions or symbols that start the lines of this file
    #[arg(long, value_name = "FILE")]
    ids: Option<PathBuf>,
    /// The graph kernel: diffusion.M or lazy.M for M steps, heat.T for a time T, laplacian or lle
    #[arg(long, value_name = "NAME", default_value = "diffusion.7")]
    measure: MetricKind,
    /// The number of coordinates for each point
    #[arg(long, value_name = "N", default_value = "3", value_parser = at_least_one)]
    dimensions: NonZeroUsize,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments::<Arguments>();
    arguments.program.run(|_, out| {
        let annotations = arguments.annotated.read_molecular_function()?;
        let graph = UnifiedGraph::new(&annotations, &Aspect::All)?;
        match arguments.entities || arguments.ids.is_some() {
            true => embed_entities(&arguments, &annotations, &graph, out),
            false => embed_terms(&arguments, &graph, out),
        }
    })
}

fn embed_entities(
    arguments: &Arguments,
    annotations: &Annotations,
    graph: &UnifiedGraph,
    out: &mut Output,
) -> Result<()> {
    let (listed, dimensions) =
        (Listed::entities(annotations, arguments.ids.as_deref())?, arguments.dimensions.get());
    ensure!(
        dimensions <= listed.items.len(),
        "give at most as many --dimensions as entities, {}",
        listed.items.len()
    );
    let embeddings = graph.coordinates(&listed.items, arguments.measure, dimensions)?;
    writeln!(out, "id\tsymbol\tnamespace{}", axes(dimensions))?;
    for (namespace, (embedded, coordinates)) in graph.namespaces().iter().zip(embeddings) {
        let others: Vec<_> = embedded.left_out().iter().map(|&at| &listed.names[at]).collect();
        note_ids(&format!("have no term in {}", namespace.name()), &others);
        for (&at, point) in embedded.kept().iter().zip(coordinates.points.rows()) {
            let labels =
                [&listed.names[at], listed.items[at].symbol().unwrap_or(""), namespace.name()];
            // A few points span only a few dimensions.
            write_point(out, labels, point.iter().chain(repeat(&0.0)).take(dimensions))?;
        }
    }
    Ok(())
}

fn embed_terms(arguments: &Arguments, graph: &UnifiedGraph, out: &mut Output) -> Result<()> {
    let (ontology, dimensions) = (graph.ontology(), arguments.dimensions.get());
    let embed = |namespace| {
        Metric::new(&Namespace::graph(namespace), arguments.measure)?.coordinates(dimensions)
    };
    let embeddings = graph.namespaces().iter().map(embed).collect::<Result<Vec<_>, _>>()?;

    writeln!(out, "term\tname\tnamespace{}", axes(dimensions))?;
    for (namespace, embedding) in graph.namespaces().iter().zip(embeddings) {
        for (&term, point) in namespace.terms().iter().zip(embedding.points.rows()) {
            write_point(
                out,
                [ontology.id(term), ontology.name(term), namespace.name()],
                point.iter(),
            )?;
        }
    }
    Ok(())
}

fn axes(dimensions: usize) -> String {
    (1..=dimensions).map(|axis| format!("\tx{axis}")).collect()
}

fn write_point<'a>(
    out: &mut Output,
    labels: [&str; 3],
    point: impl Iterator<Item = &'a f64>,
) -> Result<()> {
    let point: String = point.map(|x| format!("\t{x}")).collect();
    Ok(writeln!(out, "{}{point}", labels.map(escape).join("\t"))?)
}
