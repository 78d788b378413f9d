//! Measures what `assign` rests on: its E-values and its candidates.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use clap::Parser;
use protmetric::{
    Method, Run, Sequence,
    align::Significance,
    assign::{Families, Search, Settings},
    fasta,
    search::Sensitivity,
};
use protmetric_benches::seconds;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

/// Prints a Markdown table.
#[derive(Parser)]
enum Study {
    /// Counts the matches of shuffled and of reversed queries, against what the E-values promise
    Evalues { queries: PathBuf, references: PathBuf },
    /// Tells how often each sensitivity, and each measure, finds the best match of all alignments
    Recall { queries: PathBuf, references: PathBuf, measures: Vec<Method> },
}

fn main() -> Result<()> {
    let read =
        |path| anyhow::Ok(Vec::from_iter(fasta::read_file(path)?.into_iter().map(|r| r.sequence)));
    match Study::parse() {
        Study::Evalues { queries, references } => evalues(&read(queries)?, &read(references)?),
        Study::Recall { queries, references, measures } => {
            recall(&read(queries)?, &read(references)?, &measures)
        }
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
