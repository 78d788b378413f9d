//! Nearest relatives and pairs, on labelled SCOP domains.

use anyhow::Result;
use protmetric::{
    Method, Run,
    eval::{Bootstrap, Hierarchy, PairScores, Roc},
    fasta::{self, Record},
    pairwise::Cutoff,
};
use protmetric_benches::{data, seconds};

use crate::{heading, mean, row, with_interval};

const HELD_OUT: &str = "sequences/afproject-low-identity.fasta";
const TUNING: &str = "sequences/scope40-tuning.fasta.gz";
/// How many of `segment`'s hits `sw.b62` scores again.
const CANDIDATES: [usize; 2] = [20, 100];

/// A measure, and how many of its hits are rescored.
type Search<'a> = (&'a str, Option<usize>);

fn searches<'a>(names: &[&'a str]) -> Vec<(String, Search<'a>)> {
    let alone = names.iter().map(|&name| (format!("`{name}`"), (name, None)));
    let rescored =
        |count| (format!("`segment`, then `sw.b62` on {count}"), ("segment", Some(count)));
    alone.chain(CANDIDATES.map(rescored)).collect()
}

/// Each record's nearest neighbours: one, or several that tie.
fn search((name, rescored): Search<'_>, records: &[Record]) -> Result<Vec<Vec<usize>>> {
    let (first, rows) = (name.parse::<Method>()?.all_pairs(records)?, 0..records.len());
    let mut nearest = Vec::new();
    let keep = |_, hits: Vec<protmetric::pairwise::Hit>| {
        let tied = hits.iter().take_while(|hit| hit.score == hits[0].score);
        nearest.push(tied.map(|hit| hit.column).collect());
        anyhow::Ok(())
    };
    match rescored {
        Some(count) => {
            let second = "sw.b62".parse::<Method>()?.all_pairs(records)?;
            Run::new().stream_rescored([&first, &second], rows, Cutoff::Nearest(count), keep)?;
        }
        None => Run::new().stream_hits(&first, rows, Cutoff::Nearest(10), keep)?,
    }
    Ok(nearest)
}

pub fn nearest(names: &[&str]) -> Result<()> {
    heading(&["Nearest neighbour is of the superfamily", "AFproject", "Tuning set"]);
    let sets = [fasta::read_file(data(HELD_OUT)?)?, fasta::read_file(data(TUNING)?)?];
    for (title, method) in searches(names) {
        let accuracy = |records: &Vec<Record>| {
            let superfamily =
                |record: &Record| Some(record.label()?.rsplit_once('.')?.0.to_owned());
            let labels: Vec<_> = records.iter().map(superfamily).collect();
            let correct = |(label, tied): (&Option<String>, Vec<usize>)| {
                let right = tied.iter().filter(|&&other| labels[other] == *label).count();
                let has_relative = labels.iter().filter(|&other| other == label).count() > 1;
                has_relative.then_some(right as f64 / tied.len() as f64)
            };
            mean(
                &labels
                    .iter()
                    .zip(search(method, records)?)
                    .filter_map(correct)
                    .collect::<Vec<_>>(),
            )
        };
        row(&title, &sets.iter().map(accuracy).collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

/// The ratios are to the first measure.
pub fn speed(names: &[&str]) -> Result<()> {
    heading(&["Nearest of each, one thread", "1,066 domains", "500 whole proteins"]);
    let proteins = fasta::read_file(data("sequences/uniprot-queries.fasta.gz")?)?;
    let (sets, mut first) = ([fasta::read_file(data(HELD_OUT)?)?, proteins], None);
    for (title, method) in searches(names) {
        let time = |records: &[Record]| seconds(1, || search(method, records));
        let times = [time(&sets[0])?, time(&sets[1])?];
        let first = first.get_or_insert(times);
        row(
            &title,
            &[0, 1].map(|set| format!("{:.2} s, {:.1}×", times[set], first[set] / times[set])),
        );
    }
    Ok(())
}

pub fn pairs(names: &[&str]) -> Result<()> {
    heading(&["AUC on AFproject", "Class", "Fold", "Superfamily", "Family", "Mean"]);
    let records = fasta::read_file(data(HELD_OUT)?)?;
    let hierarchy = Hierarchy::new(records.iter().map(|record| record.label().unwrap_or_default()));
    let bootstrap = Bootstrap::new(200, 0);
    for name in names {
        let scores = PairScores::new(Run::new(), &name.parse::<Method>()?.all_pairs(&records)?)?;
        let (mut aucs, mut sums) = (Vec::new(), vec![0.0; bootstrap.replicates]);
        for labels in hierarchy.levels() {
            aucs.push(scores.roc(&labels)?.auc());
            // One seed draws the same domains at every level.
            let replicates = scores.bootstrap(&labels, bootstrap, Roc::auc)?;
            anyhow::ensure!(replicates.undefined() == 0, "a sample has no related pair");
            sums.iter_mut().zip(replicates.values()).for_each(|(sum, auc)| *sum += auc);
        }
        sums.sort_by(f64::total_cmp);
        let [low, high] = [sums.len() / 40, sums.len() - 1 - sums.len() / 40].map(|i| sums[i]);
        let [mean, low, high] =
            [aucs.iter().sum(), low, high].map(|sum: f64| sum / aucs.len() as f64);
        let mut cells: Vec<_> = aucs.iter().map(|auc| format!("{auc:.3}")).collect();
        cells.push(with_interval(mean, (low, high)));
        row(&format!("`{name}`"), &cells);
    }
    Ok(())
}
