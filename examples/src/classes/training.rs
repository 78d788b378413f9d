use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use protmetric::{
    classifier::{Error, Example, NamedKernel, drop_lone_classes},
    fasta::Record,
    io::Sample,
};

use super::keep_scorable;
use crate::{
    Fasta, ids,
    labels::{LabelSource, read_groups},
    note,
};

/// The flags that say what to train on.
#[derive(Clone, Debug, clap::Args)]
pub struct TrainingFiles {
    /// Sequences of several classes, each to be told from the rest
    #[arg(value_name = "FASTA", required_unless_present = "positives")]
    fasta: Option<PathBuf>,
    #[command(flatten)]
    labels: LabelSource,
    /// Members of the one family to learn
    #[arg(long, value_name = "FASTA", requires = "negatives", conflicts_with_all = ["fasta", "labels"])]
    positives: Option<PathBuf>,
    /// Sequences that belong to no class
    #[arg(long, value_name = "FASTA")]
    negatives: Option<PathBuf>,
    /// Take only the records of FASTA whose ids start the lines of this file
    #[arg(long, value_name = "FILE", conflicts_with = "positives")]
    ids: Option<PathBuf>,
    /// Rows of an id and its group, such as a subfamily; a group is held out whole
    #[arg(long, value_name = "TABLE")]
    groups: Option<PathBuf>,
}

/// Records, each with its class and its group.
#[derive(Clone, Debug, Default)]
pub struct TrainingSet {
    records: Vec<Record>,
    classes: Vec<Option<String>>,
    groups: Vec<Option<String>>,
}

impl TrainingFiles {
    /// The records that all the kernels can score. Those without a label are left out.
    pub fn read(&self, kernels: &[NamedKernel]) -> Result<TrainingSet> {
        let read = |path: &PathBuf, ids| {
            let records = Fasta { path: path.clone(), ids }.read()?;
            anyhow::Ok(
                kernels.iter().fold(records, |records, kernel| keep_scorable(&kernel.0, records)),
            )
        };
        let mut set = TrainingSet::default();
        if let Some(path) = &self.fasta {
            let records = read(path, self.ids.clone())?;
            let labels = self.labels.read(&records)?;
            let labelled = records.into_iter().zip(labels).filter(|pair| pair.1.is_some());
            (set.records, set.classes) = labelled.unzip();
        }
        for (path, class) in [(&self.positives, Some("positive")), (&self.negatives, None)] {
            let Some(path) = path else { continue };
            let records = read(path, None)?;
            if records.is_empty() {
                bail!("{}: no sequence is left", path.display());
            }
            set.records.extend(records);
            set.classes.resize(set.records.len(), class.map(String::from));
        }
        set.groups = match &self.groups {
            Some(path) => read_groups(path, &ids(&set.records))?,
            None => vec![None; set.records.len()],
        };
        Ok(set)
    }
}

impl TrainingSet {
    /// What the library trains on. It names the classes that are too small to learn.
    pub fn examples(&self) -> Vec<Example<'_>> {
        let all = self.records.iter().zip(&self.classes).zip(&self.groups);
        let mut examples = Vec::from_iter(all.map(|((record, class), group)| Example {
            sequence: &record.sequence,
            class: class.as_deref(),
            group: group.as_deref(),
        }));
        if let lone @ [_, ..] = &drop_lone_classes(&mut examples)[..] {
            let (count, classes) = (lone.len(), Sample(lone));
            note(format!("{count} are alone in their class, and serve as negatives: {classes}"));
        }
        examples
    }

    /// Puts ids in the place of positions.
    pub fn explain(&self, error: Error) -> anyhow::Error {
        let Error::TwoClasses { first, second } = error else { return error.into() };
        let [first, second] = [first, second].map(|i| {
            format!("{} ({})", self.records[i].id, self.classes[i].as_deref().unwrap_or("negative"))
        });
        anyhow!("{first} and {second} are the same sequence in two classes; remove one")
    }
}
