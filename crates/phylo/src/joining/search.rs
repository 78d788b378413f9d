//! Finds the pair with the least Q while scanning few rows.
//!
//! With u = R / (m − 2), Q(i,j) / (m − 2) is d(i,j) − u(j) − u(i). Each row keeps a floor under its
//! d(i,j) − u(j). A join leaves old distances alone, so a floor sinks by no more than the largest
//! rise of any u, and only rows whose floors reach the best Q so far need a scan.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use super::clusters::{Clusters, larger, pick};

/// A scan of more distances than this is worth sharing among threads.
const PARALLEL_DISTANCES: usize = 1 << 18;

pub(super) struct Search {
    level: Level,
    /// Each slot's floor, which is −∞ until its row is scanned.
    floors: Vec<f64>,
    /// Each slot's u.
    means: Vec<f64>,
}

/// A row's least Q, or a bound under it. Ties go to the earlier row.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    q: f64,
    row: usize,
}

impl Search {
    pub fn new(level: Level, clusters: &Clusters) -> Self {
        let means: Vec<_> = clusters.sums().iter().map(|sum| sum / clusters.weight()).collect();
        Self { level, floors: vec![f64::NEG_INFINITY; means.len()], means }
    }

    /// The two slots to join next, the earlier first.
    pub fn closest(&mut self, clusters: &Clusters) -> (usize, usize) {
        let (weight, sums) = (clusters.weight(), clusters.sums());
        let rows = &clusters.live()[1..];
        let bound = |floors: &[f64], row: usize| Rank { q: weight * floors[row] - sums[row], row };

        // The newest row and the most promising old one set a bar that few others can pass.
        let mut best = Rank { q: f64::INFINITY, row: rows[0] };
        let (mut newest, mut likeliest) = (best, best);
        for rank in rows.iter().map(|&row| bound(&self.floors, row)) {
            if rank.q < likeliest.q {
                *if rank.q.is_finite() { &mut likeliest } else { &mut newest } = rank;
            }
        }
        self.scan(clusters, &[newest, likeliest], &mut best);

        // The bar drops with each wave, and waves grow so that threads can share a long search.
        let (mut rest, mut size) = (rows.iter(), 1);
        while rest.len() > 0 {
            let ranks = rest.by_ref().map(|&row| bound(&self.floors, row));
            let wave: Vec<_> = ranks.filter(|&rank| rank < best).take(size).collect();
            self.scan(clusters, &wave, &mut best);
            size += 1 + size / 4;
        }

        let mut columns = clusters.row(best.row).iter().zip(sums);
        let column = columns.position(|(d, sum)| weight * d - sum - sums[best.row] == best.q);
        (column.unwrap_or(clusters.live()[0]), best.row)
    }

    /// Lowers the floors after a join has made a new cluster in slot `joined`.
    pub fn follow_join(&mut self, clusters: &Clusters, joined: usize) {
        let (scale, sums) = (clusters.weight().recip(), clusters.sums());
        self.means[joined] = f64::INFINITY;
        let mut rise = f64::NEG_INFINITY;
        for &slot in clusters.live() {
            let mean = sums[slot] * scale;
            rise = larger(rise, mean - self.means[slot]);
            self.means[slot] = mean;
        }
        let (slack, joined_mean) = (slack(clusters), self.means[joined]);
        for (&slot, distance) in clusters.live().iter().zip(clusters.newest()) {
            let fresh = if slot > joined { distance - joined_mean } else { f64::INFINITY };
            self.floors[slot] = (self.floors[slot] - rise).min(fresh) - slack;
        }
        self.floors[joined] = f64::NEG_INFINITY;
    }

    /// Keeps only these slots.
    pub fn compact(&mut self, live: &[usize]) {
        self.floors = pick(&self.floors, live);
        self.means = pick(&self.means, live);
    }

    /// Makes the floors of some rows tight, and improves `best` with them.
    fn scan(&mut self, clusters: &Clusters, rows: &[Rank], best: &mut Rank) {
        let (level, weight, sums) = (self.level, clusters.weight(), clusters.sums());
        let least = |rank: &Rank| {
            let distances = clusters.row(rank.row);
            dispatch!(level, simd => least_term(simd, weight, distances, &sums[..rank.row]))
        };
        let terms: Vec<_> = if rows.len() * sums.len() > PARALLEL_DISTANCES {
            rows.par_iter().map(least).collect()
        } else {
            rows.iter().map(least).collect()
        };
        for (&Rank { row, .. }, term) in rows.iter().zip(terms) {
            self.floors[row] = term / weight - slack(clusters);
            let rank = Rank { q: term - sums[row], row };
            if rank < *best {
                *best = rank;
            }
        }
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
