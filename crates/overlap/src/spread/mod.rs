//! Dot products in sequence space, where each letter of a k-mer is *spread* over its star set.
//!
//! Spreading is a linear map M, so ⟨Mx, My⟩ = ⟨MᵀMx, y⟩: one side is spread twice, and the other
//! stays as sparse as it was. The spread side is made one small block of words at a time, for 32
//! rows in as many vector lanes, and is never held whole.

mod walk;

use std::{ops::Range, sync::Arc};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use sprs::CsVec;

use self::walk::{LetterMap, add_times, gather};
use crate::{
    Error, Moments, Row, Scratch, Value,
    columns::Columns,
    number::{Number, Whole},
    postings::{Builder, Postings, Sizes, ones_in, others_in},
};

const LANES: usize = SpreadIndex::ROWS;

/// Reference rows of word counts, prepared for dot products in their spread form.
///
/// A column is a word, whose letters are its digits.
///
/// ```
/// use protmetric_overlap::SpreadIndex;
/// use sprs::CsVec;
///
/// // Letter 0 spreads to 0 and 1, so the word 00 becomes 00, 01, 10 and 11, and 01 becomes 01 and 11.
/// let words = vec![CsVec::new(4, vec![0], vec![1]), CsVec::new(4, vec![1], vec![3])];
/// let index = SpreadIndex::new(words, &[&[0, 1], &[1]], 2)?;
/// assert_eq!(index.pair(&index.rows()[0], 1), 6.0);
/// # Ok::<(), protmetric_overlap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SpreadIndex {
    /// M, and MᵀM, which is symmetric.
    once: LetterMap,
    twice: LetterMap,
    k: u32,
    rows: Vec<Row>,
    postings: Arc<Postings<u32>>,
    largest_squares: f64,
    level: Level,
}

impl SpreadIndex {
    /// The rows that are filled together. Blocks of so many whole rows are fastest.
    pub const ROWS: usize = 32;

    /// Whether words of `k` of so many letters can be indexed.
    pub fn supports(letters: usize, k: usize) -> bool {
        (2..=22).contains(&k)
            && letters >= 2
            && letters.checked_pow(k as u32).is_some_and(|words| words <= 1 << 22)
    }

    /// Indexes counts of words of `k` letters, where letter `a` spreads to each of `sets[a]`.
    ///
    /// # Errors
    ///
    /// If the words are not [supported](Self::supports), or the vectors do not fit them, are too
    /// many, or hold too large counts.
    pub fn new(vectors: Vec<CsVec<u32>>, sets: &[&[u8]], k: usize) -> Result<Self, Error> {
        let size = sets.len();
        if !Self::supports(size, k)
            || sets.concat().iter().any(|&letter| usize::from(letter) >= size)
        {
            return Err(Error::Spread);
        }
        u32::try_from(vectors.len()).map_err(|_| Error::TooMany)?;
        let has = |a: usize, b: usize| sets[a].iter().any(|&letter| usize::from(letter) == b);
        let (k, words) = (k as u32, size.pow(k as u32));
        let mut rows = Columns::all(words).rows(vectors)?;
        let mut sizes = Sizes::new(words, &rows)?;
        sizes.add(&rows);
        let mut postings = Builder::new(sizes)?;
        postings.add(&rows);
        let index = Self {
            once: LetterMap::new(size, |a, b| has(a, b).into()),
            twice: LetterMap::new(size, |a, b| {
                (0..size).filter(|&c| has(a, c) && has(b, c)).count()
            }),
            k,
            rows: Vec::new(),
            postings: Arc::new(postings.finish()),
            largest_squares: 0.0,
            level: Level::new(),
        };
        rows.par_chunks_mut(LANES).try_for_each(|rows| index.spread_moments(rows))?;
        Ok(Self { largest_squares: largest_squares(&rows), rows, ..index })
    }

    /// Uses another SIMD level than the processor's best.
    #[doc(hidden)]
    #[must_use]
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    fn words(&self) -> usize {
        self.once.size().pow(self.k)
    }

    /// The references. Their moments are those of the spread rows.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Makes rows of other vectors, to compare with the references.
    ///
    /// # Errors
    ///
    /// If a vector has another dimension than the references, or holds too large counts.
    pub fn queries(&self, vectors: Vec<CsVec<u32>>) -> Result<Vec<Row>, Error> {
        let mut rows = Columns::all(self.words()).rows(vectors)?;
        rows.par_chunks_mut(LANES).try_for_each(|rows| self.spread_moments(rows))?;
        Ok(rows)
    }

    fn spread_moments(&self, rows: &mut [Row]) -> Result<(), Error> {
        let (mut totals, mut squares) = ([0.0; LANES], [0.0; LANES]);
        self.once.walk::<u32>((rows, self.k), self.level, |_, words| {
            dispatch!(self.level, _ => {
                let (mut total, mut square) = (totals, squares);
                for sources in &self.once.sources {
                    let counts = gather(words, sources);
                    for lane in 0..LANES {
                        total[lane] += counts[lane].real();
                        square[lane] += counts[lane].real() * counts[lane].real();
                    }
                }
                (totals, squares) = (total, square);
            })
        });
        for (row, (total, squares)) in rows.iter_mut().zip(totals.into_iter().zip(squares)) {
            // A spread count is at most the row's former total.
            let largest = row.moments.total;
            if largest > u32::MAX.into() || squares >= u32::LIMIT {
                return Err(Error::TooLarge { total, largest });
            }
            row.moments = Moments { total, squares };
        }
        Ok(())
    }

    /// The dot product of a row and one reference.
    pub fn pair(&self, row: &Row, reference: usize) -> f64 {
        let [x, y] = [row, &self.rows[reference]].map(|row| row.entries().collect::<Vec<_>>());
        self.matches(&x, &y, self.words()) as f64
    }

    /// Descends through the words of both rows, which agree above the digits of `below`.
    fn matches(&self, x: &[(usize, u32)], y: &[(usize, u32)], below: usize) -> u64 {
        if below == 1 {
            return u64::from(x[0].1) * u64::from(y[0].1);
        }
        let place = below / self.twice.size();
        let letter = |word: &(usize, u32)| word.0 % below / place;
        let mut sum = 0;
        for x in x.chunk_by(|a, b| letter(a) == letter(b)) {
            for y in y.chunk_by(|a, b| letter(a) == letter(b)) {
                let wanted = letter(&y[0]);
                if let Some(&(_, weight)) =
                    self.twice.targets[letter(&x[0])].iter().find(|b| b.0 == wanted)
                {
                    sum += u64::from(weight) * self.matches(x, y, place);
                }
            }
        }
        sum
    }

    /// Overwrites `out` with the product of each of `rows` and each of `references`, row after row.
    ///
    /// # Panics
    ///
    /// If `out` has another length, a reference does not exist, or the rows are another index's.
    pub fn fill(
        &self,
        rows: &[Row],
        references: Range<usize>,
        scratch: &mut Scratch,
        out: &mut [f64],
    ) {
        assert_eq!(
            out.len(),
            rows.len() * self.rows[references.clone()].len(),
            "one result for each pair"
        );
        for (rows, out) in rows.chunks(LANES).zip(out.chunks_mut((LANES * references.len()).max(1)))
        {
            if largest_squares(rows) * self.largest_squares < f64::from(u32::MAX).powi(2) {
                self.fill_lanes::<u32>(rows, &references, scratch, out);
            } else {
                self.fill_lanes::<u64>(rows, &references, scratch, out);
            }
        }
    }

    fn fill_lanes<A: Whole>(
        &self,
        rows: &[Row],
        references: &Range<usize>,
        scratch: &mut Scratch,
        out: &mut [f64],
    ) {
        let sums = scratch.zeros::<[A; LANES]>(references.len());
        let lists = self.postings.lists();
        self.twice.walk::<A>((rows, self.k), self.level, |first, words| {
            dispatch!(self.level, _ => {
                let (sums, references) = (&mut *sums, references.clone());
                for (word, sources) in (first..).zip(&self.twice.sources) {
                    let (ones, others) = (lists.ones(word), lists.others(word));
                    let first = ones.first().copied().into_iter().chain(others.first().map(|y| y[0])).min();
                    if first.is_some_and(|first| (first as usize) < references.end) {
                        let counts = gather(words, sources);
                        for j in ones_in(ones, &references) {
                            add_times(&mut sums[j], &counts, 1);
                        }
                        for (j, y) in others_in(others, &references) {
                            add_times(&mut sums[j], &counts, y);
                        }
                    }
                }
            })
        });
        for (j, sums) in sums.iter_mut().enumerate() {
            let sums = std::mem::take(sums);
            (0..rows.len()).for_each(|lane| out[lane * references.len() + j] = sums[lane].real());
        }
    }
}

fn largest_squares(rows: &[Row]) -> f64 {
    rows.iter().map(|row| row.moments.squares).fold(0.0, f64::max)
}
