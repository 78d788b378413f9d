use crate::canvas::{Canvas, Pen, Point};
use crate::legend::{Style, Symbol};

/// A named line or set of points in a [`Chart`](crate::Chart).
///
/// Series of one name share a colour and an entry in the legend, as points and the curve fitted to
/// them should. One with an empty name has no entry.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub(crate) name: String,
    mark: Mark,
    points: Vec<Point>,
    /// Vertical strokes: x, low and high.
    intervals: Vec<(f64, f64, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Mark {
    Line,
    Points,
    JoinedPoints,
    Bars {
        width: f64,
        base: f64,
    },
    /// One fills each interval.
    Letters(Vec<char>),
}

impl Series {
    /// A line through `(x, y)` points, in their order.
    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().collect();
        Self { name: name.into(), mark: Mark::Line, points, intervals: Vec::new() }
    }

    /// A marker at each point.
    pub fn points(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { mark: Mark::Points, ..Self::line(name, points) }
    }

    /// Markers joined by a line, as in a learning curve.
    pub fn joined(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { mark: Mark::JoinedPoints, ..Self::line(name, points) }
    }

    /// The graph of a function between two values of x.
    pub fn curve(name: impl Into<String>, from: f64, to: f64, y: impl Fn(f64) -> f64) -> Self {
        let xs = (0..=200).map(|step| f64::from(step) / 200.0).map(|t| from * (1.0 - t) + to * t);
        Self::line(name, xs.map(|x| (x, y(x))))
    }

    pub(crate) fn bars(name: String, points: Vec<Point>, width: f64, base: f64) -> Self {
        Self { mark: Mark::Bars { width, base }, ..Self::line(name, points) }
    }

    pub(crate) fn letters(letters: Vec<(char, (f64, f64, f64))>) -> Self {
        let (letters, intervals) = letters.into_iter().unzip();
        Self { mark: Mark::Letters(letters), intervals, ..Self::line("", []) }
    }

    /// Adds error bars, each as `(x, low, high)`.
    #[must_use]
    pub fn intervals(mut self, intervals: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        self.intervals.extend(intervals);
        self
    }

    /// The points that the axes must reach.
    pub(crate) fn reach(&self) -> impl Iterator<Item = Point> {
        let ends = self.intervals.iter().flat_map(|&(x, low, high)| [(x, low), (x, high)]);
        self.points.iter().copied().chain(ends)
    }

    pub(crate) fn symbols(&self) -> &'static [Symbol] {
        match self.mark {
            Mark::Line => &[Symbol::Line],
            Mark::Points => &[Symbol::Marker],
            Mark::JoinedPoints => &[Symbol::Line, Symbol::Marker],
            Mark::Bars { .. } => &[Symbol::Patch],
            Mark::Letters(_) => &[],
        }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, style: Style, place: impl Fn(Point) -> Point) {
        if let Mark::Letters(letters) = &self.mark {
            for (&letter, &(x, from, to)) in letters.iter().zip(&self.intervals) {
                crate::logo::draw(canvas, letter, [(x - 0.45, from), (x + 0.45, to)].map(&place));
            }
            return;
        }
        let pixels = || self.points.iter().map(|&point| place(point));
        if let Mark::Bars { width, base } = self.mark {
            let bar = |&(x, y): &Point| [(x - width / 2.0, base), (x + width / 2.0, y)].map(&place);
            canvas.boxes(self.points.iter().map(bar), style.colour);
        }
        let strokes =
            self.intervals.iter().map(|&(x, low, high)| [(x, low), (x, high)].map(&place));
        canvas.lines(strokes, Pen { colour: style.colour, ..Pen::INK });
        if self.symbols().contains(&Symbol::Line) && self.points.len() > 1 {
            canvas.line(thinned(pixels()), style.pen());
        }
        let lone_point = self.mark == Mark::Line && self.points.len() == 1;
        if self.symbols().contains(&Symbol::Marker) || lone_point {
            pixels().for_each(|point| style.marker(canvas, point, 2.8));
        }
    }
}

/// Keeps the first, lowest, highest and last of each run of points in a quarter of a pixel's width,
/// which draws the same line: a ROC curve can have millions.
fn thinned(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let points: Vec<_> = points.collect();
    let mut kept = Vec::new();
    for run in points.chunk_by(|a, b| (a.0 * 4.0).floor() == (b.0 * 4.0).floor()) {
        let by_height = |a: &usize, b: &usize| run[*a].1.total_cmp(&run[*b].1);
        let (lowest, highest) =
            ((0..run.len()).min_by(by_height), (0..run.len()).max_by(by_height));
        let mut corners = [Some(0), lowest, highest, Some(run.len() - 1)];
        corners.sort_unstable();
        kept.extend(corners.into_iter().flatten().map(|corner| run[corner]));
    }
    kept.dedup();
    kept
}

#[cfg(test)]
mod tests {
    #[test]
    fn thinning_keeps_a_single_spike() {
        let point = |i: i32| (f64::from(i) / 1e4, if i == 54_321 { 9.0 } else { 0.0 });
        let kept = super::thinned((0..100_000).map(point));
        assert!(kept.len() < 200 && kept.contains(&point(54_321)));
    }
}
