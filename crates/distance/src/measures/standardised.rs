use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use protmetric_alphabet::Sequence;
use protmetric_kword::{Counts, Vectoriser};
use protmetric_overlap::Index;
use protmetric_pairwise::{BoxedError, Prepared, Properties};
use rayon::prelude::*;
use sprs::CsVec;

use super::at_least_zero;
use crate::{
    Error, Measure, Sum, Summary,
    counting::count_all,
    formula::{Rule, Vectors},
};

/// `se`: the standardised Euclidean distance Σ (f − g)² / s, where s is the sample variance of a
/// k-mer's frequency over the references.
///
/// Words whose frequencies are all equal are skipped. It needs three references or more, and so
/// has no value for a lone pair.
pub fn standardised_euclidean() -> impl Measure {
    Standardised
}

#[derive(Debug)]
struct Standardised;

impl Measure for Standardised {
    fn between(&self, _: &Counts, _: &Counts) -> Result<f64, Error> {
        Err(Error::TooFewForVariance(2))
    }

    fn properties(&self) -> Properties {
        Properties::distance().within(0.0..=f64::INFINITY)
    }

    fn index(
        self: Arc<Self>,
        vectoriser: Arc<dyn Vectoriser>,
        references: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        let references = count_all(&*vectoriser, references)?;
        let scales = Scales::fit(&references)?;
        let value = |x: Summary, y: Summary, [dot]: [f64; 1]| {
            at_least_zero(x.squares + y.squares - 2.0 * dot)
        };
        let rule =
            Rule { stranger_rank: Some(|y| y.squares), ..Rule::new([Sum::real_product()], value) };
        let references = scales.apply(references);
        let vectorise = move |all: &[&Sequence]| Ok(scales.apply(count_all(&*vectoriser, all)?));
        Ok(rule.prepare(references, Box::new(vectorise), Index::new)?)
    }
}

/// Welford's running moments of the frequencies of a word, in the sequences that have it.
#[derive(Clone, Default)]
struct Spread {
    present: f64,
    mean: f64,
    squared_deviations: f64,
}

/// Where each word stands in a table.
enum Places {
    /// At its code, where the references have about as many words as there are.
    Codes,
    Hashed(HashMap<usize, usize>),
}

impl Places {
    fn get(&self, word: usize) -> Option<usize> {
        match self {
            Self::Codes => Some(word),
            Self::Hashed(places) => places.get(&word).copied(),
        }
    }

    fn get_or_add(&mut self, word: usize) -> usize {
        let Self::Hashed(places) = self else { return word };
        let next = places.len();
        *places.entry(word).or_insert(next)
    }
}

struct Scales {
    places: Places,
    /// In its place, the centre and 1/√s of each word that varies.
    words: Vec<Option<(f64, f64)>>,
    /// The words that every reference has, in order. Only they can vary so little that squares of
    /// f/√s would cancel badly, and only they can be centred without filling sparse vectors.
    centred: Vec<usize>,
}

fn frequencies(counts: &Counts) -> impl Iterator<Item = (usize, f64)> {
    let total = counts.total() as f64;
    counts.vector().iter().map(move |(word, &count)| (word, f64::from(count) / total))
}

impl Scales {
    fn fit(references: &[Counts]) -> Result<Self, Error> {
        if references.len() < 3 {
            return Err(Error::TooFewForVariance(references.len()));
        }
        let entries = references.iter().map(|counts| counts.vector().nnz()).sum::<usize>();
        let (dimension, hashed) =
            (references[0].space().dimension(), || HashMap::with_capacity(entries));
        let mut places =
            if dimension <= entries { Places::Codes } else { Places::Hashed(hashed()) };
        let mut spreads = vec![Spread::default(); entries.min(dimension)];
        for (word, f) in references.iter().flat_map(frequencies) {
            let spread = &mut spreads[places.get_or_add(word)];
            let deviation = f - spread.mean;
            spread.present += 1.0;
            spread.mean += deviation / spread.present;
            spread.squared_deviations += deviation * (f - spread.mean);
        }

        let all = references.len() as f64;
        let scale = |&Spread { present, mean, squared_deviations }| {
            let from_absences = mean * mean * present * (all - present) / all;
            let variance: f64 = (squared_deviations + from_absences) / (all - 1.0);
            (variance > 0.0)
                .then(|| (if present == all { mean } else { 0.0 }, 1.0 / variance.sqrt()))
        };
        let words: Vec<_> = spreads.iter().map(scale).collect();
        let is_centred = |place: usize| spreads[place].present == all && words[place].is_some();
        let centred = references[0].vector().indices().iter().copied();
        let centred = centred.filter(|&word| places.get(word).is_some_and(is_centred)).collect();
        if words.iter().all(Option::is_none) {
            return Err(Error::NoVariance);
        }
        Ok(Self { places, words, centred })
    }

    fn apply(&self, batch: Vec<Counts>) -> Vectors<f64> {
        let standardise = |counts: Counts| {
            let lacking = self.centred.iter().filter(|&&word| counts.vector().get(word).is_none());
            let mut entries: Vec<_> =
                frequencies(&counts).chain(lacking.map(|&word| (word, 0.0))).collect();
            entries.sort_by_key(|entry| entry.0);
            entries.retain_mut(|(word, f)| {
                let scale = self.places.get(*word).and_then(|place| self.words[place]);
                scale.inspect(|(centre, scale)| *f = (*f - centre) * scale).is_some()
            });
            let (words, values) = entries.into_iter().unzip();
            CsVec::new(counts.vector().dim(), words, values)
        };
        Vectors { vectors: batch.into_par_iter().map(standardise).collect(), own: Vec::new() }
    }
}
