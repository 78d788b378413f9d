use crate::error::{Error, drawable};

/// An axis of a [`Chart`](crate::Chart). It widens to hold the data, so nothing is clipped.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub(crate) label: String,
    kind: Kind,
    covered: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Linear,
    Counts,
    Log,
    /// Names at 0, 1, 2 and so on.
    Names(Vec<String>),
}

impl Axis {
    /// A linear axis with this title. A string converts to one.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Linear, covered: Vec::new() }
    }

    /// A linear axis with ticks at whole numbers only.
    pub fn counts(label: impl Into<String>) -> Self {
        Self { kind: Kind::Counts, ..Self::linear(label) }
    }

    /// A logarithmic axis.
    pub fn log(label: impl Into<String>) -> Self {
        Self { kind: Kind::Log, ..Self::linear(label) }
    }

    pub(crate) fn names(names: Vec<String>) -> Self {
        Self { kind: Kind::Names(names), ..Self::linear("") }
    }

    /// Makes the axis span at least `low` to `high`. If the data lie within, these are its ends.
    #[must_use]
    pub fn covering(mut self, low: f64, high: f64) -> Self {
        self.covered.extend([low, high]);
        self
    }

    /// Chooses ends and about `ticks` ticks for values, each given with its owner's name.
    pub(crate) fn scale<'a>(
        &'a self,
        values: impl IntoIterator<Item = (&'a str, f64)>,
        ticks: f64,
    ) -> Result<Scale, Error> {
        let log = self.kind == Kind::Log;
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for (name, value) in self.covered.iter().map(|&end| (&*self.label, end)).chain(values) {
            let owner = || format!("{name:?}");
            if log && value <= 0.0 {
                return Err(Error::Value { owner: owner(), value });
            }
            drawable(value, owner)?;
            (low, high) = (low.min(value), high.max(value));
        }
        if low > high {
            return Err(Error::Empty);
        }
        let exact = self.covered.contains(&low) && self.covered.contains(&high);
        Ok(match &self.kind {
            Kind::Linear => Scale::linear(low, high, ticks, 0.0, exact),
            Kind::Counts => Scale::linear(low, high, ticks, 1.0, exact),
            Kind::Log => Scale::log(low, high, ticks, exact),
            Kind::Names(names) => {
                let ticks = (0..).map(f64::from).zip(names.iter().cloned()).collect();
                Scale { low: low.min(-0.5), high: high.max(names.len() as f64 - 0.5), log, ticks }
            }
        })
    }
}

impl From<&str> for Axis {
    fn from(label: &str) -> Self {
        Self::linear(label)
    }
}

impl From<String> for Axis {
    fn from(label: String) -> Self {
        Self::linear(label)
    }
}

/// An axis fitted to its data.
#[derive(Clone, Debug)]
pub(crate) struct Scale {
    /// The ends, as powers of ten if `log`.
    pub low: f64,
    pub high: f64,
    log: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// How far along a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (if self.log { value.log10() } else { value } - self.low) / (self.high - self.low)
    }

    pub fn linear(mut low: f64, mut high: f64, ticks: f64, least_step: f64, exact: bool) -> Self {
        let size = low.abs().max(high.abs());
        if high - low <= (size * 1e-13).max(1e-290) {
            let pad = if size < 1e-270 { 1.0 } else { size / 10.0 };
            (low, high) = (low - pad, high + pad);
        }
        if high - low < least_step {
            (low, high) = (low.floor(), high.ceil());
        }
        let step = round_step((high - low) / ticks).max(least_step);
        // Keeps 0.3 / 0.1 from falling short of 3.
        const SLACK: f64 = 1e-9;
        if !exact {
            (low, high) =
                ((low / step + SLACK).floor() * step, (high / step - SLACK).ceil() * step);
        }
        let multiples = (low / step - 1e-3).ceil() as i64..=(high / step + 1e-3).floor() as i64;
        let size = low.abs().max(high.abs());
        let ticks = multiples.map(|n| n as f64 * step).map(|at| (at, number(at, step, size)));
        Self { low, high, log: false, ticks: ticks.collect() }
    }

    fn log(low: f64, high: f64, ticks: f64, exact: bool) -> Self {
        let (mut low, mut high) = (low.log10(), high.log10());
        if !exact || high - low < 1e-9 {
            let pad = ((high - low) / 25.0).max(0.02);
            (low, high) = (low - pad, high + pad);
        }
        let power = |exponent| 10f64.powf(exponent);
        if high - low < 0.7 && low > -270.0 {
            let ticks = Self::linear(power(low), power(high), ticks, 0.0, true).ticks;
            return Self { low, high, log: true, ticks };
        }
        let multiples: &[f64] = if high - low < 2.7 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let ticks = (low.floor() as i32..=high.ceil() as i32)
            .step_by(((high - low) / ticks).ceil() as usize)
            .flat_map(|decade| multiples.iter().map(move |times| times * power(decade.into())))
            .filter(|at| (low - 1e-9..=high + 1e-9).contains(&at.log10()))
            .map(|at| (at, number(at, at, at)));
        Self { low, high, log: true, ticks: ticks.collect() }
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= least * 0.999).unwrap_or(10.0) * power
}

/// Writes a multiple of `step` in a style that suits all numbers up to `size`.
pub(crate) fn number(value: f64, step: f64, size: f64) -> String {
    let decade = |x: f64| (x.abs().log10() + 1e-9).floor();
    let text = if (1e-4..1e7).contains(&size) {
        format!("{:.*}", -decade(step) as usize, value + 0.0)
    } else if value == 0.0 {
        "0".into()
    } else {
        format!("{:.*e}", (decade(value) - decade(step)) as usize, value)
    };
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(axis: Axis, low: f64, high: f64) -> String {
        let scale = axis.scale([("", low), ("", high)], 5.0).unwrap();
        scale.ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_distinct() {
        assert_eq!(ticks("".into(), -0.07, 0.3), "−0.1 0.0 0.1 0.2 0.3");
        assert_eq!(
            ticks("".into(), 2.0, 2.0000004),
            "2.0000000 2.0000001 2.0000002 2.0000003 2.0000004"
        );
        assert_eq!(ticks("".into(), 0.0, 2e9), "0 5e8 1.0e9 1.5e9 2.0e9");
        assert_eq!(ticks(Axis::counts(""), 0.0, 2.0), "0 1 2");
        assert_eq!(ticks(Axis::log(""), 1.0, 32.0), "1 2 5 10 20");
        assert_eq!(ticks(Axis::log(""), 1e-3, 10.0), "0.001 0.01 0.1 1 10");
    }
}
