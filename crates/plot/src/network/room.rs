//! Finds room for text among what is drawn.

use std::collections::HashMap;

use crate::canvas::Point;

/// A rectangle, by its centre and half its width and height.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub centre: Point,
    pub half: Point,
}

impl Patch {
    fn overlaps(&self, other: &Self) -> bool {
        (self.centre.0 - other.centre.0).abs() < self.half.0 + other.half.0
            && (self.centre.1 - other.centre.1).abs() < self.half.1 + other.half.1
    }

    /// Its point that is nearest to another.
    pub fn nearest(&self, (x, y): Point) -> Point {
        let (centre, half) = (self.centre, self.half);
        (
            x.clamp(centre.0 - half.0, centre.0 + half.0),
            y.clamp(centre.1 - half.1, centre.1 + half.1),
        )
    }

    fn cells(&self) -> impl Iterator<Item = (i64, i64)> + use<> {
        const SIDE: f64 = 40.0;
        let span = |centre: f64, half: f64| {
            ((centre - half) / SIDE).floor() as i64..=((centre + half) / SIDE).floor() as i64
        };
        let rows = span(self.centre.1, self.half.1);
        span(self.centre.0, self.half.0).flat_map(move |x| rows.clone().map(move |y| (x, y)))
    }
}

/// The patches that are taken, by the cells of a grid that they touch.
#[derive(Debug, Default)]
pub(super) struct Room(HashMap<(i64, i64), Vec<Patch>>);

impl Room {
    pub fn take(&mut self, patch: Patch) {
        patch.cells().for_each(|cell| self.0.entry(cell).or_default().push(patch));
    }

    /// About how many taken patches one overlaps, and 0 only if none.
    pub fn clashes(&self, patch: &Patch) -> usize {
        let near = patch.cells().filter_map(|cell| self.0.get(&cell)).flatten();
        near.filter(|other| other.overlaps(patch)).count()
    }
}
