use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use protmetric::{
    classifier::{Classifiable, Error, Example, drop_lone_classes},
    dense::Vector,
    fasta::Record,
    io::Sample,
};

use crate::{
    AnyMeasure, Input, ids,
    labels::{LabelSource, read_groups},
    note,
};

const MEMBERS_ALONE: &str = "To find a family from its members alone, take \
                             `profile build members.fasta --model family.hmm`, then `profile search`";

/// The flags that say what to train on.
#[derive(Clone, Debug, clap::Args)]
pub struct TrainingFiles {
    /// Sequences of several classes, each to be told from the rest
    #[arg(value_name = "FASTA", required_unless_present_any = ["positives", "vectors"])]
    fasta: Option<PathBuf>,
    /// Train on the rows of this NumPy array, such as embeddings, whose ids are in NPY.ids; each
    /// FASTA then picks among them, and --negatives and --background may be arrays too
    #[arg(long, value_name = "NPY")]
    pub vectors: Option<PathBuf>,
    #[command(flatten)]
    labels: LabelSource,
    /// Members of the one family to learn; without --negatives, take the example `profile`
    #[arg(long, value_name = "FASTA", conflicts_with_all = ["fasta", "labels"])]
    positives: Option<PathBuf>,
    /// Sequences that belong to no class
    #[arg(long, value_name = "FASTA")]
    negatives: Option<PathBuf>,
    /// Unrelated sequences to set thresholds and p-values on [default: 1,000 built-in proteins]
    #[arg(long, value_name = "FASTA")]
    background: Option<PathBuf>,
    /// Take only the records of FASTA whose ids start the lines of this file
    #[arg(long, value_name = "FILE", conflicts_with = "positives")]
    ids: Option<PathBuf>,
    /// Rows of an id and its group, such as a subfamily; cross-validation holds a group out whole
    #[arg(long, value_name = "TABLE")]
    groups: Option<PathBuf>,
}

/// Records, each with its class and its group, and with its vector if there are any.
#[derive(Clone, Debug, Default)]
pub struct TrainingSet {
    /// The records.
    pub records: Vec<Record>,
    /// Their vectors.
    pub vectors: Vec<Vector>,
    /// The background's records and vectors.
    pub background: Option<(Vec<Record>, Vec<Vector>)>,
    classes: Vec<Option<String>>,
    groups: Vec<Option<String>>,
}

impl TrainingFiles {
    /// The records that all the kernels can score. Those without a label are left out.
    pub fn read(&self, kernels: &[AnyMeasure]) -> Result<TrainingSet> {
        ensure!(
            self.positives.is_none() || self.negatives.is_some(),
            "--positives needs --negatives. {MEMBERS_ALONE}"
        );
        let Self { fasta, vectors, positives, ids: chosen, .. } = self.clone();
        let items = Input { path: fasta.or(positives), vectors, ids: chosen }.open(kernels)?;
        let (records, mut set) = (items.read(kernels)?, TrainingSet::default());
        let labels = match self.positives {
            Some(_) => vec![Some("positive".into()); records.len()],
            None => self.labels.read(&records)?,
        };
        (set.records, set.classes) =
            records.into_iter().zip(labels).filter(|x| x.1.is_some()).unzip();
        set.vectors = items.vectors(&set.records);

        let read = |path: &PathBuf| {
            let items = items.other(path, kernels)?;
            let records = items.read(kernels)?;
            let vectors = items.vectors(&records);
            anyhow::Ok((records, vectors))
        };
        let (records, vectors) = self.negatives.as_ref().map(read).transpose()?.unwrap_or_default();
        set.records.extend(records);
        set.vectors.extend(vectors);
        set.classes.resize(set.records.len(), None);
        set.background = self.background.as_ref().map(read).transpose()?;
        set.groups = match &self.groups {
            Some(path) => read_groups(path, &ids(&set.records))?,
            None => vec![None; set.records.len()],
        };
        Ok(set)
    }
}

impl TrainingSet {
    /// Labels its records or its vectors. It names the classes that are too small to learn.
    pub fn examples<'a, T: Classifiable>(
        &'a self,
        items: &'a [impl AsRef<T>],
    ) -> Vec<Example<'a, T>> {
        let mut examples = Vec::from_iter(items.iter().map(|x| Example::negative(x.as_ref())));
        for ((example, class), group) in examples.iter_mut().zip(&self.classes).zip(&self.groups) {
            (example.class, example.group) = (class.as_deref(), group.as_deref());
        }
        if let lone @ [_, ..] = &drop_lone_classes(&mut examples)[..] {
            let (count, classes) = (lone.len(), Sample(lone));
            note(format!("{count} are alone in their class, and serve as negatives: {classes}"));
        }
        examples
    }

    /// Puts ids in the place of positions.
    pub fn explain(&self, error: Error) -> anyhow::Error {
        if let Error::TooFew { others: 0, .. } = error {
            return anyhow!("{error}. {MEMBERS_ALONE}");
        }
        let Error::TwoClasses { first, second } = error else { return error.into() };
        let [first, second] = [first, second].map(|i| {
            format!("{} ({})", self.records[i].id, self.classes[i].as_deref().unwrap_or("negative"))
        });
        anyhow!("{first} and {second} are the same, but in two classes; remove one")
    }
}
