//! Predicts the terms of each fifth of the yeast proteins from the rest, and measures how often they
//! are right.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use protmetric::{
    Run, Sequence,
    assign::{Functions, Prediction, Search},
    dense::Vector,
    go::{Annotations, Entity, Ontology, Term},
    io::{Ids, read_file, table, vectors},
};
use protmetric_benches::data;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

const FOLDS: usize = 5;

/// Prints Fmax and the calibration in each namespace. The data is found through PROTMETRIC_DATA.
#[derive(Parser)]
struct Arguments {
    /// Vectors of the proteins, as from `vectorise --model esm`
    #[arg(long, value_name = "NPY")]
    vectors: Option<PathBuf>,
}

/// A held-out protein's true terms, ascending, and its predicted ones.
type Case = (Vec<Term>, Vec<Prediction>);

fn cross_validate(stored: Option<PathBuf>) -> Result<(Ontology, Vec<Case>)> {
    let ontology = read_file(data("go/go-basic.2019-10-07.obo.gz")?, Ontology::read)?;
    let annotations =
        read_file(data("go/goa_yeast.gaf.gz")?, |text| Annotations::read(text, &ontology))?;
    let stored = stored.map(vectors::read_file).transpose()?.unwrap_or_default();
    let ids = Ids::new(&stored.ids)?;
    let mut proteins: Vec<(Sequence, Entity, Option<Vector>)> = Vec::new();
    for row in read_file(data("go/yeast-ec-sequences.tsv.gz")?, table::read)? {
        if let Some(entity) =
            annotations.get(row.id(0)?).filter(|entity| !entity.terms().is_empty())
        {
            let vector = ids.find(row.id(0)?).map(|at| stored.vectors[at].clone());
            proteins.push((row.cell(4)?.parse()?, entity.clone(), vector));
        }
    }
    proteins.shuffle(&mut ChaCha8Rng::seed_from_u64(0));

    let mut cases = Vec::new();
    for fold in 0..FOLDS {
        let part =
            |held| proteins.iter().zip((0..FOLDS).cycle()).filter(move |p| (p.1 == fold) == held);
        let [(queries, truths, asked), (known, entities, vectors)]: [(Vec<_>, Vec<_>, Vec<_>); 2] =
            [true, false].map(|held| part(held).map(|protein| protein.0.clone()).collect());
        let functions = Functions::new(Search::new(&known, Functions::settings())?, entities)?;
        let functions =
            if stored.ids.is_empty() { functions } else { functions.with_vectors(&vectors)? };
        for (truth, found) in truths.iter().zip(functions.transfer(Run::new(), &queries, &asked)?) {
            let mut truth = truth.subgraph(0.0);
            truth.retain(|&term| ontology.parents(term).len() > 0);
            cases.push((truth, found.terms));
        }
    }
    Ok((ontology, cases))
}

/// The cases that are annotated in a namespace, with only its terms.
fn within(ontology: &Ontology, cases: &[Case], namespace: &str) -> Vec<Case> {
    let is_own = |term: Term| ontology.namespace(term) == namespace;
    let own = cases.iter().cloned().map(|(mut truth, mut found)| {
        truth.retain(|&term| is_own(term));
        found.retain(|found| is_own(found.term));
        (truth, found)
    });
    own.filter(|case| !case.0.is_empty()).collect()
}

/// The best F-measure over thresholds. Precision is a mean over the proteins that have a
/// prediction, and recall over all.
fn f_max(cases: &[Case]) -> f64 {
    let at = |threshold: f64| {
        let (mut precision, mut recall, mut predicted) = (0.0, 0.0, 0.0);
        for (truth, found) in cases {
            let called = &found[..found.partition_point(|found| found.confidence >= threshold)];
            let right =
                called.iter().filter(|found| truth.binary_search(&found.term).is_ok()).count()
                    as f64;
            precision += right / called.len().max(1) as f64;
            recall += right / truth.len() as f64;
            predicted += f64::from(!called.is_empty());
        }
        2.0 / (predicted / precision + cases.len() as f64 / recall)
    };
    (1..100).map(|percent| at(f64::from(percent) / 100.0)).fold(0.0, f64::max)
}

/// In ten bins of confidence, the widest gap between its mean and the share that is right.
fn miscalibration(cases: &[Case], counts: impl Fn(&Prediction) -> bool) -> f64 {
    let mut bins = [(0.0, 0.0); 10];
    for (truth, found) in cases {
        for found in found.iter().filter(|found| counts(found)) {
            let bin = &mut bins[((found.confidence * 10.0) as usize).min(9)];
            *bin = (
                bin.0 + found.confidence - f64::from(truth.binary_search(&found.term).is_ok()),
                bin.1 + 1.0,
            );
        }
    }
    bins.iter().map(|(excess, count)| f64::abs(excess / count)).fold(0.0, f64::max)
}

fn main() -> Result<()> {
    let (ontology, cases) = cross_validate(Arguments::parse().vectors)?;
    println!(
        "| Namespace | Proteins | Fmax | Widest gap | Among the table's rows |\n|---|--:|--:|--:|--:|"
    );
    for namespace in ontology.namespaces() {
        let cases = within(&ontology, &cases, namespace);
        let (all, rows) =
            (miscalibration(&cases, |_| true), miscalibration(&cases, |found| !found.implied));
        println!("| {namespace} | {} | {:.3} | {all:.3} | {rows:.3} |", cases.len(), f_max(&cases));
    }
    Ok(())
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn matches_alone_beat_a_vote_of_diamonds_hits_and_are_calibrated() -> Result<()> {
    let (ontology, cases) = cross_validate(None)?;
    for (namespace, target) in ontology.namespaces().iter().zip([0.503, 0.525, 0.602]) {
        let cases = within(&ontology, &cases, namespace);
        let (f_max, gap) = (f_max(&cases), miscalibration(&cases, |_| true));
        assert!(f_max > target && gap < 0.05, "{namespace}: {f_max}, {gap}");
    }
    Ok(())
}
