use protmetric_alphabet::Sequence;
use protmetric_pairwise::check_memory;
use rayon::prelude::*;
use sprs::CsMat;

use crate::{Error, Space, Vectoriser, Words};

/// The sequences that each thread counts before their rows are copied into the matrix.
const WAVE: usize = 128;

/// The k-mer counts of many sequences as one sparse matrix: a row for each sequence, and a column
/// for each word.
///
/// ```
/// use protmetric_alphabet::{Alphabet, Sequence};
/// use protmetric_kword::{CountMatrix, Words};
///
/// let sequences = [Sequence::new("MKMK")?, Sequence::new("AMK")?];
/// let matrix = CountMatrix::new(&Words::new(Alphabet::protein(), 2)?, &sequences)?;
/// assert!(matrix.words().eq(["AM", "KM", "MK"]));
/// assert_eq!(matrix.counts().to_dense().into_raw_vec_and_offset().0, [0, 1, 2, 1, 0, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct CountMatrix {
    counts: CsMat<u32>,
    space: Space,
    /// The code of each column's word, unless every word has a column.
    codes: Option<Vec<usize>>,
}

impl CountMatrix {
    /// Counts on the current rayon pool. The columns are the words that occur, in the alphabet's
    /// order. A sequence without any has an empty row.
    ///
    /// # Errors
    ///
    /// If the vectoriser fails, or the matrix would not fit in memory.
    pub fn new<S: AsRef<Sequence>>(vectoriser: &dyn Vectoriser, all: &[S]) -> Result<Self, Error> {
        let (space, (starts, mut columns, counts)) = (vectoriser.space(), rows(vectoriser, all)?);
        let codes = if space.dimension() / 64 <= columns.len() {
            renumber_by_bitmap(&mut columns, space.dimension())
        } else {
            renumber_by_sorting(&mut columns)?
        };
        let counts = CsMat::new((all.len(), codes.len()), starts, columns, counts);
        Ok(Self { counts, space, codes: Some(codes) })
    }

    /// As [`new`](Self::new), with a column for every possible word, so that a training set and a
    /// test set have the same columns.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn with_all_words<S: AsRef<Sequence>>(
        vectoriser: &dyn Vectoriser,
        all: &[S],
    ) -> Result<Self, Error> {
        let (space, (starts, columns, counts)) = (vectoriser.space(), rows(vectoriser, all)?);
        let counts = CsMat::new((all.len(), space.dimension()), starts, columns, counts);
        Ok(Self { counts, space, codes: None })
    }

    /// The counts, stored by rows (CSR).
    pub fn counts(&self) -> &CsMat<u32> {
        &self.counts
    }

    /// The counts, stored by rows (CSR).
    pub fn into_counts(self) -> CsMat<u32> {
        self.counts
    }

    /// The word of each column. The features of a [custom](Space::custom) space go by their numbers.
    pub fn words(&self) -> impl ExactSizeIterator<Item = String> {
        let words =
            self.space.words().and_then(|(&letters, shape)| Words::spaced(letters, shape).ok());
        (0..self.counts.cols()).map(move |column| {
            let code = self.codes.as_ref().map_or(column, |codes| codes[column]);
            words.as_ref().map_or_else(|| code.to_string(), |words| words.decode(code))
        })
    }
}

/// Where each row starts, and the code and the count of each entry.
type Rows = (Vec<usize>, Vec<usize>, Vec<u32>);

fn rows<S: AsRef<Sequence>>(vectoriser: &dyn Vectoriser, sequences: &[S]) -> Result<Rows, Error> {
    let sequences: Vec<_> = sequences.iter().map(S::as_ref).collect();
    let most: u128 = sequences.par_iter().map(|x| vectoriser.most_words(x) as u128).sum();
    check_memory(most * (size_of::<usize>() + size_of::<u32>()) as u128)?;
    let (mut codes, mut counts) =
        (Vec::with_capacity(most as usize), Vec::with_capacity(most as usize));
    let mut starts = vec![0];
    for wave in sequences.chunks(WAVE * rayon::current_num_threads()) {
        let rows = wave.par_iter().map(|sequence| vectoriser.vectorise(sequence));
        for row in rows.collect::<Result<Vec<_>, _>>()? {
            codes.extend_from_slice(row.vector().indices());
            counts.extend_from_slice(row.vector().data());
            starts.push(codes.len());
        }
    }
    Ok((starts, codes, counts))
}

/// Replaces each code by its rank among the distinct ones, and returns those.
fn renumber_by_bitmap(entries: &mut [usize], dimension: usize) -> Vec<usize> {
    // A bit for each of 64 codes, and the number of codes that come before them.
    let mut blocks = vec![(0_u64, 0); dimension.div_ceil(64)];
    entries.iter().for_each(|code| blocks[code / 64].0 |= 1 << (code % 64));
    let mut codes = Vec::new();
    for (first, (bits, before)) in (0..).step_by(64).zip(&mut blocks) {
        *before = codes.len();
        let rests = std::iter::successors(Some(*bits), |rest| Some(rest & rest.wrapping_sub(1)));
        codes.extend(
            rests.take_while(|&rest| rest != 0).map(|rest| first + rest.trailing_zeros() as usize),
        );
    }
    if codes.len() < dimension {
        entries.par_iter_mut().with_min_len(1 << 16).for_each(|code| {
            let (bits, before) = blocks[*code / 64];
            *code = before + (bits & ((1 << (*code % 64)) - 1)).count_ones() as usize;
        });
    }
    codes
}

/// The same, where there are too many possible words for a bitmap.
fn renumber_by_sorting(entries: &mut [usize]) -> Result<Vec<usize>, Error> {
    check_memory(3 * size_of_val(entries) as u128)?;
    let mut sorted: Vec<(usize, usize)> = entries.iter().copied().zip(0..).collect();
    sorted.par_sort_unstable_by_key(|entry| entry.0);
    let mut codes = Vec::with_capacity(entries.len());
    for same in sorted.chunk_by(|a, b| a.0 == b.0) {
        same.iter().for_each(|&(_, place)| entries[place] = codes.len());
        codes.push(same[0].0);
    }
    Ok(codes)
}
