use super::{
    Level, Sweep, Verdict,
    sweep::{LENGTHS, Setting},
};
use crate::plot::{Axis, Chart, Panels, Series};

/// The word measures that Dai and Wang compare. All twenty would not fit on a page.
const IN_THE_PAPER: [&str; 8] = ["ed", "cos", "se", "w", "s1", "s2", "gre", "gsm"];

/// The ROC curves of verdicts from one study, with a panel for each level.
pub fn roc_figure(verdicts: &[Verdict]) -> Panels {
    let levels = verdicts.first().map_or(&[][..], |verdict| &verdict.levels);
    let panel = |&Level { level, .. }: &Level| {
        let chart = if levels.len() > 1 {
            Chart::roc().title(format!("Level {level}"))
        } else {
            Chart::roc()
        };
        let curves = verdicts.iter().filter_map(|verdict| {
            let kind = if levels.len() > 1 { "mean AUC" } else { "AUC" };
            let name = format!("{} ({kind} {:.3})", verdict.name, verdict.mean_auc());
            Some(Series::line(name, verdict.at(level)?.curve.iter().copied()))
        });
        curves.fold(chart, Chart::series)
    };
    Panels::new(2, levels.iter().map(panel))
}

impl Sweep {
    /// For the paper's eight measures at the level of `control`: DAUC with a panel for each k, and
    /// MAUC as bars that rise or fall from the control's AUC.
    pub fn figure(&self, control: &Level) -> Panels {
        let bars = |k: usize, value: fn(&Self, &str, usize) -> Option<f64>| {
            let bar = |name: &'static str| {
                let own = move |s: &Setting| s.k == k && s.statistic.to_string() == name;
                Setting::all().filter(own).filter_map(move |setting| {
                    Some((
                        name,
                        setting.matrix?.to_string(),
                        value(self, &setting.name(), control.level)?,
                    ))
                })
            };
            IN_THE_PAPER.into_iter().flat_map(bar).collect::<Vec<_>>()
        };
        let gains = LENGTHS.map(|k| bars(k, Self::dauc));
        let reach = |(low, high): (f64, f64), bar: &(_, _, f64)| (low.min(bar.2), high.max(bar.2));
        let (low, high) = gains.iter().flatten().fold((0.0, 0.0), reach);

        let dauc = LENGTHS.into_iter().zip(gains).map(|(k, bars)| {
            Chart::bars(Axis::linear("DAUC").covering(1.05 * low, 1.05 * high), 0.0, bars)
                .title(format!("k = {k}"))
        });
        let title = format!("The best k, against length ratio alone ({:.3})", control.auc);
        Panels::new(
            2,
            dauc.chain([Chart::bars("MAUC", control.auc, bars(1, Self::mauc)).title(title)]),
        )
    }
}
