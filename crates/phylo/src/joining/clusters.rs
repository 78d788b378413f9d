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
}

/// Where the distance between two slots lies.
#[inline]
fn cell(a: usize, b: usize) -> usize {
    let (row, column) = (a.max(b), a.min(b));
    row * (row + 1) / 2 + column
}

impl<'a> Clusters<'a> {
    pub fn new(triangle: &'a mut [f64], items: usize) -> Self {
        let mut sums = vec![0.0; items];
        let mut magnitude = 0.0_f64;
        for row in 0..items {
            let distances = &triangle[cell(row, 0)..cell(row, row)];
            sums.iter_mut().zip(distances).for_each(|(sum, distance)| *sum += distance);
            sums[row] = distances.iter().sum();
            magnitude = magnitude.max(largest_size(distances));
        }
        let live: Vec<_> = (0..items).collect();
        let nodes = live.clone();
        Self { triangle, live, sums, nodes, next_node: items, newest: Vec::new(), magnitude }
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

        self.live.remove(self.live.partition_point(|&slot| slot < b));
        let from_b = self.distances_from(b);
        self.newest = self.distances_from(a);
        let (triangle, sums) = (&mut *self.triangle, &mut self.sums[..]);
        // For `a` itself this gives (0 + between − between) / 2, so the diagonal stays 0.
        for ((&other, distance), from_b) in self.live.iter().zip(&mut self.newest).zip(from_b) {
            let both = *distance + from_b;
            *distance = (both - between) / 2.0;
            triangle[cell(other, a)] = *distance;
            sums[other] -= both - *distance;
        }
        (sums[a], sums[b]) = (self.newest.iter().sum(), f64::NEG_INFINITY);
        self.magnitude = self.magnitude.max(largest_size(&self.newest));
        self.nodes[a] = self.next_node;
        self.next_node += 1;
        branches
    }

    /// Each read down the column misses the cache; in a loop this short, many overlap.
    fn distances_from(&self, slot: usize) -> Vec<f64> {
        let (earlier, later) = self.live.split_at(self.live.partition_point(|&other| other < slot));
        let (row, column) = (self.row(slot), &self.triangle[slot..]);
        let along = earlier.iter().map(|&other| row[other]);
        along.chain(later.iter().map(|&other| column[other * (other + 1) / 2])).collect()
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
        for (row, &old_row) in self.live.iter().enumerate() {
            let (to, from) = (cell(row, 0), cell(old_row, 0));
            for (column, &old_column) in self.live[..=row].iter().enumerate() {
                self.triangle[to + column] = self.triangle[from + old_column];
            }
        }
        self.sums = pick(&self.sums, &self.live);
        self.nodes = pick(&self.nodes, &self.live);
        self.live = (0..self.live.len()).collect();
    }
}

pub(super) fn pick<T: Copy>(values: &[T], slots: &[usize]) -> Vec<T> {
    slots.iter().map(|&slot| values[slot]).collect()
}

fn largest_size(distances: &[f64]) -> f64 {
    distances.iter().map(|distance| distance.abs()).fold(0.0, larger)
}

/// One instruction, where `f64::max` takes several to allow for NaN.
#[inline]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
