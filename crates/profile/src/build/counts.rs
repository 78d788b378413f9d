//! What the members of an alignment do in each column, by weight.

use crate::{
    Alignment,
    alignment::{GAP, Row, span},
    model::Transitions,
    residues::{AMINO_ACIDS, LETTERS, Shares, code, entropy},
};

/// A longer insertion says no more about the next one.
const LONGEST_INSERTION: usize = 12;
/// The least share of the weight that the members keep beside the homologues of a database.
const ANCHOR: f32 = 0.1;

/// The weights of the rows, which add up to 1 over the whole alignment.
#[derive(Clone, Default)]
pub(super) struct Counts {
    pub letters: Shares,
    pub next: Transitions,
}

impl Counts {
    /// The weight of the rows that have a known residue.
    pub fn present(&self) -> f32 {
        self.letters.iter().sum()
    }

    /// Each amino acid's share of that.
    pub fn shares(&self) -> Shares {
        let present = self.present().max(1e-9);
        self.letters.map(|weight| weight / present)
    }
}

/// Each row's share of the weight (Henikoff and Henikoff 1994). Every column divides a vote evenly
/// among its amino acids, and then among the rows that have each, so near copies share one weight.
pub(crate) fn weights(rows: &[Row], width: usize) -> Vec<f32> {
    fn known(row: &Row) -> impl Iterator<Item = (usize, usize)> {
        row.columns().enumerate().filter_map(|(at, letter)| Some((at, code(letter)?)))
    }
    let mut counts = vec![[0.0_f32; AMINO_ACIDS]; width];
    rows.iter().flat_map(known).for_each(|(at, code)| counts[at][code] += 1.0);
    let kinds = counts.iter().map(|column| column.iter().filter(|&&n| n > 0.0).count() as f32);
    let kinds: Vec<_> = kinds.collect();
    let mean_vote = |row| {
        let votes = known(row).map(|(at, code)| 1.0 / (kinds[at] * counts[at][code]));
        votes.sum::<f32>() / known(row).count().max(1) as f32
    };
    let votes: Vec<_> = rows.iter().map(mean_vote).collect();
    let total = votes.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    votes.iter().map(|vote| vote / total).collect()
}

impl Alignment {
    pub(super) fn counts(&self) -> Vec<Counts> {
        let mut all = vec![Counts::default(); self.states()];
        let mut shares = weights(&self.rows, all.len());
        if self.given < self.rows.len() {
            shares.iter_mut().for_each(|share| *share *= 1.0 - ANCHOR);
            let own = weights(&self.rows[..self.given], all.len());
            shares.iter_mut().zip(own).for_each(|(share, own)| *share += ANCHOR * own);
        }
        for (row, weight) in self.rows.iter().zip(shares) {
            let columns: Vec<_> = row.columns().collect();
            let inserted: Vec<_> = row.insertions().skip(1).map(<[u8]>::len).collect();
            // The gaps beyond a row's ends are missing data, and no deletions.
            let span = span(&columns);
            for at in span.clone() {
                let Counts { letters, next } = &mut all[at];
                code(columns[at]).into_iter().for_each(|code| letters[code] += weight);
                if at + 1 == span.end {
                    break;
                }
                let skips = columns[at + 1] == GAP;
                match (columns[at], inserted[at]) {
                    (GAP, _) => next.deleted[usize::from(skips)] += weight,
                    (_, 0) => next.matched[2 * usize::from(skips)] += weight,
                    (_, length) => {
                        next.matched[1] += weight;
                        next.inserted[0] += weight;
                        next.inserted[1] += weight * (length.min(LONGEST_INSERTION) - 1) as f32;
                    }
                }
            }
        }
        all
    }

    /// The stacks of a sequence logo (Schneider and Stephens 1990): for each conserved column, its
    /// amino acids with their heights in bits.
    ///
    /// A stack is log₂ 20 less the column's entropy, times the share of members that have a residue
    /// there. Members are weighted. A few show less variety than their family has, so the entropy
    /// is raised by Miller and Madow's correction.
    pub fn logo(&self) -> Vec<Vec<(char, f64)>> {
        let stack = |counts: Counts| {
            let (present, shares) = (counts.present(), counts.shares());
            let seen = LETTERS.iter().zip(shares).filter(|pair| pair.1 > 0.0);
            let members = (present * self.rows.len() as f32).max(1.0);
            let unseen = seen.clone().skip(1).count() as f32 / (2.0 * members);
            let nats = ((AMINO_ACIDS as f32).ln() - entropy(&shares) - unseen).max(0.0);
            let bits = f64::from(present.min(1.0) * nats) * std::f64::consts::LOG2_E;
            seen.map(|(&letter, share)| (letter.into(), f64::from(share) * bits)).collect()
        };
        self.counts().into_iter().map(stack).collect()
    }
}
