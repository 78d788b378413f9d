//! Scores functional measures on the benchmark of Cardoso, Sousa and Pesquita, and prints Markdown.
//!
//! Every measure gets the same pairs: those of two different proteins that share a namespace. The
//! intervals resample proteins, since pairs that share one are not independent.

use anyhow::{Context, Result};
use clap::Parser;
use protmetric::{
    Run, Scorer,
    eval::{Bootstrap, Replicates, auc, spearman},
    go::{Annotations, Aspect, Measure, Model, Ontology, UnifiedGraph},
    io::{read_file, table},
};
use protmetric_benches::data;

const CLASSIC: [&str; 7] = ["resnik", "lin", "jiang", "relevance", "wang", "simgic", "simui"];

/// Judges functional measures beside the classic ones. The data is found through PROTMETRIC_DATA.
#[derive(Parser)]
struct Arguments {
    /// The measures; the first is compared with the best classic one
    #[arg(default_values = ["blend", "diffusion.7", "laplacian", "lle", "geodesic"])]
    measures: Vec<Measure>,
    /// Bootstrap samples for each interval
    #[arg(long, default_value_t = 200)]
    replicates: usize,
}

/// Pairs of entities, and what is known of each.
struct Pairs {
    pairs: Vec<(usize, usize)>,
    known: Vec<Vec<f64>>,
}

/// A measure's scores, the larger the more alike, on the pairs of similarity and of interaction.
type Scores = [Vec<f64>; 2];

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let ontology = read_file(data("go/go-basic.2019-10-07.obo.gz")?, Ontology::read)?;
    let classic = CLASSIC.iter().map(|name| name.parse()).collect::<Result<Vec<Measure>, _>>()?;
    let measures = [&arguments.measures[..], &classic].concat();
    let bootstrap = Bootstrap::new(arguments.replicates, 0);

    println!("| Set | Measure | Sequence | Pfam | Interaction | Mean |\n|---|---|--:|--:|--:|--:|");
    let mut summary = Vec::new();
    for (organism, code) in [("yeast", "SC"), ("human", "HS")] {
        let gaf = data(&format!("go/goa_{organism}.gaf.gz"))?;
        let annotations = read_file(gaf, |text| Annotations::read(text, &ontology))?;
        for aspect in ["F", "all"] {
            let (set, graph) = (
                format!("{organism}, {aspect}"),
                UnifiedGraph::new(&annotations, &Aspect::from(aspect))?,
            );
            let sets = read_sets(code, &annotations, &graph)?;
            let once = vec![1; annotations.entities().len()];
            let mut judged = Vec::new();
            for &measure in &measures {
                let scores = score(&Model::new(&graph, measure)?, &annotations, &sets)?;
                let [a, b, c] = judge(&sets, &scores, &once).context("a score is undefined")?;
                let mean = (a + b + c) / 3.0;
                println!("| {set} | `{measure}` | {a:.3} | {b:.3} | {c:.3} | {mean:.3} |");
                judged.push((measure, mean, scores));
            }
            let rivals = judged[arguments.measures.len()..].iter();
            let (ours, best) =
                (&judged[0], rivals.max_by(|a, b| a.1.total_cmp(&b.1)).context("no rival")?);
            let [first, second] = [ours, best].map(|(.., scores)| {
                bootstrap.run(once.len(), |copies| {
                    Some(judge(&sets, scores, copies)?.iter().sum::<f64>() / 3.0)
                })
            });
            let (pairs, gain) = (sets.each_ref().map(|set| set.pairs.len()), ours.1 - best.1);
            let cells = [
                bounded(ours.1, &first)?,
                bounded(best.1, &second)?,
                bounded(gain, &first.minus(&second)?)?,
            ];
            let [ours, theirs, ahead] = cells;
            let row = format!(
                "| {set} | {} + {} | {ours} | `{}` {theirs} | {ahead} |",
                pairs[0], pairs[1], best.0
            );
            summary.push((row, gain));
        }
    }
    println!(
        "\n| Set | Pairs | `{}` | Best classic measure | Gain |\n|---|--:|---|---|---|",
        measures[0]
    );
    summary.iter().for_each(|(row, _)| println!("{row}"));
    println!(
        "\nMean gain: {:.4}",
        summary.iter().map(|row| row.1).sum::<f64>() / summary.len() as f64
    );
    Ok(())
}

fn bounded(value: f64, replicates: &Replicates) -> Result<String> {
    let (low, high) = replicates.interval(0.95)?;
    Ok(format!("{value:.4} ({low:.3} to {high:.3})"))
}

fn read_sets(code: &str, annotations: &Annotations, graph: &UnifiedGraph) -> Result<[Pairs; 2]> {
    Ok([
        read_pairs(&format!("MF_{code}3"), &["Sim(Seq)", "Sim(Pfam)"], annotations, graph)?,
        read_pairs(&format!("PPI_{code}3"), &["Interaction"], annotations, graph)?,
    ])
}

fn read_pairs(
    name: &str,
    columns: &[&str],
    annotations: &Annotations,
    graph: &UnifiedGraph,
) -> Result<Pairs> {
    let rows = read_file(data(&format!("go-benchmark/{name}.csv.gz"))?, table::read)?;
    let column =
        |name: &&str| rows[0].cells().position(|cell| cell == *name).context("no such column");
    let columns = columns.iter().map(column).collect::<Result<Vec<_>>>()?;
    let spaces = |entity: usize| {
        annotations.entities()[entity]
            .terms()
            .iter()
            .filter_map(|&term| Some(graph.locate(term)?.0))
    };
    let mut set = Pairs { pairs: Vec::new(), known: vec![Vec::new(); columns.len()] };
    for row in &rows[1..] {
        let pair = annotations.position(row.id(0)?).zip(annotations.position(row.id(1)?));
        if let Some(pair) =
            pair.filter(|&(x, y)| x != y && spaces(x).any(|a| spaces(y).any(|b| a == b)))
        {
            set.pairs.push(pair);
            for (known, &column) in set.known.iter_mut().zip(&columns) {
                known.push(row.number(column)?);
            }
        }
    }
    Ok(set)
}

fn score(model: &Model, annotations: &Annotations, sets: &[Pairs; 2]) -> Result<Scores> {
    let scorer = model.matrix_scorer(annotations.entities())?;
    let row = |entity| scorer.rows().position_of(entity).expect("it has a term in the graph");
    let [similar, interacting] = sets.each_ref().map(|set| {
        let pairs: Vec<_> = set.pairs.iter().map(|&(x, y)| (row(x), row(y))).collect();
        let scores = Run::new().pairs(&scorer, &pairs)?;
        anyhow::Ok(scores.into_iter().map(|score| -scorer.sense().rank(score)).collect())
    });
    Ok([similar?, interacting?])
}

/// Spearman with sequence, Spearman with Pfam and the AUC, with each protein drawn `copies` times.
fn judge(sets: &[Pairs; 2], scores: &Scores, copies: &[u64]) -> Option<[f64; 3]> {
    let drawn = |set: usize, values: &[f64]| -> Vec<f64> {
        let times = sets[set].pairs.iter().map(|&(x, y)| (copies[x] * copies[y]) as usize);
        values
            .iter()
            .zip(times)
            .flat_map(|(&value, times)| std::iter::repeat_n(value, times))
            .collect()
    };
    let similar = drawn(0, &scores[0]);
    let correlation = |known: usize| spearman(&similar, &drawn(0, &sets[0].known[known])).ok();
    let interact: Vec<bool> = drawn(1, &sets[1].known[0]).iter().map(|&flag| flag > 0.0).collect();
    Some([correlation(0)?, correlation(1)?, auc(&interact, &drawn(1, &scores[1])).ok()?])
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn the_default_has_its_documented_accuracy() -> Result<()> {
    let ontology = read_file(data("go/go-basic.2019-10-07.obo.gz")?, Ontology::read)?;
    for (organism, code, documented) in
        [("yeast", "SC", ["0.701", "0.742"]), ("human", "HS", ["0.750", "0.795"])]
    {
        let gaf = data(&format!("go/goa_{organism}.gaf.gz"))?;
        let annotations = read_file(gaf, |text| Annotations::read(text, &ontology))?;
        for (aspect, documented) in ["F", "all"].into_iter().zip(documented) {
            let model = Model::fit(&annotations, &aspect.into(), Measure::default())?;
            let sets = read_sets(code, &annotations, model.graph())?;
            let once = vec![1; annotations.entities().len()];
            let scores = score(&model, &annotations, &sets)?;
            let [a, b, c] = judge(&sets, &scores, &once).context("a score is undefined")?;
            assert_eq!(format!("{:.3}", (a + b + c) / 3.0), documented, "{organism}, {aspect}");
        }
    }
    Ok(())
}
