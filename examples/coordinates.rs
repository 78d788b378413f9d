//! Embeds an ontology's terms as points by their diffusion coordinates, as Lerman and Shakhnovich
//! (2007) did.
//!
//! ```text
//! cargo run --release --example coordinates -- --ontology examples/data/go-function.obo \
//!     --annotations examples/data/human.gaf --dimensions 3
//! ```

use std::{io::Write, num::NonZeroUsize, process::ExitCode};

use anyhow::Result;
use clap::Parser;
use protmetric::{
    diffusion::{Metric, MetricKind},
    go::{Aspect, Namespace, UnifiedGraph},
    io::{Output, table::escape},
};
use protmetric_examples::{Program, annotated::Annotated, at_least_one, parse_arguments};

/// Prints coordinates for every term in use, such that Euclidean distance approximates functional
/// distance.
///
/// By default it uses molecular function only. Each namespace has axes of its own.
#[derive(Parser)]
#[command(mut_arg("ontology", |flag| flag.required(true)))]
struct Arguments {
    #[command(flatten)]
    annotated: Annotated,
    /// The graph kernel: diffusion.M or lazy.M for M steps, heat.T for a time T, laplacian or lle
    #[arg(long, value_name = "NAME", default_value = "diffusion.7")]
    measure: MetricKind,
    /// The number of coordinates for each term
    #[arg(long, value_name = "N", default_value = "3", value_parser = at_least_one)]
    dimensions: NonZeroUsize,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments::<Arguments>();
    arguments.program.run(|_, out| embed(&arguments, out))
}

fn embed(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let graph = UnifiedGraph::new(&arguments.annotated.read_molecular_function()?, &Aspect::All)?;
    let (ontology, dimensions) = (graph.ontology(), arguments.dimensions.get());
    let embed = |namespace| {
        Metric::new(&Namespace::graph(namespace), arguments.measure)?.coordinates(dimensions)
    };
    let embeddings = graph.namespaces().iter().map(embed).collect::<Result<Vec<_>, _>>()?;

    let axes: String = (1..=dimensions).map(|axis| format!("\tx{axis}")).collect();
    writeln!(out, "term\tname\tnamespace{axes}")?;
    for (namespace, embedding) in graph.namespaces().iter().zip(embeddings) {
        for (&term, point) in namespace.terms().iter().zip(embedding.points.rows()) {
            let labels = [ontology.id(term), ontology.name(term), namespace.name()].map(escape);
            let point: String = point.iter().map(|x| format!("\t{x}")).collect();
            writeln!(out, "{}{point}", labels.join("\t"))?;
        }
    }
    Ok(())
}
