//! The members of a family, aligned to its conserved columns.

mod progressive;
mod read;
mod write;

use std::ops::Range;

use protmetric_alphabet::Sequence;
use protmetric_io::fasta::Record;
use protmetric_pairwise::Run;
use rayon::prelude::*;

pub use self::{read::Members, write::Format};
use crate::{Error, Profile, build::weights, model::About, residues::code, scan::Scanner};

pub(crate) const GAP: u8 = b'-';
/// No more members than this are aligned with each other. The rest are aligned to their profile.
const FOUNDERS: usize = 64;
/// A conserved column has a residue in this share of the members that span it, and this share of all.
const CONSERVED: f32 = 0.4;
const REACHED: f32 = 0.35;

/// A family's members, aligned. Each conserved column becomes a match state of its [`Profile`].
#[derive(Clone, Debug, PartialEq)]
pub struct Alignment {
    pub(crate) about: About,
    /// There is at least one, and a conserved column.
    pub(crate) rows: Vec<Row>,
    /// How many of the first rows were given, and not found in a database.
    pub(crate) given: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub id: String,
    /// As in A3M: a capital or a gap for each conserved column, and small letters between them.
    pub text: Vec<u8>,
}

impl Row {
    /// Aligns some residues to `states` columns, by pairs of a residue and a column.
    pub fn new(
        id: String,
        letters: &[u8],
        residues: Range<usize>,
        pairs: &[[usize; 2]],
        states: usize,
    ) -> Self {
        let small = |&letter: &u8| tidy(letter).to_ascii_lowercase();
        let (mut text, mut next) = (Vec::with_capacity(states), (residues.start, 0));
        for &[residue, state] in pairs {
            let skipped = letters[next.0..residue].iter().map(small);
            text.extend(
                skipped.chain((next.1..state).map(|_| GAP)).chain([tidy(letters[residue])]),
            );
            next = (residue + 1, state + 1);
        }
        text.extend((next.1..states).map(|_| GAP));
        text.extend(letters[next.0..residues.end].iter().map(small));
        Self { id, text }
    }

    /// Its letter or gap in each conserved column.
    pub fn columns(&self) -> impl Iterator<Item = u8> {
        self.text.iter().copied().filter(|letter| !letter.is_ascii_lowercase())
    }

    /// What it inserts before each conserved column, and after the last.
    pub fn insertions(&self) -> impl Iterator<Item = &[u8]> {
        self.text.split(|letter| !letter.is_ascii_lowercase())
    }

    pub fn residues(&self) -> Vec<u8> {
        self.text.iter().filter(|&&letter| letter != GAP).map(u8::to_ascii_uppercase).collect()
    }
}

impl Alignment {
    /// Aligns some members. One is enough, and five to fifteen diverse ones do well.
    ///
    /// # Errors
    ///
    /// If none has a known residue, they look like DNA, memory is short, or the run is cancelled.
    pub fn new(members: &[Record], run: Run<'_>) -> Result<Self, Error> {
        let row = |x: &Record| Row {
            id: x.id.clone(),
            text: x.sequence.as_bytes().iter().map(|&x| tidy(x)).collect(),
        };
        let rows: Vec<_> = members.iter().map(row).collect();
        let known: Vec<_> =
            rows.iter().filter(|row| row.text.iter().any(|&x| code(x).is_some())).collect();
        let founders =
            known.iter().step_by(known.len().div_ceil(FOUNDERS).max(1)).map(|&row| row.clone());
        let founders = Self::of_columns(progressive::align(founders.collect(), run)?, None)?;
        if founders.rows.len() == rows.len() {
            return Ok(founders);
        }
        let profile = Profile::uncalibrated(&founders);
        let scanner = Scanner::for_members(&profile);
        let aligned = |Row { id, text }: &Row| {
            run.check_cancelled()?;
            let pairs = scanner.decode(text)?.pairs();
            Ok(Row::new(id.clone(), text, 0..text.len(), &pairs, profile.states()))
        };
        Self::of_rows(rows.par_iter().map(aligned).collect::<Result<_, Error>>()?)
    }

    /// Takes rows of one length, and the conserved columns if they are known.
    fn of_columns(mut rows: Vec<Row>, conserved: Option<Vec<bool>>) -> Result<Self, Error> {
        rows.iter_mut().flat_map(|row| &mut row.text).for_each(|letter| *letter = tidy(*letter));
        let conserved = conserved.unwrap_or_else(|| conserved_columns(&rows));
        for Row { text, .. } in &mut rows {
            let place = |(&letter, &is_conserved): (&u8, &bool)| match is_conserved {
                true => Some(letter),
                false => (letter != GAP).then(|| letter.to_ascii_lowercase()),
            };
            *text = text.iter().zip(&conserved).filter_map(place).collect();
        }
        Self::of_rows(rows)
    }

    fn of_rows(rows: Vec<Row>) -> Result<Self, Error> {
        if !rows.iter().flat_map(Row::columns).any(|letter| code(letter).is_some()) {
            return Err(Error::NoMembers);
        }
        let is_dna = |row: &&Row| Sequence::new(&row.text).is_ok_and(|x| x.looks_like_dna());
        if 2 * rows.iter().filter(is_dna).count() > rows.len() {
            return Err(Error::Dna);
        }
        Ok(Self::unchecked(rows))
    }

    fn unchecked(rows: Vec<Row>) -> Self {
        Self { about: About::default(), given: rows.len(), rows }
    }

    /// The family's name, if its Stockholm file gave one.
    pub fn name(&self) -> Option<&str> {
        Some(&*self.about.name).filter(|name| !name.is_empty())
    }

    /// The number of conserved columns.
    pub fn states(&self) -> usize {
        self.rows[0].columns().count()
    }

    /// The number of members that were given.
    pub fn members(&self) -> usize {
        self.given
    }
}

/// A capital or a gap.
fn tidy(letter: u8) -> u8 {
    match letter {
        b'*' => b'X',
        _ if letter.is_ascii_alphabetic() => letter.to_ascii_uppercase(),
        _ => GAP,
    }
}

/// The columns in which enough members have a residue, by weight.
fn conserved_columns(rows: &[Row]) -> Vec<bool> {
    let width = rows.first().map_or(0, |row| row.text.len());
    let (mut present, mut spanned) = (vec![0.0; width], vec![0.0; width]);
    for (row, weight) in rows.iter().zip(weights(rows, width)) {
        for at in span(&row.text) {
            spanned[at] += weight;
            present[at] += if row.text[at] == GAP { 0.0 } else { weight };
        }
    }
    // A fragment has no say beyond its ends, but the tail of a few members is not conserved.
    let most = present.iter().copied().fold(0.0, f32::max);
    let is_conserved = |(&present, spanned): (&f32, f32)| {
        present >= most.min(CONSERVED * spanned).max(REACHED * most)
    };
    present.iter().zip(spanned).map(is_conserved).collect()
}

/// From the first residue to the last.
pub(crate) fn span(columns: &[u8]) -> Range<usize> {
    let end = columns.iter().rposition(|&letter| letter != GAP).map_or(0, |last| last + 1);
    columns.iter().position(|&letter| letter != GAP).unwrap_or(0)..end
}
