//! Sorts a chunk's positions by key, and compares their windows with the queries' of the same key.
//!
//! The sort takes a byte of the key at a time, so that each pass writes to few places at once.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use protmetric_align::filter::{
    Level,
    windows::{self, Packed, WIDTH},
};
use rayon::prelude::*;

use super::{
    Chunk, Index,
    index::Lists,
    masking::ROWS,
    words::{self, PADDING},
};

/// The most seeds that are held at once, unless one reference alone has more.
const MOST_SEEDS: usize = if cfg!(test) { 1 << 10 } else { 1 << 24 };
/// The positions whose keys are computed together.
const TILE: usize = 1024;

/// Where the words of a query and of one of a chunk's references start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed {
    pub reference: u32,
    pub in_reference: u32,
    pub in_query: u32,
}

/// The memory that joins reuse.
#[derive(Default)]
pub(crate) struct Joiner {
    /// For each thread and each high byte of a key, 256 times each position plus the low byte.
    parts: Vec<Vec<Vec<u32>>>,
    workers: Vec<Worker>,
}

#[derive(Default)]
struct Worker {
    positions: Vec<u32>,
    references: Vec<Packed>,
    queries: Vec<[u8; WIDTH]>,
    thresholds: Vec<u8>,
    /// For each query, its seeds' positions in the chunk and in the query.
    seeds: Vec<Vec<[u32; 2]>>,
}

impl Joiner {
    /// Finds the seeds of some of a chunk's references. Returns false, if there are too many to
    /// hold, so that the caller can ask for fewer references.
    pub fn join(&mut self, index: &Index, chunk: &Chunk, references: Range<usize>) -> bool {
        let threads = rayon::current_num_threads();
        self.parts.resize_with(threads, || vec![Vec::new(); 256]);
        self.workers.resize_with(threads, Worker::default);
        for worker in &mut self.workers {
            worker.seeds.clear();
            worker.seeds.resize(index.layout.starts.len(), Vec::new());
        }

        let start = |reference: usize| match chunk.layout.starts.get(reference) {
            Some(&start) => start as usize,
            None => chunk.layout.len - WIDTH,
        };
        let positions = start(references.start)..start(references.end) - PADDING;
        let share = positions.len().div_ceil(threads);
        let most = if references.len() > 1 { MOST_SEEDS } else { usize::MAX };
        let seeds = AtomicUsize::new(0);
        for lists in &index.lists {
            self.parts.par_iter_mut().enumerate().for_each(|(thread, parts)| {
                let first = positions.start + thread * share;
                partition(chunk, lists, first..positions.end.min(first + share), parts);
            });
            let next = AtomicUsize::new(0);
            self.workers.par_iter_mut().for_each(|worker| {
                while let high @ ..256 = next.fetch_add(1, Relaxed) {
                    let starts = worker.sort(self.parts.iter().map(|parts| &parts[high][..]));
                    for low in 0..256 {
                        let own = starts[low] as usize..starts[low + 1] as usize;
                        if !own.is_empty() && seeds.load(Relaxed) <= most {
                            let postings = lists.postings(high << 8 | low);
                            worker.compare(index, postings, chunk, own, &seeds);
                        }
                    }
                }
            });
        }
        seeds.into_inner() <= most
    }

    /// A query's seeds from the last join, in the order of the references and their residues.
    pub fn seeds(&self, query: usize, chunk: &Chunk) -> Vec<Seed> {
        let found = self.workers.iter().flat_map(|worker| &worker.seeds[query]);
        let mut found: Vec<_> = found.map(|&[j, i]| u64::from(j) << 32 | u64::from(i)).collect();
        found.sort_unstable();
        let seed = |both: u64| {
            let (reference, in_reference) = chunk.layout.locate((both >> 32) as u32);
            Seed { reference, in_reference, in_query: both as u32 }
        };
        found.into_iter().map(seed).collect()
    }
}

/// Deals the positions whose keys are listed out by the keys' high bytes.
fn partition(chunk: &Chunk, lists: &Lists, positions: Range<usize>, parts: &mut [Vec<u32>]) {
    let parts: &mut [_; 256] = parts.try_into().expect("a part for each byte");
    parts.iter_mut().for_each(Vec::clear);
    let (mut keys, mut listed) = ([0; TILE], [0_u32; TILE]);
    for first in positions.clone().step_by(TILE) {
        let keys = &mut keys[..TILE.min(positions.end - first)];
        let [a, b, c, d] = lists.shape.map(|offset| &chunk.classes[first + offset..][..keys.len()]);
        for at in 0..keys.len() {
            keys[at] = words::key([a[at], b[at], c[at], d[at]]);
        }
        let mut count = 0;
        for (&key, at) in keys.iter().zip(0..) {
            listed[count % TILE] = at << 16 | u32::from(key);
            count += usize::from(lists.is_listed[usize::from(key)]);
        }
        for &entry in &listed[..count] {
            let position = first as u32 + (entry >> 16);
            parts[(entry >> 8 & 255) as usize].push(position << 8 | entry & 255);
        }
    }
}

impl Worker {
    /// Sorts the positions of one high byte by the low byte, and returns where each low byte starts.
    fn sort<'a>(&mut self, parts: impl Iterator<Item = &'a [u32]> + Clone) -> [u32; 258] {
        let mut starts = [0; 258];
        for part in parts.clone() {
            part.iter().for_each(|&entry| starts[(entry & 255) as usize + 2] += 1);
        }
        (1..starts.len()).for_each(|low| starts[low] += starts[low - 1]);
        self.positions.resize(self.positions.len().max(starts[257] as usize), 0);
        let positions = &mut self.positions[..];
        for part in parts {
            for &entry in part {
                let next = &mut starts[(entry & 255) as usize + 1];
                positions[*next as usize] = entry >> 8;
                *next += 1;
            }
        }
        starts
    }

    /// Compares the windows of one key, and adds the seeds that they give to `count`.
    fn compare(
        &mut self,
        index: &Index,
        postings: &[u32],
        chunk: &Chunk,
        own: Range<usize>,
        count: &AtomicUsize,
    ) {
        let Self { positions, references, queries, thresholds, seeds } = self;
        queries.clear();
        queries.extend(postings.iter().map(|posting| index.window(posting >> 8)));
        thresholds.clear();
        thresholds.extend(postings.iter().map(|&posting| posting as u8));
        let positions = &positions[own];
        references.clear();
        references.extend(positions.iter().map(|&position| chunk.window(position)));

        let mut found = 0;
        windows::compare(Level::new(), &ROWS, queries, thresholds, references, |i, j| {
            let (query, in_query) = index.layout.locate(postings[i] >> 8);
            seeds[query as usize].push([positions[j], in_query]);
            found += 1;
        });
        if found > 0 {
            count.fetch_add(found, Relaxed);
        }
    }
}
