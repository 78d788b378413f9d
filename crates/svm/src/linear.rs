//! Dual coordinate descent in explicit features (Hsieh et al. 2008), with an unpenalised bias.
//!
//! The problem is the [kernel solver's](crate::solver): minimise ½ ‖Σ βx‖² − Σ yβ, with Σβ = 0 and
//! each β in its range. One β cannot move alone under that constraint, so the method of multipliers
//! imposes it: Σβ is penalised, and after each pass the bias takes over what the penalty pulled.

use fearless_simd::{Level, dispatch};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{Error, Features, Model, Svm, features::Line};

/// The penalty on Σβ, as a share of the mean square of a vector.
const PENALTY: f64 = 0.05;
/// The most work between two passes over all the examples, in such passes.
const PATIENCE: usize = 10;

/// The examples are in ascending order, and `costs` are those of a negative and of a positive.
pub(crate) fn solve(
    svm: &Svm,
    level: Level,
    features: &Features,
    examples: &[(usize, bool)],
    [negative, positive]: [f64; 2],
) -> Result<Model, Error> {
    let variable = |&(item, label): &(usize, bool)| {
        let (sign, range) = if label { (1.0, [0.0, positive]) } else { (-1.0, [-negative, 0.0]) };
        Variable { item, sign, range, beta: 0.0, square: features.squares[item] }
    };
    let mut all = Vec::from_iter(examples.iter().map(variable));
    let square = all.iter().map(|x| x.square).sum::<f64>() / all.len() as f64;
    // Under a tiny C the second term lets the bias travel.
    let penalty = PENALTY * square + 1.0 / all.iter().map(|x| x.range[1]).sum::<f64>();
    let mut state = State { features, sum: features.zero(), penalty, bias: 0.0, excess: 0.0 };

    let (mut random, mut steps) = (ChaCha8Rng::seed_from_u64(0), 0);
    let (mut active, mut firm, mut target, mut visits) = (all.len(), f64::INFINITY, 0.0, 0);
    loop {
        let is_whole = active == all.len();
        (steps, visits) = (steps + 1, if is_whole { 0 } else { visits + active });
        all[..active].shuffle(&mut random);
        let pulls = dispatch!(level, _ => state.pass(&mut all, &mut active, firm));
        // What cancelling Σβ may add to a decision value counts as well.
        let gap = pulls + state.excess.abs() * (square + penalty);
        if !gap.is_finite() {
            return Err(Error::Overflow);
        } else if is_whole && gap < svm.tolerance {
            return Ok(state.model(all, steps));
        } else if steps >= svm.max_steps {
            return Err(Error::NotConverged { c: svm.c, steps, gap });
        }
        // The examples that seem settled are checked again once the gap is far smaller.
        target = if is_whole { (gap / 30.0).max(svm.tolerance / 2.0) } else { target };
        if pulls < target || visits > PATIENCE * all.len() {
            active = all.len();
        }
        firm = if svm.shrinking { gap / 4.0 } else { firm };
    }
}

struct Variable {
    item: usize,
    sign: f64,
    range: [f64; 2],
    beta: f64,
    square: f64,
}

struct State<'a> {
    features: &'a Features,
    /// Σ βx.
    sum: Vec<Line>,
    penalty: f64,
    bias: f64,
    /// Σβ.
    excess: f64,
}

impl State<'_> {
    /// Optimises each of the first `active` variables in turn, and moves behind them any that a pull
    /// above `firm` holds to its bound. Returns the range of the pulls that moved one.
    #[inline(always)]
    fn pass(&mut self, all: &mut [Variable], active: &mut usize, firm: f64) -> f64 {
        let (mut high, mut low, mut at) = (0.0_f64, 0.0_f64, 0);
        while at < *active {
            let x = &mut all[at];
            let value = self.features.dot(x.item, &self.sum) + self.penalty * self.excess;
            let (pull, [least, most]) = (x.sign - value - self.bias, x.range);
            let is_held = x.beta == if pull > 0.0 { most } else { least };
            if is_held && pull.abs() > firm {
                *active -= 1;
                all.swap(at, *active);
                continue;
            } else if !is_held {
                (high, low) = (high.max(pull), low.min(pull));
                let beta = (x.beta + pull / (x.square + self.penalty)).clamp(least, most);
                self.features.add(x.item, beta - x.beta, &mut self.sum);
                self.excess += beta - std::mem::replace(&mut x.beta, beta);
            }
            at += 1;
        }
        self.bias += self.penalty * self.excess;
        high - low
    }

    fn model(&self, mut all: Vec<Variable>, steps: u64) -> Model {
        all.retain(|x| x.beta != 0.0);
        all.sort_unstable_by_key(|x| x.item);
        let terms =
            all.iter().map(|x| x.beta * (self.features.dot(x.item, &self.sum) / 2.0 - x.sign));
        let objective = terms.sum();
        // The offsets cancel only if Σβ is exactly 0, so the heavier class gives up the rest.
        let is_heavy = |x: &Variable| x.beta * self.excess > 0.0;
        let heavy: f64 = all.iter().filter(|x| is_heavy(x)).map(|x| x.beta).sum();
        all.iter_mut().filter(|x| is_heavy(x)).for_each(|x| x.beta *= 1.0 - self.excess / heavy);
        let offset: f64 = all.iter().map(|x| x.beta * self.features.offsets[x.item]).sum();
        let (support, coefficients) = all.iter().map(|x| (x.item, x.beta)).unzip();
        Model { support, coefficients, bias: self.bias - offset, objective, steps }
    }
}

impl Model {
    /// The decision values of some items of the features that it was [fitted](Svm::fit_linear) on.
    ///
    /// # Errors
    ///
    /// If the features lack an item or a support vector.
    pub fn linear_values(&self, features: &Features, items: &[usize]) -> Result<Vec<f64>, Error> {
        features.check(self.support.iter().chain(items).copied())?;
        let (mut sum, mut bias, mut values) = (features.zero(), self.bias, Vec::new());
        dispatch!(Level::new(), _ => {
            for (&item, &beta) in self.support.iter().zip(&self.coefficients) {
                features.add(item, beta, &mut sum);
                bias += beta * features.offsets[item];
            }
            for &item in items {
                values.push(features.dot(item, &sum) + bias);
            }
        });
        Ok(values)
    }
}
