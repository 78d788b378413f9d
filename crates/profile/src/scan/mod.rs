//! Scores one protein against one profile.
//!
//! | Step | Module | Proteins that reach it |
//! |---|---|---|
//! | The best ungapped segment | [`ungapped`] | All |
//! | The sum over all alignments | [`forward`] | About 2% |
//! | The domains' bounds, alignments and bias | [`envelopes`], [`posterior`], [`bias`] | Likely hits |

mod bias;
mod envelopes;
mod forward;
mod posterior;
#[cfg(test)]
mod tests;
mod ungapped;

use std::{ops::Range, sync::OnceLock};

use fearless_simd::Level;
use protmetric_pairwise::OutOfMemory;

use self::{
    envelopes::Envelope,
    forward::{Flanks, Graph, Row, Striped},
    posterior::Posterior,
    ungapped::Ungapped,
};
use crate::{
    Profile,
    residues::{SLOTS, log_odds},
};

/// A stretch of a protein that matches a profile once. Residues and states count from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Domain {
    /// The residues that may belong to it: HMMER's envelope.
    pub residues: Range<usize>,
    /// The match states that they are aligned to.
    pub states: Range<usize>,
    /// Its bit score, were it the protein's only domain.
    pub bits: f64,
    /// The number of domains that would score as high by chance, in a search of this size.
    pub evalue: f64,
    /// Each aligned residue, with its state.
    pub(crate) pairs: Vec<[usize; 2]>,
}

/// The least bit scores with which a protein passes each step.
#[derive(Clone, Copy)]
pub(crate) struct Filters {
    pub ungapped: f64,
    pub forward: f64,
}

impl Filters {
    pub const NONE: Self = Self { ungapped: f64::NEG_INFINITY, forward: f64::NEG_INFINITY };
}

/// A protein that passed the filters. Its domains have no E-values yet.
#[derive(Debug)]
pub(crate) struct Scanned {
    pub bits: f64,
    /// The score that the last filter saw.
    pub filtered: f64,
    pub domains: Vec<Domain>,
}

/// A profile in the forms that the steps need.
pub(crate) struct Scanner<'a> {
    profile: &'a Profile,
    level: Level,
    ungapped: Ungapped,
    graph: Graph,
    forward: Striped,
    backward: OnceLock<Striped>,
    /// The odds of each letter in the profile as a whole.
    composition: [f64; SLOTS],
}

impl<'a> Scanner<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        Self::with_bonus(profile, 0.0)
    }

    /// For sequences that are known to belong, and so are aligned further than their scores warrant.
    pub fn for_members(profile: &'a Profile) -> Self {
        Self::with_bonus(profile, 0.3)
    }

    /// Each aligned residue gains so many nats.
    fn with_bonus(profile: &'a Profile, bonus: f32) -> Self {
        let scores = profile.nodes.iter().map(|node| log_odds(&node.emissions).map(|x| x + bonus));
        let scores: Vec<_> = scores.collect();
        let graph = Graph::new(profile, &scores);
        Self {
            profile,
            level: Level::new(),
            ungapped: Ungapped::new(&scores),
            forward: Striped::new(&graph),
            backward: OnceLock::new(),
            graph,
            composition: log_odds(&profile.composition()).map(|score| score.exp().into()),
        }
    }

    fn backward(&self) -> &Striped {
        self.backward.get_or_init(|| Striped::new(&self.graph.mirrored()))
    }

    pub fn ungapped_bits(&self, letters: &[u8]) -> f64 {
        self.ungapped.bits(self.level, letters)
    }

    pub fn viterbi_bits(&self, letters: &[u8]) -> f64 {
        let flanks = Flanks::any_domains(letters.len());
        self.forward.viterbi(self.level, letters, flanks).bits(flanks)
            - null_bits(letters.len() as f64)
    }

    pub fn forward_bits(&self, letters: &[u8]) -> f64 {
        let flanks = Flanks::any_domains(letters.len());
        self.forward.forward(self.level, letters, flanks, &mut ()).bits(flanks)
            - null_bits(letters.len() as f64)
    }

    /// Where the residues lie, if they hold one domain.
    pub fn decode<'b>(&self, letters: &'b [u8]) -> Result<Posterior<'b>, OutOfMemory> {
        self.posterior(letters, Flanks::one_domain(letters.len()))
    }

    pub fn scan(&self, letters: &[u8], filters: Filters) -> Result<Option<Scanned>, OutOfMemory> {
        if letters.is_empty() || self.ungapped_bits(letters) < filters.ungapped {
            return Ok(None);
        }
        let (flanks, null) = (Flanks::any_domains(letters.len()), null_bits(letters.len() as f64));
        let mut rows = Vec::with_capacity(letters.len() + 1);
        rows.push(Row::FIRST);
        let whole =
            self.forward.forward(self.level, letters, flanks, &mut rows).bits(flanks) - null;
        if whole < filters.forward {
            return Ok(None);
        }
        let filtered = whole.min(whole - self.patchiness(letters));
        if filtered < filters.forward {
            return Ok(None);
        }

        let flank = f64::from(flanks.stay).log2();
        let bare = letters.len() as f64 * flank - null;
        let (mut domains, mut all_bias, mut sum, mut sum_bias) = (Vec::new(), 0.0, None, 0.0);
        for Envelope { residues, crowding } in self.envelopes(letters, &rows) {
            let own = &letters[residues.clone()];
            let posterior = self.posterior(own, Flanks::one_domain(letters.len()))?;
            let mut pairs = posterior.pairs();
            let biases = self.biases(own, &posterior, &pairs, crowding.as_deref());
            let (gain, bias) =
                (posterior.bits - own.len() as f64 * flank, biases.iter().sum::<f64>());
            all_bias += bias;
            if posterior.bits > bias {
                (sum, sum_bias) = (Some(sum.unwrap_or(bare) + gain), sum_bias + bias);
            }
            pairs.iter_mut().for_each(|pair| pair[0] += residues.start);
            if let Some((first, last)) = pairs.first().zip(pairs.last()) {
                let (states, bits) = (first[1]..last[1] + 1, bare + gain - bias::penalty(bias));
                domains.push(Domain { residues, states, bits, evalue: 0.0, pairs });
            }
        }
        // A biased stretch must not drag down a good domain elsewhere.
        let by_domains = sum.map_or(f64::MIN, |sum| sum - bias::penalty(sum_bias));
        Ok(Some(Scanned {
            bits: by_domains.max(whole - bias::penalty(all_bias)),
            filtered,
            domains,
        }))
    }
}

/// The log-probability that a protein of the background has a length, if that is the mean.
fn null_bits(length: f64) -> f64 {
    length * (length.max(1.0) / (length + 1.0)).log2() - (length + 1.0).log2()
}
