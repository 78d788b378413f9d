//! Clusters proteins by sequence identity, like CD-HIT or MMseqs2, and splits them into training
//! and test sets that share no close relatives.
//!
//! ```
//! use protmetric_alphabet::Sequence;
//! use protmetric_pairwise::Run;
//! use protmetric_search::cluster::Thresholds;
//!
//! let proteins: [Sequence; 3] = [
//!     "MQIFVKTLTGKTITLEVESSDTIDNVKSKIQDKEGIPPDQQRL".parse()?,
//!     "MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMFLSFPTTKTYFPHF".parse()?,
//!     "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAG".parse()?,
//! ];
//! let clustering = Thresholds::new(0.9, 0.8)?.cluster(Run::new(), &proteins)?;
//! assert_eq!(clustering.members()[0].representative, 2);
//! assert_eq!(clustering.representatives().kept(), [1, 2]);
//!
//! let split = Thresholds::new(0.5, 0.8)?.split(Run::new(), &proteins, &[0.7, 0.3], 0)?;
//! assert_eq!(split.sets, [0, 1, 0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod deal;
mod fusions;
mod greedy;
mod groups;
mod matcher;
mod seeds;
mod split;

use std::cmp::Reverse;

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{Run, Selection};
use rayon::prelude::*;
pub use split::Split;

use self::matcher::Matcher;
use crate::{Error, settings::check_share};

/// How alike a cluster's member must be to its representative.
///
/// Both limits are judged on the pair's exact Smith-Waterman alignment under BLOSUM62. That must
/// also have an E-value of at most 0.001 among the proteins given, so that neither chance nor a
/// biased composition makes a member. Identical sequences always share a cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds {
    identity: f64,
    coverage: f64,
}

/// A protein's place in a [`Clustering`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// The input position of its representative, which may be its own.
    pub representative: usize,
    /// The share of their alignment's columns, gaps included, with the same amino acid. It is 1
    /// for an identical sequence.
    pub identity: f64,
    /// The share of this protein that the alignment covers.
    pub coverage: f64,
}

/// The result of [`Thresholds::cluster`].
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering(Vec<Member>);

impl Clustering {
    /// A member for each protein, in input order.
    pub fn members(&self) -> &[Member] {
        &self.0
    }

    /// The non-redundant set: the proteins that are their own representatives.
    pub fn representatives(&self) -> Selection {
        self.0.iter().enumerate().map(|(own, member)| member.representative == own).collect()
    }
}

impl Thresholds {
    /// The least identity of an alignment, and the least share of the member that it covers.
    ///
    /// # Errors
    ///
    /// Unless both are shares from 0 to 1.
    pub fn new(identity: f64, coverage: f64) -> Result<Self, Error> {
        check_share("the identity", identity)?;
        check_share("the coverage", coverage)?;
        Ok(Self { identity, coverage })
    }

    /// Clusters proteins greedily. From the longest to the shortest, each joins a representative
    /// that it matches, or becomes one. A fusion protein does not hold two families together.
    ///
    /// Seeds find the pairs to align, so a match can be missed, which only leaves one cluster more.
    /// The result does not depend on the threads, nor on the order of the input, except that the
    /// first of identical sequences stands for them.
    ///
    /// # Errors
    ///
    /// If memory is short, or the run is cancelled.
    pub fn cluster<S: AsRef<Sequence>>(
        self,
        run: Run<'_>,
        proteins: &[S],
    ) -> Result<Clustering, Error> {
        let distinct = Distinct::new(proteins);
        let links = fusions::cluster_apart(run, &Matcher::new(self, &distinct.sequences))?;
        Ok(distinct.clustering(&links))
    }
}

/// The different sequences of an input, longest first, in an order that the input's does not change.
struct Distinct<'a> {
    sequences: Vec<&'a Sequence>,
    /// For each of them, the input position of its first copy.
    firsts: Vec<usize>,
    /// For each input position, the number of its sequence.
    numbers: Vec<usize>,
}

impl<'a> Distinct<'a> {
    fn new<S: AsRef<Sequence>>(proteins: &'a [S]) -> Self {
        let proteins: Vec<_> = proteins.iter().map(S::as_ref).collect();
        // A hash scatters the relatives of one length, which would otherwise wait on each other.
        let key = |(position, &sequence): (usize, &&'a Sequence)| {
            let hash = sequence
                .as_bytes()
                .iter()
                .fold(0, |hash, &letter| seeds::mix(hash ^ u64::from(letter)));
            (Reverse(sequence.len()), hash, sequence, position)
        };
        let mut order: Vec<_> = proteins.par_iter().enumerate().map(key).collect();
        order.par_sort_unstable();
        let (mut sequences, mut firsts, mut numbers) =
            (Vec::new(), Vec::new(), vec![0; order.len()]);
        for (number, copies) in order.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2)).enumerate() {
            sequences.push(copies[0].2);
            firsts.push(copies[0].3);
            copies.iter().for_each(|copy| numbers[copy.3] = number);
        }
        Self { sequences, firsts, numbers }
    }

    fn clustering(&self, links: &[Option<matcher::Link>]) -> Clustering {
        let member = |&number: &usize| match &links[number] {
            Some(link) => Member {
                representative: self.firsts[link.target],
                identity: link.identity,
                coverage: link.coverage,
            },
            None => Member { representative: self.firsts[number], identity: 1.0, coverage: 1.0 },
        };
        Clustering(self.numbers.iter().map(member).collect())
    }
}
