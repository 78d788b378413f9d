//! Tables of predictions and motifs, and a figure of motifs. Residues count from 1.

use std::io::{self, Write};

use protmetric_io::{fasta::Record, table::escape};

use crate::{Classifiable, Classifier, Error, Motifs, Prediction, Region};

/// Writes a row for each prediction, and counts the rows and the calls.
#[derive(Clone, Debug)]
pub struct PredictionTable {
    has_several_classes: bool,
    /// The rows that were written.
    pub rows: usize,
    /// Those that are called a member of a class.
    pub calls: usize,
}

impl PredictionTable {
    /// A table for the predictions of a classifier.
    pub fn new<T: Classifiable>(classifier: &Classifier<T>) -> Self {
        Self { has_several_classes: classifier.classes().len() > 1, rows: 0, calls: 0 }
    }

    /// Writes a row, and before the first a header. A vector has no columns for its window.
    pub fn write(
        &mut self,
        id: &str,
        found: &Prediction<'_>,
        mut out: impl Write,
    ) -> io::Result<()> {
        let Prediction { score, probability, window, decision, p_value, .. } = found;
        let (has_window, has_several) = (!window.is_empty(), self.has_several_classes);
        if self.rows == 0 {
            let window = if has_window { "\tstart\tend\tdecision" } else { "" };
            let likeliest = if has_several { "\tlikeliest" } else { "" };
            writeln!(out, "id\tscore\tclass\tprobability{window}{likeliest}\tp_value")?;
        }
        (self.rows, self.calls) = (self.rows + 1, self.calls + usize::from(found.is_member));
        let class = found.called().unwrap_or(if has_several { "unassigned" } else { "negative" });
        write!(out, "{}\t{score}\t{}\t{probability:.4}", escape(id), escape(class))?;
        if has_window {
            write!(out, "\t{}\t{}\t{decision}", window.start + 1, window.end)?;
        }
        if has_several {
            write!(out, "\t{}", escape(found.class))?;
        }
        writeln!(out, "\t{p_value:.2e}")
    }
}

/// The score of each residue of a record, under one class.
#[derive(Clone, Debug)]
pub struct Profile<'a> {
    /// The record.
    pub record: &'a Record,
    /// What the class has learned.
    pub motifs: &'a Motifs<'a>,
    /// The record's [profile](Motifs::profile).
    pub scores: Vec<f64>,
}

/// Writes a row for each region above the threshold.
pub fn write_regions(profiles: &[Profile<'_>], mut out: impl Write) -> io::Result<()> {
    writeln!(out, "id\tstart\tend\tpeak\tclass\tresidues")?;
    for Profile { record, motifs, scores } in profiles {
        let (id, class) = (escape(&record.id), escape(motifs.class.name()));
        for Region { residues, peak } in motifs.regions(scores) {
            let (start, end) = (residues.start + 1, residues.end);
            let letters = &record.sequence.as_str()[residues];
            writeln!(out, "{id}\t{start}\t{end}\t{peak:.4}\t{class}\t{letters}")?;
        }
    }
    Ok(())
}

/// Writes a row for each residue.
pub fn write_profiles(profiles: &[Profile<'_>], mut out: impl Write) -> io::Result<()> {
    writeln!(out, "id\tposition\tresidue\tscore")?;
    for Profile { record, scores, .. } in profiles {
        let (id, residues) = (escape(&record.id), record.sequence.as_str().chars());
        for ((position, residue), score) in (1..).zip(residues).zip(scores) {
            writeln!(out, "{id}\t{position}\t{residue}\t{score:.4}")?;
        }
    }
    Ok(())
}

/// Writes each class's `count` best k-mers.
pub fn write_words(all: &[Motifs<'_>], count: usize, mut out: impl Write) -> Result<(), Error> {
    writeln!(out, "class\tword\tscore")?;
    for motifs in all {
        for (word, score) in motifs.words(count)? {
            writeln!(out, "{}\t{word}\t{score:.4}", escape(motifs.class.name()))?;
        }
    }
    Ok(())
}

/// Draws the profiles with their regions, each beside a logo of the residues around its peak; of
/// more than `most`, those that rise highest.
#[cfg(feature = "plot")]
pub fn draw_profiles(profiles: &[Profile<'_>], most: usize) -> protmetric_plot::Panels {
    use protmetric_plot::Chart;
    const LETTERS: usize = 40;

    let mut shown = Vec::from_iter(profiles);
    if shown.len() > most {
        let peak = |profile: &Profile<'_>| profile.scores.iter().copied().fold(f64::MIN, f64::max);
        shown.sort_by(|a, b| peak(b).total_cmp(&peak(a)));
    }
    let charts = shown.into_iter().take(most).flat_map(|Profile { record, motifs, scores }| {
        let regions = || motifs.regions(scores).into_iter().map(|region| region.residues);
        let title = format!("{} ({})", record.id, motifs.class.name());
        let whole = Chart::profile(title, scores, motifs.threshold, regions());

        let peak = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
        let start = peak.saturating_sub(LETTERS / 2).min(scores.len().saturating_sub(LETTERS));
        let residues = record.sequence.as_str().chars().zip(scores).skip(start).take(LETTERS);
        let stacks: Vec<_> = residues.map(|(letter, &score)| vec![(letter, score)]).collect();
        [whole, Chart::logo("Score", start + 1, &stacks).size(560, 130).title("Around its peak")]
    });
    protmetric_plot::Panels::new(2, charts).shared_y()
}
