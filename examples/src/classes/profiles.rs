use std::{collections::BTreeMap, io::Write};

use anyhow::Result;
use protmetric::{
    classifier::{Motifs, Region},
    fasta::Record,
    io::{Output, table::escape},
    plot::{Chart, Panels},
};

use crate::note;

const WORDS_PER_CLASS: usize = 100;
/// More profiles would make a figure too long to read.
const MOST_PANELS: usize = 24;

/// The score of each residue of a record, under one class.
#[derive(Clone, Debug)]
pub struct Profile<'a> {
    /// The record.
    pub record: &'a Record,
    /// The class's name.
    pub class: &'a str,
    /// What the class has learned.
    pub motifs: &'a Motifs<'a>,
    /// One for each residue.
    pub scores: Vec<f64>,
}

/// Writes a row for each region above the threshold. Residues count from 1.
pub fn write_regions(profiles: &[Profile<'_>], out: &mut Output) -> Result<()> {
    writeln!(out, "id\tstart\tend\tpeak\tclass\tresidues")?;
    for Profile { record, class, motifs, scores } in profiles {
        let (id, class) = (escape(&record.id), escape(class));
        for Region { residues, peak, .. } in motifs.regions(scores) {
            let (start, end) = (residues.start + 1, residues.end);
            let letters = &record.sequence.as_str()[residues];
            writeln!(out, "{id}\t{start}\t{end}\t{peak:.4}\t{class}\t{letters}")?;
        }
    }
    Ok(())
}

/// Writes a row for each residue.
pub fn write_profiles(profiles: &[Profile<'_>], out: &mut Output) -> Result<()> {
    writeln!(out, "id\tposition\tresidue\tscore")?;
    for Profile { record, scores, .. } in profiles {
        let (id, residues) = (escape(&record.id), record.sequence.as_str().chars());
        for ((position, residue), score) in (1..).zip(residues).zip(scores) {
            writeln!(out, "{id}\t{position}\t{residue}\t{score:.4}")?;
        }
    }
    Ok(())
}

/// Writes each class's best words.
pub fn write_words(classes: &BTreeMap<&str, Motifs<'_>>, out: &mut Output) -> Result<()> {
    writeln!(out, "class\tword\tscore")?;
    for (class, motifs) in classes {
        for (word, score) in motifs.words(WORDS_PER_CLASS)? {
            writeln!(out, "{}\t{word}\t{score:.4}", escape(class))?;
        }
    }
    Ok(())
}

/// Draws the profiles; of many, those that rise highest.
pub fn draw_profiles(profiles: &[Profile<'_>], out: &mut Output) -> Result<()> {
    let mut shown: Vec<_> = profiles.iter().collect();
    if shown.len() > MOST_PANELS {
        note(format!(
            "the figure has the {MOST_PANELS} highest profiles of {}; --ids picks others",
            shown.len()
        ));
        let peak = |profile: &Profile<'_>| profile.scores.iter().copied().fold(f64::MIN, f64::max);
        shown.sort_by(|a, b| peak(b).total_cmp(&peak(a)));
        shown.truncate(MOST_PANELS);
    }
    let charts = shown.into_iter().map(|Profile { record, class, motifs, scores }| {
        let regions = motifs.regions(scores).into_iter().map(|region| region.residues);
        Chart::profile(format!("{} ({class})", record.id), scores, motifs.threshold, regions)
    });
    Ok(out.write_all(Panels::new(1, charts).shared_y().to_svg()?.as_bytes())?)
}
