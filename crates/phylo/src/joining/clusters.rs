use rayon::prelude::*;

use super::{
    shares::{Share, front, shares},
    update::{Change, Join, Part},
};

/// A read that misses the cache costs as much as the rest of the work on so many distances.
const MISS: usize = 5;

/// The row sums that one task starts.
const SUMS_PER_TASK: usize = 512;

/// The clusters that are still to be joined, each in a slot of a lower triangle of distances.
///
/// A joined pair takes the earlier of its two slots, so slots stay in input order.
pub(super) struct Clusters<'a> {
    triangle: &'a mut [f64],
    /// The slots in use, in order.
    live: Vec<usize>,
    /// Each slot's row sum R. A vacated slot has −∞, so that its Q is never the least.
    sums: Vec<f64>,
    /// Each slot's node in the tree.
    nodes: Vec<usize>,
    next_node: usize,
    /// The distances from the newest cluster, in the order of `live`.
    newest: Vec<f64>,
    /// The largest size of any distance so far.
    magnitude: f64,
    last_join: Option<LastJoin>,
}

/// What a search must know of the join before it.
#[derive(Clone, Copy)]
pub(super) struct LastJoin {
    /// The new cluster's, among the live ones.
    pub place: usize,
    /// The largest rise of any other cluster's R / (m − 2).
    pub rise: f64,
}

/// Where the distance between two slots lies.
#[inline]
pub(super) fn cell(a: usize, b: usize) -> usize {
    let (row, column) = (a.max(b), a.min(b));
    row * (row + 1) / 2 + column
}

impl<'a> Clusters<'a> {
    pub fn new(triangle: &'a mut [f64], items: usize) -> Self {
        let mut sums = vec![0.0; items];
        let row = |slot: usize| &triangle[cell(slot, 0)..cell(slot, slot)];
        let start = |(task, sums): (usize, &mut [f64])| {
            let (first, mut magnitude) = (task * SUMS_PER_TASK, 0.0);
            for slot in first..items {
                sums.iter_mut()
                    .zip(&row(slot)[first..])
                    .for_each(|(sum, distance)| *sum += distance);
                if let Some(sum) = sums.get_mut(slot - first) {
                    let add = |(sum, most), d: &f64| (sum + d, larger(most, d.abs()));
                    (*sum, magnitude) = row(slot).iter().fold((0.0, magnitude), add);
                }
            }
            magnitude
        };
        let magnitude =
            sums.par_chunks_mut(SUMS_PER_TASK).enumerate().map(start).reduce(|| 0.0, larger);
        let live: Vec<_> = (0..items).collect();
        let (nodes, newest) = (live.clone(), vec![0.0; items]);
        Self { triangle, live, sums, nodes, next_node: items, newest, magnitude, last_join: None }
    }

    pub fn last_join(&self) -> Option<LastJoin> {
        self.last_join
    }

    pub fn live(&self) -> &[usize] {
        &self.live
    }

    pub fn sums(&self) -> &[f64] {
        &self.sums
    }

    pub fn newest(&self) -> &[f64] {
        &self.newest
    }

    pub fn magnitude(&self) -> f64 {
        self.magnitude
    }

    /// The m − 2 of Q.
    pub fn weight(&self) -> f64 {
        self.live.len() as f64 - 2.0
    }

    /// The distances from a slot to all earlier ones, vacated or not.
    pub fn row(&self, slot: usize) -> &[f64] {
        &self.triangle[cell(slot, 0)..cell(slot, slot)]
    }

    /// Joins slot `b` into the earlier slot `a`, and gives the node and branch length of each.
    pub fn join(&mut self, a: usize, b: usize) -> [(usize, f64); 2] {
        let between = self.triangle[cell(a, b)];
        let to_a = (between + (self.sums[a] - self.sums[b]) / self.weight()) / 2.0;
        let branches = [(self.nodes[a], to_a), (self.nodes[b], between - to_a)];

        let old_scale = self.weight().recip();
        self.live.remove(self.live.partition_point(|&slot| slot < b));
        let place = self.live.partition_point(|&slot| slot < a);
        self.newest.pop();
        self.newest[place] = 0.0;
        let Change { magnitude, rise } = self.update((a, b), [old_scale, self.weight().recip()]);
        (self.sums[a], self.sums[b]) = (self.newest.iter().sum(), f64::NEG_INFINITY);
        self.magnitude = self.magnitude.max(magnitude);
        self.last_join = Some(LastJoin { place, rise });
        self.nodes[a] = self.next_node;
        self.next_node += 1;
        branches
    }

    /// Deals the tables out among the threads, to work the new distances in.
    fn update(&mut self, (a, b): (usize, usize), scales: [f64; 2]) -> Change {
        let (slots, mut rest) = (self.sums.len(), &mut self.triangle[cell(a, 0)..]);
        let mut rows = |first, end| front(&mut rest, cell(end, 0) - cell(first, 0));
        let (mut row_a, between, row_b) = (rows(a, a + 1), rows(a + 1, b), &*rows(b, b + 1));
        let mut stretches = [(a + 1..b, between), (b + 1..slots, rows(b + 1, slots))];
        let (mut sums, mut newest) = (&mut self.sums[..], &mut self.newest[..]);
        let part = |Share { places, slots }| Part {
            first_slot: slots.start,
            sums: front(&mut sums, slots.len()),
            newest: front(&mut newest, places.len()),
            live: &self.live[places],
            row_a: front(&mut row_a, slots.end.min(a) - slots.start.min(a)),
            rows: stretches.each_mut().map(|(all, rows)| {
                let [first, end] =
                    [slots.start, slots.end].map(|slot| slot.clamp(all.start, all.end));
                (first, front(rows, cell(end, 0) - cell(first, 0)))
            }),
        };
        // Past each of the two slots, a distance is read down a column.
        let [past_a, past_b] = [a, b].map(|slot| self.live.partition_point(|&other| other < slot));
        let cost = |place: usize| {
            place + MISS * (place.saturating_sub(past_a) + place.saturating_sub(past_b))
        };
        let parts: Vec<_> = shares(&self.live, slots, cost).map(part).collect();
        let join = Join { a, b, between: row_b[a], row_b, scales };
        parts.into_par_iter().map(|part| join.update(part)).reduce(|| Change::NONE, Change::and)
    }

    /// The branches from the last two or three clusters to their centre.
    pub fn last_branches(&self) -> Vec<(usize, f64)> {
        let branch = |a: usize| {
            let others: Vec<_> = self.live.iter().copied().filter(|&other| other != a).collect();
            let to_others: f64 = others.iter().map(|&other| self.triangle[cell(a, other)]).sum();
            let across = self.triangle[cell(others[0], others[others.len() - 1])];
            (self.nodes[a], (to_others - across) / 2.0)
        };
        self.live.iter().copied().map(branch).collect()
    }

    /// Whether scanning vacated slots has come to cost more than closing them up.
    pub fn is_sparse(&self) -> bool {
        4 * self.live.len() < 3 * self.sums.len()
    }

    /// Closes up the vacated slots.
    pub fn compact(&mut self) {
        let (live, mut first) = (&self.live[..], 0);
        while first < live.len() {
            // The rows whose new places all lie before the old place of the first move at once.
            let (source, end) = (cell(live[first], 0), live[first].min(live.len()));
            let (mut free, old) =
                self.triangle[cell(first, 0)..].split_at_mut(source - cell(first, 0));
            let rows: Vec<_> =
                (first..end).map(|row| (live[row], front(&mut free, row + 1))).collect();
            rows.into_par_iter().for_each(|(slot, row)| {
                let old = &old[cell(slot, 0) - source..];
                row.iter_mut().zip(live).for_each(|(distance, &column)| *distance = old[column]);
            });
            first = end.max(first + 1);
        }
        self.sums = pick(&self.sums, &self.live);
        self.nodes = pick(&self.nodes, &self.live);
        self.live = (0..self.live.len()).collect();
    }
}

pub(super) fn pick<T: Copy>(values: &[T], slots: &[usize]) -> Vec<T> {
    slots.iter().map(|&slot| values[slot]).collect()
}

/// One instruction, where `f64::max` takes several to allow for NaN.
#[inline]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
