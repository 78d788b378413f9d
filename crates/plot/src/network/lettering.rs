//! Writes a network's captions and names so that none hides another.

use super::room::{Patch, Room};
use crate::canvas::{Canvas, Pen, Point};
use crate::layout::spiral;
use crate::text::{Anchor, Font};

/// A caption's lines are broken at about this many characters.
const LINE: usize = 30;
/// Allows for a viewer that lacks Helvetica and takes a wider font.
const ROOMY: f64 = 1.1;

pub(super) struct Lettering {
    markers: Room,
    texts: Room,
    /// In a crowd, a caption may lie on markers.
    is_crowded: bool,
}

impl Lettering {
    pub fn new(points: &[Point], radii: &[f64], is_crowded: bool) -> Self {
        let mut markers = Room::default();
        for (&centre, &radius) in points.iter().zip(radii) {
            markers.take(Patch { centre, half: (radius, radius) });
        }
        Self { markers, texts: Room::default(), is_crowded }
    }

    /// Writes a caption in the best free place near its members, if there is one.
    pub fn caption(&mut self, canvas: &mut Canvas, text: &str, members: &[Point], font: Font) {
        let Some(anchor) = central(members).filter(|_| !text.is_empty()) else { return };
        let (lines, height) = (wrap(text), 1.15 * font.size);
        let half =
            (ROOMY * font.widest(&lines) / 2.0 + 2.0, lines.len() as f64 * height / 2.0 + 2.0);
        // What it costs to hide a marker, in pixels of distance.
        let hiding = if self.is_crowded { 0.3 } else { 150.0 };
        let mut best: Option<(f64, Patch)> = None;
        for [x, y] in (0..if self.is_crowded { 250 } else { 1500 }).map(spiral) {
            let (x, y) = (10.0 * x, 10.0 * y);
            if best.is_some_and(|best| best.0 <= x.hypot(y)) {
                break;
            }
            let patch = Patch { centre: (anchor.0 + x, anchor.1 + y), half };
            if self.texts.clashes(&patch) == 0 {
                let cost = x.hypot(y) + hiding * self.markers.clashes(&patch) as f64;
                best = best.filter(|best| best.0 <= cost).or(Some((cost, patch)));
            }
        }
        let Some((_, patch)) = best else { return };
        self.texts.take(patch);
        let gap = |&point: &Point| distance(point, patch.nearest(point));
        let nearest = members.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(&anchor);
        if gap(nearest) > 1.5 * font.size {
            let pen = Pen { colour: font.colour, ..Pen::GUIDE };
            canvas.line([*nearest, patch.nearest(*nearest)], pen);
        }
        if self.markers.clashes(&patch) > 0 {
            let (Patch { centre: (x, y), .. }, (across, down)) = (patch, half);
            canvas.veil([(x - across, y - down), (x + across, y + down)]);
        }
        let top = patch.centre.1 - (lines.len() - 1) as f64 * height / 2.0;
        for (row, line) in lines.iter().enumerate() {
            canvas.text((patch.centre.0, top + row as f64 * height), line, font);
        }
    }

    /// Writes a name on the first free side of its marker, if there is one.
    pub fn name(&mut self, canvas: &mut Canvas, name: &str, (x, y): Point, radius: f64) {
        const SIDES: [Point; 8] = [
            (1., 0.),
            (0., -1.),
            (0., 1.),
            (-1., 0.),
            (1., -0.8),
            (1., 0.8),
            (-1., -0.8),
            (-1., 0.8),
        ];
        let font = Font { size: 9.0, anchor: Anchor::Middle, colour: "#222", ..Font::SMALL };
        let half = (font.width(name) / 2.0, 0.45 * font.size);
        let reach = (half.0 + radius + 1.0, half.1 + radius + 1.0);
        let places =
            SIDES.map(|to| Patch { centre: (x + to.0 * reach.0, y + to.1 * reach.1), half });
        let is_free = |patch: &Patch| self.texts.clashes(patch) + self.markers.clashes(patch) == 0;
        if let Some(patch) = places.into_iter().find(is_free).filter(|_| !name.is_empty()) {
            self.texts.take(patch);
            canvas.text(patch.centre, name, font);
        }
    }
}

fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

/// The point that is nearest to the median, which a few strays do not move.
pub(super) fn central(points: &[Point]) -> Option<Point> {
    let median = |axis: fn(&Point) -> f64| {
        let mut values: Vec<f64> = points.iter().map(axis).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let middle = (median(|point| point.0)?, median(|point| point.1)?);
    points.iter().copied().min_by(|&a, &b| distance(a, middle).total_cmp(&distance(b, middle)))
}

/// Breaks a text at its line ends, and long lines into even ones.
fn wrap(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let length = paragraph.chars().count();
        let (even, first) = (length / length.div_ceil(LINE).max(1), lines.len());
        for word in paragraph.split(' ') {
            match lines[first..].last_mut() {
                Some(line) if line.chars().count() + word.chars().count() / 2 < even => {
                    *line = format!("{line} {word}");
                }
                _ => lines.push(word.into()),
            }
        }
    }
    lines
}
