//! Gives each name a style, and draws the key.

use std::collections::HashMap;

use crate::canvas::{Canvas, Pen, Point};
use crate::text::Font;

/// Those that colour-blind readers can tell apart best come first; all are dark enough for text.
const COLOURS: [&str; 12] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255",
    "#999933", "#444444", "#8c564b", "#9b51e0",
];
const DASHES: [Option<&str>; 4] = [None, Some("6 2"), Some("2 2"), Some("6 2 2 2")];
const ROW: f64 = 15.0;

/// A colour, and which time round the palette it comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub colour: &'static str,
    lap: usize,
}

impl Style {
    pub const UNNAMED: Self = Self { colour: "#888", lap: 0 };
    pub const FAINT: Self = Self { colour: "#bbb", lap: 0 };

    fn nth(n: usize) -> Self {
        Self { colour: COLOURS[n % COLOURS.len()], lap: n / COLOURS.len() }
    }

    /// A colour for each of some groups of points, by their centres. Once the colours run out, a
    /// group takes the one that is used farthest from it.
    pub fn apart(centres: impl IntoIterator<Item = Point>) -> Vec<Self> {
        let mut users = vec![Vec::<Point>::new(); COLOURS.len()];
        let choose = |(x, y): Point| {
            let gap = |colour: &usize| {
                users[*colour].iter().map(|at| (at.0 - x).hypot(at.1 - y)).fold(f64::MAX, f64::min)
            };
            let colour = (0..COLOURS.len()).min_by(|a, b| gap(b).total_cmp(&gap(a))).unwrap_or(0);
            users[colour].push((x, y));
            Self::nth(colour)
        };
        centres.into_iter().map(choose).collect()
    }

    pub fn pen(self) -> Pen {
        Pen { colour: self.colour, width: 1.5, dashes: DASHES[self.lap % DASHES.len()] }
    }

    /// Draws a disc, or after the first lap a ring, a square or a frame.
    pub fn marker(self, canvas: &mut Canvas, (x, y): Point, radius: f64) {
        let square = |half: f64| [[(x - half, y - half), (x + half, y + half)]];
        match self.lap % 4 {
            0 => canvas.dot((x, y), radius, self.colour, "none"),
            1 => canvas.dot((x, y), radius - 0.5, "#fff", self.colour),
            2 => canvas.boxes(square(radius), self.colour),
            _ => {
                canvas.boxes(square(radius), self.colour);
                canvas.boxes(square(radius - 1.0), "#fff");
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Symbol {
    Line,
    Marker,
    Patch,
}

#[derive(Debug, Default)]
pub(crate) struct Legend<'a> {
    entries: Vec<(&'a str, Vec<Symbol>)>,
    positions: HashMap<&'a str, usize>,
}

impl<'a> Legend<'a> {
    /// A marker for each label, sorted so that colours match between figures.
    pub fn of_labels(labels: impl IntoIterator<Item = &'a str>) -> Self {
        let mut labels: Vec<_> = labels.into_iter().collect();
        labels.sort_by_cached_key(|&label| (natural_order(label), label));
        let mut legend = Self::default();
        for label in labels {
            legend.enter(label, Symbol::Marker);
        }
        legend
    }

    /// Lists a name, unless it is empty.
    pub fn enter(&mut self, name: &'a str, symbol: Symbol) {
        if name.is_empty() {
            return;
        }
        let position = *self.positions.entry(name).or_insert(self.entries.len());
        match self.entries.get_mut(position) {
            Some((_, symbols)) if symbols.contains(&symbol) => {}
            Some((_, symbols)) => symbols.push(symbol),
            None => self.entries.push((name, vec![symbol])),
        }
    }

    /// Ends a key that has entries with what grey markers stand for.
    pub fn with_rest(mut self, name: &'a str) -> Self {
        if !self.entries.is_empty() && !self.positions.contains_key(name) {
            self.entries.push((name, vec![Symbol::Marker]));
        }
        self
    }

    pub fn style(&self, name: &str) -> Option<Style> {
        self.positions.get(name).copied().map(Style::nth)
    }

    /// The style of a series: one without a name is grey among named ones.
    pub fn series_style(&self, name: &str) -> Style {
        let plain = if self.entries.is_empty() { Style::nth(0) } else { Style::UNNAMED };
        self.style(name).unwrap_or(plain)
    }

    /// Draws the key from `top` down, to the right of all else, in as many columns as it needs.
    pub fn draw(&self, figure: &mut Canvas, top: f64) {
        // A wide figure will be shrunk to fit its page, and its key must stay legible.
        let zoom = ((figure.bounds.right - figure.bounds.left) / 1100.0).max(1.0);
        let rows = (((figure.bounds.bottom - top) / (ROW * zoom)) as usize).max(16);
        let mut key = Canvas::default();
        let canvas = &mut key;
        for column in self.entries.chunks(rows) {
            let x = canvas.bounds.right + 20.0;
            for (row, (name, symbols)) in column.iter().enumerate() {
                let y = (row as f64 + 0.5) * ROW;
                let style = self.series_style(name);
                for symbol in symbols {
                    match symbol {
                        Symbol::Line => canvas.line([(x - 9.0, y), (x + 9.0, y)], style.pen()),
                        Symbol::Marker => style.marker(canvas, (x, y), 3.5),
                        Symbol::Patch => {
                            canvas.boxes([[(x - 5.0, y - 5.0), (x + 5.0, y + 5.0)]], style.colour);
                        }
                    }
                }
                canvas.text((x + 13.0, y), name, Font::SMALL);
            }
        }
        figure.place(key, (figure.bounds.right, top), zoom);
    }
}

/// A key by which `a.2` comes before `a.10`.
fn natural_order(label: &str) -> Vec<(usize, &[u8])> {
    let parts = label.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    parts
        .map(|part| (if part[0].is_ascii_digit() { part.len() } else { usize::MAX }, part))
        .collect()
}
