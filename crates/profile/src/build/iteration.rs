//! Grows an alignment by searching a database with its profile, again and again.

use std::collections::HashSet;

use protmetric_alphabet::Sequence;
use protmetric_io::fasta::Record;
use protmetric_pairwise::Run;

use crate::{
    Alignment, Domain, Error, Profile, Settings,
    alignment::{GAP, Row},
    scan::Scanner,
};

/// How [`Alignment::add_homologues`] searches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Iteration {
    /// The most searches; 3 by default.
    pub rounds: usize,
    /// The largest E-value of a domain that joins; 0.01 by default.
    pub evalue: f64,
}

impl Default for Iteration {
    fn default() -> Self {
        Self { rounds: 3, evalue: 0.01 }
    }
}

/// What the searches found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rounds {
    /// The number of homologues in the alignment after each.
    pub homologues: Vec<usize>,
    /// Whether one more was undone, since its profile had drifted from the members.
    pub drifted: bool,
}

impl Alignment {
    /// Adds the domains that its profile finds in a database, and searches again with the new profile.
    ///
    /// Against drift, the columns stay those of the members, only the aligned part of a hit joins,
    /// and each round judges all hits afresh. A round is undone if it loses a tenth of the members.
    ///
    /// # Errors
    ///
    /// As for [`Profile::search`].
    pub fn add_homologues(
        &mut self,
        database: &[Record],
        iteration: &Iteration,
        run: Run<'_>,
    ) -> Result<Rounds, Error> {
        // Only clear hits join, and they pass a stricter filter.
        let settings = Settings { evalue: iteration.evalue, passing: 0.005, ..Settings::default() };
        let (mut profile, mut rounds) = (Profile::new("", self), Rounds::default());
        let members: Vec<_> = self.rows[..self.given].iter().map(Row::residues).collect();
        let recognised = |profile: &Profile| {
            let scanner = Scanner::new(profile);
            let least = profile.statistics.forward.bits(iteration.evalue / database.len() as f64);
            members.iter().filter(|member| scanner.forward_bits(member) >= least).count()
        };
        let least_pairs = (self.states() / 3).min(50);
        let at_first = recognised(&profile);
        for _ in 0..iteration.rounds {
            let mut grown =
                Self { rows: self.rows[..self.given].to_vec(), about: self.about.clone(), ..*self };
            let mut seen: HashSet<Vec<u8>> =
                grown.rows.iter().map(|row| row.columns().collect()).collect();
            for hit in profile.search(database, &settings, run)? {
                let Record { id, sequence, .. } = hit.protein;
                for Domain { pairs, evalue, .. } in &hit.domains {
                    let residues = pairs[0][0]..pairs[pairs.len() - 1][0] + 1;
                    let id = format!("{id}/{}-{}", residues.start + 1, residues.end);
                    let row = Row::new(id, sequence.as_bytes(), residues, pairs, profile.states());
                    if *evalue <= iteration.evalue
                        && pairs.len() >= least_pairs
                        && seen.insert(row.columns().collect())
                    {
                        grown.rows.push(row);
                    }
                }
            }
            profile = Profile::new("", &grown);
            if 10 * recognised(&profile) < 9 * at_first {
                rounds.drifted = true;
                break;
            }
            let has_settled = grown.rows.len() <= self.rows.len();
            rounds.homologues.push(grown.rows.len() - self.given);
            *self = grown;
            if has_settled {
                break;
            }
        }
        Ok(rounds)
    }

    /// At most so many of the homologues that were added, with ids such as `P12345/20-180`.
    ///
    /// Each is the least like the members and the homologues before it, so a few are a diverse few.
    pub fn homologues(&self, most: usize) -> Vec<Record> {
        let columns: Vec<Vec<u8>> = self.rows.iter().map(|row| row.columns().collect()).collect();
        // Each one that is left, with the most columns in which it agrees with a row that is taken.
        let mut left: Vec<_> = (self.given..self.rows.len()).map(|at| (0, at)).collect();
        let take = |left: &mut Vec<(usize, usize)>, taken: usize| {
            left.retain(|other| other.1 != taken);
            for (agreement, at) in left {
                let pairs = columns[*at].iter().zip(&columns[taken]);
                *agreement = pairs.filter(|(a, b)| a == b || **a == GAP).count().max(*agreement);
            }
        };
        (0..self.given).for_each(|member| take(&mut left, member));
        let next = || {
            let at = left.iter().min()?.1;
            take(&mut left, at);
            let sequence = Sequence::new(&self.rows[at].text).ok()?;
            Some(Record { id: self.rows[at].id.clone(), sequence, ..Record::default() })
        };
        std::iter::from_fn(next).take(most).collect()
    }
}
