use rayon::prelude::*;

use super::{
    Class, Classifier, DEFAULT_KERNEL, Error, Example,
    calibration::Calibration,
    class::{Best, Machine},
    example::Task,
    kernel_by_name,
    unrelated::{decoys, random_proteins},
};
use crate::{
    Run, Sequence,
    kernel::{self, Blend},
    svm::{ClassWeights, Gram, Kernel, Svm},
};

pub(super) const MATRIX_BYTES: usize = u32::MAX as usize;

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
    /// The share of unrelated sequences that each class may call; 0.01 by default.
    pub false_positive_rate: f64,
    /// How much of a long sequence is scored at a time.
    pub window: Window,
    /// The parts that are held out in turn; 5 by default.
    pub folds: usize,
    /// It decides the folds and the random proteins.
    pub seed: u64,
    /// A larger Gram matrix is not stored, but computed a row at a time; 4 GiB by default.
    pub matrix_bytes: usize,
}

impl Default for Training {
    fn default() -> Self {
        Self::new(kernel_by_name(DEFAULT_KERNEL).expect("the default kernel exists"))
    }
}

impl Training {
    /// The default settings with another kernel.
    pub fn new(kernel: Blend) -> Self {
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
    /// Its threshold is the strictest that any of four samples asks for: those other examples
    /// while held out, the longer of them, reversed decoys made of them, and random proteins.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, a class or its rest has under two distinct examples, one
    /// sequence is in two classes or is not [usable](Blend::usable), or a fit does not converge.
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
        let mut strangers = if is_dna { Vec::new() } else { random_proteins(self.seed) };
        strangers.retain(|stranger| crate::Compare::is_usable(&self.kernel, stranger));
        let fitter = Fitter { training: self, kernel: gram.kernel(), examples, strangers };
        let classes: Vec<_> = tasks.par_iter().map(|task| fitter.class(task, background)).collect();
        let classes = classes.into_iter().collect::<Result<_, _>>()?;
        Ok(Classifier { kernel: self.kernel.clone(), false_positive_rate: rate, classes })
    }

    pub(super) fn gram(
        &self,
        run: Run<'_>,
        examples: &[Example<'_>],
    ) -> Result<Gram<'static>, Error> {
        Ok(Gram::new(run, self.kernel.prepare(examples)?.all_pairs()?, self.matrix_bytes)?)
    }
}

struct Fitter<'a> {
    training: &'a Training,
    kernel: Kernel<'a>,
    examples: &'a [Example<'a>],
    strangers: Vec<Sequence>,
}

impl Fitter<'_> {
    fn class(&self, task: &Task<'_>, background: Option<&[&Sequence]>) -> Result<Class, Error> {
        let window = self.window(task);
        let (machine, held_out) =
            rayon::join(|| self.machine(&task.examples, window), || self.held_out(task, window));
        let (machine, (held_out, decoys), labels) = (machine?, held_out?, task.labels());
        let negatives =
            held_out.iter().zip(&labels).filter(|pair| !pair.1).map(|pair| pair.0.clone());
        // Short domains score lower than whole proteins do, and alone would set too low a threshold.
        let long = negatives.clone().filter(|best| 2 * best.window.len() >= window.unwrap_or(0));
        let (samples, random) = match background {
            Some(background) => (vec![scan(&machine, background)?], Vec::new()),
            None => (
                vec![negatives.collect(), long.collect(), decoys],
                scan(&machine, &self.strangers)?,
            ),
        };
        let rate = self.training.false_positive_rate;
        let calibration = Calibration::new(&labels, &held_out, &samples, &random, rate)?;
        Ok(Class { name: task.class.into(), machine, calibration })
    }

    fn window(&self, task: &Task<'_>) -> Option<usize> {
        let members = task.examples.iter().filter(|example| example.1);
        let mut lengths: Vec<_> = members.map(|&(i, _)| self.examples[i].sequence.len()).collect();
        lengths.sort_unstable();
        match self.training.window {
            Window::LikeMembers => Some(lengths[lengths.len() / 2]),
            Window::Width(width) => Some(width),
            Window::Whole => None,
        }
    }

    fn machine(&self, examples: &[(usize, bool)], window: Option<usize>) -> Result<Machine, Error> {
        let model = self.training.svm.fit(&self.kernel, examples)?;
        let support = model.support().iter().map(|&i| self.examples[i].sequence.clone());
        let support = support.zip(model.coefficients().iter().copied()).collect();
        Machine::new(&self.training.kernel, support, model.bias(), window)
    }

    /// The best window of each example, and of decoys, under the machine of the other folds.
    fn held_out(
        &self,
        task: &Task<'_>,
        window: Option<usize>,
    ) -> Result<(Vec<Best>, Vec<Best>), Error> {
        let folds = task.folds.assignments();
        let sequence = |&(i, _): &(usize, bool)| self.examples[i].sequence;
        let score = |fold| {
            let (test, train): (Vec<_>, Vec<_>) =
                task.examples.iter().partition(|example| folds[example.0] == fold);
            let machine = self.machine(&train, window)?;
            let negatives = test.iter().filter(|example| !example.1).map(sequence);
            let decoys = decoys(negatives, window.unwrap_or(0));
            let test: Vec<_> = test.iter().map(sequence).collect();
            Ok((scan(&machine, &test)?.into_iter(), scan(&machine, &decoys)?))
        };
        let scored: Vec<_> = (0..task.folds.count()).into_par_iter().map(score).collect();
        let (mut scored, decoys): (Vec<_>, Vec<_>) =
            scored.into_iter().collect::<Result<_, Error>>()?;
        let examples = folds.iter().filter_map(|&fold| scored[fold].next()).collect();
        Ok((examples, decoys.concat()))
    }
}

/// The best window of each sequence, all of which are usable.
fn scan(machine: &Machine, all: &[impl AsRef<Sequence> + Sync]) -> Result<Vec<Best>, Error> {
    all.par_iter().map(|x| Ok(machine.scan(x.as_ref())?.ok_or(kernel::Error::NotFinite)?)).collect()
}
