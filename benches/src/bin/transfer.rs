//! Predicts the terms of each fifth of the yeast proteins from the rest, and measures how often they
//! are right.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs::File,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::Parser;
use protmetric::{
    Run, Sequence,
    assign::{Functions, Search},
    go::{Annotations, Entity, Ontology, Term},
    io::{Ids, read_file, table, vectors},
};
use protmetric_benches::data;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

const FOLDS: usize = 5;

/// Prints Fmax and the calibration in each namespace. The data is found through PROTMETRIC_DATA.
#[derive(Parser, Default)]
struct Arguments {
    /// Vectors of the proteins, as from `vectorise --model esm`
    #[arg(long, value_name = "NPY")]
    vectors: Option<PathBuf>,
    /// Score a vote by bit score in place of `assign`, from this BLAST table of all against all
    #[arg(long, value_name = "TABLE", conflicts_with = "vectors")]
    hits: Option<PathBuf>,
    /// Write truth.tsv and predicted.tsv here, for cafaeval
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
}

#[derive(Clone, Copy)]
struct Guess {
    term: Term,
    confidence: f64,
    implied: bool,
}

/// A held-out protein's true terms, ascending, and its predicted ones, the surest first.
type Case = (Vec<Term>, Vec<Guess>);

fn cross_validate(arguments: &Arguments) -> Result<(Ontology, Vec<Case>)> {
    let ontology = read_file(data("go/go-basic.2019-10-07.obo.gz")?, Ontology::read)?;
    let annotations =
        read_file(data("go/goa_yeast.gaf.gz")?, |text| Annotations::read(text, &ontology))?;
    let stored =
        arguments.vectors.as_ref().map(vectors::read_file).transpose()?.unwrap_or_default();
    let (ids, hits) = (
        Ids::new(&stored.ids)?,
        arguments.hits.as_ref().map(|path| read_file(path, table::read)).transpose()?,
    );
    let mut proteins: Vec<(Sequence, Entity, _)> = Vec::new();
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
        if let Some(hits) = &hits {
            cases.extend(truths.iter().map(terms).zip(vote(hits, &truths, &entities)?));
            continue;
        }
        let functions = Functions::new(Search::new(&known, Functions::settings())?, entities)?;
        let functions =
            if stored.ids.is_empty() { functions } else { functions.with_vectors(&vectors)? };
        for (truth, found) in truths.iter().zip(functions.transfer(Run::new(), &queries, &asked)?) {
            let guesses = found.terms.iter().map(|p| Guess {
                term: p.term,
                confidence: p.confidence,
                implied: p.implied,
            });
            cases.push((terms(truth), guesses.collect()));
        }
    }
    Ok((ontology, cases))
}

/// An entity's subgraph, without roots.
fn terms(entity: &Entity) -> Vec<Term> {
    let mut terms = entity.subgraph(0.0);
    terms.retain(|&term| entity.ontology().parents(term).len() > 0);
    terms
}

/// Each term's share of the bit scores of the hits that are annotated in its namespace.
fn vote(hits: &[table::Row], queries: &[Entity], references: &[Entity]) -> Result<Vec<Vec<Guess>>> {
    let known: HashMap<_, _> =
        references.iter().map(|entity| (entity.id(), terms(entity))).collect();
    let (ontology, mut votes) =
        (references[0].ontology(), HashMap::<&str, BTreeMap<Term, f64>>::new());
    let mut totals = HashMap::<_, f64>::new();
    for hit in hits {
        let (query, bits, Some(terms)) = (hit.id(0)?, hit.number(11)?, known.get(hit.id(1)?))
        else {
            continue;
        };
        terms
            .iter()
            .for_each(|&term| *votes.entry(query).or_default().entry(term).or_default() += bits);
        for space in BTreeSet::from_iter(terms.iter().map(|&term| ontology.namespace(term))) {
            *totals.entry((query, space)).or_default() += bits;
        }
    }
    let guesses = queries.iter().map(Entity::id).map(|query| {
        let guess = |(&term, bits): (&Term, &f64)| Guess {
            term,
            confidence: bits / totals[&(query, ontology.namespace(term))],
            implied: false,
        };
        let mut guesses = Vec::from_iter(votes.get(query).into_iter().flatten().map(guess));
        guesses.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        guesses
    });
    Ok(guesses.collect())
}

fn write(folder: &Path, ontology: &Ontology, cases: &[Case]) -> Result<()> {
    let create = |name| File::create(folder.join(name)).map(BufWriter::new);
    let (mut truths, mut guesses) = (create("truth.tsv")?, create("predicted.tsv")?);
    for (protein, (truth, found)) in cases.iter().enumerate() {
        truth.iter().try_for_each(|&term| writeln!(truths, "{protein}\t{}", ontology.id(term)))?;
        for Guess { term, confidence, .. } in found {
            writeln!(guesses, "{protein}\t{}\t{confidence:.3}", ontology.id(*term))?;
        }
    }
    Ok(truths.flush().and(guesses.flush())?)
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
fn miscalibration(cases: &[Case], counts: impl Fn(&Guess) -> bool) -> f64 {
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
    let arguments = Arguments::parse();
    let (ontology, cases) = cross_validate(&arguments)?;
    arguments.out_dir.map(|folder| write(&folder, &ontology, &cases)).transpose()?;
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
    let (ontology, cases) = cross_validate(&Arguments::default())?;
    for (namespace, target) in ontology.namespaces().iter().zip([0.503, 0.525, 0.602]) {
        let cases = within(&ontology, &cases, namespace);
        let (f_max, gap) = (f_max(&cases), miscalibration(&cases, |_| true));
        assert!(f_max > target && gap < 0.065, "{namespace}: {f_max}, {gap}");
    }
    assert!(miscalibration(&cases, |_| true) < 0.05);
    Ok(())
}
