use protmetric_alphabet::Sequence;
use protmetric_kernel::{self as kernel, Blend};
use protmetric_pairwise::{Compare, Run};
use protmetric_svm::{ClassWeights, Gram, Kernel, Model, OneAgainstRest, Svm};
use rayon::prelude::*;

use crate::{
    Class, Classifier, DEFAULT_KERNEL, Error, Example, NamedKernel,
    calibration::Calibration,
    class::{Best, CACHE_BYTES, Machine},
    example::{Task, labelled},
    unrelated::{PROTEINS, without_relatives},
};

pub(crate) const MATRIX_BYTES: usize = u32::MAX as usize;

/// How much of a long sequence is scored at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Window {
    /// The median length of the class's members.
    #[default]
    LikeMembers,
    /// So many residues, or one word of the kernel if that is more.
    Width(usize),
    /// All of it.
    Whole,
}

/// The settings from which a [`Classifier`] is trained.
#[derive(Clone, Debug)]
pub struct Training {
    /// The kernel.
    pub kernel: Blend,
    /// C = 1 and balanced class weights by default.
    pub svm: Svm,
    /// The share of unrelated sequences that all classes together may call; 0.01 by default.
    pub false_positive_rate: f64,
    /// How much of a long sequence is scored at a time.
    pub window: Window,
    /// The parts that are held out in turn; 5 by default.
    pub folds: usize,
    /// It decides the folds.
    pub seed: u64,
    /// A larger Gram matrix is not stored, but computed a row at a time; 4 GiB by default.
    pub matrix_bytes: usize,
}

impl Default for Training {
    fn default() -> Self {
        Self::new(DEFAULT_KERNEL.parse().expect("the default kernel exists"))
    }
}

impl Training {
    /// The default settings with another kernel.
    pub fn new(NamedKernel(kernel): NamedKernel) -> Self {
        Self {
            kernel,
            svm: Svm { weights: ClassWeights::Balanced, ..Svm::default() },
            false_positive_rate: 0.01,
            window: Window::default(),
            folds: 5,
            seed: 0,
            matrix_bytes: MATRIX_BYTES,
        }
    }

    /// Trains each class against all other examples.
    ///
    /// Thresholds and p-values come from a built-in sample of 1,000 real proteins, less those that
    /// align with the class; for DNA, from the other examples while held out.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, a class or its rest has under two distinct examples, one
    /// sequence is in two classes or is not [usable](Blend::usable), a fit does not converge, or no
    /// class is [learned](Class::is_learned).
    pub fn fit(&self, run: Run<'_>, examples: &[Example<'_>]) -> Result<Classifier, Error> {
        self.train(run, examples, None)
    }

    /// Sets the thresholds on other unrelated sequences, such as a proteome like those to be
    /// searched. Those that the kernel cannot score are passed over.
    ///
    /// # Errors
    ///
    /// As for [`fit`](Self::fit), or if under two of them can be scored.
    pub fn fit_with_background<S: AsRef<Sequence>>(
        &self,
        run: Run<'_>,
        examples: &[Example<'_>],
        background: &[S],
    ) -> Result<Classifier, Error> {
        match self.kernel.usable(background).pick(background.iter().map(S::as_ref)) {
            usable if usable.len() < 2 => Err(Error::Background),
            usable => self.train(run, examples, Some(&usable)),
        }
    }

    fn train(
        &self,
        run: Run<'_>,
        examples: &[Example<'_>],
        background: Option<&[&Sequence]>,
    ) -> Result<Classifier, Error> {
        let rate = self.false_positive_rate;
        if !(rate > 0.0 && rate < 1.0) {
            return Err(Error::Rate(rate));
        }
        let tasks = Task::all(examples, self.folds, self.seed)?;
        let gram = self.gram(run, examples)?;
        let is_dna =
            2 * examples.iter().filter(|e| e.sequence.looks_like_dna()).count() > examples.len();
        let built_in = PROTEINS.iter().filter(|x| !is_dna && self.kernel.is_usable(x));
        let unrelated = match (background, built_in.collect::<Vec<_>>()) {
            (Some(background), _) => Unrelated::Given(background),
            (None, proteins) if proteins.len() > PROTEINS.len() / 2 => Unrelated::BuiltIn(proteins),
            (None, _) => Unrelated::Negatives,
        };
        let fitter = Fitter { training: self, kernel: gram.kernel(), examples, unrelated };
        let (names, mut budget) = (tasks.iter().map(|x| Some(x.class)).collect(), CACHE_BYTES);
        let svms =
            OneAgainstRest::fit_classes(&self.svm, &gram.kernel(), &labelled(examples), names)?;
        let machine = |(task, model)| fitter.machine(model, fitter.window(task), &mut budget);
        let machines =
            tasks.iter().zip(svms.models()).map(machine).collect::<Result<Vec<_>, _>>()?;
        let class = |(task, machine)| fitter.class(task, machine, tasks.len());
        let classes: Vec<_> = tasks.par_iter().zip(machines).map(class).collect();
        let classes = classes.into_iter().collect::<Result<Vec<_>, _>>()?;
        let best = classes.iter().max_by(|a, b| a.held_out_auc().total_cmp(&b.held_out_auc()));
        if let Some(best) = best.filter(|_| !classes.iter().any(Class::is_learned)) {
            return Err(Error::NotLearned { class: best.name.clone(), auc: best.held_out_auc() });
        }
        Ok(Classifier { kernel: self.kernel.clone(), false_positive_rate: rate, classes })
    }

    pub(crate) fn gram(
        &self,
        run: Run<'_>,
        examples: &[Example<'_>],
    ) -> Result<Gram<'static>, Error> {
        Ok(Gram::new(run, self.kernel.prepare(examples)?.all_pairs()?, self.matrix_bytes)?)
    }
}

/// Where the scores of unrelated sequences come from.
enum Unrelated<'a> {
    Given(&'a [&'a Sequence]),
    BuiltIn(Vec<&'a Sequence>),
    Negatives,
}

struct Fitter<'a> {
    training: &'a Training,
    kernel: Kernel<'a>,
    examples: &'a [Example<'a>],
    unrelated: Unrelated<'a>,
}

impl Fitter<'_> {
    fn class(&self, task: &Task<'_>, machine: Machine, among: usize) -> Result<Class, Error> {
        let (window, labels) = (machine.window, task.labels());
        let held_out = task.folds.hold_out(&task.examples, |train, test| {
            let model = self.training.svm.fit(&self.kernel, train)?;
            let test: Vec<_> = test.iter().map(|&(i, _)| self.examples[i]).collect();
            scan(&self.machine(&model, window, &mut 0)?, &test)
        })?;
        let unrelated = match &self.unrelated {
            Unrelated::Given(background) => scan(&machine, background)?,
            Unrelated::BuiltIn(proteins) => {
                let scored = proteins.iter().copied().zip(scan(&machine, proteins)?);
                without_relatives(scored.collect(), &self.members(task))?
            }
            Unrelated::Negatives => {
                held_out.iter().zip(&labels).filter(|x| !x.1).map(|x| x.0.clone()).collect()
            }
        };
        let rate = self.training.false_positive_rate;
        let calibration = Calibration::new(&labels, &held_out, &unrelated, (rate, among))?;
        Ok(Class { name: task.class.into(), machine, calibration, among })
    }

    fn members(&self, task: &Task<'_>) -> Vec<&Sequence> {
        task.examples.iter().filter(|x| x.1).map(|&(i, _)| self.examples[i].sequence).collect()
    }

    fn window(&self, task: &Task<'_>) -> Option<usize> {
        let mut lengths: Vec<_> = self.members(task).iter().map(|member| member.len()).collect();
        lengths.sort_unstable();
        match self.training.window {
            Window::LikeMembers => Some(lengths[lengths.len() / 2]),
            Window::Width(width) => Some(width),
            Window::Whole => None,
        }
    }

    fn machine(
        &self,
        model: &Model,
        window: Option<usize>,
        budget: &mut usize,
    ) -> Result<Machine, Error> {
        let support = model.support().iter().map(|&i| self.examples[i].sequence.clone());
        let support = support.zip(model.coefficients().iter().copied()).collect();
        Machine::new(&self.training.kernel, support, model.bias(), window, budget)
    }
}

/// The best window of each sequence, all of which are usable.
fn scan(machine: &Machine, all: &[impl AsRef<Sequence> + Sync]) -> Result<Vec<Best>, Error> {
    all.par_iter().map(|x| Ok(machine.scan(x.as_ref())?.ok_or(kernel::Error::NotFinite)?)).collect()
}
