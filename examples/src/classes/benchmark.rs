use std::path::Path;

use anyhow::{Result, ensure};
use protmetric::{
    classifier::homology::{Approach, Family, Splits},
    fasta::Record,
    io::{Ids, Sample, read_file},
};

use crate::{Fasta, ids, keep_usable, note};

/// The sequences that every approach can score, any homologues last, and the families over them.
pub fn read_benchmark(
    fasta: &Fasta,
    splits: &Path,
    homologues: Option<&Path>,
    approaches: &[Approach],
) -> Result<(Vec<Record>, Vec<Family>)> {
    let read = |fasta: &Fasta| {
        let keep = |records, approach: &Approach| keep_usable(&approach.method, records);
        anyhow::Ok(approaches.iter().fold(fasta.read()?, keep))
    };
    let mut records = read(fasta)?;
    let (file, ids) = (splits.display(), ids(&records));
    let mut splits = read_file(splits, |text| Splits::read(text, &ids))?;
    let unlisted: Vec<_> = splits.unlisted.iter().map(|&position| ids[position]).collect();
    if !splits.unknown.is_empty() {
        let unknown = &splits.unknown;
        note(format!("{file}: {} ids match no sequence: {}", unknown.len(), Sample(unknown)));
    }
    if !unlisted.is_empty() {
        note(format!("{file}: {} sequences have no row: {}", unlisted.len(), Sample(&unlisted)));
    }
    if let Some(path) = homologues {
        let first = records.len();
        records.extend(read(&Fasta::whole(path))?);
        add_homologues(&mut splits, &records, first, path)?;
    }
    Ok((records, splits.families))
}

/// Each record from `first` on joins the family that its label names, or those that train on the
/// sequence that it names.
fn add_homologues(
    splits: &mut Splits,
    records: &[Record],
    first: usize,
    path: &Path,
) -> Result<()> {
    let (index, mut unused) = (Ids::new(ids(&records[..first]))?, Vec::new());
    for (extra, record) in records.iter().enumerate().skip(first) {
        let origin = record.label().and_then(|label| index.find(label));
        let suits = |family: &Family| {
            record.label() == Some(&family.name)
                || family.training_positives().any(|i| Some(i) == origin)
        };
        if splits.add_positive(records, extra, suits) == 0 {
            unused.push(&record.id);
        }
    }
    let why = "a header's second word must name a family or a training positive, and its sequence must be new";
    ensure!(
        unused.len() < records.len() - first,
        "{}: no sequence can be used; {why}",
        path.display()
    );
    if !unused.is_empty() {
        note(format!(
            "{}: {} are not used ({why}): {}",
            path.display(),
            unused.len(),
            Sample(&unused)
        ));
    }
    Ok(())
}
