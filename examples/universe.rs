//! Turns a gene list, a proteome or a set of domains into a labelled map of function: links, clusters,
//! coordinates, bridges and candidates for convergent evolution, after the functional domain universe
//! of Lerman and Shakhnovich (2007).
//!
//! ```text
//! cargo run --release --example universe -- --ontology examples/data/go-function.obo \
//!     --annotations examples/data/human.gaf --out-dir map
//! ```

use std::{
    collections::HashMap,
    fs,
    io::Write,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use protmetric::{
    Run,
    go::{Aspect, Convergence, Map, Measure, Model, Threshold},
    io::{Output, Sample, table::escape},
    pairwise::Selection,
};
use protmetric_examples::{
    Limits, Program,
    annotated::{Annotated, Groups, Listed, ScoreFile, kept_names},
    at_least_one,
    labels::LabelSource,
    list_functional_measures, note, parse_arguments_or_list, remove_stale, save,
};

/// Maps genes, proteins or domains by function: it links the similar ones, clusters them, names the
/// clusters, and prints the links.
///
/// By default it links mutual nearest neighbours under blend, in all GO aspects. --quantile and --within
/// give the graph of Lerman and Shakhnovich instead, by default under diffusion.7 in molecular function.
#[derive(Parser)]
#[command(
    after_help = "Example: universe --ontology go.obo --annotations yeast.gaf --ids genes.txt --out-dir map"
)]
#[command(mut_arg("ontology", |flag| flag.required(true)))]
#[command(mut_arg("labels", |flag| flag.help("A table of ids and labels, such as SCOP folds, that colour the figure [default: the cluster]")))]
struct Arguments {
    #[command(flatten)]
    annotated: Annotated,
    #[command(flatten)]
    groups: Groups,
    /// Map only the accessions or symbols that start the lines of this file
    #[arg(long, value_name = "FILE")]
    ids: Option<PathBuf>,
    /// The functional measure; see --list-measures [default: blend; diffusion.7 with --quantile or --within]
    #[arg(long, value_name = "NAME")]
    measure: Option<Measure>,
    /// Link pairs that are each among the other's N nearest [default: twice the root of their number, up to 20]
    #[arg(long, value_name = "N", value_parser = at_least_one, conflicts_with_all = ["within", "quantile"])]
    neighbours: Option<NonZeroUsize>,
    /// Link pairs with a distance of at most X, or a similarity of at least X, in the measure's units
    #[arg(long, value_name = "X", allow_negative_numbers = true, conflicts_with = "quantile")]
    within: Option<f64>,
    /// Link this fraction of all pairs, the most similar ones, with any ties, as in 0.01
    #[arg(long, value_name = "Q")]
    quantile: Option<f64>,
    #[command(flatten)]
    labels: LabelSource,
    #[command(flatten)]
    scores: ScoreFile,
    /// The value in --scores from which a pair counts as homologous, and so not convergent [default: 50 bits, a DALI Z-score of 2, or else the median]
    #[arg(long, value_name = "X", allow_negative_numbers = true, requires = "scores")]
    related: Option<f64>,
    /// Also write the figure universe.svg, universe.graphml, and tables of the clusters, their terms, coordinates, edges, bridges and convergent pairs here
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments_or_list::<Arguments>(list_functional_measures);
    arguments.program.run(|run, out| build(&arguments, run, out))
}

fn build(arguments: &Arguments, run: Run<'_>, out: &mut Output) -> Result<()> {
    let Arguments { annotated, groups, within, quantile, neighbours, .. } = arguments;
    let by_score = within.map(Threshold::Within).or(quantile.map(Threshold::Quantile));
    let (annotations, usual) = match by_score {
        Some(_) => (annotated.read_molecular_function()?, "diffusion.7".parse()?),
        None => (annotated.read()?, Measure::default()),
    };
    let annotations = groups.apply(annotations, annotated)?.annotations;
    let measure = arguments.measure.unwrap_or(usual);
    let model = Model::fit(&annotations, &Aspect::All, measure)?;
    Limits { top: None, within: *within }.check_range(measure, &model.range())?;

    let listed = Listed::entities(&annotations, arguments.ids.as_deref())?;
    let usable = Selection::usable(&model, &listed.items);
    let (ids, entities) =
        (kept_names(&usable, listed.names(), "no usable term")?, usable.pick(&listed.items));
    ensure!(ids.len() > 1, "a universe needs two annotated entities");
    let labels = arguments.labels.table(&ids)?;
    let rows: HashMap<&str, usize> = entities.iter().map(|entity| entity.id()).zip(0..).collect();
    let scores = arguments.scores.read(|id| rows.get(annotations.get(id)?.id()).copied())?;

    let threshold = by_score.or(neighbours.map(|count| Threshold::Neighbours(count.get())));
    let map = Map::new(run, &model, entities.into_iter().copied(), threshold)?;
    let universe = map.universe();
    summarise(&map);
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
        save(&folder.join("universe.graphml"), |out| Ok(map.write_graphml(out, &ids, label)?))?;
        write_tables(folder, &map, &ids, convergent.as_deref())?;
        let mut figure = map.figure();
        if labels.is_some() {
            figure = figure.labels((0..ids.len()).map(|entity| label(entity).unwrap_or_default()));
        }
        let figure = figure.to_svg()?;
        save(&folder.join("universe.svg"), |out| Ok(out.write_all(figure.as_bytes())?))?;
    }
    Ok(universe.write_edges(out, &ids)?)
}

fn summarise(map: &Map) {
    let (universe, count) = (map.universe(), map.universe().entities());
    let (links, pairs) = (universe.links().len(), count * (count - 1) / 2);
    let bound = universe.threshold().map_or(String::new(), |score| format!(" within {score}"));
    note(format!("linked {links} of {pairs} pairs of {count} entities{bound}"));
    let sizes =
        map.clusters().iter().map(|cluster| cluster.members.len()).take_while(|&size| size > 1);
    let names: Vec<_> = sizes
        .clone()
        .enumerate()
        .map(|(at, size)| format!("{} ({size})", map.cluster_name(at)))
        .collect();
    let alone = count - sizes.sum::<usize>();
    note(format!(
        "{alone} are alone, and the others in {} clusters: {}",
        names.len(),
        Sample(&names)
    ));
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
    map: &Map,
    ids: &[&str],
    convergent: Option<&[Convergence]>,
) -> Result<()> {
    let id = |entity: usize| escape(ids[entity]);
    save(&folder.join("clusters.tsv"), |out| Ok(map.write_clusters(out, ids)?))?;
    save(&folder.join("terms.tsv"), |out| Ok(map.write_terms(out)?))?;
    save(&folder.join("coordinates.tsv"), |out| Ok(map.write_coordinates(out, ids)?))?;
    save(&folder.join("bridges.tsv"), |out| {
        writeln!(out, "id\tparticipation\tclusters")?;
        for bridge in map.universe().bridges() {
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
