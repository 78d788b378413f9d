//! Places a graph's nodes: edges pull, nodes push, and the components are packed in rows.

use std::collections::BTreeMap;

use protmetric_pairwise::Clusters;

use crate::canvas::{Bounds, Point};

const ROUNDS: usize = 200;
/// The pull to the centre, without which loosely joined clusters drift apart and shrink to dots.
const GRAVITY: f64 = 0.12;
/// In a larger component each node is pushed by a changing sample of about this many others.
const SAMPLE: usize = 256;
/// The pixels between neighbouring components, and roughly between nodes.
const SPACING: f64 = 14.0;

pub(crate) fn positions(nodes: usize, edges: &[(usize, usize)]) -> Vec<Point> {
    let mut neighbours = vec![Vec::new(); nodes];
    for &(a, b) in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut points = vec![(0.0, 0.0); nodes];
    let mut components = BTreeMap::<usize, Vec<usize>>::new();
    for (node, number) in Clusters::components(nodes, edges.iter().copied()).into_iter().enumerate()
    {
        components.entry(number).or_default().push(node);
    }
    let mut boxes: Vec<_> = (components.into_values())
        .map(|members| {
            relax(&members, &neighbours, &mut points);
            (fit(&members, &mut points), members)
        })
        .collect();

    boxes.sort_by(|(a, _), (b, _)| b.1.total_cmp(&a.1));
    let area: f64 = boxes.iter().map(|(size, _)| size.0 * size.1).sum();
    let page = boxes.iter().map(|(size, _)| size.0).fold((area * 1.4).sqrt(), f64::max);
    let (mut x, mut y, mut bottom) = (0.0, 0.0, 0.0f64);
    for ((width, height), members) in boxes {
        if x + width > page {
            (x, y) = (0.0, bottom);
        }
        members.iter().for_each(|&node| points[node] = (points[node].0 + x, points[node].1 + y));
        (x, bottom) = (x + width, bottom.max(y + height));
    }
    points
}

/// Nodes push in proportion to their degrees, which keeps dense clusters from collapsing.
fn relax(members: &[usize], neighbours: &[Vec<usize>], points: &mut [Point]) {
    let mass = |node: usize| neighbours[node].len() as f64 + 1.0;
    let radius = members.iter().map(|&node| mass(node)).sum::<f64>().sqrt();
    for (rank, &node) in members.iter().enumerate() {
        // A sunflower spiral: even, and no two nodes together.
        let (out, angle) =
            (radius * (rank as f64 / members.len() as f64).sqrt(), rank as f64 * 2.4);
        points[node] = (out * angle.cos(), out * angle.sin());
    }
    let stride = members.len().div_ceil(SAMPLE);
    for round in 0..ROUNDS {
        let left = 1.0 - round as f64 / ROUNDS as f64;
        // Weak pushes at first let clusters gather before they block each other.
        let push = stride as f64 * (4.0 * (1.0 - left)).clamp(0.05, 1.0);
        for &node in members {
            let (x, y) = points[node];
            let (mut dx, mut dy) = (-GRAVITY * x, -GRAVITY * y);
            for &other in members.iter().skip(round % stride).step_by(stride) {
                let (ax, ay) = (x - points[other].0, y - points[other].1);
                let force = push * mass(other) / (ax * ax + ay * ay + 0.01);
                (dx, dy) = (dx + ax * force, dy + ay * force);
            }
            for &other in &neighbours[node] {
                dx += (points[other].0 - x) / mass(node);
                dy += (points[other].1 - y) / mass(node);
            }
            let step = (radius * left * left / dx.hypot(dy)).min(left.max(0.3));
            points[node] = (x + dx * step, y + dy * step);
        }
    }
}

/// Scales a component to an area in proportion to its nodes, moves it to the origin, and gives the
/// size of its box.
fn fit(members: &[usize], points: &mut [Point]) -> Point {
    let (first, mut bounds) = (points[members[0]], Bounds::default());
    for &node in members {
        points[node] = (points[node].0 - first.0, points[node].1 - first.1);
        bounds.include(points[node]);
    }
    let (width, height) = (bounds.right - bounds.left, bounds.bottom - bounds.top);
    let side = 1.6 * SPACING * ((members.len() as f64).sqrt() - 1.0) + SPACING / 2.0;
    let scale = side / width.max(height).max(1e-9);
    for &node in members {
        points[node] =
            ((points[node].0 - bounds.left) * scale, (points[node].1 - bounds.top) * scale);
    }
    (width * scale + SPACING, height * scale + SPACING)
}
