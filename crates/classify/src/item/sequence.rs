//! Sequences are scored in windows, from tables of weights where the kernel has them.

use std::{collections::BTreeSet, hash::Hash, ptr, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_kernel::{self as kernel, Expansions, Features, KernelSum, Terms, Windows};
use protmetric_pairwise::{BoxedError, Compare, Prepared, Run};
use protmetric_search::cluster::Thresholds;
use rayon::prelude::*;

use super::{Sealed, unrelated};
use crate::{
    Error, NamedKernel, Window,
    embedded::{BLOCK, Embedded},
    machine::{Best, Function, Machine, Row},
};

/// From this identity on, cross-validation holds two proteins out together.
const RELATIVES_IDENTITY: f64 = 0.5;

#[derive(Debug)]
pub struct WindowSum {
    pub kernel: KernelSum,
    pub expansions: Expansions,
    pub(crate) embedded: Option<Arc<Embedded>>,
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

    fn remember(
        kernel: &NamedKernel,
        run: Run<'_>,
        items: &[&Self],
        and_sample: bool,
    ) -> Result<(), Error> {
        let Some(embedded) = &kernel.embedded else { return Ok(()) };
        embedded.remember(run, items, BLOCK)?;
        if and_sample { embedded.remember_sample(run, &Self::sample(kernel)) } else { Ok(()) }
    }

    fn weights(kernel: &NamedKernel, items: &[Self], terms: &Terms) -> Vec<f64> {
        let terms = terms.iter().map(|&(at, coefficient)| (&items[at], coefficient));
        kernel.embedded.as_ref().map(|embedded| embedded.weights(terms)).unwrap_or_default()
    }

    fn features(kernel: &NamedKernel, items: &[&Self]) -> Option<Features> {
        kernel.string_kernel()?.features(items)
    }

    fn functions_at_once(kernel: &NamedKernel) -> usize {
        string_kernel(kernel).parts().map(|part| part.1.functions_at_once()).fold(1, usize::max)
    }

    fn sum(
        kernel: &NamedKernel,
        support: &[&Self],
        functions: Vec<Function>,
        budget: &mut usize,
    ) -> Result<WindowSum, Error> {
        let (sum, embedded) = (string_kernel(kernel), kernel.embedded.clone());
        let mut fitted = sum.clone();
        if let Some(embedded) = &embedded {
            let weighted = Arc::new(embedded.with_functions(functions.iter().map(|x| &x.weights)));
            let parts = sum.parts().map(|(share, part)| {
                let is_model = ptr::addr_eq(Arc::as_ptr(part), Arc::as_ptr(embedded));
                (share, if is_model { weighted.clone() } else { part.clone() })
            });
            fitted = KernelSum::weighted(parts.collect())?;
        }
        let terms = Vec::from_iter(functions.into_iter().map(|function| function.terms));
        Ok(WindowSum {
            expansions: fitted.expansions(support, &terms, budget)?,
            kernel: sum,
            embedded,
        })
    }

    fn word_length(sum: &WindowSum) -> usize {
        sum.expansions.word_length()
    }

    fn scan(
        machine: &Machine<Self>,
        items: &[&Self],
        is_wanted: &(dyn Fn(usize, usize) -> bool + Sync),
    ) -> Result<Vec<Row>, Error> {
        let (expansions, functions) = (&machine.sum.expansions, machine.functions.len());
        let scan = |(item, x): (usize, &&Self)| {
            let (mut row, length) = (vec![None; functions], x.len());
            let wanted = (0..functions).filter(|&function| is_wanted(item, function));
            let windows = Vec::from_iter(wanted.map(|function| {
                let width = machine.functions[function].window.unwrap_or(length).min(length);
                expansions.scan(function, length, width)
            }));
            let are_many = windows.iter().map(|x| x.starts.len()).sum::<usize>() > 2;
            let screen = are_many && !machine.is_exhaustive;
            match screen.then(|| expansions.estimates(x, &windows)).transpose()?.flatten() {
                Some(estimates) => note_best(machine, x, &windows, &estimates, true, &mut row),
                None => score(machine, x, &windows, &mut row)?,
            }
            // Unknown letters can leave k-mers in the whole that no window holds.
            let missed = windows.iter().filter(|x| x.width < length && row[x.function].is_none());
            let whole = Vec::from_iter(missed.map(|x| expansions.scan(x.function, length, length)));
            score(machine, x, &whole, &mut row).map(|()| row)
        };
        items.par_iter().with_max_len(16).enumerate().map(scan).collect()
    }

    fn refine(
        machine: &Machine<Self>,
        x: &Self,
        row: &mut Row,
        is_wanted: &dyn Fn(usize, &Best) -> bool,
    ) -> Result<(), Error> {
        let windows = |(function, best): (usize, &Option<Best>)| {
            let best = best.as_ref().filter(|best| is_wanted(function, best))?;
            let starts = BTreeSet::from([best.rival?, best.window.start]).into_iter().collect();
            Some(Windows { function, width: best.window.len(), starts })
        };
        score(machine, x, &Vec::from_iter(row.iter().enumerate().filter_map(windows)), row)
    }

    fn sample(kernel: &NamedKernel) -> Vec<&'static Self> {
        let proteins = Vec::from_iter(&*unrelated::PROTEINS);
        // A kernel on bases refuses a protein.
        let sum = string_kernel(kernel);
        if sum.parts().all(|part| part.1.own(proteins[0]).is_ok()) { proteins } else { Vec::new() }
    }

    fn suits_sample(members: &[&Self]) -> bool {
        2 * members.iter().filter(|x| x.looks_like_dna()).count() <= members.len()
    }

    fn unrelated(scored: Vec<(&Self, Best)>, members: &[&Self]) -> Result<Vec<Best>, Error> {
        unrelated::without_relatives(scored, members)
    }
}

fn string_kernel(kernel: &NamedKernel) -> KernelSum {
    let other = || KernelSum::new(OtherMeasure(kernel.clone())).raw();
    kernel.string_kernel().cloned().unwrap_or_else(other)
}

/// Scores windows exactly, and notes the best of each function.
fn score(
    machine: &Machine<Sequence>,
    x: &Sequence,
    windows: &[Windows],
    row: &mut Row,
) -> Result<(), Error> {
    if !windows.is_empty() {
        note_best(machine, x, windows, &machine.sum.expansions.values(x, windows)?, false, row);
    }
    Ok(())
}

fn note_best(
    machine: &Machine<Sequence>,
    x: &Sequence,
    windows: &[Windows],
    values: &[Option<f64>],
    are_estimates: bool,
    row: &mut Row,
) {
    let mut values = values.iter();
    for &Windows { function, width, ref starts } in windows {
        let (mut best, mut next) = (None, None);
        for (&start, value) in starts.iter().zip(&mut values) {
            let Some(value) = *value else { continue };
            let beats = |other: Option<(f64, usize)>| other.is_none_or(|other| value > other.0);
            if beats(best) {
                next = best.replace((value, start));
            } else if beats(next) {
                next = Some((value, start));
            }
        }
        row[function] = best.map(|(value, start)| Best {
            decision: value + machine.functions[function].bias,
            window: start..start + width,
            travel: (x.len() - width) as f64 / width as f64,
            rival: are_estimates.then_some(next.map_or(start, |next| next.1)),
        });
    }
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
