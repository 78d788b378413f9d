use protmetric_alphabet::{Alphabet, Sequence};
use sprs::CsVec;

use crate::{Error, Pattern, Space, Vectoriser, tally};

/// Counts the k-mers of a sequence, contiguous or spaced, in any alphabet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Words {
    alphabet: Alphabet,
    pattern: Pattern,
    space: Space,
}

impl Words {
    /// Ordinary k-mers.
    ///
    /// # Errors
    ///
    /// If `k` is 0, or gives more words than a `usize` can number.
    pub fn new(alphabet: Alphabet, k: usize) -> Result<Self, Error> {
        Self::spaced(alphabet, Pattern::contiguous(k)?)
    }

    /// Spaced k-mers. A window is skipped if it has an unknown letter at any position, counted or
    /// not.
    ///
    /// ```
    /// use protmetric_alphabet::Alphabet;
    /// use protmetric_kword::Words;
    ///
    /// let words = Words::spaced(Alphabet::protein(), "x--x".parse()?)?;
    /// let codes = words.codes(&"CPECG".parse()?);
    /// assert_eq!([words.decode(codes[0]), words.decode(codes[1])], ["C--C", "P--G"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the pattern gives more words than a `usize` can number.
    pub fn spaced(alphabet: Alphabet, pattern: Pattern) -> Result<Self, Error> {
        Ok(Self { alphabet, pattern, space: Space::of_words(alphabet, pattern, None)? })
    }

    /// The alphabet.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The pattern.
    pub fn pattern(&self) -> Pattern {
        self.pattern
    }

    /// The code of each k-mer in a sequence, from left to right. Windows with an unknown letter are
    /// skipped.
    pub fn codes(&self, sequence: &Sequence) -> Vec<usize> {
        let (size, span) = (self.alphabet.size(), self.pattern.span());
        let encoded = self.alphabet.encode(sequence);
        let runs = encoded.codes().split(|&letter| letter == Alphabet::UNKNOWN);
        let mut codes = Vec::with_capacity(sequence.len());
        for run in runs.filter(|run| run.len() >= span) {
            let start = codes.len();
            codes.resize(start + run.len() + 1 - span, 0);
            // A digit at a time for all windows, as no window then waits for the one before.
            for offset in self.pattern.offsets() {
                for (code, &letter) in codes[start..].iter_mut().zip(&run[offset..]) {
                    *code = *code * size + usize::from(letter);
                }
            }
        }
        codes
    }

    /// The codes of a word's letters, from the last to the first.
    #[doc(hidden)]
    pub fn letters_from_last(&self, mut code: usize) -> impl Iterator<Item = u8> + use<> {
        let size = self.alphabet.size();
        (0..self.pattern.k()).map(move |_| {
            let letter = code % size;
            code /= size;
            letter as u8
        })
    }

    /// Spells out the k-mer that has a code, with `-` at each gap of the pattern.
    pub fn decode(&self, code: usize) -> String {
        let mut letters: Vec<_> = self.letters_from_last(code).collect();
        let mut next = || self.alphabet.letter(letters.pop()?);
        let places = (0..self.pattern.span()).map(|place| self.pattern.counts(place));
        places.filter_map(|counts| if counts { next() } else { Some('-') }).collect()
    }

    /// The code of a k-mer, written as [`decode`](Self::decode) writes it; `None` if it is not one
    /// of these.
    pub fn encode(&self, word: &str) -> Option<usize> {
        let word = Some(word.as_bytes()).filter(|word| word.len() == self.pattern.span())?;
        self.pattern.offsets().try_fold(0, |code, offset| {
            Some(code * self.alphabet.size() + usize::from(self.alphabet.code(word[offset])?))
        })
    }
}

impl Vectoriser for Words {
    fn space(&self) -> Space {
        self.space.clone()
    }

    fn count(&self, sequence: &Sequence) -> Result<CsVec<u32>, Error> {
        self.alphabet.check(sequence)?;
        tally(self.codes(sequence), self.space.dimension())
    }

    fn has_words(&self, sequence: &Sequence) -> bool {
        let known = |&letter: &u8| self.alphabet.code(letter).is_some();
        sequence.as_bytes().windows(self.pattern.span()).any(|window| window.iter().all(known))
            || self.alphabet.check(sequence).is_err()
    }

    fn most_words(&self, sequence: &Sequence) -> usize {
        sequence.len().min(self.space.dimension())
    }

    fn as_words(&self) -> Option<&Words> {
        Some(self)
    }
}
