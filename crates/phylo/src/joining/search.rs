//! Finds the pair with the least Q while scanning few rows.
//!
//! With u = R / (m − 2), Q(i,j) / (m − 2) is d(i,j) − u(j) − u(i). Each row keeps a floor under its
//! d(i,j) − u(j). A join leaves old distances alone, so a floor sinks by no more than the largest
//! rise of any u, and only rows whose floors reach the best Q so far need a scan.

use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use super::{
    clusters::{Clusters, LastJoin, pick},
    shares::{Share, front, shares},
};

pub(super) struct Search {
    level: Level,
    /// Each slot's floor, which is −∞ until its row is scanned.
    floors: Vec<f64>,
}

/// A row's least Q, or a bound under it. Ties go to the earlier row.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    q: f64,
    row: usize,
}

impl Search {
    pub fn new(level: Level, slots: usize) -> Self {
        Self { level, floors: vec![f64::NEG_INFINITY; slots] }
    }

    /// The two slots to join next, the earlier first. It must be called once after each join.
    pub fn closest(&mut self, clusters: &Clusters) -> (usize, usize) {
        let (weight, sums, live) = (clusters.weight(), clusters.sums(), clusters.live());
        let best = Mutex::new(Rank { q: f64::INFINITY, row: live[1] });
        let (level, mut floors) = (self.level, &mut self.floors[..]);
        let part = |share: Share| {
            let floors = front(&mut floors, share.slots.len());
            Part { level, clusters, floors, share, best: &best }
        };
        // Later rows are longer.
        let parts: Vec<_> =
            shares(live, sums.len(), |place| place * (place + live.len() / 4)).map(part).collect();
        parts.into_par_iter().for_each(Part::search);

        let best = best.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut columns = clusters.row(best.row).iter().zip(sums);
        let column = columns.position(|(d, sum)| weight * d - sum - sums[best.row] == best.q);
        (column.unwrap_or(live[0]), best.row)
    }

    /// Keeps only these slots.
    pub fn compact(&mut self, live: &[usize]) {
        self.floors = pick(&self.floors, live);
    }
}

/// One thread's rows.
struct Part<'a> {
    level: Level,
    clusters: &'a Clusters<'a>,
    share: Share,
    floors: &'a mut [f64],
    best: &'a Mutex<Rank>,
}

impl Part<'_> {
    fn search(mut self) {
        let (clusters, first) = (self.clusters, self.share.slots.start);
        let (weight, sums, live) = (clusters.weight(), clusters.sums(), clusters.live());
        // The newest row and the most promising old one set a bar that few others can pass.
        let mut bar = Rank { q: f64::INFINITY, row: usize::MAX };
        if let Some(join) = clusters.last_join() {
            let likeliest = self.lower_floors(join);
            let newest = self.share.places.contains(&join.place).then_some(live[join.place]);
            newest.into_iter().chain(likeliest).for_each(|row| bar = self.scan(row));
        }
        for &row in &live[self.share.places.clone()] {
            let q = weight * self.floors[row - first] - sums[row];
            if q <= bar.q && (Rank { q, row }) < bar {
                bar = self.scan(row);
            }
        }
    }

    /// Follows a join, and gives the row whose floor then promises the least Q.
    fn lower_floors(&mut self, LastJoin { place: joined, rise }: LastJoin) -> Option<usize> {
        let (clusters, places) = (self.clusters, self.share.places.clone());
        let (weight, sums, live) = (clusters.weight(), clusters.sums(), clusters.live());
        let (slack, mean, first) =
            (slack(clusters), sums[live[joined]] / weight, self.share.slots.start);
        let (mut least, mut likeliest) = (f64::INFINITY, None);
        for (&row, distance) in live[places.clone()].iter().zip(&clusters.newest()[places]) {
            let fresh = if row > live[joined] { distance - mean } else { f64::INFINITY };
            let floor = &mut self.floors[row - first];
            *floor = if *floor - rise < fresh { *floor - rise } else { fresh } - slack;
            let q = weight * *floor - sums[row];
            if q < least && row != live[joined] {
                std::hint::cold_path();
                (least, likeliest) = (q, Some(row));
            }
        }
        likeliest
    }

    /// Makes a row's floor tight, and gives the best rank that any thread has found.
    fn scan(&mut self, row: usize) -> Rank {
        let (weight, sums, distances) =
            (self.clusters.weight(), self.clusters.sums(), self.clusters.row(row));
        let term = dispatch!(self.level, simd => least_term(simd, weight, distances, &sums[..row]));
        self.floors[row - self.share.slots.start] = term / weight - slack(self.clusters);
        let (rank, mut best) = (
            Rank { q: term - sums[row], row },
            self.best.lock().unwrap_or_else(PoisonError::into_inner),
        );
        if rank < *best {
            *best = rank;
        }
        *best
    }
}

/// More than rounding can move a floor in one step, so that no floor ever hides a pair.
fn slack(clusters: &Clusters) -> f64 {
    32.0 * f64::EPSILON * clusters.magnitude()
}

/// The least of weight · distance − sum.
#[inline(always)]
fn least_term<S: Simd>(simd: S, weight: f64, distances: &[f64], sums: &[f64]) -> f64 {
    let lanes = S::f64s::LEN;
    let (distances, sums) = (distances.chunks_exact(2 * lanes), sums.chunks_exact(2 * lanes));
    let tail = distances.remainder().iter().zip(sums.remainder());
    let tail =
        tail.fold(f64::INFINITY, |least, (distance, sum)| least.min(weight * distance - sum));

    let mut least = [S::f64s::splat(simd, tail); 2];
    for (distances, sums) in distances.zip(sums) {
        for (half, least) in least.iter_mut().enumerate() {
            let distances = S::f64s::from_slice(simd, &distances[half * lanes..][..lanes]);
            let sums = S::f64s::from_slice(simd, &sums[half * lanes..][..lanes]);
            *least = least.min(distances * weight - sums);
        }
    }
    least[0].min(least[1]).reduce_min()
}
