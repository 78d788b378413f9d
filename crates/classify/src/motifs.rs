use std::{collections::HashMap, ops::Range};

use protmetric_alphabet::Sequence;
use protmetric_kernel::{Expansions, Windows};
use protmetric_pairwise::Run;
use rayon::prelude::*;

use crate::{Class, Error, item::unrelated::PROTEINS};

/// About so many residues of decoys set the threshold.
const DECOY_RESIDUES: usize = 50_000;
/// A language model takes the starts of so many of the built-in proteins, of at most such a length.
const REAL_DECOYS: (usize, usize) = (100, 200);
/// The share of their residues that pass it.
const DECOY_RATE: f64 = 0.002;

/// The k-mers that count most towards a [`Class`], and the regions of a sequence that are rich in them.
///
/// A k-mer's score is the decision value that it would get alone, less the bias.
#[derive(Clone, Debug)]
pub struct Motifs<'a> {
    /// The class that learned them.
    pub class: &'a Class,
    /// Residues whose score is above this form regions. By default 1 in 500 residues of the
    /// reversed support sequences passes, which have the right letters but no motif. A language
    /// model would see that they are no proteins, so for it they are real, unrelated ones.
    pub threshold: f64,
}

/// A stretch of a sequence that scores highly for a class.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// Its residues, counted from 0.
    pub residues: Range<usize>,
    /// The highest score among them.
    pub peak: f64,
}

impl Class {
    /// The k-mers and regions that its SVM relies on.
    ///
    /// # Errors
    ///
    /// If the kernel fails on a support sequence.
    pub fn motifs(&self) -> Result<Motifs<'_>, Error> {
        let mut motifs = Motifs { class: self, threshold: 0.0 };
        let decoys = self.decoys()?;
        let profiles = decoys.par_iter().map(|decoy| motifs.profile(decoy));
        let scores = profiles.collect::<Result<Vec<_>, _>>()?.concat();
        motifs.threshold = protmetric_eval::threshold(&scores, DECOY_RATE)?.max(0.0);
        Ok(motifs)
    }

    fn decoys(&self) -> Result<Vec<Sequence>, Error> {
        if let Some(embedded) = &self.machine.sum.embedded {
            let (count, length) = REAL_DECOYS;
            let proteins = PROTEINS.iter().step_by(PROTEINS.len() / count);
            let decoys = Vec::from_iter(proteins.filter_map(|x| x.region(0..length.min(x.len()))));
            embedded.remember(Run::new(), &Vec::from_iter(&decoys), 1)?;
            return Ok(decoys);
        }
        let residues: usize = self.support().map(|(sequence, _)| sequence.len()).sum();
        let sample = self.support().step_by(residues.div_ceil(DECOY_RESIDUES).max(1));
        Ok(sample.map(|(sequence, _)| reversed(sequence.as_bytes())).collect())
    }
}

impl<'a> Motifs<'a> {
    /// The highest-scoring k-mers of the members among the support sequences, the best first.
    ///
    /// # Errors
    ///
    /// If the class has none, or the kernel fails on one.
    pub fn words(&self, count: usize) -> Result<Vec<(&'a str, f64)>, Error> {
        let members: Vec<_> = self.class.support().filter(|support| support.1 > 0.0).collect();
        if members.is_empty() {
            return Err(Error::NoSupport);
        }
        let scored = members.par_iter().map(|member| self.word_scores(member.0));
        let mut words = HashMap::new();
        for (member, scores) in members.iter().zip(scored.collect::<Result<Vec<_>, _>>()?) {
            for (place, score) in scores {
                words.entry(&member.0.as_str()[place]).or_insert(score);
            }
        }
        let mut words = Vec::from_iter(words);
        words.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        words.truncate(count);
        Ok(words)
    }

    /// For each residue, the scores of the k-mers that cover it, summed and divided by k.
    /// K-mers with unknown letters count 0. A support sequence is scored without its own
    /// term, under which all its k-mers would stand out.
    ///
    /// # Errors
    ///
    /// If the kernel fails on the sequence.
    pub fn profile(&self, sequence: &Sequence) -> Result<Vec<f64>, Error> {
        let mut profile = vec![0.0; sequence.len()];
        let mut scores = self.word_scores(sequence)?;
        let copies = self.class.support().filter(|support| support.0 == sequence);
        if let Some(own) = copies.map(|copy| copy.1).reduce(|a, b| a + b) {
            let less_own = self.class.machine.sum.kernel.expansions(
                &[sequence],
                &[vec![(0, -own)]],
                &mut 0,
            )?;
            scores.extend(word_scores(&less_own, 0, sequence)?);
        }
        for (place, score) in scores {
            let share = score / place.len() as f64;
            profile[place].iter_mut().for_each(|residue| *residue += share);
        }
        Ok(profile)
    }

    /// The stretches of a [`profile`](Self::profile) that are above the threshold, in order.
    pub fn regions(&self, profile: &[f64]) -> Vec<Region> {
        let mut end = 0;
        let stretches = profile.chunk_by(|&a, &b| (a > self.threshold) == (b > self.threshold));
        let regions = stretches.map(|scores| {
            end += scores.len();
            let peak = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            Region { residues: end - scores.len()..end, peak }
        });
        regions.filter(|region| region.peak > self.threshold).collect()
    }

    fn word_scores(&self, x: &Sequence) -> Result<Vec<(Range<usize>, f64)>, Error> {
        word_scores(&self.class.machine.sum.expansions, self.class.function, x)
    }
}

fn reversed(residues: &[u8]) -> Sequence {
    Sequence::new(Vec::from_iter(residues.iter().rev().copied())).unwrap_or_default()
}

fn word_scores(
    expansions: &Expansions,
    function: usize,
    x: &Sequence,
) -> Result<Vec<(Range<usize>, f64)>, Error> {
    let width = expansions.word_length().min(x.len());
    let words = [Windows { function, width, starts: (0..=x.len() - width).collect() }];
    let scores = Windows::each(&words).zip(expansions.values(x, &words)?);
    Ok(scores.filter_map(|((_, residues), score)| Some((residues, score?))).collect())
}
