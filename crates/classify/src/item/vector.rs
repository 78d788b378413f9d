//! Vectors are scored whole, a block of them at a time.

use std::hash::Hash;

use protmetric_dense::Vector;
use protmetric_pairwise::{BoxedError, Compare, References, Run, Selection};

use super::{Best, Machine, Sealed};
use crate::{Error, NamedKernel};

impl Sealed for Vector {
    const KIND: &str = "vectors";
    type Sum = (NamedKernel<Self>, References<Self>);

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

    fn sum(
        kernel: &NamedKernel<Self>,
        (support, _): (&[Self], &[f64]),
        _window: &mut Option<usize>,
        _budget: &mut usize,
    ) -> Result<Self::Sum, Error> {
        Ok((kernel.clone(), References::new(kernel, support)?))
    }

    fn scan(machine: &Machine<Self>, items: &[&Self]) -> Result<Vec<Option<Best>>, Error> {
        let (kernel, support) = &machine.sum;
        let usable: Selection = items.iter().map(|item| kernel.is_usable(item)).collect();
        let decision = |_, values: &[f64]| {
            values.iter().zip(&*machine.coefficients).map(|(k, c)| k * c).sum::<f64>()
                + machine.bias
        };
        let (scorer, mut bests) = (support.against(&usable.pick(items))?, vec![None; items.len()]);
        Run::new().stream(&scorer, 0..usable.kept().len(), decision, |row, decision| {
            bests[usable.kept()[row]] = Some(Best { decision, window: 0..0, travel: 0.0 });
            decision.is_finite().then_some(()).ok_or(Error::NotFinite)
        })?;
        Ok(bests)
    }
}
