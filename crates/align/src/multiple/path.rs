//! The best alignment of two profiles, by Gotoh's recurrence with gap costs for each position.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use protmetric_pairwise::{OutOfMemory, check_memory};

use super::profile::{Boundary, LETTERS, Profile};

/// One width at every SIMD level, so that all round alike.
const LANES: usize = 16;
const NEVER: f32 = f32::NEG_INFINITY;

/// An alignment of two profiles.
#[derive(Debug, PartialEq)]
pub(super) struct Path {
    /// For each profile, where each of its columns goes.
    pub places: [Vec<u32>; 2],
    pub width: usize,
}

/// How the cells of one vector were reached, a bit for each.
#[derive(Clone, Copy)]
struct Trace {
    /// A gap down the rows beats the pair, and one across the columns beats both.
    down: u16,
    across: u16,
    /// The best such gap begins with this row, or with this column.
    opens_down: u16,
    opens_across: u16,
}

pub(super) fn best(level: Level, a: &Profile, b: &Profile) -> Result<Path, OutOfMemory> {
    // A row costs a pass for each of its letters, so the plainer profile gives the rows.
    let variety = |profile: &Profile| {
        let letters = profile.columns.iter().flat_map(|column| column.letters);
        letters.filter(|&share| share > 0.0).count()
    };
    if variety(a) * b.columns.len() > variety(b) * a.columns.len() {
        return best(level, b, a)
            .map(|Path { places: [b, a], width }| Path { places: [a, b], width });
    }
    let (rows, vectors) = (a.columns.len() + 1, (b.columns.len() + 1).div_ceil(LANES));
    check_memory(rows as u128 * (vectors * size_of::<Trace>()) as u128)?;
    let traces = dispatch!(level, simd => fill(simd, a, b, vectors));
    Ok(walk_back(&traces, vectors, [a.columns.len(), b.columns.len()]))
}

/// Cell (i, j) aligns the first i columns of `a` with the first j of `b`.
#[inline(always)]
fn fill<S: Simd>(simd: S, a: &Profile, b: &Profile, vectors: usize) -> Vec<Trace> {
    let splat = |value: f32| f32x16::splat(simd, value);
    let lay_out = |value: &dyn Fn(usize) -> f32| -> Vec<f32x16<S>> {
        let vector = |at| f32x16::from_fn(simd, |lane| value(at * LANES + lane));
        (0..vectors).map(vector).collect()
    };
    let last_column = |j: usize| b.columns.get(j.wrapping_sub(1));
    let scores: [_; LETTERS] = std::array::from_fn(|letter| {
        lay_out(&|j| last_column(j).map_or(0.0, |column| column.scores[letter]))
    });
    let mut boundaries: Vec<_> = (0..=b.columns.len()).map(|j| b.boundary(j)).collect();
    boundaries.resize(vectors * LANES, Boundary::default());
    let resistance = lay_out(&|j| boundaries[j].resistance);
    let (open, close) = (lay_out(&|j| boundaries[j].open), lay_out(&|j| boundaries[j].close));

    let mut traces = Vec::with_capacity((a.columns.len() + 1) * vectors);
    let [mut cells, mut downs, mut pairs] = [(); 3].map(|()| vec![splat(NEVER); vectors]);
    let mut above = Boundary::default();
    for i in 0..=a.columns.len() {
        pairs.fill(splat(0.0));
        let letters = a.columns.get(i.wrapping_sub(1)).map_or(&[][..], |column| &column.letters);
        for (scores, &share) in scores.iter().zip(letters).filter(|(_, share)| **share > 0.0) {
            for (pair, &score) in pairs.iter_mut().zip(scores) {
                *pair += score * share;
            }
        }

        let here = a.boundary(i);
        // The empty alignment enters the first cell diagonally.
        let mut corner = splat(if i == 0 { 0.0 } else { NEVER });
        let (mut left, mut carried) = (splat(NEVER), splat(NEVER));
        for at in 0..vectors {
            let paired = corner.slide::<15>(cells[at]) + pairs[at];
            corner = cells[at];
            let opened_down = cells[at] - resistance[at] * above.open;
            let opens_down = opened_down.simd_ge(downs[at]);
            downs[at] = downs[at].max(opened_down);
            let down = downs[at] - resistance[at] * here.close;
            let so_far = paired.max(down);

            // Extending is free, so the best gap across is a running maximum.
            let leaving = so_far - open[at] * here.resistance;
            let opened_across = left.slide::<15>(leaving);
            left = leaving;
            let mut gap = opened_across.max(opened_across.shift_elements_right::<1>(NEVER));
            gap = gap.max(gap.shift_elements_right::<2>(NEVER));
            gap = gap.max(gap.shift_elements_right::<4>(NEVER));
            gap = gap.max(gap.shift_elements_right::<8>(NEVER));
            let last = splat(gap[LANES - 1]);
            (gap, carried) = (gap.max(carried), last.max(carried));
            let across = gap - close[at] * here.resistance;

            cells[at] = so_far.max(across);
            traces.push(Trace {
                down: down.simd_gt(paired).to_bitmask() as u16,
                across: across.simd_gt(so_far).to_bitmask() as u16,
                opens_down: opens_down.to_bitmask() as u16,
                opens_across: opened_across.simd_ge(gap).to_bitmask() as u16,
            });
        }
        above = here;
    }
    traces
}

fn walk_back(traces: &[Trace], vectors: usize, [mut i, mut j]: [usize; 2]) -> Path {
    let bit = |i: usize, j: usize, bits: fn(Trace) -> u16| {
        bits(traces[i * vectors + j / LANES]) >> (j % LANES) & 1 == 1
    };
    // Places count from the end, until the width is known.
    let (mut places, mut width) = ([vec![0; i], vec![0; j]], 0);
    let mut step = |moves: [Option<&mut usize>; 2]| {
        for (places, position) in places.iter_mut().zip(moves) {
            if let Some(position) = position {
                *position -= 1;
                places[*position] = width;
            }
        }
        width += 1;
    };
    while i + j > 0 {
        let mut across = bit(i, j, |trace| trace.across);
        while across {
            across = !bit(i, j, |trace| trace.opens_across);
            step([None, Some(&mut j)]);
        }
        let mut down = bit(i, j, |trace| trace.down);
        if !down && i + j > 0 {
            step([Some(&mut i), Some(&mut j)]);
        }
        while down {
            down = !bit(i, j, |trace| trace.opens_down);
            step([Some(&mut i), None]);
        }
    }
    places.iter_mut().flatten().for_each(|place| *place = width - 1 - *place);
    Path { places, width: width as usize }
}
