use crate::axis::Scale;
use crate::canvas::{Canvas, Pen, Point};
use crate::legend::Legend;
use crate::text::{Anchor, Font};
use crate::{Axis, Error, Series};

const TICK: f64 = 4.0;

/// A chart of lines, points or bars on an x and a y axis.
///
/// ```
/// use protmetric_plot::{Axis, Chart, Series};
///
/// let means = [(0.1, 0.62), (0.3, 0.24), (0.5, 0.11)];
/// let fitted = Chart::new("Sequence similarity", "Functional distance")
///     .series(Series::points("diffusion.7", means))
///     .series(Series::curve("diffusion.7", 0.1, 0.5, |x| (-x / 0.21).exp()));
///
/// let learning = Chart::new(Axis::log("Training positives"), "Mean ROC")
///     .series(Series::joined("mismatch.5.1", [(1.0, 0.6), (4.0, 0.7), (16.0, 0.85)]));
/// # fitted.to_svg()?; learning.to_svg()?;
/// # Ok::<(), protmetric_plot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    title: String,
    x: Axis,
    y: Axis,
    size: Point,
    series: Vec<Series>,
    guides: Vec<[Point; 2]>,
    regions: Vec<[f64; 2]>,
}

impl Chart {
    /// An empty chart.
    pub fn new(x: impl Into<Axis>, y: impl Into<Axis>) -> Self {
        Self {
            title: String::new(),
            x: x.into(),
            y: y.into(),
            size: (320.0, 240.0),
            series: Vec::new(),
            guides: Vec::new(),
            regions: Vec::new(),
        }
    }

    /// Sets the title.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the size of the area between the axes, in pixels; at least 40 each way.
    #[must_use]
    pub fn size(self, width: u16, height: u16) -> Self {
        Self { size: (width.max(40).into(), height.max(40).into()), ..self }
    }

    /// Adds a series, on top of the earlier ones.
    #[must_use]
    pub fn series(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Adds a dashed line for reference.
    #[must_use]
    pub fn guide(mut self, from: (f64, f64), to: (f64, f64)) -> Self {
        self.guides.push([from, to]);
        self
    }

    /// Shades the chart between two values of x.
    #[must_use]
    pub fn region(mut self, from: f64, to: f64) -> Self {
        self.regions.push([from, to]);
        self
    }

    /// Draws the chart.
    ///
    /// # Errors
    /// If there is no point, or a value has no place on its axis.
    pub fn to_svg(&self) -> Result<String, Error> {
        let mut legend = Legend::default();
        self.enter(&mut legend);
        let mut canvas = self.draw(&legend, &self.y_scale(self.reach())?)?;
        legend.draw(&mut canvas, 0.0);
        Ok(canvas.into_svg())
    }

    pub(crate) fn enter<'a>(&'a self, legend: &mut Legend<'a>) {
        for series in &self.series {
            series.symbols().iter().for_each(|&symbol| legend.enter(&series.name, symbol));
        }
    }

    /// The points that the axes must reach, each with its owner's name.
    pub(crate) fn reach(&self) -> impl Iterator<Item = (&str, Point)> {
        let guides = self.guides.iter().flatten().map(|&point| ("guide", point));
        let data = self.series.iter().flat_map(|s| s.reach().map(|point| (s.name.as_str(), point)));
        data.chain(guides)
    }

    pub(crate) fn y_scale<'a>(
        &'a self,
        reach: impl Iterator<Item = (&'a str, Point)>,
    ) -> Result<Scale, Error> {
        self.y.scale(reach.map(|(name, (_, y))| (name, y)), (self.size.1 / 32.0).clamp(4.0, 8.0))
    }

    /// Draws all but the legend, with the origin at the frame's top left corner.
    pub(crate) fn draw(&self, legend: &Legend, y: &Scale) -> Result<Canvas, Error> {
        if self.series.iter().all(|series| series.reach().next().is_none()) {
            return Err(Error::Empty);
        }
        let (width, height) = self.size;
        let ends = self.regions.iter().flatten().map(|&end| ("region", end));
        let xs = self.reach().map(|(name, (x, _))| (name, x)).chain(ends);
        let x = self.x.scale(xs, (width / 45.0).clamp(4.0, 12.0))?;
        let (across, down) = (|at| x.share(at) * width, |at| (1.0 - y.share(at)) * height);
        let place = |(x, y): Point| (across(x), down(y));

        let mut canvas = Canvas::default();
        let shade = |&[from, to]: &[f64; 2]| [(across(from), 0.0), (across(to), height)];
        canvas.boxes(self.regions.iter().map(shade), "#fde7b8");
        let level = |from, to| y.ticks.iter().map(move |t| [(from, down(t.0)), (to, down(t.0))]);
        canvas.lines(level(0.0, width), Pen::GRID);
        canvas.lines(self.guides.iter().map(|guide| guide.map(place)), Pen::GUIDE);
        canvas.frame([(0.0, 0.0), self.size]);
        for series in &self.series {
            series.draw(&mut canvas, legend.series_style(&series.name), place);
        }

        canvas.lines(level(-TICK, 0.0), Pen::INK);
        for (at, text) in &y.ticks {
            canvas.text((-TICK - 3.0, down(*at)), text, Font::SMALL.anchored(Anchor::End));
        }
        let beside = (canvas.bounds.left - 10.0, height / 2.0);
        canvas.text(beside, &self.y.label, Font::LABEL.turned(-90.0));
        self.draw_x_axis(&mut canvas, &x);
        canvas.title(width / 2.0, &self.title);
        Ok(canvas)
    }

    fn draw_x_axis(&self, canvas: &mut Canvas, x: &Scale) {
        let (width, height) = self.size;
        let ticks: Vec<_> = x.ticks.iter().map(|(at, text)| (x.share(*at) * width, text)).collect();
        let crowded = ticks.array_windows().any(|[a, b]| {
            (Font::SMALL.width(a.1) + Font::SMALL.width(b.1)) / 2.0 + 3.0 > b.0 - a.0
        });
        let font = match crowded {
            true => Font::SMALL.anchored(Anchor::End).turned(-45.0),
            false => Font::SMALL.anchored(Anchor::Middle),
        };
        canvas.lines(ticks.iter().map(|&(at, _)| [(at, height), (at, height + TICK)]), Pen::INK);
        for (at, text) in ticks {
            canvas.text((at, height + TICK + 8.0), text, font);
        }
        canvas.text((width / 2.0, canvas.bounds.bottom + 10.0), &self.x.label, Font::LABEL);
    }
}
