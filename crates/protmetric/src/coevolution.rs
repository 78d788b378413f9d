//! How functional similarity changes with sequence similarity, or with any other score of pairs.

use std::io::{self, Write};

use crate::{
    eval::{self, Binned, Exponential, Logistic, spearman},
    go::Measure,
    pairwise::Sense,
    plot::{Chart, Series},
};

/// The rank correlation of a functional measure with another score, its binned means, and an
/// exponential and a logistic curve through them.
#[derive(Clone, Debug)]
pub struct Trend {
    against: &'static str,
    axis: &'static str,
    measure: Measure,
    pairs: usize,
    /// Each of these is `None` where the points do not determine it.
    spearman: Option<f64>,
    exponential: Option<Exponential>,
    logistic: Option<Logistic>,
    binned: Binned,
}

#[allow(clippy::missing_errors_doc, reason = "they are those of `Binned::new`, or the writer's")]
impl Trend {
    /// Correlates all pairs, and fits both curves to the means of the bins with `least` pairs or more.
    /// The scores `x` come with a name for tables and one for an axis.
    pub fn new(
        ([against, axis], x): ([&'static str; 2], &[f64]),
        (measure, y): (Measure, &[f64]),
        (bins, least): (Option<usize>, usize),
    ) -> Result<Self, eval::Error> {
        let bins = bins.unwrap_or((x.len().isqrt() / 2).clamp(10, 100));
        let binned = Binned::new(x, y, bins, least)?;
        let means = binned.means();
        // A curve whose steepest point lies beside the data shows only a tail, of any slope.
        let is_seen =
            |fit: &Logistic| (means[0].0..=means[means.len() - 1].0).contains(&fit.centre);
        Ok(Self {
            against,
            axis,
            measure,
            pairs: x.len(),
            spearman: spearman(x, y).ok(),
            exponential: Exponential::fit(&means).ok(),
            logistic: Logistic::fit(&means).ok().filter(is_seen),
            binned,
        })
    }

    /// Writes a row for each trend, with `NA` for what its points do not determine.
    pub fn write_fits(trends: &[Self], mut out: impl Write) -> io::Result<()> {
        writeln!(out, "against\tmeasure\tpairs\tbins\tspearman\tT\tT_r2\tslope\tslope_r2")?;
        for Self { against, measure, pairs, binned, spearman, exponential, logistic, .. } in trends
        {
            let numbers = [
                *spearman,
                exponential.map(|fit| fit.decay),
                exponential.map(|fit| fit.r_squared),
                logistic.map(|fit| fit.slope()),
                logistic.map(|fit| fit.r_squared),
            ];
            let cells = numbers.map(|number| number.map_or("NA".into(), |n| format!("{n:.4}")));
            let bins = binned.bins.len();
            writeln!(out, "{against}\t{measure}\t{pairs}\t{bins}\t{}", cells.join("\t"))?;
        }
        Ok(())
    }

    /// Writes a row for each bin of each trend.
    pub fn write_bins(trends: &[Self], mut out: impl Write) -> io::Result<()> {
        writeln!(out, "against\tmeasure\tpairs\tother\tfunction\tdeviation")?;
        for Self { against, measure, binned, .. } in trends {
            for bin in &binned.bins {
                let (count, x, y, deviation) = (bin.count, bin.x, bin.y, bin.deviation);
                writeln!(out, "{against}\t{measure}\t{count}\t{x}\t{y}\t{deviation}")?;
            }
        }
        Ok(())
    }

    /// The binned means with their standard errors, and the curves. `None` if no bin is full enough.
    pub fn chart(&self) -> Option<Chart> {
        let bins = &self.binned.bins;
        let (from, to) = (bins.first()?.x, bins.last()?.x);
        let errors = bins.iter().map(|bin| {
            let error = bin.deviation / (bin.count as f64).sqrt();
            (bin.x, bin.y - error, bin.y + error)
        });
        let y = match self.measure.sense() {
            Sense::Distance => "Functional distance",
            Sense::Similarity => "Functional similarity",
        };
        let mut chart = Chart::new(self.axis, y).size(220, 170).title(self.measure.to_string());
        chart =
            chart.series(Series::points("Mean of a bin", self.binned.means()).intervals(errors));
        if let Some(fit) = self.exponential {
            chart = chart.series(Series::curve("Exponential", from, to, |x| fit.at(x)));
        }
        if let Some(fit) = self.logistic {
            chart = chart.series(Series::curve("Logistic", from, to, |x| fit.at(x)));
        }
        Some(chart)
    }
}
