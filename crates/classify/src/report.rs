//! Tables and a figure of what a classifier has learned. Residues count from 1.

use std::io::{self, Write};

use protmetric_io::{fasta::Record, table::escape};

use crate::{Error, Motifs, Region};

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

/// Draws the profiles with their regions; of more than `most`, those that rise highest.
#[cfg(feature = "plot")]
pub fn draw_profiles(profiles: &[Profile<'_>], most: usize) -> protmetric_plot::Panels {
    let mut shown = Vec::from_iter(profiles);
    if shown.len() > most {
        let peak = |profile: &Profile<'_>| profile.scores.iter().copied().fold(f64::MIN, f64::max);
        shown.sort_by(|a, b| peak(b).total_cmp(&peak(a)));
    }
    let charts = shown.into_iter().take(most).map(|Profile { record, motifs, scores }| {
        let regions = motifs.regions(scores).into_iter().map(|region| region.residues);
        let title = format!("{} ({})", record.id, motifs.class.name());
        protmetric_plot::Chart::profile(title, scores, motifs.threshold, regions)
    });
    protmetric_plot::Panels::new(1, charts).shared_y()
}
