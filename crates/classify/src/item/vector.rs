//! Vectors are scored whole, a block of them at a time.

use std::hash::Hash;

use protmetric_dense::{Measure, Vector};
use protmetric_kernel::{Features, Terms};
use protmetric_pairwise::{BoxedError, Compare, References, Run};

use super::Sealed;
use crate::{
    Error, NamedKernel,
    machine::{Best, Function, Machine, Row},
};

#[derive(Debug)]
pub struct VectorSum {
    kernel: NamedKernel<Vector>,
    support: References<Vector>,
    functions: Vec<Terms>,
}

impl Sealed for Vector {
    const KIND: &str = "vectors";
    type Sum = VectorSum;

    fn key(&self) -> impl Hash + Eq {
        // Adding 0 makes −0 equal to 0.
        Vec::from_iter(self.iter().map(|value| (value + 0.0).to_bits()))
    }

    fn to_text(&self) -> String {
        Vec::from_iter(self.iter().map(|value| format!("{value:?}"))).join(" ")
    }

    fn from_text(text: &str) -> Result<Self, BoxedError> {
        Ok(Self::new(text.split(' ').map(str::parse).collect::<Result<Vec<f64>, _>>()?)?)
    }

    fn features(kernel: &NamedKernel<Self>, items: &[&Self]) -> Option<Features> {
        let factors = items.iter().map(|x| factor(kernel, x)).collect::<Option<Vec<_>>>()?;
        let row = |at: usize| Vec::from_iter(items[at].iter().map(|value| value * factors[at]));
        Features::new(items.len(), row).ok()
    }

    fn sum(
        kernel: &NamedKernel<Self>,
        support: &[&Self],
        functions: Vec<Function>,
        _budget: &mut usize,
    ) -> Result<VectorSum, Error> {
        let functions = Vec::from_iter(functions.into_iter().map(|function| function.terms));
        let (support, functions) = match summed(kernel, support, &functions) {
            Some((sums, functions)) => (References::new(kernel, &sums)?, functions),
            None => (References::new(kernel, support)?, functions),
        };
        Ok(VectorSum { kernel: kernel.clone(), support, functions })
    }

    fn scan(
        machine: &Machine<Self>,
        items: &[&Self],
        is_wanted: &(dyn Fn(usize, usize) -> bool + Sync),
    ) -> Result<Vec<Row>, Error> {
        let VectorSum { kernel, support, functions } = &machine.sum;
        let is_kept = |&item: &usize| {
            (0..functions.len()).any(|at| is_wanted(item, at)) && kernel.is_usable(items[item])
        };
        let kept = Vec::from_iter((0..items.len()).filter(is_kept));
        let decide = |row: usize, values: &[f64]| -> Row {
            let best = |function: usize| {
                let sum: f64 = functions[function].iter().map(|&(at, c)| c * values[at]).sum();
                let decision = sum + machine.functions[function].bias;
                Best { decision, window: 0..0, travel: 0.0, rival: None }
            };
            (0..functions.len()).map(|at| is_wanted(kept[row], at).then(|| best(at))).collect()
        };
        let scorer = support.against(&Vec::from_iter(kept.iter().map(|&item| items[item])))?;
        let mut rows = vec![Vec::new(); items.len()];
        Run::new().stream(&scorer, 0..kept.len(), decide, |at, row| {
            let is_finite = row.iter().flatten().all(|best| best.decision.is_finite());
            rows[kept[at]] = row;
            is_finite.then_some(()).ok_or(Error::NotFinite)
        })?;
        rows.iter_mut().for_each(|row| row.resize(functions.len(), None));
        Ok(rows)
    }
}

/// If the kernel is an inner product of scaled vectors, the factor that scales this one.
fn factor(kernel: &NamedKernel<Vector>, x: &[f64]) -> Option<f64> {
    match kernel.measure()? {
        Measure::Dot => Some(1.0),
        Measure::Cosine => Some(x.iter().map(|value| value * value).sum::<f64>().sqrt().recip()),
        _ => None,
    }
}

/// Under such a kernel, one vector stands in for all the support of a function.
fn summed(
    kernel: &NamedKernel<Vector>,
    support: &[&Vector],
    functions: &[Terms],
) -> Option<(Vec<Vector>, Vec<Terms>)> {
    let factors = support.iter().map(|x| factor(kernel, x)).collect::<Option<Vec<_>>>()?;
    let dimension = support.first()?.len();
    let sum = |(function, terms): (usize, &Terms)| {
        let mut sum = vec![0.0; dimension];
        for &(at, coefficient) in terms {
            let values = Some(support[at]).filter(|x| x.len() == dimension)?.iter();
            sum.iter_mut().zip(values).for_each(|(sum, x)| *sum += coefficient * factors[at] * x);
        }
        let sum = Vector::new(sum).ok().filter(|sum| kernel.is_usable(sum))?;
        let coefficient = factor(kernel, &sum)?.recip();
        Some((sum, vec![(function, coefficient)]))
    };
    functions.iter().enumerate().map(sum).collect()
}
