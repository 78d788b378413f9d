use std::f64::consts::TAU;

use super::layout::{Layout, Spot};
use crate::canvas::{Canvas, Point};
use crate::text::{Anchor, Font};

/// The room for one leaf.
const PITCH: f64 = 12.0;

/// Turns depths and rows into pixels.
pub(super) struct Page {
    /// The pixels before depth 0, and from there to depth 1.
    start: f64,
    pub length: f64,
    /// The angle from one row to the next, in a circle.
    turn: Option<f64>,
}

impl Page {
    pub fn new(layout: &Layout, circular: bool) -> Self {
        // Each level needs room for a support.
        let levels = layout.spots.iter().map(|spot| spot.height).max().unwrap_or(0);
        let length = (levels as f64 * 18.0).clamp(300.0, 900.0);
        if !circular {
            return Self { start: 0.0, length, turn: None };
        }
        // Even the shallowest leaf must lie far enough out to have room for its name.
        let turn = TAU / (layout.leaves + 1.0);
        let leaves = layout.spots.iter().filter(|spot| spot.height == 0);
        let shallowest = leaves.map(|spot| spot.depth).fold(1.0, f64::min);
        let radius = PITCH * 0.9 / turn;
        let length = (radius * 0.9).max(220.0);
        Self { start: (radius - shallowest * length).max(8.0), length, turn: Some(turn) }
    }

    pub fn reach(&self, spot: &Spot) -> f64 {
        self.start + spot.depth * self.length
    }

    pub fn point(&self, reach: f64, row: f64) -> Point {
        match self.turn {
            None => (reach, row * PITCH),
            Some(turn) => (reach * (row * turn).cos(), reach * (row * turn).sin()),
        }
    }

    /// Across from the parent, in steps short enough to pass for an arc, then out to the child.
    pub fn branch(&self, parent: &Spot, child: &Spot) -> impl Iterator<Item = Point> {
        let (rows, reach) = (child.row - parent.row, self.reach(parent));
        let steps = self.turn.map_or(1.0, |turn| (rows.abs() * turn * 40.0).floor() + 1.0);
        let row = move |step| parent.row + rows * f64::from(step) / steps;
        let across = (0..=steps as u32).map(move |step| self.point(reach, row(step)));
        across.chain([self.point(self.reach(child), child.row)])
    }

    /// Writes upright text along a node's branch, leading away from the node.
    pub fn write(
        &self,
        canvas: &mut Canvas,
        spot: &Spot,
        (out, down): Point,
        text: &str,
        font: Font,
    ) {
        let angle = self.turn.map_or(0.0, |turn| spot.row * turn);
        let flipped = angle.cos() < 0.0;
        let angle = if flipped { angle - TAU / 2.0 } else { angle };
        let anchor = if flipped == (out < 0.0) { Anchor::Start } else { Anchor::End };
        let (x, y) = self.point(self.reach(spot) + out, spot.row);
        let at = (x - down * angle.sin(), y + down * angle.cos());
        canvas.text(at, text, Font { angle, anchor, ..font });
    }
}
