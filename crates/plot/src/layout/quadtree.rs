//! The Barnes-Hut approximation: a distant group of points pushes as one, from its centre.

/// Cells in depth-first order, so that a walk needs no stack.
pub(super) struct Quadtree(Vec<Cell>);

struct Cell {
    centre: [f64; 2],
    count: f64,
    /// From nearer than the root of this, the cell is seen as its parts.
    reach: f64,
    /// The first cell that is not one of its parts.
    next: usize,
}

impl Quadtree {
    pub fn new(points: &[[f64; 2]]) -> Self {
        let mut tree = Self(Vec::with_capacity(2 * points.len()));
        tree.add(&mut points.to_vec());
        tree
    }

    fn add(&mut self, points: &mut [[f64; 2]]) {
        let (mut low, mut high, mut sum) = ([f64::MAX; 2], [f64::MIN; 2], [0.0; 2]);
        for point in &*points {
            low = [0, 1].map(|axis| low[axis].min(point[axis]));
            high = [0, 1].map(|axis| high[axis].max(point[axis]));
            sum = [0, 1].map(|axis| sum[axis] + point[axis]);
        }
        let (count, side) = (points.len() as f64, (high[0] - low[0]).max(high[1] - low[1]));
        // The force levels off within a distance of 1, so a small cell is as good as a point.
        let reach = if side < 0.02 { 0.0 } else { 2.0 * side * side };
        let own = self.0.len();
        self.0.push(Cell { centre: sum.map(|sum| sum / count), count, reach, next: 0 });
        if reach > 0.0 {
            let middle = [0, 1].map(|axis| low[axis].midpoint(high[axis]));
            let quarters = halves(points, 0, middle[0]).map(|half| halves(half, 1, middle[1]));
            for quarter in quarters.into_iter().flatten().filter(|quarter| !quarter.is_empty()) {
                self.add(quarter);
            }
        }
        self.0[own].next = self.0.len();
    }

    /// With q = 1 / (1 + distance²) to each point: the sum of q² times the gap, and the sum of q.
    pub fn push(&self, here: [f64; 2]) -> ([f64; 2], f64) {
        let (mut force, mut total, mut at) = ([0.0; 2], 0.0, 0);
        while let Some(cell) = self.0.get(at) {
            let gap = [here[0] - cell.centre[0], here[1] - cell.centre[1]];
            let square = gap[0] * gap[0] + gap[1] * gap[1];
            if square < cell.reach {
                at += 1;
                continue;
            }
            let likeness = 1.0 / (1.0 + square);
            let strength = cell.count * likeness * likeness;
            force = [force[0] + strength * gap[0], force[1] + strength * gap[1]];
            (total, at) = (total + cell.count * likeness, cell.next);
        }
        (force, total)
    }
}

/// The points below a value on an axis, and the others.
fn halves(points: &mut [[f64; 2]], axis: usize, middle: f64) -> [&mut [[f64; 2]]; 2] {
    let mut below = 0;
    for at in 0..points.len() {
        points.swap(at, below);
        below += usize::from(points[below][axis] < middle);
    }
    points.split_at_mut(below).into()
}
