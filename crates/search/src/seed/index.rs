//! Some queries, with posting lists that give the positions whose words are like each key.

use protmetric_align::filter::windows::{Rows, WIDTH};
use protmetric_alphabet::Sequence;
use rayon::prelude::*;

use super::{
    chunk::Layout,
    masking,
    words::{self, KEYS, LEAD, Neighbours, Shape},
};
use crate::{
    residues::{self, UNKNOWN},
    sensitivity::Filters,
};

/// A query this short has few words, so each is also listed under its own key, however common.
const SHORT: usize = 60;

/// Queries that are seeded together. Their positions must fit in 24 bits.
pub(crate) struct Index {
    pub(super) layout: Layout,
    /// For each position, what stands for its row of scores.
    rows: Vec<u8>,
    pub(super) lists: Vec<Lists>,
    /// For each query, its masked residues.
    pub masked: Vec<usize>,
}

/// The posting lists of one shape.
pub(super) struct Lists {
    pub shape: Shape,
    starts: Vec<u32>,
    /// 256 times a position, plus the least score of its window.
    postings: Vec<u32>,
    /// For each key, whether it has any.
    pub is_listed: Box<[bool; KEYS]>,
}

impl Index {
    pub fn new(queries: &[Sequence], filters: &Filters) -> Self {
        let layout = Layout::new(queries);
        let codes: Vec<_> =
            queries.par_iter().map(|query| masking::masked(query.as_bytes())).collect();
        let mut rows = vec![Rows::code(UNKNOWN); layout.len];
        for (codes, &start) in codes.iter().zip(&layout.starts) {
            let places = rows[start as usize..].iter_mut();
            places.zip(codes).for_each(|(row, &code)| *row = Rows::code(code));
        }
        let lists = filters
            .shapes
            .par_iter()
            .map(|&shape| Lists::new(shape, queries, &codes, &layout, filters));
        let lists = lists.collect();
        let masked =
            codes.iter().map(|codes| codes.iter().filter(|&&code| code == UNKNOWN).count());
        Self { layout, rows, lists, masked: masked.collect() }
    }

    /// The window around the word that starts at a position.
    #[inline(always)]
    pub(super) fn window(&self, position: u32) -> [u8; WIDTH] {
        *self.rows[position as usize - LEAD..].first_chunk().expect("padding follows")
    }
}

impl Lists {
    fn new(
        shape: Shape,
        queries: &[Sequence],
        codes: &[Vec<u8>],
        layout: &Layout,
        filters: &Filters,
    ) -> Self {
        let mut neighbours = Neighbours::new(filters.word);
        let mut for_each = |take: &mut dyn FnMut(&[u16], u32)| {
            for ((query, codes), &start) in queries.iter().zip(codes).zip(&layout.starts) {
                let least = u32::from(filters.window(query));
                for (at, span) in codes.windows(shape[shape.len() - 1] + 1).enumerate() {
                    let word = shape.map(|offset| span[offset]);
                    if word.contains(&UNKNOWN) {
                        continue;
                    }
                    let posting = (start + at as u32) << 8 | least;
                    let list = neighbours.find(word);
                    let keys = &neighbours.keys()[list];
                    take(keys, posting);
                    if query.len() <= SHORT {
                        let own = words::key(
                            shape.map(|offset| residues::class(query.as_bytes()[at + offset])),
                        );
                        if !keys.contains(&own) {
                            take(&[own], posting);
                        }
                    }
                }
            }
        };

        let mut starts = vec![0; KEYS + 2];
        for_each(&mut |keys, _| keys.iter().for_each(|&key| starts[usize::from(key) + 2] += 1));
        let is_listed = Box::new(std::array::from_fn(|key| starts[key + 2] > 0));
        (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut postings = vec![0; starts[KEYS + 1] as usize];
        for_each(&mut |keys, posting| {
            for &key in keys {
                let next = &mut starts[usize::from(key) + 1];
                postings[*next as usize] = posting;
                *next += 1;
            }
        });
        Self { shape, starts, postings, is_listed }
    }

    #[inline]
    pub fn postings(&self, key: usize) -> &[u32] {
        &self.postings[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
