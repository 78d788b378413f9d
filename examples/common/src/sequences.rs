use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use protmetric_alphabet::Sequence;
use protmetric_io::{
    self as io, FileError, Sample,
    fasta::{self, Record},
    pairs,
};
use protmetric_method::Method;
use protmetric_pairwise::Shard;

use crate::note;

/// A FASTA file, and which of its records to take.
#[derive(Clone, Debug, clap::Args)]
pub struct Fasta {
    /// Sequences, plain or gzipped; - is standard input
    #[arg(value_name = "FASTA")]
    pub path: PathBuf,
    /// Take only the records whose ids start the lines of this file
    #[arg(long, value_name = "FILE")]
    pub ids: Option<PathBuf>,
}

impl Fasta {
    /// Every record of a file.
    pub fn whole(path: &Path) -> Self {
        Self { path: path.into(), ids: None }
    }

    /// The chosen records, in the file's order.
    pub fn read(&self) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        self.for_each_batch(|batch| {
            records.extend(batch);
            Ok(())
        })?;
        Ok(records)
    }

    /// Passes a shard of the chosen records through in batches. Work is taken to follow length.
    pub fn for_each_batch_in(
        &self,
        shard: Shard,
        mut take: impl FnMut(Vec<Record>) -> Result<()>,
    ) -> Result<()> {
        let work = |records: &[Record]| {
            records.iter().map(|r| r.sequence.len() as f64).collect::<Vec<_>>()
        };
        if shard.is_whole() {
            return self.for_each_batch(take);
        } else if !self.path.is_file() {
            // A pipe cannot be read twice.
            let mut records = self.read()?;
            return take(records.drain(shard.rows(&work(&records))).collect());
        }
        let mut lengths = Vec::new();
        self.read_batches(|batch| {
            lengths.extend(work(&batch));
            Ok(())
        })?;
        let (wanted, mut positions) = (shard.rows(&lengths), 0..);
        self.for_each_batch(|mut batch| {
            batch.retain(|_| positions.next().is_some_and(|position| wanted.contains(&position)));
            if batch.is_empty() { Ok(()) } else { take(batch) }
        })
    }

    /// Passes the chosen records through in batches, so that the file may be of any size.
    pub fn for_each_batch(&self, take: impl FnMut(Vec<Record>) -> Result<()>) -> Result<()> {
        self.read_batches(take)?.iter().for_each(note);
        Ok(())
    }

    /// As [`for_each_batch`](Self::for_each_batch), but returns its notes about the file.
    pub fn read_batches(
        &self,
        mut take: impl FnMut(Vec<Record>) -> Result<()>,
    ) -> Result<Vec<String>> {
        let wanted = self.ids.as_ref().map(|path| read_ids(path)).transpose()?;
        let text = io::read_file(&self.path, Ok::<_, std::io::Error>)?;
        let (mut batches, mut taken) = (fasta::Batches::new(text, wanted.as_deref())?, false);
        for batch in &mut batches {
            take(batch.map_err(|cause| FileError::new(&self.path, cause))?)?;
            taken = true;
        }

        let (unmatched, file) = (batches.unmatched(), self.path.display());
        let (blank, mut notes) = (batches.not_sequences(), Vec::new());
        if !blank.is_empty() {
            let (count, ids) = (blank.len(), blank.join(", "));
            ensure!(taken, "{file}: no record holds a sequence: {}", Sample(blank));
            notes.push(format!(
                "{file}: left out {count} that hold a notice or an annotation, not a sequence: {ids}"
            ));
        }
        ensure!(taken, "none of the listed ids is in {file}: {}", Sample(&unmatched));
        if !unmatched.is_empty() {
            let count = unmatched.len();
            notes.push(format!("{count} listed ids are not in {file}: {}", Sample(&unmatched)));
        }
        if let Some((count, ids)) = batches.dropped_stops() {
            notes.push(format!(
                "{file} is no alignment, yet {count} '.' were dropped as gaps; if they are stops, \
                 write them as '*' (gffread -S). They are in: {}",
                Sample(ids)
            ));
        }
        Ok(notes)
    }
}

/// The distinct ids that a file lists.
pub(crate) fn read_ids(path: &Path) -> Result<Vec<String>> {
    let ids = io::read_file(path, |text| pairs::read_ids(text, |_| false))?;
    Ok(Vec::from_iter(BTreeSet::from_iter(ids)))
}

/// The id of each record.
pub fn ids(records: &[Record]) -> Vec<&str> {
    records.iter().map(|record| &*record.id).collect()
}

/// Notes any DNA among records that will be read as proteins, by something that `takes` those.
pub fn note_dna(name: &str, records: &[Record], takes: impl Fn(&[Sequence]) -> bool) {
    let dna: Vec<_> =
        records.iter().filter(|r| r.sequence.looks_like_dna()).map(|r| &r.id).collect();
    let proteins = ["MKVLEFQ", "GSPLIEW", "DRYLPHQ"].map(|unit| Sequence::new(unit.repeat(10)));
    if !dna.is_empty() && takes(&proteins.map(Result::unwrap_or_default)) {
        note(format!("{name} is for proteins, but these look like DNA or RNA: {}", Sample(&dna)));
    }
}

/// Leaves out, and names, the records that a method cannot compare. It also notes any DNA.
pub fn keep_usable(method: &Method, records: Vec<Record>) -> Vec<Record> {
    note_dna(&method.to_string(), &records, |proteins| method.prepare(proteins).is_ok());
    let usable = method.usable(&records);
    if !usable.left_out().is_empty() {
        let ids: Vec<_> =
            usable.left_out().iter().map(|&position| &*records[position].id).collect();
        note(format!(
            "left out {} with too few known letters for {method}: {}",
            ids.len(),
            ids.join(", ")
        ));
    }
    usable.pick(records)
}
