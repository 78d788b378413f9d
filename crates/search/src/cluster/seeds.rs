//! A growing index of spaced k-mers, which finds a protein's close relatives.
//!
//! Each posting carries the 16 residues around its k-mer. Comparing those discards nearly all chance
//! hits without touching the sequences, which would miss the cache.

use fearless_simd::{Level, dispatch};
use protmetric_alphabet::Sequence;

use super::matcher::REMOTE;
use crate::residues::{self, NO_CLASS};

/// The lowest bit of each of 16 residue classes, which are packed four bits apiece.
const ONES: u64 = 0x1111_1111_1111_1111;
/// The residues of context on each side of a k-mer.
const FLANK: usize = 8;
/// A protein this short has few k-mers, so none is sampled away.
const SHORT: usize = 64;

/// Which k-mers are seeds, and how alike their contexts must be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seeding {
    /// 15 at each position that counts.
    shape: u64,
    /// One k-mer in so many is kept, chosen by its hash, so relatives keep the same ones.
    sampling: u32,
    /// How many of the 16 residues of context must be of the same class.
    agreeing: u32,
}

/// A k-mer of a protein.
#[derive(Clone, Copy)]
pub(super) struct Seed {
    hash: u32,
    position: u32,
    context: u64,
}

impl Seeding {
    /// Lower identities need shorter k-mers, and more of them. Fewer residues can afford both.
    pub fn new(identity: f64, residues: usize) -> Self {
        const SHAPES: [u64; 5] =
            [0x0FF0_F00F, 0xFF0F_00FF, 0xF_F0F0_F0FF, 0x0FFF_0F00_F0FF, 0xF_FF0F_F0F0_0FFF];
        let (tier, agreeing): (usize, _) = match identity {
            0.8.. => (4, 10),
            0.6.. => (3, 8),
            REMOTE.. => (2, 7),
            _ => (1, 6),
        };
        let tier = tier - usize::from(residues < 1 << 23);
        Self { shape: SHAPES[tier], sampling: [1, 1, 2, 4, 8][tier], agreeing }
    }

    /// The seeds of a protein. A tandem repeat gives each only once.
    pub fn seeds(self, protein: &Sequence) -> Vec<Seed> {
        let span = (64 - self.shape.leading_zeros() as usize) / 4;
        let classes = protein.as_bytes().iter().map(|&letter| residues::class(letter));
        // For each place, the classes of the 16 residues up to there.
        let recent = classes.chain([NO_CLASS; FLANK]).scan(u64::MAX, |recent, class| {
            *recent = *recent << 4 | u64::from(class);
            Some(*recent)
        });
        let recent: Vec<_> = [u64::MAX].into_iter().chain(recent).collect();

        let most = u32::MAX / if protein.len() <= SHORT { 1 } else { self.sampling };
        let (mut seeds, mut seen) = (Vec::with_capacity(protein.len()), [0; 256]);
        for (position, around) in (0..).zip(recent.windows(span + FLANK + 1)) {
            let word = around[span] & self.shape;
            let hash = mix(word + 1);
            if hash as u32 <= most && known(word) == ONES {
                let context = around[0] << 32 | around[span + FLANK] & 0xFFFF_FFFF;
                let hash = (hash >> 32) as u32;
                if std::mem::replace(&mut seen[hash as usize % 256], context ^ word)
                    != context ^ word
                {
                    seeds.push(Seed { hash, position, context });
                }
            }
        }
        seeds
    }
}

/// Scatters the bits of a number.
pub(super) fn mix(value: u64) -> u64 {
    let product = u128::from(value) * 0x9E37_79B9_7F4A_7C15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93).rotate_left(29)
}

/// A bit for each of 16 packed values that is not 0.
#[inline(always)]
fn non_zero(packed: u64) -> u64 {
    let pairs = packed | packed >> 2;
    (pairs | pairs >> 1) & ONES
}

/// A bit for each of 16 packed classes that is not [`NO_CLASS`].
#[inline(always)]
fn known(classes: u64) -> u64 {
    non_zero(!classes)
}

#[derive(Clone, Copy)]
struct Posting {
    context: u64,
    target: u32,
    position: u32,
}

/// A seed that a query shares with a target.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub target: u32,
    /// Its position in the query less that in the target.
    pub diagonal: i32,
}

/// The seeds of some proteins, called targets, which are numbered as they are added.
pub(super) struct Index {
    agreeing: u32,
    lists: Vec<Vec<Posting>>,
    /// The caller's number of each target.
    pub targets: Vec<usize>,
    postings: usize,
}

impl Index {
    /// An empty index, for up to so many residues.
    pub fn new(seeding: Seeding, residues: usize) -> Self {
        let lists = (residues / seeding.sampling as usize / 8).next_power_of_two().min(1 << 21);
        Self {
            agreeing: seeding.agreeing,
            lists: vec![Vec::new(); lists],
            targets: Vec::new(),
            postings: 0,
        }
    }

    pub fn add(&mut self, number: usize, seeds: &[Seed]) {
        let (target, mask) = (self.targets.len() as u32, self.lists.len() - 1);
        for &Seed { hash, position, context } in seeds {
            let list = &mut self.lists[hash as usize & mask];
            // Doubling would leave a third of the memory empty.
            if list.len() == list.capacity() {
                list.reserve_exact(4 + list.len() / 4);
            }
            list.push(Posting { context, target, position });
        }
        self.targets.push(number);
        self.postings += seeds.len();
    }

    /// The hits of a query's seeds among the targets from `first` on.
    pub fn hits(&self, seeds: &[Seed], first: usize) -> Vec<Hit> {
        dispatch!(Level::new(), _ => self.scan(seeds, first))
    }

    #[inline(always)]
    fn scan(&self, seeds: &[Seed], first: usize) -> Vec<Hit> {
        // A k-mer that a whole family has cannot tell its members apart, and would make the time
        // quadratic. So only the latest of its postings count, which are the nearest in length.
        let most = 128 + 32 * self.postings / self.lists.len();
        let list = |seed: &Seed| &self.lists[seed.hash as usize & (self.lists.len() - 1)][..];
        let lists: Vec<_> = seeds.iter().map(list).collect();
        // Reading each list's end first lets the cache misses overlap.
        let lasts: Vec<_> = lists.iter().map(|list| list.last().map(|last| last.target)).collect();

        let (mut hits, first) = (Vec::new(), first as u32);
        for ((seed, list), last) in seeds.iter().zip(lists).zip(lasts) {
            if last < Some(first) {
                continue;
            }
            // Near a protein's ends there is less context to agree on.
            let counted = known(seed.context);
            let allowed = counted.count_ones() * (16 - self.agreeing) / 16;
            for posting in
                list.iter().rev().take(most).take_while(|posting| posting.target >= first)
            {
                if (non_zero(seed.context ^ posting.context) & counted).count_ones() <= allowed {
                    let diagonal = seed.position.wrapping_sub(posting.position) as i32;
                    hits.push(Hit { target: posting.target, diagonal });
                }
            }
        }
        hits
    }
}
