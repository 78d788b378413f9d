use crate::axis::Scale;
use crate::canvas::{Canvas, Pen, Point};
use crate::error::{Error, count, drawable};
use crate::legend::Legend;
use crate::text::{Anchor, Font};

/// Beyond so many rows or columns, neighbours are averaged into one cell.
const MOST_CELLS: usize = 375;
/// Beyond so many rows or columns, names could not be read on a page.
const MOST_NAMES: usize = 150;
const SHADES: usize = 64;
const NO_VALUE: &str = "#ccc";

/// A heat map: a matrix drawn as coloured cells.
///
/// Names are shown for up to 150 rows or columns; beyond that the labels' colours tell them apart.
/// Beyond 375, each cell is the mean of a block. NaN and infinite values are grey and enter neither
/// the means nor the colour scale. Nor does the diagonal of [one collection](Self::square) set the
/// scale: a zero there would leave `gdis`, whose values crowd just above 2, in a single colour.
///
/// ```
/// use protmetric_plot::HeatMap;
///
/// let distances = [[0.0, 0.2, 0.7], [0.2, 0.0, 0.6], [0.7, 0.6, 0.0]];
/// let svg = HeatMap::square(["a", "b", "c"], |row, column| distances[row][column])
///     .labels(["globin", "globin", "kinase"])
///     .quantity("cos.2")
///     .to_svg()?;
/// # Ok::<(), protmetric_plot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct HeatMap {
    rows: Side,
    columns: Side,
    cells: Vec<f64>,
    /// Whether the diagonal holds items against themselves.
    square: bool,
    labels: Option<Vec<String>>,
    quantity: String,
    title: String,
}

impl HeatMap {
    /// A map with these names for its rows and columns. `value` is called once for each cell.
    pub fn new(
        rows: impl IntoIterator<Item = impl Into<String>>,
        columns: impl IntoIterator<Item = impl Into<String>>,
        value: impl Fn(usize, usize) -> f64,
    ) -> Self {
        Self::of(Side::new(rows), Side::new(columns), false, value)
    }

    /// A map of items against themselves, such as a distance matrix.
    pub fn square(
        names: impl IntoIterator<Item = impl Into<String>>,
        value: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let side = Side::new(names);
        Self::of(side.clone(), side, true, value)
    }

    fn of(rows: Side, columns: Side, square: bool, value: impl Fn(usize, usize) -> f64) -> Self {
        let mut sums = vec![(0.0, 0.0); rows.cells() * columns.cells()];
        for row in 0..rows.names.len() {
            let sums = &mut sums[rows.cell(row) * columns.cells()..];
            for column in 0..columns.names.len() {
                let value = value(row, column);
                if value.is_finite() {
                    let (sum, count) = &mut sums[columns.cell(column)];
                    (*sum, *count) = (*sum + value, *count + 1.0);
                }
            }
        }
        let cells = sums.into_iter().map(|(sum, count)| sum / count).collect();
        let (quantity, title) = Default::default();
        Self { rows, columns, cells, square, labels: None, quantity, title }
    }

    /// Colours a strip beside the rows by label. An empty label is none.
    #[must_use]
    pub fn labels(self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { labels: Some(labels.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets the title of the colour scale.
    #[must_use]
    pub fn quantity(self, quantity: impl Into<String>) -> Self {
        Self { quantity: quantity.into(), ..self }
    }

    /// Sets the title.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Draws the map.
    ///
    /// # Errors
    /// If no value is finite, one is beyond ±10³⁰⁰, or the labels are not one for each row.
    pub fn to_svg(&self) -> Result<String, Error> {
        let scale = self.scale()?;
        let (width, height) = (self.columns.pixels(), self.rows.pixels());
        let mut canvas = Canvas::default();
        self.draw_cells(&mut canvas, &scale);
        canvas.frame([(0.0, 0.0), (width, height)]);

        let legend = Legend::of_labels(self.labels.iter().flatten().map(String::as_str));
        if let Some(labels) = &self.labels {
            count("labels", self.rows.names.len(), labels.len())?;
            let (mut top, pitch) = (0.0, height / labels.len() as f64);
            for run in labels.chunk_by(|a, b| a == b) {
                let bottom = top + run.len() as f64 * pitch;
                let colour = legend.style(&run[0]).map_or("none", |style| style.colour);
                canvas.boxes([[(-10.0, top), (-3.0, bottom)]], colour);
                top = bottom;
            }
        }
        let (left, font) = (canvas.bounds.left - 4.0, Font::SMALL.anchored(Anchor::End));
        for (y, name) in self.rows.shown_names() {
            canvas.text((left, y), name, font);
        }
        for (x, name) in self.columns.shown_names() {
            canvas.text((x, height + 4.0), name, font.turned(-90.0));
        }
        canvas.title(width / 2.0, &self.title);
        self.draw_colour_bar(&mut canvas, &scale, (width + 16.0, height.clamp(100.0, 220.0)));
        legend.draw(&mut canvas, 0.0);
        Ok(canvas.into_svg())
    }

    fn scale(&self) -> Result<Scale, Error> {
        let range = |diagonal: bool| {
            let cells = self.cells.iter().enumerate().filter(|(_, value)| !value.is_nan());
            let cells = cells.filter(|(at, _)| diagonal || at % (self.columns.cells() + 1) != 0);
            cells.map(|(_, &v)| (v, v)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        };
        let varied = range(!self.square).filter(|(low, high)| low < high);
        let (low, high) = varied.or_else(|| range(true)).ok_or(Error::Empty)?;
        let check = |end| drawable(end, || "the matrix".into());
        Ok(Scale::linear(check(low)?, check(high)?, 6.0, 0.0, true))
    }

    /// One path for each shade, with runs of equal cells joined, keeps the file small.
    fn draw_cells(&self, canvas: &mut Canvas, scale: &Scale) {
        let shade = |value: f64| match value.is_nan() {
            true => SHADES,
            false => ((scale.share(value) * SHADES as f64) as usize).min(SHADES - 1),
        };
        let mut boxes = vec![Vec::new(); SHADES + 1];
        for (row, cells) in self.cells.chunks(self.columns.cells()).enumerate() {
            let corner = |row, column| (self.columns.edge(column), self.rows.edge(row));
            let mut column = 0;
            for run in cells.chunk_by(|&a, &b| shade(a) == shade(b)) {
                boxes[shade(run[0])]
                    .push([corner(row, column), corner(row + 1, column + run.len())]);
                column += run.len();
            }
        }
        for (shade, boxes) in boxes.into_iter().enumerate() {
            canvas.boxes(boxes, &colour(shade));
        }
    }

    fn draw_colour_bar(&self, canvas: &mut Canvas, scale: &Scale, (left, height): Point) {
        let (right, y) = (left + 12.0, |share: f64| (1.0 - share) * height);
        for shade in 0..SHADES {
            let [from, to] = [shade, shade + 1].map(|edge| y(edge as f64 / SHADES as f64));
            canvas.boxes([[(left, from), (right, to)]], &colour(shade));
        }
        canvas.frame([(left, 0.0), (right, height)]);
        for (at, text) in &scale.ticks {
            let y = y(scale.share(*at));
            canvas.line([(right, y), (right + 3.0, y)], Pen::INK);
            canvas.text((right + 6.0, y), text, Font::SMALL);
        }
        let beside = right + 18.0 + Font::SMALL.widest(scale.ticks.iter().map(|tick| &tick.1));
        canvas.text((beside, height / 2.0), &self.quantity, Font::LABEL.turned(-90.0));
        if self.cells.iter().any(|value| value.is_nan()) {
            canvas.boxes([[(left, height + 10.0), (right, height + 22.0)]], NO_VALUE);
            canvas.text((right + 6.0, height + 16.0), "not finite", Font::SMALL);
        }
    }
}

fn colour(shade: usize) -> String {
    match shade {
        SHADES => NO_VALUE.into(),
        _ => format!("#{:x}", colorous::VIRIDIS.eval_rational(shade, SHADES)),
    }
}

/// The rows, or the columns.
#[derive(Clone, Debug, PartialEq)]
struct Side {
    names: Vec<String>,
}

impl Side {
    fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: names.into_iter().map(Into::into).collect() }
    }

    fn cells(&self) -> usize {
        self.names.len().min(MOST_CELLS)
    }

    fn cell(&self, item: usize) -> usize {
        item * self.cells() / self.names.len()
    }

    fn pixels(&self) -> f64 {
        match self.names.len() {
            items @ ..=MOST_NAMES => items as f64 * (300 / items.max(1)).clamp(11, 30) as f64,
            _ => (self.cells() * (750 / self.cells())) as f64,
        }
    }

    fn edge(&self, cell: usize) -> f64 {
        self.pixels() * cell as f64 / self.cells() as f64
    }

    fn shown_names(&self) -> impl Iterator<Item = (f64, &String)> {
        let shown = if self.names.len() <= MOST_NAMES { &self.names[..] } else { &[] };
        let middle = |cell| self.edge(cell).midpoint(self.edge(cell + 1));
        (0..shown.len()).map(middle).zip(shown)
    }
}
