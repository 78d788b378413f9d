use std::sync::Arc;

use protmetric_alphabet::{Sequence, StarSets, SubstitutionMatrix};
use sprs::CsVec;

use crate::{Error, Space, Vectoriser, Words};

/// The most words that one sequence may expand to. They take 12 bytes each.
const MOST_WORDS: usize = 1 << 28;

/// Dai and Wang's *sequence space*: counts each k-mer together with all its conservative variants.
///
/// A residue's *star set* holds the residues that score above 0 against it in a substitution
/// matrix. Each window counts once for every k-mer that can be spelt from its residues' star sets.
///
/// ```
/// use protmetric_alphabet::{Alphabet, StandardMatrix::Blosum62};
/// use protmetric_kword::{SequenceSpace, Vectoriser, Words};
///
/// let space = SequenceSpace::new(Words::new(Alphabet::protein(), 2)?, Blosum62.matrix())?;
/// assert_eq!(space.vectorise(&"VCST".parse()?)?.total(), 4 + 4 + 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SequenceSpace {
    words: Words,
    stars: Arc<StarSets>,
    space: Space,
}

impl SequenceSpace {
    /// Expands the k-mers of `words` by the star sets of a matrix.
    ///
    /// # Errors
    ///
    /// If the matrix gives no star set for some letter.
    pub fn new(words: Words, matrix: &SubstitutionMatrix) -> Result<Self, Error> {
        let stars = Arc::new(StarSets::new(matrix, words.alphabet())?);
        let space = Space::of_words(*words.alphabet(), words.pattern(), Some(stars.clone()))?;
        Ok(Self { words, stars, space })
    }

    /// The k-mers before their expansion.
    pub fn words(&self) -> &Words {
        &self.words
    }

    /// The star set of each residue.
    pub fn stars(&self) -> &StarSets {
        &self.stars
    }

    fn bound(&self, windows: &[usize]) -> usize {
        let star = |letter| self.stars.of(letter).len();
        let sizes =
            windows.iter().map(|&code| self.words.letters_from_last(code).map(star).product());
        sizes.fold(0, usize::saturating_add).min(self.space.dimension())
    }
}

impl Vectoriser for SequenceSpace {
    fn space(&self) -> Space {
        self.space.clone()
    }

    fn count(&self, sequence: &Sequence) -> Result<CsVec<u32>, Error> {
        let (windows, weights) = self.words.count(sequence)?.into_raw_storage();
        let words = self.bound(&windows);
        if words > MOST_WORDS {
            return Err(Error::SpaceTooLarge { words, limit: MOST_WORDS });
        }

        let (size, k) = (self.words.alphabet().size(), self.words.pattern().k());
        let as_bits = |letter| self.stars.of(letter).iter().fold(0, |bits, like| bits | 1 << like);
        let star_bits: Vec<u32> = (0..size as u8).map(as_bits).collect();
        let letters = windows.iter().flat_map(|&code| self.words.letters_from_last(code));
        let stars = letters.map(|letter| star_bits[usize::from(letter)]).collect();

        let (codes, counts) = (Vec::with_capacity(words), Vec::with_capacity(words));
        let mut tree = Expansion { size, k, stars, weights, endings: [[0; 32]; 32], codes, counts };
        let mut stack = vec![0; windows.len() * k];
        let all: Vec<_> = (0..windows.len() as u32).collect();
        tree.descend(0, k - 1, &all, &mut stack);
        tree.codes.shrink_to_fit();
        tree.counts.shrink_to_fit();
        Ok(CsVec::new(self.space.dimension(), tree.codes, tree.counts))
    }

    fn has_words(&self, sequence: &Sequence) -> bool {
        self.words.has_words(sequence)
    }

    fn most_words(&self, sequence: &Sequence) -> usize {
        self.words.count(sequence).map_or(0, |windows| self.bound(windows.indices()))
    }

    fn as_sequence_space(&self) -> Option<&SequenceSpace> {
        Some(self)
    }
}

/// Walks the tree of prefixes that some window resembles, which yields the words in order with
/// neither a large table nor a sort.
struct Expansion {
    size: usize,
    k: usize,
    /// For each distinct window, from its last letter to its first: the star set, as bits.
    stars: Vec<u32>,
    weights: Vec<u32>,
    /// The count of each pair of last letters, behind one prefix. Zeros between prefixes.
    endings: [[u32; 32]; 32],
    codes: Vec<usize>,
    counts: Vec<u32>,
}

impl Expansion {
    /// Extends `prefix`, which `windows` resemble, by one letter and then `after` more.
    fn descend(&mut self, prefix: usize, after: usize, windows: &[u32], stack: &mut [u32]) {
        if after <= 1 {
            return self.finish(prefix, windows);
        }
        let star = |tree: &Self, window: u32| tree.stars[window as usize * tree.k + after];
        let letters = ones(windows.iter().fold(0, |all, &window| all | star(self, window)));
        let (alike, stack) = stack.split_at_mut(windows.len());
        for letter in letters {
            let mut kept = 0;
            for &window in windows {
                alike[kept] = window;
                kept += (star(self, window) >> letter & 1) as usize;
            }
            self.descend(prefix * self.size + letter, after - 1, &alike[..kept], stack);
        }
    }

    /// Counts the last two letters in a table, since a tree's many small leaves are slow to walk.
    fn finish(&mut self, prefix: usize, windows: &[u32]) {
        let (mut firsts, mut lasts) = (0, [0; 32]);
        for window in windows.iter().map(|&window| window as usize) {
            let stars = &self.stars[window * self.k..][..self.k];
            // A word of one letter is counted behind the letter 0.
            let (first_star, last_star) = (*stars.get(1).unwrap_or(&1), stars[0]);
            firsts |= first_star;
            for first in ones(first_star) {
                lasts[first] |= last_star;
                ones(last_star).for_each(|last| self.endings[first][last] += self.weights[window]);
            }
        }
        for first in ones(firsts) {
            let start = (prefix * self.size + first) * self.size;
            for last in ones(lasts[first]) {
                self.codes.push(start + last);
                self.counts.push(std::mem::take(&mut self.endings[first][last]));
            }
        }
    }
}

/// The positions of the set bits, in order.
fn ones(mut bits: u32) -> impl Iterator<Item = usize> + Clone {
    (0..bits.count_ones()).map(move |_| {
        let position = bits.trailing_zeros() as usize % 32;
        bits &= bits - 1;
        position
    })
}
