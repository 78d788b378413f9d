//! Ready-made charts for studies of protein comparison.

use std::ops::Range;

use crate::{Axis, Chart, Series};

impl Chart {
    /// Square axes for ROC curves, with the diagonal of chance. Add a [`Series::line`] for each.
    pub fn roc() -> Self {
        Self::new("False positive rate", "True positive rate")
            .size(280, 280)
            .guide((0.0, 0.0), (1.0, 1.0))
    }

    /// The usual chart of a remote-homology benchmark: for each method, how many families reach
    /// each value of a score between 0 and 1, such as ROC50.
    ///
    /// ```
    /// # use protmetric_plot::Chart;
    /// let methods = [("spectrum.3", [0.2, 0.5, 0.1]), ("mismatch.5.1", [0.4, 0.9, 0.3])];
    /// let svg = Chart::families_above("ROC50", methods).to_svg()?;
    /// # Ok::<(), protmetric_plot::Error>(())
    /// ```
    pub fn families_above(
        score: &str,
        methods: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = f64>)>,
    ) -> Self {
        let mut chart =
            Self::new(Axis::linear(score).covering(0.0, 1.0), Axis::counts("Families at or above"));
        for (name, scores) in methods {
            let mut scores: Vec<_> = scores.into_iter().collect();
            scores.sort_by(f64::total_cmp);
            let start = scores.first().map(|least| (least.min(0.0), scores.len() as f64));
            let steps = scores.iter().zip((0..scores.len()).rev());
            let steps = steps.flat_map(|(&x, above)| [(x, above as f64 + 1.0), (x, above as f64)]);
            chart = chart.series(Series::line(name, start.into_iter().chain(steps)));
        }
        chart
    }

    /// A chart of a score along a sequence, with a threshold and shaded regions.
    ///
    /// Regions index `scores` from 0; the axis numbers residues from 1.
    ///
    /// ```
    /// # use protmetric_plot::Chart;
    /// let scores = [0.0, 0.1, 0.9, 1.2, 0.2, 0.7];
    /// let svg = Chart::profile("P0A9W3", &scores, 0.5, [2..4, 5..6]).to_svg()?;
    /// # Ok::<(), protmetric_plot::Error>(())
    /// ```
    pub fn profile(
        name: impl Into<String>,
        scores: &[f64],
        threshold: f64,
        regions: impl IntoIterator<Item = Range<usize>>,
    ) -> Self {
        let edge = |index: usize| index as f64 + 0.5;
        let (start, end) = (edge(0), edge(scores.len()));
        let chart = Self::new(Axis::counts("Residue").covering(start, end), "Score")
            .size(560, 130)
            .title(name)
            .guide((start, threshold), (end, threshold))
            .series(Series::line("", (1..).map(f64::from).zip(scores.iter().copied())));
        regions.into_iter().fold(chart, |chart, at| chart.region(edge(at.start), edge(at.end)))
    }

    /// Grouped bars that rise or fall from `base`, each given as `(group, series, value)`.
    ///
    /// Groups and series keep the order in which they first appear, and a missing bar leaves a gap.
    /// [`Panels`](crate::Panels) has an example.
    pub fn bars(
        y: impl Into<Axis>,
        base: f64,
        bars: impl IntoIterator<Item = (impl Into<String>, impl Into<String>, f64)>,
    ) -> Self {
        let (mut groups, mut names) = (Vec::new(), Vec::new());
        let number = |(group, name, value)| {
            (
                position(&mut groups, Into::into(group)),
                position(&mut names, Into::into(name)),
                value,
            )
        };
        let bars: Vec<_> = bars.into_iter().map(number).collect();
        let (width, end) = (0.8 / names.len() as f64, groups.len() as f64 - 0.5);
        let pixels = (groups.len() * (names.len() * 5 + 12)).max(240);
        let mut chart = Self::new(Axis::names(groups), y)
            .size(pixels.try_into().unwrap_or(u16::MAX), 170)
            .guide((-0.5, base), (end, base));
        for (series, name) in names.into_iter().enumerate() {
            let shift = (series as f64 + 0.5) * width - 0.4;
            let own = bars.iter().filter(|bar| bar.1 == series);
            let points = own.map(|&(group, _, value)| (group as f64 + shift, value)).collect();
            chart = chart.series(Series::bars(name, points, width, base));
        }
        chart
    }
}

/// Where a name is in a list, to which it is added if new.
fn position(names: &mut Vec<String>, name: String) -> usize {
    names.iter().position(|known| *known == name).unwrap_or_else(|| {
        names.push(name);
        names.len() - 1
    })
}
