//! Protein families that evolve along known trees.

use std::ops::Range;

use protmetric::{Sequence, alphabet::StandardMatrix};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Letters about as common as in proteins.
const POOL: &[u8] = b"AAAARRRNNDDDCQQEEEGGGGHIIILLLLLKKKMFFPPPSSSSTTTWYYVVV";
/// Insertions and deletions for each substitution.
const INDELS: f64 = 0.03;

/// A residue, and how fast its site changes.
type Site = (u8, f64);

/// A seeded simulator of substitutions, insertions and deletions.
#[derive(Debug)]
pub struct Evolution {
    random: ChaCha8Rng,
    rough: bool,
    /// The mean of [`exchange`], which makes a unit of time one substitution per site.
    mean_exchange: f64,
}

/// The chance that a proposed replacement is taken.
fn exchange(from: u8, to: u8) -> f64 {
    let score = StandardMatrix::Blosum62.matrix().score(from, to).unwrap_or_default();
    if from == to { 0.0 } else { (0.65 * (score - 3.0)).exp2() }
}

impl Evolution {
    /// If `rough`, sites differ in rate, are inserted and deleted, and some leaves are fragments.
    pub fn new(seed: u64, rough: bool) -> Self {
        let all = POOL.iter().flat_map(|&a| POOL.iter().map(move |&b| exchange(a, b)));
        let mean_exchange = all.sum::<f64>() / POOL.len().pow(2) as f64;
        Self { random: ChaCha8Rng::seed_from_u64(seed), rough, mean_exchange }
    }

    /// Two sequences of 300 residues, so many substitutions per site apart.
    pub fn pair(&mut self, distance: f64) -> [Sequence; 2] {
        let first = self.sites(300);
        [sequence(&first), sequence(&self.evolve(first, distance))]
    }

    /// 40 sequences, and their tree in Newick, with each leaf named by its position.
    pub fn family(&mut self, heights: Range<f64>) -> (Vec<Sequence>, String) {
        let length = self.random.random_range(120..450);
        let (root, height) = (self.sites(length), self.random.random_range(heights));
        let mut leaves = Vec::new();
        let tree = self.grow(root, 40, height, &mut leaves) + ";";
        (leaves, tree)
    }

    fn grow(
        &mut self,
        sites: Vec<Site>,
        size: usize,
        height: f64,
        leaves: &mut Vec<Sequence>,
    ) -> String {
        let below = if size == 1 { 0.0 } else { height * self.random.random::<f64>().powf(0.4) };
        let pace = self.random.random_range(0.4..1.6);
        let mut sites = self.evolve(sites, pace * (height - below));
        if size > 1 {
            let left = self.random.random_range(1..size);
            let first = self.grow(sites.clone(), left, below, leaves);
            return format!("({first},{})", self.grow(sites, size - left, below, leaves));
        }
        if self.rough && self.random.random_bool(0.07) {
            sites.truncate(self.random.random_range(sites.len() / 2..sites.len()));
        }
        leaves.push(sequence(&sites));
        (leaves.len() - 1).to_string()
    }

    fn evolve(&mut self, mut sites: Vec<Site>, time: f64) -> Vec<Site> {
        for (letter, rate) in &mut sites {
            for _ in 0..self.events(time * *rate / self.mean_exchange) {
                let proposed = self.letter();
                if self.random.random_bool(exchange(*letter, proposed)) {
                    *letter = proposed;
                }
            }
        }
        for _ in 0..self.events(f64::from(self.rough) * INDELS * time * sites.len() as f64) {
            let (start, length) =
                (self.random.random_range(0..sites.len()), 1 + (3.0 * self.wait()) as usize);
            if self.random.random() && sites.len() > 80 {
                sites.drain(start..sites.len().min(start + length));
            } else {
                sites.splice(start..start, self.sites(length));
            }
        }
        sites
    }

    /// Rough rates are a factor for each run of 8 sites times one for each site, both gamma(2).
    fn sites(&mut self, count: usize) -> Vec<Site> {
        let mut shared = 1.0;
        let site = |position| {
            let mut factor = || if self.rough { (self.wait() + self.wait()) / 2.0 } else { 1.0 };
            if position % 8 == 0 {
                shared = factor();
            }
            let rate = shared * factor();
            (self.letter(), rate)
        };
        (0..count).map(site).collect()
    }

    fn letter(&mut self) -> u8 {
        POOL[self.random.random_range(0..POOL.len())]
    }

    /// An exponential time of mean 1.
    fn wait(&mut self) -> f64 {
        -(1.0 - self.random.random::<f64>()).ln()
    }

    /// A Poisson count.
    fn events(&mut self, mean: f64) -> usize {
        std::iter::successors(Some(self.wait()), |time| Some(time + self.wait()))
            .take_while(|&time| time < mean)
            .count()
    }
}

fn sequence(sites: &[Site]) -> Sequence {
    Sequence::new(sites.iter().map(|site| site.0).collect::<Vec<_>>()).expect("they are letters")
}
