//! Sequences are scored in windows, from tables of weights where the kernel has them.

use std::{hash::Hash, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_kernel::{self as kernel, Expansion, KernelSum};
use protmetric_pairwise::{BoxedError, Compare, Prepared, Run};
use protmetric_search::cluster::Thresholds;
use rayon::prelude::*;

use super::{Best, Machine, Sealed, unrelated};
use crate::{Error, NamedKernel, Window};

/// From this identity on, cross-validation holds two proteins out together.
const RELATIVES_IDENTITY: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct WindowSum {
    pub kernel: KernelSum,
    pub expansion: Expansion,
}

impl Sealed for Sequence {
    const KIND: &str = "sequences";
    type Sum = WindowSum;

    fn key(&self) -> impl Hash + Eq {
        self
    }

    fn to_text(&self) -> String {
        self.to_string()
    }

    fn from_text(text: &str) -> Result<Self, BoxedError> {
        Ok(text.parse()?)
    }

    fn raw(kernel: NamedKernel) -> NamedKernel {
        kernel.string_kernel().cloned().map_or(kernel, |kernel| NamedKernel::new(kernel.raw()))
    }

    fn relatives(run: Run<'_>, items: &[&Self]) -> Result<Option<Vec<usize>>, Error> {
        Ok(Some(Thresholds::new(RELATIVES_IDENTITY, 0.8)?.groups(run, items)?))
    }

    fn window(setting: Window, members: &[&Self]) -> Option<usize> {
        let mut lengths = Vec::from_iter(members.iter().map(|member| member.len()));
        match setting {
            Window::LikeMembers => Some(*lengths.select_nth_unstable(members.len() / 2).1),
            Window::Width(width) => Some(width),
            Window::Whole => None,
        }
    }

    fn sum(
        kernel: &NamedKernel,
        (support, coefficients): (&[Self], &[f64]),
        window: &mut Option<usize>,
        budget: &mut usize,
    ) -> Result<WindowSum, Error> {
        let other = || KernelSum::new(OtherMeasure(kernel.clone())).raw();
        let kernel = kernel.string_kernel().cloned().unwrap_or_else(other);
        let expansion = kernel.expansion_within(support, coefficients, budget)?;
        *window = window.map(|width| width.max(expansion.word_length()));
        Ok(WindowSum { kernel, expansion })
    }

    fn scan(machine: &Machine<Self>, items: &[&Self]) -> Result<Vec<Option<Best>>, Error> {
        let scan = |sequence: &&Self| {
            let width = machine.window.filter(|&width| width < sequence.len());
            // Unknown letters can leave k-mers in the whole that no window holds.
            match width.map(|width| best_window(machine, sequence, width)).transpose()?.flatten() {
                None => best_window(machine, sequence, sequence.len()),
                best => Ok(best),
            }
        };
        items.par_iter().map(scan).collect()
    }

    fn unrelated(machine: &Machine<Self>, members: &[&Self]) -> Result<Option<Vec<Best>>, Error> {
        unrelated::scan(machine, members)
    }
}

fn best_window(svm: &Machine<Sequence>, x: &Sequence, width: usize) -> Result<Option<Best>, Error> {
    let starts = svm.sum.expansion.starts(x.len(), width);
    let values = svm.sum.expansion.windows(x, width, &starts)?;
    let scored = values.into_iter().zip(starts).filter_map(|(value, start)| Some((value?, start)));
    Ok(scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(value, start)| Best {
        decision: value + svm.bias,
        window: start..start + width,
        travel: (x.len() - width) as f64 / width as f64,
    }))
}

/// Any measure as a string kernel, which scores each window against all the support.
#[derive(Debug)]
struct OtherMeasure(NamedKernel);

impl kernel::Kernel for OtherMeasure {
    fn name(&self) -> String {
        self.0.name()
    }

    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, kernel::Error> {
        Ok(self.0.between(x, y)?)
    }

    fn has_features(&self, x: &Sequence) -> bool {
        !x.is_empty() && self.0.is_usable(x)
    }

    fn index(
        self: Arc<Self>,
        all: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        self.0.index(all)
    }
}
