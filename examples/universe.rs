//! Builds the functional domain universe of Lerman and Shakhnovich (2007): the graph of entities
//! that are near in function, its clusters, their bridges, and candidates for convergent evolution.
//!
//! ```text
//! cargo run --release --example universe -- --ontology examples/data/go-function.obo \
//!     --annotations examples/data/human.gaf --quantile 0.03 --out-dir universe
//! ```

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use protmetric::{
    Compare, Run,
    go::{Aspect, Convergence, Entity, Measure, Model, Threshold, Universe},
    io::{Output, Sample, table::escape},
    plot::Network,
};
use protmetric_examples::{
    Limits, Program,
    annotated::{Annotated, Groups, ScoreFile, kept_names},
    labels::LabelSource,
    note, parse_arguments, remove_stale, save,
};

/// Builds and clusters a network of functionally similar proteins or domains, and prints its edges.
///
/// By default it uses molecular function only.
#[derive(Parser)]
#[command(mut_arg("ontology", |flag| flag.required(true)))]
#[command(mut_arg("labels", |flag| flag.help("A table of ids and labels, such as SCOP folds, that colour the figure [default: the cluster]")))]
struct Arguments {
    #[command(flatten)]
    annotated: Annotated,
    #[command(flatten)]
    groups: Groups,
    /// The functional measure; `function --help` lists them
    #[arg(long, value_name = "NAME", default_value = "diffusion.7")]
    measure: Measure,
    /// Link pairs with a distance of at most X, or a similarity of at least X
    #[arg(long, value_name = "X", allow_negative_numbers = true, conflicts_with = "quantile")]
    within: Option<f64>,
    /// Link this fraction of all pairs, the most similar ones, with any ties [default: 0.01]
    #[arg(long, value_name = "Q")]
    quantile: Option<f64>,
    #[command(flatten)]
    labels: LabelSource,
    #[command(flatten)]
    scores: ScoreFile,
    /// The value in --scores from which a pair counts as homologous, and so not convergent [default: 50 bits, a DALI Z-score of 2, or else the median]
    #[arg(long, value_name = "X", allow_negative_numbers = true, requires = "scores")]
    related: Option<f64>,
    /// Also write edges.tsv, clusters.tsv, bridges.tsv, convergent.tsv, universe.graphml and universe.svg here
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments::<Arguments>();
    arguments.program.run(|run, out| build(&arguments, run, out))
}

fn build(arguments: &Arguments, run: Run<'_>, out: &mut Output) -> Result<()> {
    let Arguments { annotated, groups, within, quantile, .. } = arguments;
    let annotations = groups.apply(annotated.read_molecular_function()?, annotated)?.annotations;
    let model = Model::fit(&annotations, &Aspect::All, arguments.measure)?;
    Limits { top: None, within: *within }
        .check_range(arguments.measure, &model.properties().range)?;
    let scorer = model.matrix_scorer(annotations.entities())?;
    let ids =
        kept_names(scorer.rows(), annotations.entities().iter().map(Entity::id), "no usable term")?;
    ensure!(ids.len() > 1, "a universe needs two annotated entities");
    let labels = arguments.labels.table(&ids)?;
    let scores =
        arguments.scores.read(|id| scorer.rows().position_of(annotations.position(id)?))?;

    let threshold = within.map(Threshold::Within).or(quantile.map(Threshold::Quantile));
    let universe = Universe::new(run, &scorer, threshold.unwrap_or_default())?;
    let (links, pairs) = (universe.links().len(), ids.len() * (ids.len() - 1) / 2);
    let bound = universe.threshold().map_or(String::new(), |score| format!(" within {score}"));
    note(format!("linked {links} of {pairs} pairs of {} entities{bound}", ids.len()));
    let bridges: Vec<_> = universe.bridges().iter().map(|bridge| ids[bridge.entity]).collect();
    if !bridges.is_empty() {
        note(format!("{} entities bridge clusters: {}", bridges.len(), Sample(&bridges)));
    }

    let mut convergent = None;
    if let Some(scores) = scores {
        let related = arguments.related.unwrap_or_else(|| scores.related());
        let found = universe.convergent(run, &scores.scorer(ids.len()), related)?;
        convergent = Some(listed_first(found, related, &ids));
    }

    if let Some(folder) = &arguments.out_dir {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let label = |entity: usize| labels.as_ref()?[entity].as_deref();
        save(&folder.join("edges.tsv"), |out| Ok(universe.write_edges(out, &ids)?))?;
        save(
            &folder.join("universe.graphml"),
            |out| Ok(universe.write_graphml(out, &ids, label)?),
        )?;
        write_tables(folder, &universe, &ids, convergent.as_deref())?;
        let figure =
            draw(&universe, labels.as_deref()).title(arguments.measure.to_string()).to_svg()?;
        save(&folder.join("universe.svg"), |out| Ok(out.write_all(figure.as_bytes())?))?;
    }
    Ok(universe.write_edges(out, &ids)?)
}

/// A pair that the table only fails to list is weaker evidence than one with a poor score.
fn listed_first(found: Vec<Convergence>, related: f64, ids: &[&str]) -> Vec<Convergence> {
    let (listed, unlisted): (Vec<_>, Vec<_>) = found.into_iter().partition(|c| c.other.is_finite());
    let pairs: Vec<_> =
        listed.iter().map(|c| format!("{} and {}", ids[c.link.x], ids[c.link.y])).collect();
    let shown = if pairs.is_empty() { String::new() } else { format!(": {}", Sample(&pairs)) };
    note(format!("{} links are less alike than {related}{shown}", listed.len()));
    if !unlisted.is_empty() {
        note(format!(
            "{} more are not in the table, and count as unrelated; if it holds only the top hits of each, many may be related",
            unlisted.len()
        ));
    }
    [listed, unlisted].concat()
}

fn write_tables(
    folder: &Path,
    universe: &Universe,
    ids: &[&str],
    convergent: Option<&[Convergence]>,
) -> Result<()> {
    let id = |entity: usize| escape(ids[entity]);
    save(&folder.join("clusters.tsv"), |out| {
        writeln!(out, "id\tcluster\tcomponent")?;
        for (entity, component) in universe.components().iter().enumerate() {
            let cluster = universe.clusters()[entity];
            writeln!(out, "{}\t{}\t{}", id(entity), cluster + 1, component + 1)?;
        }
        Ok(())
    })?;
    save(&folder.join("bridges.tsv"), |out| {
        writeln!(out, "id\tparticipation\tclusters")?;
        for bridge in universe.bridges() {
            let reach: Vec<_> =
                bridge.clusters.iter().map(|(to, n)| format!("{} ({n} links)", to + 1)).collect();
            writeln!(out, "{}\t{}\t{}", id(bridge.entity), bridge.participation, reach.join(", "))?;
        }
        Ok(())
    })?;
    let path = folder.join("convergent.tsv");
    let Some(convergent) = convergent else { return remove_stale(&path) };
    save(&path, |out| {
        writeln!(out, "x\ty\tvalue\tother")?;
        for Convergence { link, other, .. } in convergent {
            let other = if other.is_finite() { other.to_string() } else { "NA".into() };
            writeln!(out, "{}\t{}\t{}\t{other}", id(link.x), id(link.y), link.score)?;
        }
        Ok(())
    })
}

/// Draws each entity's nearest links: all of a proteome's would be a blot.
fn draw(universe: &Universe, labels: Option<&[Option<String>]>) -> Network {
    const NEAREST: usize = 10;
    const COLOURED_CLUSTERS: usize = 9;
    let colour = |(entity, &cluster): (usize, &usize)| match labels {
        Some(labels) => labels[entity].clone().unwrap_or_default(),
        None if cluster < COLOURED_CLUSTERS => format!("cluster {}", cluster + 1),
        None => String::new(),
    };
    let links = universe.backbone(NEAREST).into_iter().map(|link| (link.x, link.y));
    Network::new(universe.clusters().iter().enumerate().map(colour), links)
}
