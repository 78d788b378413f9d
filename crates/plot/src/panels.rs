use crate::canvas::{Bounds, Canvas};
use crate::legend::Legend;
use crate::{Chart, Error};

const GAP: f64 = 16.0;

/// Charts in a grid, under one legend: a name has the same colour in all.
///
/// ```
/// use protmetric_plot::{Chart, Panels};
///
/// // The gain in AUC from a sequence space: a panel for each k.
/// let dauc = [
///     [("cos", "b40", -0.02), ("cos", "p250", -0.05), ("gsm", "b40", 0.01)],
///     [("cos", "b40", 0.03), ("cos", "p250", 0.01), ("gsm", "b40", 0.06)],
/// ];
/// let charts = (1..).zip(dauc).map(|(k, bars)| {
///     Chart::bars("DAUC", 0.0, bars).title(format!("k = {k}"))
/// });
/// let svg = Panels::new(2, charts).shared_y().to_svg()?;
/// # Ok::<(), protmetric_plot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Panels {
    columns: usize,
    charts: Vec<Chart>,
    shared_y: bool,
}

impl Panels {
    /// Lays charts out row by row, with this many columns (at least one).
    pub fn new(columns: usize, charts: impl IntoIterator<Item = Chart>) -> Self {
        Self { columns: columns.max(1), charts: charts.into_iter().collect(), shared_y: false }
    }

    /// Makes every y axis reach over the data of all panels, so that heights can be compared.
    #[must_use]
    pub fn shared_y(self) -> Self {
        Self { shared_y: true, ..self }
    }

    /// Draws the panels.
    ///
    /// # Errors
    /// If there is no chart, or one [cannot be drawn](Chart::to_svg).
    pub fn to_svg(&self) -> Result<String, Error> {
        if self.charts.is_empty() {
            return Err(Error::Empty);
        }
        let mut legend = Legend::default();
        self.charts.iter().for_each(|chart| chart.enter(&mut legend));

        // One cell that holds any panel keeps the frames in line.
        let (mut panels, mut cell) = (Vec::new(), Bounds::default());
        for chart in &self.charts {
            let peers = if self.shared_y { &self.charts } else { std::slice::from_ref(chart) };
            let panel =
                chart.draw(&legend, &chart.y_scale(peers.iter().flat_map(Chart::reach))?)?;
            panel.bounds.corners().into_iter().for_each(|corner| cell.include(corner));
            panels.push(panel);
        }
        let (width, height) = (cell.right - cell.left + GAP, cell.bottom - cell.top + GAP);
        let mut canvas = Canvas::default();
        for (index, panel) in panels.into_iter().enumerate() {
            let (row, column) = (index / self.columns, index % self.columns);
            canvas.place(panel, (column as f64 * width, row as f64 * height), 1.0);
        }
        legend.draw(&mut canvas, 0.0);
        Ok(canvas.into_svg())
    }
}
