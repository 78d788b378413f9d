//! A drawing surface without edges: it tracks what is drawn, and the page is cut to fit.

use std::fmt::Write;

use svg::node::Text;
use svg::node::element::{Circle, Element, Group, Path, Rectangle};
use svg::{Document, Node};

use crate::text::{Anchor, FONTS, Font, printable};

/// In pixels, with y running down.
pub(crate) type Point = (f64, f64);

/// Renderers refuse very long attributes, so long lists of shapes are split into several paths.
const SHAPES_PER_PATH: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pen {
    pub colour: &'static str,
    pub width: f64,
    pub dashes: Option<&'static str>,
}

impl Pen {
    pub const INK: Self = Self { colour: "#222", width: 0.8, dashes: None };
    pub const GRID: Self = Self { colour: "#e6e6e6", width: 0.6, dashes: None };
    pub const GUIDE: Self = Self { colour: "#777", width: 0.8, dashes: Some("3 3") };
}

/// The box around everything drawn, and the origin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Bounds {
    pub fn include(&mut self, (x, y): Point) {
        (self.left, self.right) = (self.left.min(x), self.right.max(x));
        (self.top, self.bottom) = (self.top.min(y), self.bottom.max(y));
    }

    pub fn corners(self) -> [Point; 2] {
        [(self.left, self.top), (self.right, self.bottom)]
    }
}

#[derive(Debug, Default)]
pub(crate) struct Canvas {
    group: Group,
    pub bounds: Bounds,
}

impl Canvas {
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, pen: Pen) {
        self.lines([points], pen);
    }

    pub fn lines(
        &mut self,
        lines: impl IntoIterator<Item = impl IntoIterator<Item = Point>>,
        pen: Pen,
    ) {
        let mut path = Path::new()
            .set("fill", "none")
            .set("stroke", pen.colour)
            .set("stroke-width", pen.width);
        if let Some(dashes) = pen.dashes {
            path.assign("stroke-dasharray", dashes);
        }
        self.paths(lines, &path);
    }

    /// Fills rectangles, each given by opposite corners, without seams between neighbours.
    pub fn boxes(&mut self, boxes: impl IntoIterator<Item = [Point; 2]>, colour: &str) {
        let outlines = boxes.into_iter().map(|[a, b]| [a, (b.0, a.1), b, (a.0, b.1)]);
        self.paths(outlines, &Path::new().set("fill", colour).set("shape-rendering", "crispEdges"));
    }

    /// Pales what lies under a rectangle, so that text can be read on it.
    pub fn veil(&mut self, [a, b]: [Point; 2]) {
        let style = Path::new().set("fill", "#fff").set("fill-opacity", 0.8);
        self.paths([[a, (b.0, a.1), b, (a.0, b.1)]], &style);
    }

    pub fn frame(&mut self, [a, b]: [Point; 2]) {
        self.line([a, (b.0, a.1), b, (a.0, b.1), a], Pen::INK);
    }

    fn paths(
        &mut self,
        shapes: impl IntoIterator<Item = impl IntoIterator<Item = Point>>,
        style: &Path,
    ) {
        let mut shapes = shapes.into_iter().peekable();
        while shapes.peek().is_some() {
            let mut data = String::new();
            for shape in shapes.by_ref().take(SHAPES_PER_PATH) {
                for (index, (x, y)) in shape.into_iter().enumerate() {
                    self.bounds.include((x, y));
                    let command = if index == 0 { 'M' } else { 'L' };
                    let _ = write!(data, "{command}{} {}", round(x), round(y));
                }
            }
            self.group.append(style.clone().set("d", data));
        }
    }

    pub fn dot(&mut self, (x, y): Point, radius: f64, fill: &str, outline: &str) {
        self.bounds.include((x - radius, y - radius));
        self.bounds.include((x + radius, y + radius));
        let circle = Circle::new().set("cx", round(x)).set("cy", round(y)).set("r", radius);
        self.group.append(circle.set("fill", fill).set("stroke", outline));
    }

    /// Stretches a letter's outline, which is 100 by 100, from a top left to a bottom right corner.
    pub fn glyph(&mut self, letter: char, outline: &str, [a, b]: [Point; 2], colour: &str) {
        [a, b].into_iter().for_each(|corner| self.bounds.include(corner));
        let (across, down) = ((b.0 - a.0) / 100.0, (b.1 - a.1) / 100.0);
        let stretch = format!("matrix({across:.4} 0 0 {down:.4} {} {})", round(a.0), round(a.1));
        let path = Path::new().set("aria-label", letter.to_string()).set("d", outline);
        let path = path.set("fill", colour).set("fill-rule", "evenodd");
        self.group.append(path.set("transform", stretch));
    }

    /// Writes one line of text, centred in height on its position.
    pub fn text(&mut self, (x, y): Point, text: &str, font: Font) {
        if text.is_empty() {
            return;
        }
        let (anchor, before) = match font.anchor {
            Anchor::Start => ("start", 0.0),
            Anchor::Middle => ("middle", 0.5),
            Anchor::End => ("end", 1.0),
        };
        let (width, (sin, cos)) = (font.width(text), font.angle.sin_cos());
        let turn = |along, down| (x + along * cos - down * sin, y + along * sin + down * cos);
        for along in [-before * width, (1.0 - before) * width] {
            self.bounds.include(turn(along, -0.6 * font.size));
            self.bounds.include(turn(along, 0.6 * font.size));
        }
        if font.backed {
            let ends = [turn(-before * width, 0.0), turn((1.0 - before) * width, 0.0)];
            self.line(ends, Pen { colour: "#fff", width: 0.85 * font.size, dashes: None });
        }
        // Not all editors honour `dominant-baseline`.
        let baseline = turn(0.0, 0.35 * font.size);
        let (x, y) = (round(baseline.0), round(baseline.1));
        // The crate's own `text` element would pad the name with line breaks.
        let mut element = Element::new("text");
        element.append(Text::new(printable(text)));
        element.assign("x", x);
        element.assign("y", y);
        element.assign("font-size", font.size);
        element.assign("text-anchor", anchor);
        element.assign("fill", font.colour);
        if font.angle != 0.0 {
            element
                .assign("transform", format!("rotate({} {x} {y})", round(font.angle.to_degrees())));
        }
        if font.bold {
            element.assign("font-weight", "bold");
        }
        self.group.append(element);
    }

    /// Writes a title above everything drawn so far.
    pub fn title(&mut self, x: f64, title: &str) {
        self.text((x, self.bounds.top - 10.0), title, Font { bold: true, ..Font::LABEL });
    }

    /// Draws another canvas, magnified, with its origin at a point.
    pub fn place(&mut self, other: Self, (x, y): Point, zoom: f64) {
        for corner in other.bounds.corners() {
            self.bounds.include((x + zoom * corner.0, y + zoom * corner.1));
        }
        let shift = format!("translate({} {}) scale({})", round(x), round(y), round(zoom));
        self.group.append(other.group.set("transform", shift));
    }

    pub fn into_svg(self) -> String {
        const MARGIN: f64 = 8.0;
        let Bounds { left, top, right, bottom } = self.bounds;
        let (x, y) = ((left - MARGIN).floor(), (top - MARGIN).floor());
        let (width, height) = ((right + MARGIN - x).ceil(), (bottom + MARGIN - y).ceil());
        let paper = Rectangle::new().set("x", x).set("y", y).set("fill", "#fff");
        let document = Document::new()
            .set("viewBox", (x, y, width, height))
            .set("width", width)
            .set("height", height)
            .set("font-family", FONTS)
            .set("stroke-linejoin", "round")
            .add(paper.set("width", width).set("height", height))
            .add(self.group);
        format!("{document}\n")
    }
}

fn round(pixels: f64) -> f64 {
    (pixels * 100.0).round() / 100.0 + 0.0
}
