//! The input of the examples that take sequences, vectors, or both.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use protmetric_alphabet::Sequence;
use protmetric_dense::{self as dense, Vector};
use protmetric_io::{Ids, fasta::Record, vectors};
use protmetric_pairwise::{Compare, References, Scorer, Shard};

use crate::{
    AnyMeasure, Fasta, files::format_ending, keep_usable, note, sequences::read_ids,
    tables::note_ids,
};

/// The flags that name the items to compare.
#[derive(Clone, Debug, clap::Args)]
pub struct Input {
    /// Sequences, plain or gzipped; - is standard input
    #[arg(value_name = "FASTA", required_unless_present = "vectors")]
    pub path: Option<PathBuf>,
    /// Compare the rows of this NumPy array, such as embeddings, whose ids are in NPY.ids; a FASTA
    /// is then optional, and picks among them
    #[arg(long, value_name = "NPY")]
    pub vectors: Option<PathBuf>,
    /// Take only the records whose ids start the lines of this file
    #[arg(long, value_name = "FILE")]
    pub ids: Option<PathBuf>,
}

impl Input {
    /// Reads the vectors, once it is clear that the measures suit the input.
    pub fn open<'a>(&self, measures: impl IntoIterator<Item = &'a AnyMeasure>) -> Result<Items> {
        let mut uses_vectors = false;
        for measure in measures {
            uses_vectors |= measure.method().is_none();
            match measure.method() {
                Some(_) => {
                    ensure!(self.path.is_some(), "{measure} compares sequences; {FOR_VECTORS}")
                }
                None => {
                    ensure!(self.vectors.is_some(), "{measure} compares vectors; give --vectors")
                }
            }
        }
        ensure!(uses_vectors || self.vectors.is_none(), "no measure uses --vectors; {FOR_VECTORS}");
        ensure!(!self.path.as_deref().is_some_and(is_npy), "give an npy file behind --vectors");
        let table = self.vectors.as_deref().map(Table::read).transpose()?;
        Ok(Items { input: self.clone(), table })
    }
}

const FOR_VECTORS: &str = "for vectors, take cosine, euclidean, dot or radial";

fn is_npy(path: &Path) -> bool {
    format_ending(path) == "npy"
}

/// Records, each of which has a vector if `--vectors` is given. Without a FASTA they have only ids.
#[derive(Clone, Debug)]
pub struct Items {
    input: Input,
    table: Option<Arc<Table>>,
}

#[derive(Debug)]
struct Table {
    file: vectors::Vectors,
    index: Ids,
}

impl Table {
    fn read(path: &Path) -> Result<Arc<Self>> {
        let file = vectors::read_file(path)?;
        let index =
            Ids::new(&file.ids).with_context(|| vectors::ids_path(path).display().to_string())?;
        Ok(Arc::new(Self { file, index }))
    }

    fn find(&self, record: &Record) -> Option<&Vector> {
        Some(&self.file.vectors[self.index.find_same(&record.id)?])
    }
}

impl Items {
    /// Other items for the same measures: an npy file, or a FASTA that shares these vectors.
    pub fn other<'a>(
        &self,
        path: &Path,
        measures: impl IntoIterator<Item = &'a AnyMeasure>,
    ) -> Result<Self> {
        if is_npy(path) {
            ensure!(
                self.table.is_some(),
                "{} holds vectors, so give --vectors too",
                path.display()
            );
            return Input { path: None, vectors: Some(path.into()), ids: None }.open(measures);
        }
        let input = Input { path: Some(path.into()), ids: None, ..self.input.clone() };
        Ok(Self { input, table: self.table.clone() })
    }

    /// The records that every measure can compare. The others are named in notes.
    pub fn read(&self, measures: &[AnyMeasure]) -> Result<Vec<Record>> {
        let records = self.fasta().map_or_else(|| self.bare_records(), |fasta| fasta.read())?;
        let records = self.keep_usable(measures, records);
        let file = self.input.path.iter().chain(&self.input.vectors).next().context("no input")?;
        ensure!(!records.is_empty(), "{}: nothing is left to compare", file.display());
        Ok(records)
    }

    /// Passes a shard of those records through in batches.
    pub fn for_each_batch_in(
        &self,
        (measures, shard): (&[AnyMeasure], Shard),
        mut take: impl FnMut(Vec<Record>) -> Result<()>,
    ) -> Result<()> {
        match self.fasta().filter(|_| self.table.is_none()) {
            Some(fasta) => fasta.for_each_batch_in(shard, |b| take(self.keep_usable(measures, b))),
            None => {
                let mut records = self.read(measures)?;
                take(records.drain(shard.rows(&vec![1.0; records.len()])).collect())
            }
        }
    }

    /// The vector of each record that [`read`](Self::read) has given.
    pub fn vectors(&self, records: &[Record]) -> Vec<Vector> {
        records.iter().filter_map(|record| self.table.as_ref()?.find(record).cloned()).collect()
    }

    /// Indexes some of the records for a measure.
    pub fn prepare(&self, measure: &AnyMeasure, records: &[Record]) -> Result<AnyReferences> {
        Ok(match measure {
            AnyMeasure::Sequences(method) => AnyReferences::Sequences(method.prepare(records)?),
            AnyMeasure::Vectors(name) => {
                let vectors = self.vectors(records);
                let measure = dense::Measure::named(name, &vectors)?;
                AnyReferences::Vectors(References::new(&measure, &vectors)?)
            }
        })
    }

    fn fasta(&self) -> Option<Fasta> {
        Some(Fasta { path: self.input.path.clone()?, ids: self.input.ids.clone() })
    }

    /// A record for each chosen vector, in the file's order.
    fn bare_records(&self) -> Result<Vec<Record>> {
        let Table { file, index } = &**self.table.as_ref().context("no input")?;
        let mut chosen = vec![self.input.ids.is_none(); file.ids.len()];
        if let Some(path) = &self.input.ids {
            let mut unmatched = read_ids(path)?;
            unmatched.retain(|id| index.find_same(id).inspect(|&row| chosen[row] = true).is_none());
            note_ids("listed ids have no vector", &unmatched);
        }
        let ids = file.ids.iter().zip(chosen).filter(|id| id.1);
        Ok(ids.map(|id| Record { id: id.0.clone(), ..Record::default() }).collect())
    }

    fn keep_usable(&self, measures: &[AnyMeasure], records: Vec<Record>) -> Vec<Record> {
        let keep = |records: Vec<Record>, cause: &str, test: &dyn Fn(&Vector) -> bool| {
            let passes = |record: &Record| self.table.as_ref()?.find(record).map(test);
            let (kept, left): (Vec<_>, Vec<_>) =
                records.into_iter().partition(|r| passes(r) == Some(true));
            if !left.is_empty() {
                note(format!("left out {} {cause}: {}", left.len(), crate::ids(&left).join(", ")));
            }
            kept
        };
        measures.iter().fold(records, |records, measure| match measure {
            AnyMeasure::Sequences(method) => keep_usable(method, records),
            AnyMeasure::Vectors(_) => {
                let (records, dense) =
                    (keep(records, "that have no vector", &|_| true), measure.dense());
                keep(records, "whose vectors are 0, and have no cosine", &|x| dense.is_usable(x))
            }
        })
    }
}

/// What [`Items::prepare`] has indexed.
#[derive(Clone, Debug)]
pub enum AnyReferences {
    /// Sequences.
    Sequences(References<Sequence>),
    /// Vectors.
    Vectors(References<Vector>),
}

impl AnyReferences {
    /// The references against each other.
    pub fn all_pairs(&self) -> Result<Box<dyn Scorer>> {
        Ok(match self {
            Self::Sequences(references) => references.all_pairs()?,
            Self::Vectors(references) => references.all_pairs()?,
        })
    }

    /// Their symmetric distances.
    pub fn distances(&self) -> Result<Box<dyn Scorer>> {
        Ok(match self {
            Self::Sequences(references) => references.distances()?,
            Self::Vectors(references) => references.distances()?,
        })
    }

    /// Some records of `items` against the references.
    pub fn against(&self, items: &Items, queries: &[Record]) -> Result<Box<dyn Scorer>> {
        Ok(match self {
            Self::Sequences(references) => references.against(queries)?,
            Self::Vectors(references) => references.against(&items.vectors(queries))?,
        })
    }
}
