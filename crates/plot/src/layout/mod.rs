//! Places a graph's nodes in the plane.

mod quadtree;

use std::collections::HashMap;

use rayon::prelude::*;

use self::quadtree::Quadtree;
use crate::Error;

/// The rounds in which links pull [`EXAGGERATION`] times too hard, so that clusters gather.
const EARLY_ROUNDS: usize = 120;
const EXAGGERATION: f64 = 6.0;
const ROUNDS: usize = 320;
/// The mean distance of n nodes from the centre, over √n. Packed edge to edge, they would have 0.35.
const LOOSENESS: f64 = 0.62;
const GOLDEN_ANGLE: f64 = 2.399_963;

/// Places nodes so that linked ones lie close, by t-SNE on the weighted `(node, node, weight)` links.
///
/// The points are centred on 0, and each is about 1 or more from the next. Only nearness has a
/// meaning: the axes and the gaps between clusters have none. The same links give the same points,
/// in time n log n.
///
/// ```
/// let links = [(0, 1, 1.0), (1, 2, 1.0), (0, 2, 1.0), (3, 4, 1.0), (2, 3, 0.1)];
/// let points = protmetric_plot::layout(5, &links)?;
/// let apart = |a: usize, b: usize| (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]);
/// assert!(apart(0, 1) < apart(0, 4));
/// # Ok::<(), protmetric_plot::Error>(())
/// ```
///
/// # Errors
/// If a link leads to no node, or its weight is negative or not finite.
pub fn layout(nodes: usize, links: &[(usize, usize, f64)]) -> Result<Vec<[f64; 2]>, Error> {
    let mut neighbours = vec![Vec::new(); nodes];
    for &(a, b, weight) in links {
        if a.max(b) >= nodes {
            return Err(Error::NoSuchNode { node: a.max(b), nodes });
        } else if !(0.0..=1e100).contains(&weight) {
            return Err(Error::Value { owner: format!("the link of {a} and {b}"), value: weight });
        } else if a != b && weight > 0.0 {
            neighbours[a].push((b, weight));
            neighbours[b].push((a, weight));
        }
    }
    // Every node pulls alike, however many links it has.
    let totals: Vec<f64> = neighbours.iter().map(|own| own.iter().map(|n| n.1).sum()).collect();
    for (own, total) in neighbours.iter_mut().zip(&totals) {
        own.iter_mut().for_each(|(to, weight)| *weight *= 0.5 / total + 0.5 / totals[*to]);
    }
    let mut points = descend(&neighbours);
    standardise(&mut points);
    separate(&mut points);
    Ok(points)
}

/// The point of a sunflower's spiral, on which neighbours are about 1 apart.
pub(crate) fn spiral(rank: usize) -> [f64; 2] {
    let (radius, (sin, cos)) =
        (0.55 * (rank as f64).sqrt(), (rank as f64 * GOLDEN_ANGLE).sin_cos());
    [radius * cos, radius * sin]
}

/// Gradient descent with momentum (van der Maaten 2014).
fn descend(neighbours: &[Vec<(usize, f64)>]) -> Vec<[f64; 2]> {
    let count = neighbours.len() as f64;
    let start = |node| spiral(node).map(|x| 0.01 * x / count.sqrt());
    let mut points: Vec<_> = (0..neighbours.len()).map(start).collect();
    let mut speeds = vec![[0.0; 2]; points.len()];
    for round in 0..ROUNDS * usize::from(points.len() > 1) {
        let (pull, momentum) = if round < EARLY_ROUNDS { (EXAGGERATION, 0.7) } else { (1.0, 0.9) };
        let tree = Quadtree::new(&points);
        let pushes: Vec<_> = points.par_iter().with_min_len(256).map(|&at| tree.push(at)).collect();
        // Each point has met itself, with a likeness of 1.
        let total = pushes.iter().map(|push| push.1 - 1.0).sum::<f64>().max(1e-9);
        let nodes = speeds.par_iter_mut().zip(&points).zip(neighbours).zip(pushes);
        nodes.with_min_len(256).for_each(|(((speed, here), own), (push, _))| {
            let mut force = push.map(|push| push * count / total / pull);
            for &(other, weight) in own {
                let gap = [points[other][0] - here[0], points[other][1] - here[1]];
                let strength = weight / (1.0 + gap[0] * gap[0] + gap[1] * gap[1]);
                force = [force[0] + strength * gap[0], force[1] + strength * gap[1]];
            }
            *speed = [0, 1].map(|axis| momentum * speed[axis] + force[axis]);
        });
        for (point, speed) in points.iter_mut().zip(&speeds) {
            *point = [point[0] + speed[0], point[1] + speed[1]];
        }
    }
    points
}

/// Centres the points, gives them an area in proportion to their number, and reins in those that
/// no link holds.
fn standardise(points: &mut [[f64; 2]]) {
    let count = points.len() as f64;
    let mean = [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / count);
    let radius = |point: &[f64; 2]| (point[0] - mean[0]).hypot(point[1] - mean[1]);
    let usual = (points.iter().map(radius).sum::<f64>() / count).max(f64::MIN_POSITIVE);
    for point in points {
        let own = radius(point) / usual;
        let reined = if own > 1.4 { (1.4 + 0.4 * (own - 1.4).tanh()) / own } else { 1.0 };
        let scale = reined * LOOSENESS * count.sqrt() / usual;
        *point = [0, 1].map(|axis| (point[axis] - mean[axis]) * scale);
    }
}

/// Pushes apart the points that are less than 1 from each other.
fn separate(points: &mut [[f64; 2]]) {
    const MOST_ROUNDS: usize = 100;
    // A clique shrinks to a dot or a dash, and must swell in both directions.
    for (node, point) in points.iter_mut().enumerate() {
        let (sin, cos) = (node as f64 * GOLDEN_ANGLE).sin_cos();
        *point = [point[0] + 0.2 * cos, point[1] + 0.2 * sin];
    }
    for _ in 0..MOST_ROUNDS {
        let (mut cells, mut deepest) = (HashMap::<[i32; 2], Vec<usize>>::new(), 0.0);
        for node in 0..points.len() {
            let [column, row] = points[node].map(|x| x.floor() as i32);
            let around = (0..9).map(|step| [column - 1 + step % 3, row - 1 + step / 3]);
            for &other in around.filter_map(|cell| cells.get(&cell)).flatten() {
                let gap = [0, 1].map(|axis| points[node][axis] - points[other][axis]);
                let length = (gap[0] * gap[0] + gap[1] * gap[1]).sqrt();
                if length > 0.0 && length < 1.0 {
                    deepest = f64::max(deepest, 1.0 - length);
                    for (axis, gap) in gap.into_iter().enumerate() {
                        let shift = 0.6 * (1.0 - length) * gap / length;
                        points[node][axis] += shift;
                        points[other][axis] -= shift;
                    }
                }
            }
            cells.entry([column, row]).or_default().push(node);
        }
        if deepest < 0.1 {
            return;
        }
    }
}
