//! The Forward algorithm: the odds of a protein, summed over all its alignments to a profile.
//!
//! States are striped across the lanes (Farrar 2007), and odds are rescaled as they grow. The
//! Backward algorithm is the same code on the [mirrored](Graph::mirrored) profile.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::{
    Profile,
    residues::{SLOTS, slot},
};

/// One width at every SIMD level, so that all round alike.
pub(super) const LANES: usize = 16;
/// Odds that pass 2 to this power are divided by that.
const RESCALE: i32 = 16;
/// A weight below this counts as 0, since some processors are slow on the tiniest numbers.
const NEGLIGIBLE: f32 = 1e-15;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }
}

/// The weights of one node's steps.
#[derive(Clone, Copy, Default)]
struct Steps<T> {
    /// Of starting and of ending a domain in its match state.
    entry: T,
    exit: T,
    /// From its match state to the next.
    onward: T,
    /// Of opening and closing an insertion after it, and of extending that.
    insert: T,
    insert_more: T,
    /// From its match state and from its delete state to the next delete state.
    delete: T,
    delete_more: T,
    /// From its delete state to the next match state.
    resume: T,
}

/// A profile's weights, state by state. Empty states fill it up to whole vectors.
pub(super) struct Graph {
    steps: Vec<Steps<f32>>,
    odds: Vec<[f32; SLOTS]>,
}

impl Graph {
    pub fn new(profile: &Profile, log_odds: &[[f32; SLOTS]]) -> Self {
        let (occupancy, states) = (profile.occupancy(), profile.states());
        let segments: f32 =
            occupancy.iter().zip((1..=states).rev()).map(|(p, n)| p * n as f32).sum();
        let mut steps = vec![Steps::default(); states.next_multiple_of(LANES)];
        // A domain may also end in any delete state. This weighs those from the next one on.
        let mut later_exits = 0.0;
        for (k, node) in profile.nodes.iter().enumerate().rev() {
            let next = if k + 1 < states { node.next } else { Default::default() };
            let ([onward, open, delete], [close, insert_more]) = (next.matched, next.inserted);
            let ([resume, delete_more], insert) = (next.deleted, open * close);
            let (entry, exit) = (occupancy[k] / segments, 1.0 + delete * later_exits);
            steps[k] =
                Steps { entry, exit, onward, insert, insert_more, delete, delete_more, resume };
            later_exits = 1.0 + delete_more * later_exits;
        }
        let mut odds: Vec<_> = log_odds.iter().map(|scores| scores.map(f32::exp)).collect();
        odds.resize(steps.len(), [0.0; SLOTS]);
        Self { steps, odds }
    }

    /// The same paths, from their ends to their starts.
    pub fn mirrored(&self) -> Self {
        let mirror = |(k, own): (usize, &Steps<f32>)| {
            let before = k.checked_sub(1).map(|k| self.steps[k]).unwrap_or_default();
            let (delete, resume) = (before.resume, before.delete);
            Steps { entry: own.exit, exit: own.entry, delete, resume, ..before }
        };
        let steps = self.steps.iter().enumerate().rev().map(mirror).collect();
        Self { steps, odds: self.odds.iter().rev().copied().collect() }
    }
}

/// The weights of the residues outside domains, which follow from a protein's length.
#[derive(Clone, Copy)]
pub(super) struct Flanks {
    /// Of each such residue.
    pub stay: f32,
    /// Of each domain.
    pub enter: f32,
    /// Of the protein's end.
    pub leave: f32,
    /// Of each domain after the first, besides.
    again: f32,
}

impl Flanks {
    pub fn any_domains(length: usize) -> Self {
        let leave = 3.0 / (length as f32 + 3.0);
        Self { stay: 1.0 - leave, enter: leave / 2.0, leave, again: 1.0 }
    }

    /// A second domain is only very unlikely, so that no cell dwindles beside a strong first.
    pub fn one_domain(length: usize) -> Self {
        let leave = 2.0 / (length as f32 + 2.0);
        Self { stay: 1.0 - leave, enter: leave, leave, again: NEGLIGIBLE }
    }
}

/// The odds of the paths so far, after some residues. Each is to be multiplied by 2^`scale`.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// Of those from which a domain may start.
    pub outside: f32,
    /// Of those whose domain ends with the last residue.
    pub ending: f32,
    /// Of those that have a whole domain behind them.
    pub after: f32,
    pub scale: i32,
}

impl Row {
    pub const FIRST: Self = Self { outside: 1.0, ending: 0.0, after: 0.0, scale: 0 };

    /// The log-odds of the whole protein, if this is its last row.
    pub fn bits(self, flanks: Flanks) -> f64 {
        (f64::from(self.after.max(f32::MIN_POSITIVE)) * f64::from(flanks.leave)).log2()
            + f64::from(self.scale)
    }
}

/// Sees the rows as they are filled.
pub(super) trait Watcher {
    /// Takes the odds of entering a vector of match states, and those once they have emitted.
    /// They have the scale of the row before.
    #[inline(always)]
    fn cells<S: Simd>(&mut self, _entering: f32x16<S>, _emitted: f32x16<S>) {}

    #[inline(always)]
    fn row(&mut self, _row: Row) {}
}

impl Watcher for () {}

impl Watcher for Vec<Row> {
    #[inline(always)]
    fn row(&mut self, row: Row) {
        self.push(row);
    }
}

/// A [`Graph`] in vectors: state k is in lane k / n of vector k % n, of n vectors.
pub(super) struct Striped {
    steps: Vec<Steps<Lanes>>,
    /// Letter after letter.
    odds: Vec<Lanes>,
    /// The weight of deleting from the first state of each lane up to each vector, and resuming.
    runs: Vec<Lanes>,
    /// The weight of deleting the 1, 2, 3, 4, 8 and 12 lanes before each lane.
    leaps: [Lanes; 6],
}

impl Striped {
    pub fn new(graph: &Graph) -> Self {
        let vectors = graph.steps.len() / LANES;
        let stripe = |at: usize| {
            let of = |weight: fn(&Steps<f32>) -> f32| {
                Lanes(from_fn(|lane| weight(&graph.steps[lane * vectors + at])))
            };
            Steps {
                entry: of(|steps| steps.entry),
                exit: of(|steps| steps.exit),
                onward: of(|steps| steps.onward),
                insert: of(|steps| steps.insert),
                insert_more: of(|steps| steps.insert_more),
                delete: of(|steps| steps.delete),
                delete_more: of(|steps| steps.delete_more),
                resume: of(|steps| steps.resume),
            }
        };
        let steps: Vec<_> = (0..vectors).map(stripe).collect();
        let odds = |at: usize| {
            Lanes(from_fn(|lane| graph.odds[lane * vectors + at % vectors][at / vectors]))
        };

        let kept = |weight: f32| if weight < NEGLIGIBLE { 0.0 } else { weight };
        let times = |a: Lanes, b: Lanes| Lanes(from_fn(|lane| kept(a.0[lane] * b.0[lane])));
        let (mut through, mut runs) = (Lanes([1.0; LANES]), Vec::new());
        for steps in &steps {
            runs.push(times(through, steps.resume));
            through = times(through, steps.delete_more);
        }
        let leap = |lanes: usize, to: usize| {
            to.checked_sub(lanes).map_or(0.0, |from| through.0[from..to].iter().product())
        };
        let leaps = [1, 2, 3, 4, 8, 12].map(|lanes| Lanes(from_fn(|to| kept(leap(lanes, to)))));
        Self { steps, odds: (0..SLOTS * vectors).map(odds).collect(), runs, leaps }
    }

    pub fn vectors(&self) -> usize {
        self.steps.len()
    }

    /// The odds of a letter in each match state.
    pub fn odds(&self, letter: u8) -> &[Lanes] {
        &self.odds[slot(letter) * self.vectors()..][..self.vectors()]
    }

    /// The last row, over all paths.
    pub fn forward<'a>(
        &self,
        level: Level,
        letters: impl IntoIterator<Item = &'a u8>,
        flanks: Flanks,
        watcher: &mut impl Watcher,
    ) -> Row {
        dispatch!(level, simd => self.fill::<_, false>(simd, letters, flanks, watcher))
    }

    /// The last row, over the best path alone.
    pub fn viterbi(&self, level: Level, letters: &[u8], flanks: Flanks) -> Row {
        dispatch!(level, simd => self.fill::<_, true>(simd, letters, flanks, &mut ()))
    }

    #[inline(always)]
    fn fill<'a, S: Simd, const BEST: bool>(
        &self,
        simd: S,
        letters: impl IntoIterator<Item = &'a u8>,
        flanks: Flanks,
        watcher: &mut impl Watcher,
    ) -> Row {
        let zero = f32x16::splat(simd, 0.0);
        let either = |a: f32, b: f32| if BEST { a.max(b) } else { a + b };
        // For each vector: the odds of going on to the next match states, and of being in the
        // insert states after the next residue. Deletions from earlier lanes are `carried` apart.
        let (mut cells, mut carried) = (vec![[zero; 2]; self.vectors()], zero);
        let (mut row, mut before, last) = (Row::FIRST, 1.0, self.vectors() - 1);
        for &letter in letters {
            let start = f32x16::splat(simd, row.outside * flanks.enter);
            let wrapped = join::<S, BEST>(cells[last][0], carried * self.runs[last].load(simd));
            let mut arriving = wrapped.shift_elements_right::<1>(0.0);
            let (mut deleted, mut ending) = (zero, zero);
            let weights = self.steps.iter().zip(&self.runs).zip(self.odds(letter));
            for ([leaving, inserted], ((steps, run), odds)) in cells.iter_mut().zip(weights) {
                let entering = join::<S, BEST>(arriving, start * steps.entry.load(simd));
                let matched = entering * odds.load(simd);
                watcher.cells(entering, matched);
                arriving = join::<S, BEST>(*leaving, carried * run.load(simd));
                *leaving = join::<S, BEST>(
                    join::<S, BEST>(matched * steps.onward.load(simd), *inserted),
                    deleted * steps.resume.load(simd),
                );
                *inserted = join::<S, BEST>(
                    matched * steps.insert.load(simd),
                    *inserted * steps.insert_more.load(simd),
                );
                deleted = join::<S, BEST>(
                    matched * steps.delete.load(simd),
                    deleted * steps.delete_more.load(simd),
                );
                ending = join::<S, BEST>(ending, matched * steps.exit.load(simd));
            }
            // Two steps of four terms wait less on each other than four steps of two.
            let [one, two, three, four, eight, twelve] = &self.leaps;
            let near = join::<S, BEST>(
                join::<S, BEST>(
                    deleted.shift_elements_right::<1>(0.0),
                    deleted.shift_elements_right::<2>(0.0) * one.load(simd),
                ),
                join::<S, BEST>(
                    deleted.shift_elements_right::<3>(0.0) * two.load(simd),
                    deleted.shift_elements_right::<4>(0.0) * three.load(simd),
                ),
            );
            carried = join::<S, BEST>(
                join::<S, BEST>(near, near.shift_elements_right::<4>(0.0) * four.load(simd)),
                join::<S, BEST>(
                    near.shift_elements_right::<8>(0.0) * eight.load(simd),
                    near.shift_elements_right::<12>(0.0) * twelve.load(simd),
                ),
            );

            row.ending = if BEST { ending.reduce_max() } else { ending.reduce_sum() };
            row.after = either(row.after * flanks.stay, row.ending);
            before *= flanks.stay;
            if row.after > 2_f32.powi(RESCALE) {
                let factor = 2_f32.powi(-RESCALE);
                for cell in cells.as_flattened_mut() {
                    *cell *= factor;
                }
                carried *= factor;
                before = if before < NEGLIGIBLE { 0.0 } else { before * factor };
                (row.ending, row.after) = (row.ending * factor, row.after * factor);
                row.scale += RESCALE;
            }
            row.outside = either(before, row.after * flanks.again);
            watcher.row(row);
        }
        row
    }
}

/// The odds of either of two sets of paths, or of the best one.
#[inline(always)]
fn join<S: Simd, const BEST: bool>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    if BEST { a.max(b) } else { a + b }
}
