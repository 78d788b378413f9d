//! The kernels that count words.

mod gram;
mod joined;
mod layer;
mod neighbours;
mod pair;
mod repeats;
mod scan;
mod shifts;
mod subset;
mod table;

use std::sync::Arc;

use protmetric_alphabet::{Alphabet, Encoded, Sequence};
use protmetric_kword::{Pattern, Vectoriser, Words};
use protmetric_pairwise::{BoxedError, Prepared};

pub(crate) use self::neighbours::neighbourhood;
use self::{layer::Layer, scan::Scan, subset::Subset};
use crate::{Error, Kernel, Terms, WindowScorer};

/// The spectrum, mismatch, gappy-pair and spaced-word kernels: dot products of k-mer counts, where
/// a k-mer may match with up to `m` mismatches.
///
/// A window that holds an unknown letter is skipped.
///
/// ```
/// use protmetric_alphabet::Alphabet;
/// use protmetric_kernel::WordKernel;
///
/// // Each word is within one mismatch of the 20 words MK?.
/// let kernel = WordKernel::mismatch(Alphabet::protein(), 3, 1)?;
/// assert_eq!(kernel.exact(&"MKV".parse()?, &"MKL".parse()?)?, 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WordKernel {
    name: String,
    words: Vec<Words>,
    mismatches: usize,
    /// One for each pattern.
    scans: Vec<Scan>,
    subsets: Vec<Subset>,
    layers: Vec<Layer>,
}

impl WordKernel {
    /// The spectrum kernel, on exact k-mers.
    ///
    /// # Errors
    ///
    /// If `k` is 0 or too large for the alphabet.
    pub fn spectrum(alphabet: Alphabet, k: usize) -> Result<Self, Error> {
        Self::new(format!("spectrum.{k}"), alphabet, &[Pattern::contiguous(k)?], 0)
    }

    /// The (k, m)-mismatch kernel: each k-mer also counts for every other within `m` mismatches of
    /// it.
    ///
    /// # Errors
    ///
    /// If `k` is 0, `m` is above `k`, or they are too large for the alphabet.
    pub fn mismatch(alphabet: Alphabet, k: usize, m: usize) -> Result<Self, Error> {
        Self::new(format!("mismatch.{k}.{m}"), alphabet, &[Pattern::contiguous(k)?], m)
    }

    /// The gappy-pair kernel, on pairs of k-mers with 0 to `gap` residues between them. Each gap
    /// length is counted separately.
    ///
    /// # Errors
    ///
    /// If `k` is 0 or too large for the alphabet, or a pair spans more than 64 letters.
    pub fn gappy_pair(alphabet: Alphabet, k: usize, gap: usize) -> Result<Self, Error> {
        let word = Pattern::contiguous(k)?.offsets();
        let pair = |gap| word.clone().chain(word.clone().map(move |place| k + gap + place));
        let patterns = (0..=gap).map(|gap| Pattern::from_offsets(&pair(gap).collect::<Vec<_>>()));
        let patterns = patterns.collect::<Result<Vec<_>, _>>()?;
        Self::new(format!("gappy.{k}.{gap}"), alphabet, &patterns, 0)
    }

    /// The spaced-word kernel, on the spaced k-mers of several patterns.
    ///
    /// # Errors
    ///
    /// If there is none, or one has too many letters for the alphabet.
    pub fn spaced(alphabet: Alphabet, patterns: &[Pattern]) -> Result<Self, Error> {
        let names: Vec<_> = patterns.iter().map(Pattern::to_string).collect();
        Self::new(format!("spaced.{}", names.join(",")), alphabet, patterns, 0)
    }

    fn new(
        mut name: String,
        alphabet: Alphabet,
        patterns: &[Pattern],
        mismatches: usize,
    ) -> Result<Self, Error> {
        if patterns.is_empty() {
            return Err(Error::NoPattern);
        }
        if alphabet != Alphabet::protein() {
            name = format!("{name}.{alphabet}");
        }
        let words = patterns.iter().map(|&pattern| Words::spaced(alphabet, pattern));
        let words = words.collect::<Result<Vec<_>, _>>()?;
        let subsets = words.iter().map(|words| Subset::all(words, mismatches));
        let subsets = subsets.collect::<Result<Vec<_>, _>>()?.concat();
        let scans = words.iter().map(|words| Scan::new(words, mismatches)).collect();
        Ok(Self { name, words, mismatches, scans, layers: Layer::all(&subsets), subsets })
    }

    /// The alphabet.
    pub fn alphabet(&self) -> &Alphabet {
        self.words[0].alphabet()
    }

    /// The number of mismatches allowed, m.
    pub fn mismatches(&self) -> usize {
        self.mismatches
    }

    /// K(x, y) as an exact integer, however large. It is 0 if a sequence has no k-mer.
    ///
    /// # Errors
    ///
    /// If a sequence has tens of millions of equal words, or its counts do not fit in memory.
    pub fn exact(&self, x: &Sequence, y: &Sequence) -> Result<u128, Error> {
        self.of_letters(self.letters(x)?.codes(), self.letters(y)?.codes())
    }

    /// The letters' codes, if the sequences' counts will fit in memory.
    fn encode(&self, sequences: &[&Sequence]) -> Result<Vec<Encoded>, Error> {
        self.check_memory(sequences.iter().map(|sequence| sequence.len()))?;
        sequences.iter().map(|sequence| self.letters(sequence)).collect()
    }

    fn letters(&self, x: &Sequence) -> Result<Encoded, Error> {
        self.alphabet().check(x).map_err(protmetric_kword::Error::from)?;
        Ok(self.alphabet().encode(x))
    }

    fn check_memory(&self, lengths: impl IntoIterator<Item = usize>) -> Result<(), Error> {
        /// In a vector and in an index.
        const BYTES_PER_WORD: u128 = 24;
        let sizes: Vec<_> = self.subsets.iter().map(Subset::words).collect();
        let words = |length| sizes.iter().map(|&size| size.min(length) as u128).sum::<u128>();
        let words: u128 = lengths.into_iter().map(words).sum();
        protmetric_pairwise::check_memory(words * BYTES_PER_WORD)?;
        Ok(())
    }
}

impl Kernel for WordKernel {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error> {
        Ok(self.exact(x, y)? as f64)
    }

    fn own(&self, x: &Sequence) -> Result<f64, Error> {
        self.own_of_letters(self.letters(x)?.codes())
    }

    fn has_features(&self, x: &Sequence) -> bool {
        self.words.iter().any(|words| words.has_words(x))
    }

    fn is_whole(&self) -> bool {
        true
    }

    fn reach(&self) -> Option<usize> {
        self.words.iter().filter_map(Words::reach).max()
    }

    fn index(
        self: Arc<Self>,
        references: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        Ok(Arc::new(gram::Indexed::new(self, references)?))
    }

    fn window_scorer(
        self: Arc<Self>,
        support: &[&Sequence],
        functions: &[Terms],
    ) -> Result<Box<dyn WindowScorer>, Error> {
        let support = self.encode(support)?;
        let tables = functions.iter().map(|terms| table::Tables::new(&self, &support, terms));
        Ok(Box::new(table::Functions { tables: tables.collect::<Result<_, _>>()?, kernel: self }))
    }
}
