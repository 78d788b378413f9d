//! Dot products of word counts after each letter is spread over a set of letters.
//!
//! Spreading is a linear map M, so ⟨Mx, My⟩ = ⟨MᵀMx, y⟩: one side is spread twice, and the other
//! stays as sparse as it was. The spread side is made one small block of words at a time, for 16
//! rows in as many vector lanes, and is never held whole.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use sprs::CsVec;

use crate::{
    Error, Moments, Row, Scratch, Value,
    columns::Columns,
    number::{Number, Whole},
    postings::{Postings, column_sizes},
};

const LANES: usize = SpreadIndex::ROWS;

/// For each letter, the letters that it adds to, and how much.
type LetterMap = Vec<Vec<(usize, u32)>>;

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
    postings: Postings<u32>,
    largest_squares: f64,
    level: Level,
}

impl SpreadIndex {
    /// The rows that are filled together. Blocks of so many whole rows are fastest.
    pub const ROWS: usize = 16;

    /// Whether words of `k` of so many letters can be indexed.
    pub fn supports(letters: usize, k: usize) -> bool {
        (2..=22).contains(&k) && letters.checked_pow(k as u32).is_some_and(|words| words <= 1 << 22)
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
        let map = |weight: &dyn Fn(usize, usize) -> usize| -> LetterMap {
            let targets = |a| (0..size).map(move |b| (b, weight(a, b) as u32)).filter(|b| b.1 > 0);
            (0..size).map(|a| targets(a).collect()).collect()
        };
        let has = |a: usize, b: usize| sets[a].iter().any(|&letter| usize::from(letter) == b);
        let mut index = Self {
            once: map(&|a, b| has(a, b).into()),
            twice: map(&|a, b| (0..size).filter(|&c| has(a, c) && has(b, c)).count()),
            k: k as u32,
            rows: Vec::new(),
            postings: Postings::new(&[], &[]),
            largest_squares: 0.0,
            level: Level::new(),
        };
        index.rows = index.queries(vectors)?;
        index.postings = Postings::new(&index.rows, &column_sizes(&index.rows, index.words()));
        index.largest_squares = largest_squares(&index.rows);
        Ok(index)
    }

    /// Uses another SIMD level than the processor's best.
    #[must_use]
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    fn words(&self) -> usize {
        self.once.len().pow(self.k)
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
        let sources = transposed(&self.once);
        self.walk::<u32>(rows, &self.once, |_, block| {
            dispatch!(self.level, _ => {
                for words in block.chunks_exact(sources.len()) {
                    for sources in &sources {
                        let counts = gather(words, sources);
                        for lane in 0..LANES {
                            totals[lane] += counts[lane].real();
                            squares[lane] += counts[lane].real() * counts[lane].real();
                        }
                    }
                }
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
        let place = below / self.twice.len();
        let letter = |word: &(usize, u32)| word.0 % below / place;
        let mut sum = 0;
        for x in x.chunk_by(|a, b| letter(a) == letter(b)) {
            for y in y.chunk_by(|a, b| letter(a) == letter(b)) {
                let wanted = letter(&y[0]);
                if let Some(&(_, weight)) = self.twice[letter(&x[0])].iter().find(|b| b.0 == wanted)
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
        let size = self.twice.len();
        self.walk::<A>(rows, &self.twice, |first, block| dispatch!(self.level, _ => {
            for (first, words) in (first..).step_by(size).zip(block.chunks_exact(size)) {
                for (word, sources) in (first..).zip(&self.twice) {
                    if self.postings.list(word).first().is_some_and(|y| (y.0 as usize) < references.end) {
                        let counts = gather(words, sources);
                        self.postings.for_each_in(word, references, #[inline(always)] |j, y| {
                            add_times(&mut sums[j], &counts, y);
                        });
                    }
                }
            }
        }));
        for (j, sums) in sums.iter_mut().enumerate() {
            let sums = std::mem::take(sums);
            (0..rows.len()).for_each(|lane| out[lane * references.len() + j] = sums[lane].real());
        }
    }

    /// Shows `visit` blocks of all the words that differ only in their last two letters, each with
    /// its first word. Every letter but the last has been spread by `map`.
    fn walk<A: Whole>(
        &self,
        rows: &[Row],
        map: &LetterMap,
        mut visit: impl FnMut(usize, &[[A; LANES]]),
    ) {
        let windows = rows.iter().zip(0..).flat_map(|(row, lane)| {
            row.entries().map(move |(word, count)| Window {
                rest: word as u32,
                lane,
                weight: A::of_count(count),
            })
        });
        let mut block = vec![[A::default(); LANES]; map.len().pow(2)];
        let mut buckets = vec![Vec::new(); map.len() * (self.k as usize - 2)];
        descend(
            map,
            0,
            self.words(),
            &windows.collect::<Vec<_>>(),
            &mut buckets,
            &mut block,
            &mut visit,
        );
    }
}

/// A word of one lane, with the letters that are still to be spread.
#[derive(Clone, Copy)]
struct Window<A> {
    rest: u32,
    lane: u8,
    weight: A,
}

/// Spreads the first letter of `windows`, which add to the `words` words that start at `first`.
fn descend<A: Whole>(
    map: &LetterMap,
    first: usize,
    words: usize,
    windows: &[Window<A>],
    buckets: &mut [Vec<Window<A>>],
    block: &mut [[A; LANES]],
    visit: &mut impl FnMut(usize, &[[A; LANES]]),
) {
    let place = (words / map.len()) as u32;
    let spread = |window: &Window<A>| {
        let Window { rest, lane, weight } = *window;
        let scaled =
            move |by| Window { rest: rest % place, lane, weight: weight.times(A::of_count(by)) };
        map[(rest / place) as usize].iter().map(move |&(letter, by)| (letter, scaled(by)))
    };
    let Some((own, buckets)) = buckets.split_at_mut_checked(map.len()) else {
        block.fill([A::default(); LANES]);
        windows.iter().flat_map(spread).for_each(|(letter, window)| {
            let cell = &mut block[letter * map.len() + window.rest as usize]
                [usize::from(window.lane) % LANES];
            *cell = cell.plus(window.weight);
        });
        return visit(first, block);
    };
    own.iter_mut().for_each(Vec::clear);
    windows.iter().flat_map(spread).for_each(|(letter, window)| own[letter].push(window));
    for (letter, windows) in own.iter().enumerate().filter(|bucket| !bucket.1.is_empty()) {
        descend(
            map,
            first + letter * place as usize,
            place as usize,
            windows,
            buckets,
            block,
            visit,
        );
    }
}

/// Spreads the last letter, for the one word that `sources` add to.
#[inline(always)]
fn gather<A: Whole>(words: &[[A; LANES]], sources: &[(usize, u32)]) -> [A; LANES] {
    let mut counts = [A::default(); LANES];
    for &(letter, weight) in sources {
        add_times(&mut counts, &words[letter], weight);
    }
    counts
}

#[inline(always)]
fn add_times<A: Whole>(sums: &mut [A; LANES], counts: &[A; LANES], factor: u32) {
    *sums = std::array::from_fn(
        #[inline(always)]
        |lane| sums[lane].plus(counts[lane].times(A::of_count(factor))),
    );
}

fn transposed(map: &LetterMap) -> LetterMap {
    let mut sources = vec![Vec::new(); map.len()];
    for (a, targets) in map.iter().enumerate() {
        targets.iter().for_each(|&(b, weight)| sources[b].push((a, weight)));
    }
    sources
}

fn largest_squares(rows: &[Row]) -> f64 {
    rows.iter().map(|row| row.moments.squares).fold(0.0, f64::max)
}
