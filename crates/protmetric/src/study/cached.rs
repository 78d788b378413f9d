use std::{collections::HashMap, sync::Arc};

use rayon::prelude::*;
use sprs::CsVec;

use crate::{
    Sequence,
    kword::{Error, SequenceSpace, Space, Vectoriser},
    pairwise::check_memory,
};

/// A vectoriser that has counted some sequences beforehand, for several measures to share.
#[derive(Debug)]
pub(super) struct Cached {
    vectoriser: Arc<dyn Vectoriser>,
    counts: HashMap<Sequence, CsVec<u32>>,
}

impl Cached {
    /// `None` if the counts cannot be made or held.
    pub fn new(vectoriser: Arc<dyn Vectoriser>, sequences: &[&Sequence]) -> Option<Self> {
        /// In the cache, and in a measure's own copy and index.
        const BYTES_PER_WORD: u128 = 40;
        let words = sequences.par_iter().map(|x| vectoriser.most_words(x) as u128);
        check_memory(words.sum::<u128>() * BYTES_PER_WORD).ok()?;
        let counts = sequences.par_iter().map(|&x| Some((x.clone(), vectoriser.count(x).ok()?)));
        Some(Self { counts: counts.collect::<Option<_>>()?, vectoriser })
    }
}

impl Vectoriser for Cached {
    fn space(&self) -> Space {
        self.vectoriser.space()
    }

    fn count(&self, x: &Sequence) -> Result<CsVec<u32>, Error> {
        self.counts.get(x).cloned().map_or_else(|| self.vectoriser.count(x), Ok)
    }

    fn has_words(&self, x: &Sequence) -> bool {
        self.vectoriser.has_words(x)
    }

    fn as_sequence_space(&self) -> Option<&SequenceSpace> {
        self.vectoriser.as_sequence_space()
    }
}
