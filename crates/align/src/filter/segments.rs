//! The best ungapped segment of many pairs.
//!
//! A cell is the one diagonally before it plus its pair's score, and at least 0. Cells count up
//! from the bottom of their type, so one saturating addition does both.
//!
//! The rows lie end to end, cut into pieces of `PIECE` residues, with a piece in each vector
//! lane. So rows of any lengths fill the lanes, and only a piece's last cell crosses to another.

use std::{ops::Range, sync::LazyLock};

use fearless_simd::{Level, dispatch, prelude::*};
use protmetric_alphabet::StandardMatrix::Blosum62;

/// As many cells as stay in 16 registers.
const PIECE: usize = 10;
/// The letter of each code. Any other letter has the code 20.
const LETTERS: &[u8; CODES - 1] = b"ARNDCQEGHILKMFPSTWYV";
const CODES: usize = 21;
/// The code after each row. Two of them take any cell back to 0.
const WALL: u8 = CODES as u8;

/// BLOSUM62, with −1 for an unknown residue.
static SCORES: LazyLock<[[i8; CODES]; CODES + 1]> = LazyLock::new(|| {
    let mut table = [[-1; CODES]; CODES + 1];
    for (row, &a) in table.iter_mut().zip(LETTERS) {
        let score = |b| Blosum62.matrix().score(a, b).expect("it has every amino acid") as i8;
        row[..LETTERS.len()].copy_from_slice(&LETTERS.map(score));
    }
    table[usize::from(WALL)] = [i8::MIN; CODES];
    table
});

/// Writes the BLOSUM62 score of each row against each column, row after row.
pub fn block(level: Level, rows: &[&[u8]], columns: &[&[u8]], out: &mut [f64]) {
    dispatch!(level, simd => scan::<_, i8>(simd, rows, columns, out));
    for (&row, out) in rows.iter().zip(out.chunks_exact_mut(columns.len().max(1))) {
        redo(u8::MAX.into(), columns, out, |columns, out| {
            dispatch!(level, simd => scan::<_, i16>(simd, &[row], columns, out));
        });
        redo(u16::MAX.into(), columns, out, |columns, out| {
            dispatch!(level, simd => scan::<_, i32>(simd, &[row], columns, out));
        });
    }
}

/// Scores again the columns that reached the ceiling of a narrower type.
fn redo(ceiling: f64, columns: &[&[u8]], out: &mut [f64], wider: impl Fn(&[&[u8]], &mut [f64])) {
    let full: Vec<_> = (0..out.len()).filter(|&column| out[column] == ceiling).collect();
    if !full.is_empty() {
        let mut scores = vec![0.0; full.len()];
        wider(&full.iter().map(|&column| columns[column]).collect::<Vec<_>>(), &mut scores);
        full.into_iter().zip(scores).for_each(|(column, score)| out[column] = score);
    }
}

trait Cell: SimdIntElement + From<i8> + Into<f64> + Ord {
    const ZERO: Self;
}

impl Cell for i8 {
    const ZERO: Self = Self::MIN;
}

impl Cell for i16 {
    const ZERO: Self = Self::MIN;
}

impl Cell for i32 {
    const ZERO: Self = Self::MIN;
}

type Vector<S, T> = <T as SimdIntElement>::Native<S>;
/// For each code, its scores against a vector's worth of pieces.
type Panel<S, T> = [[Vector<S, T>; PIECE]; ROOM];
/// A power of two, which saves a bounds check.
const ROOM: usize = CODES.next_power_of_two();

/// As [`block`], in one type. Only bytes can take several rows, as only they stop at a wall.
#[inline(always)]
fn scan<S: Simd, T: Cell>(simd: S, rows: &[&[u8]], columns: &[&[u8]], out: &mut [f64]) {
    let (zero, lanes) = (Vector::<S, T>::splat(simd, T::ZERO), Vector::<S, T>::LEN);
    let (codes, pieces) = end_to_end(rows, lanes);
    let mut panels: Vec<Panel<S, T>> = vec![[[zero; PIECE]; ROOM]; codes.len() / (lanes * PIECE)];
    let scores = &*SCORES;
    for (panel, codes) in panels.iter_mut().zip(codes.chunks_exact(lanes * PIECE)) {
        for (place, &code) in codes.iter().enumerate() {
            for (vectors, &score) in panel.iter_mut().zip(&scores[usize::from(code)]) {
                vectors[place % PIECE].as_mut_slice()[place / PIECE % lanes] = score.into();
            }
        }
    }

    let mut edge = Vec::new();
    let mut bests = vec![T::ZERO; panels.len() * lanes];
    for (column, codes) in columns.iter().enumerate() {
        edge.clear();
        edge.resize(codes.len(), zero);
        for (panel, bests) in panels.iter().zip(bests.chunks_exact_mut(lanes)) {
            bests.copy_from_slice(sweep::<S, T>(zero, panel, codes, &mut edge).as_slice());
        }
        for (row, pieces) in pieces.iter().enumerate() {
            let best = bests[pieces.clone()].iter().fold(T::ZERO, |best, &cell| best.max(cell));
            out[row * columns.len() + column] = best.into() - T::ZERO.into();
        }
    }
}

/// The rows' codes, filled up to whole panels, and the pieces that each row takes.
fn end_to_end(rows: &[&[u8]], lanes: usize) -> (Vec<u8>, Vec<Range<usize>>) {
    let mut codes = Vec::new();
    let place = |row: &&[u8]| {
        let first = codes.len() / PIECE;
        codes.extend_from_slice(row);
        codes.resize((codes.len() + 2).next_multiple_of(PIECE), WALL);
        first..codes.len() / PIECE
    };
    let pieces = rows.iter().map(place).collect();
    codes.resize(codes.len().next_multiple_of(lanes * PIECE), WALL);
    (codes, pieces)
}

/// The best cell of each piece. `edge` brings the last cells of the panel before, and takes
/// this one's.
#[inline(always)]
fn sweep<S: Simd, T: Cell>(
    zero: Vector<S, T>,
    panel: &Panel<S, T>,
    codes: &[u8],
    edge: &mut [Vector<S, T>],
) -> Vector<S, T> {
    // One running maximum would be a chain that the processor waits on.
    let (mut cells, mut bests) = ([zero; PIECE], [zero; 2]);
    for (&code, edge) in codes.iter().zip(edge) {
        let scores = &panel[usize::from(code) % ROOM];
        let last = cells[PIECE - 1];
        let entering = carry::<S, T>(std::mem::replace(edge, last), last);
        for place in (0..PIECE).rev() {
            let before = if place == 0 { entering } else { cells[place - 1] };
            cells[place] = before.saturating_add(scores[place]);
            bests[place % 2] = bests[place % 2].max(cells[place]);
        }
    }
    bests[0].max(bests[1])
}

/// `cells` moved up a lane, after the last lane of `before`.
#[inline(always)]
fn carry<S: Simd, T: Cell>(before: Vector<S, T>, cells: Vector<S, T>) -> Vector<S, T> {
    match Vector::<S, T>::LEN {
        4 => before.slide::<3>(cells),
        8 => before.slide::<7>(cells),
        16 => before.slide::<15>(cells),
        32 => before.slide::<31>(cells),
        64 => before.slide::<63>(cells),
        _ => cells.shift_elements_right::<1>(before.as_slice()[Vector::<S, T>::LEN - 1]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    fn plain(x: &[u8], y: &[u8]) -> f64 {
        let diagonal = |x: &[u8], y: &[u8]| {
            let scores = x.iter().zip(y).map(|(&a, &b)| SCORES[usize::from(a)][usize::from(b)]);
            let step = |(cell, best): (f64, f64), score| {
                let cell = (cell + f64::from(score)).max(0.0);
                (cell, best.max(cell))
            };
            scores.fold((0.0, 0.0), step).1
        };
        let below = (0..x.len()).map(|i| diagonal(&x[i..], y));
        below.chain((0..y.len()).map(|j| diagonal(x, &y[j..]))).fold(0.0, f64::max)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default()
        })]

        /// Pieces of one text overlap, so scores pass a byte and run across the rows' ends.
        #[test]
        fn every_level_gives_the_plain_scores(
            text in vec(0..WALL, 700),
            cuts in vec((0..400_usize, prop_oneof![0..60_usize, 0..300_usize]), 1..7),
        ) {
            let rows: Vec<_> = cuts.iter().map(|&(start, n)| &text[start..start + n]).collect();
            let joined = rows.join(&[0, 0][..]);
            let columns = [&rows[..], &[&joined]].concat();
            let expected: Vec<_> =
                rows.iter().flat_map(|x| columns.iter().map(|y| plain(x, y))).collect();
            for level in protmetric_pairwise::simd_levels() {
                let mut out = vec![f64::NAN; expected.len()];
                block(level, &rows, &columns, &mut out);
                prop_assert_eq!(&out, &expected);
            }
        }
    }

    #[test]
    fn scores_pass_sixteen_bits() {
        let tryptophans = [17; 6000];
        let mut out = [0.0; 2];
        block(Level::new(), &[&tryptophans], &[&tryptophans, &tryptophans[..5000]], &mut out);
        assert_eq!(out, [66_000.0, 55_000.0]);
    }
}
