//! Measures what `assign` rests on: its E-values, its candidates, and its transfer of terms.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::Arc,
};

use anyhow::Result;
use clap::Parser;
use protmetric::{
    Method, Run, Sequence,
    align::Significance,
    assign::{Families, Functions, Match, Search, Settings},
    fasta,
    go::{Annotations, Entity, Ontology, Term},
    io::{read_file, table},
    search::Sensitivity,
};
use protmetric_benches::{data, seconds};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

/// Prints a Markdown table. The data is found through PROTMETRIC_DATA.
#[derive(Parser)]
enum Study {
    /// Counts the matches of shuffled and of reversed queries, against what the E-values promise
    Evalues { queries: PathBuf, references: PathBuf },
    /// Tells how often each sensitivity, and each measure, finds the best match of all alignments
    Recall { queries: PathBuf, references: PathBuf, measures: Vec<Method> },
    /// Predicts the terms of each fifth of the yeast proteins from the rest, and gives Fmax
    Transfer,
}

fn main() -> Result<()> {
    let read =
        |path| anyhow::Ok(Vec::from_iter(fasta::read_file(path)?.into_iter().map(|r| r.sequence)));
    match Study::parse() {
        Study::Evalues { queries, references } => evalues(&read(queries)?, &read(references)?),
        Study::Recall { queries, references, measures } => {
            recall(&read(queries)?, &read(references)?, &measures)
        }
        Study::Transfer => transfer(),
    }
}

fn evalues(queries: &[Sequence], references: &[Sequence]) -> Result<()> {
    const LIMITS: [f64; 5] = [1.0, 0.1, 0.01, 1e-3, 1e-5];
    let row = |name: &str, count: &dyn Fn(f64) -> String| {
        println!("| {name} | {} |", LIMITS.map(count).join(" | "))
    };
    row("Matches with E up to", &|limit| limit.to_string());
    println!("|---|{}", "--:|".repeat(LIMITS.len()));
    row("Promised", &|limit| format!("{:.3}", limit * queries.len() as f64));

    let mut every = Settings::default();
    every.method = Some(Arc::new("sw.b62".parse::<Method>()?));
    (every.candidates, every.evalue, every.coverage) = (references.len(), LIMITS[0], 0.0);
    let search = Search::new(references, every)?;
    let formula = Significance::new(references.iter().map(Sequence::len).sum());
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for name in ["Shuffled", "Reversed"] {
        let spoil = |query: &Sequence| {
            let mut letters = query.as_bytes().to_vec();
            if name == "Shuffled" {
                letters.shuffle(&mut random)
            } else {
                letters.reverse()
            }
            Sequence::new(letters)
        };
        let queries = queries.iter().map(spoil).collect::<Result<Vec<_>, _>>()?;
        let matches = search.matches(Run::new(), &queries)?.concat();
        row(name, &|limit| {
            matches.iter().filter(|found| found.evalue <= limit).count().to_string()
        });

        let scores = Run::new().within(
            &protmetric::References::new(formula.aligner(), references)?.against(&queries)?,
            40.0,
        )?;
        row(&format!("{name}, without regard to composition"), &|limit| {
            let evalues =
                scores.iter().map(|(&score, at)| formula.least_evalue(queries[at.0].len(), score));
            evalues.filter(|&evalue| evalue <= limit).count().to_string()
        });
    }
    Ok(())
}

fn recall(queries: &[Sequence], references: &[Sequence], measures: &[Method]) -> Result<()> {
    let best_scores = |settings: &Settings| {
        let families =
            Families::new(Search::new(references, settings.clone())?, vec![(); references.len()])?;
        let best = families.assign(Run::new(), queries)?.into_iter();
        anyhow::Ok(Vec::from_iter(best.map(|found| Some(found?.best.region.score))))
    };
    let picked_by = |method: &Method| {
        let mut settings = Settings::default();
        settings.method = Some(Arc::new(method.clone()));
        (method.to_string(), settings)
    };
    let searched = |sensitivity: Sensitivity| {
        let mut settings = Settings::default();
        settings.sensitivity = sensitivity;
        (sensitivity.to_string(), settings)
    };
    let mut every = picked_by(&"sw.b62".parse()?).1;
    every.candidates = references.len();
    let truth = best_scores(&every)?;
    let matched = truth.iter().flatten().count() as f64;
    println!("{matched} of {} queries have a match.\n", queries.len());
    println!("| Candidates | Best match found | Any match found | Seconds |\n|---|--:|--:|--:|");
    let searches =
        [Sensitivity::Fast, Sensitivity::Sensitive, Sensitivity::Ultra, Sensitivity::Exhaustive];
    for (name, settings) in searches.map(searched).into_iter().chain(measures.iter().map(picked_by))
    {
        let found = std::sync::OnceLock::new();
        let time = seconds(1, || Ok(found.set(best_scores(&settings)?)))?;
        let pairs =
            || found.get().into_iter().flatten().zip(&truth).filter(|pair| pair.0.is_some());
        let (best, any) = (pairs().filter(|pair| pair.0 == pair.1).count(), pairs().count());
        println!(
            "| `{name}` | {:.3} | {:.3} | {time:.2} |",
            best as f64 / matched,
            any as f64 / matched
        );
    }
    Ok(())
}

/// A protein's predicted terms, with their confidences.
type Guess = BTreeMap<Term, f64>;

fn transfer() -> Result<()> {
    const FOLDS: usize = 5;
    let ontology = read_file(data("go/go-basic.2019-10-07.obo.gz")?, Ontology::read)?;
    let annotations =
        read_file(data("go/goa_yeast.gaf.gz")?, |text| Annotations::read(text, &ontology))?;
    let mut proteins: Vec<(Sequence, Entity)> = Vec::new();
    for row in read_file(data("go/yeast-ec-sequences.tsv.gz")?, table::read)? {
        if let Some(entity) =
            annotations.get(row.id(0)?).filter(|entity| !entity.terms().is_empty())
        {
            proteins.push((row.cell(4)?.parse()?, entity.clone()));
        }
    }
    proteins.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let terms = |entity: &Entity| {
        let all = ontology.subgraph(entity.terms().iter().copied()).into_iter();
        all.filter(|&term| ontology.parents(term).len() > 0)
    };

    // For each held-out protein: its true terms, and the guesses of votes, best hit and frequency.
    let mut cases: Vec<(BTreeSet<Term>, [Guess; 3])> = Vec::new();
    for fold in 0..FOLDS {
        let part =
            |held| proteins.iter().zip((0..FOLDS).cycle()).filter(move |p| (p.1 == fold) == held);
        let [(queries, truths), (known, entities)]: [(Vec<_>, Vec<_>); 2] =
            [true, false].map(|held| part(held).map(|protein| protein.0.clone()).unzip());
        let search = Search::new(&known, Settings::default())?;

        let votes = Functions::new(search, entities.clone())?.predict(Run::new(), &queries)?;
        let mut frequency = Guess::new();
        for term in entities.iter().flat_map(terms) {
            *frequency.entry(term).or_default() += 1.0 / entities.len() as f64;
        }
        for (truth, votes) in truths.iter().zip(votes) {
            let copy =
                |best: &Match| terms(&entities[best.reference]).map(|term| (term, 1.0)).collect();
            let matches = votes.iter().map(|found| &found.best);
            let best = matches.min_by_key(|found| (-found.region.score as i64, found.reference));
            let best_hit = best.map(copy).unwrap_or_default();
            let votes = votes.iter().map(|found| (found.term, found.confidence)).collect();
            cases.push((terms(truth).collect(), [votes, best_hit, frequency.clone()]));
        }
    }

    println!(
        "| Namespace | Proteins | | `assign` | Best hit | Term frequency |\n|---|---|--:|--:|--:|--:|"
    );
    for namespace in ontology.namespaces() {
        for (name, needs_match) in [("all", false), ("with a match", true)] {
            let own = |term: &Term| ontology.namespace(*term) == namespace;
            let tested = |case: &&(BTreeSet<Term>, [Guess; 3])| {
                case.0.iter().any(own) && !(needs_match && case.1[0].is_empty())
            };
            let cases: Vec<_> = cases.iter().filter(tested).collect();
            let score = |way: usize| {
                format!("{:.3}", f_max(cases.iter().map(|case| (&case.0, &case.1[way])), own))
            };
            println!(
                "| {namespace} | {name} | {} | {} |",
                cases.len(),
                [0, 1, 2].map(score).join(" | ")
            );
        }
    }
    Ok(())
}

/// The best F-measure over thresholds. Precision is a mean over the proteins that have a
/// prediction, and recall over all.
fn f_max<'a>(
    cases: impl Iterator<Item = (&'a BTreeSet<Term>, &'a Guess)>,
    own: impl Fn(&Term) -> bool,
) -> f64 {
    let (mut sums, mut proteins) = ([(0.0, 0.0, 0.0); 100], 0.0);
    for (truth, guess) in cases {
        let wanted = truth.iter().filter(|term| own(term)).count() as f64;
        let guess = guess.iter().filter(|guess| own(guess.0));
        let guess: Vec<_> =
            guess.map(|(term, &confidence)| (truth.contains(term), confidence)).collect();
        for (percent, (precision, recall, predicted)) in (1..).zip(&mut sums) {
            let called = || guess.iter().filter(|guess| guess.1 >= f64::from(percent) / 100.0);
            let (right, all) =
                (called().filter(|guess| guess.0).count() as f64, called().count() as f64);
            *precision += right / all.max(1.0);
            *recall += right / wanted;
            *predicted += all.min(1.0);
        }
        proteins += 1.0;
    }
    let f = |(precision, recall, predicted): (f64, f64, f64)| {
        2.0 / (predicted / precision + proteins / recall)
    };
    sums.map(f).into_iter().fold(0.0, f64::max)
}
