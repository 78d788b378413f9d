use std::path::Path;

use anyhow::{Result, ensure};
use protmetric::{
    Run,
    classifier::benchmark::{Approach, Family, Splits, find_homologues},
    fasta::Record,
    io::{Sample, read_file},
};

use crate::{Fasta, ids, keep_usable, note};

/// The sequences that every approach can score, any homologues last, and the families over them.
pub fn read_benchmark(
    fasta: &Fasta,
    splits: &Path,
    homologues: Option<&Path>,
    database: Option<&Path>,
    approaches: &[Approach],
    run: Run<'_>,
) -> Result<(Vec<Record>, Vec<Family>)> {
    let usable = |records| {
        let keep = |records, approach: &Approach| keep_usable(&approach.method, records);
        approaches.iter().fold(records, keep)
    };
    let mut records = usable(fasta.read()?);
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
        records.extend(usable(Fasta::whole(path).read()?));
        let (file, unused) = (path.display(), splits.add_homologues(&records, first)?);
        let why = "a header's second word must name a family or a training positive, and its sequence must be new";
        ensure!(unused.len() < records.len() - first, "{file}: no sequence can be used; {why}");
        if !unused.is_empty() {
            note(format!("{file}: {} are not used ({why}): {}", unused.len(), Sample(&unused)));
        }
    }
    if let Some(path) = database {
        let (first, database) = (records.len(), Fasta::whole(path).read()?);
        let found = find_homologues(&records, &splits.families, &database, run)?;
        records.extend(usable(found));
        let count = records.len() - first - splits.add_homologues(&records, first)?.len();
        note(format!("{}: {count} homologues join the training positives", path.display()));
    }
    Ok((records, splits.families))
}
