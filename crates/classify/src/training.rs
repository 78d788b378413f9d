use protmetric_alphabet::Sequence;
use protmetric_pairwise::{Compare, Run, Selection};
use protmetric_svm::{ClassWeights, Svm};

use crate::{
    Class, Classifiable, Classifier, DEFAULT_KERNEL, Error, Example, NamedKernel, example::Task,
    fitter::Fitter, space::Space,
};

pub(crate) const MATRIX_BYTES: usize = u32::MAX as usize;

/// How much of a long sequence is scored at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Window {
    /// The median length of the class's members.
    #[default]
    LikeMembers,
    /// So many residues, or the kernel's k-mer length if that is more.
    Width(usize),
    /// All of it.
    Whole,
}

/// The settings from which a [`Classifier`] is trained.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training<T: Classifiable = Sequence> {
    /// How items are compared.
    pub kernel: NamedKernel<T>,
    /// C = 1 and balanced class weights by default.
    pub svm: Svm,
    /// The share of unrelated items that all classes together may call; 0.01 by default.
    pub false_positive_rate: f64,
    /// How much of a long sequence is scored at a time.
    pub window: Window,
    /// The number of cross-validation folds; 5 by default.
    pub folds: usize,
    /// The random seed that deals the examples into those folds.
    pub seed: u64,
    /// A larger Gram matrix is not stored, but computed a row at a time; 4 GiB by default.
    pub matrix_bytes: usize,
}

impl Default for Training {
    fn default() -> Self {
        Self::new(DEFAULT_KERNEL.parse().expect("the default kernel exists"))
    }
}

impl<T: Classifiable> Training<T> {
    /// The default settings with another kernel, such as `"mismatch.5.1".parse()?`.
    pub fn new(kernel: NamedKernel<T>) -> Self {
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

    /// The default settings with any symmetric measure, made into a [kernel](NamedKernel).
    ///
    /// ```
    /// use protmetric_classify::{Example, Training};
    /// use protmetric_dense::{Measure, Vector};
    /// use protmetric_pairwise::Run;
    ///
    /// let near = |x: f64| (0..20).flat_map(move |i| Vector::new([x, f64::from(i) / 20.0]));
    /// let (kinases, others) = (Vec::from_iter(near(3.0)), Vec::from_iter(near(-3.0)));
    /// let examples: Vec<_> = (kinases.iter().map(|x| Example::of("kinase", x)))
    ///     .chain(others.iter().map(Example::negative))
    ///     .collect();
    ///
    /// let classifier = Training::with_measure(Measure::Cosine).fit(Run::new(), &examples)?;
    /// let found = classifier.predict(&Vector::new([2.5, 0.1])?)?.unwrap();
    /// assert_eq!(found.called(), Some("kinase"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_measure(measure: impl Compare<T>) -> Self {
        Self::new(NamedKernel::new(measure))
    }

    /// Trains each class against all other examples, and cross-validates it.
    ///
    /// For proteins, thresholds and p-values come from a built-in sample of 1,000 real ones, less
    /// those that align with the class. For DNA and vectors they come from the examples outside
    /// the class, so a rate of 1% needs a few hundred that are like the items to be searched.
    /// A language model embeds that sample once, and keeps it in `protmetric` in the user's cache folder.
    /// [Negatives](Example::negative) are required only if there is just one class.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, a class or its rest has under two distinct examples, one
    /// item is in two classes or is not [usable](Compare::is_usable), a fit does not converge, or no
    /// class is [learned](Class::is_learned).
    pub fn fit(&self, run: Run<'_>, examples: &[Example<'_, T>]) -> Result<Classifier<T>, Error> {
        self.train(run, examples, None)
    }

    /// As [`fit`](Self::fit), with thresholds and p-values from your own unrelated items, such as a
    /// proteome like those to be searched. Those that the kernel cannot score are passed over.
    ///
    /// # Errors
    ///
    /// As for [`fit`](Self::fit), or if under two of them can be scored.
    pub fn fit_with_background<S: AsRef<T>>(
        &self,
        run: Run<'_>,
        examples: &[Example<'_, T>],
        background: &[S],
    ) -> Result<Classifier<T>, Error> {
        match Selection::usable(&self.kernel, background).pick(background.iter().map(S::as_ref)) {
            usable if usable.len() < 2 => Err(Error::Background),
            usable => self.train(run, examples, Some(&usable)),
        }
    }

    fn train(
        &self,
        run: Run<'_>,
        examples: &[Example<'_, T>],
        background: Option<&[&T]>,
    ) -> Result<Classifier<T>, Error> {
        let rate = self.false_positive_rate;
        if !(rate > 0.0 && rate < 1.0) {
            return Err(Error::Rate(rate));
        }
        let tasks = Task::all(run, examples, self.folds, self.seed)?;
        let (kernel, space) = self.space(run, examples, tasks.len())?;
        T::remember(&kernel, run, background.unwrap_or_default(), background.is_none())?;
        let items = examples.iter().map(|example| example.item.clone()).collect();
        let fitter =
            Fitter { training: self, kernel: &kernel, space, items, tasks: &tasks, background };
        let classes = fitter.classes()?;

        let best = classes.iter().max_by(|a, b| a.held_out_auc().total_cmp(&b.held_out_auc()));
        if let Some(best) = best.filter(|_| !classes.iter().any(Class::is_learned)) {
            return Err(Error::NotLearned { class: best.name.clone(), auc: best.held_out_auc() });
        }
        Ok(Classifier { kernel, false_positive_rate: rate, classes })
    }

    /// The kernel as fitted to the examples, and the examples under it.
    pub(crate) fn space(
        &self,
        run: Run<'_>,
        examples: &[Example<'_, T>],
        classes: usize,
    ) -> Result<(NamedKernel<T>, Space), Error> {
        Selection::usable(&self.kernel, examples).require_all()?;
        let items = Vec::from_iter(examples.iter().map(|example| example.item));
        T::remember(&self.kernel, run, &items, false)?;
        let kernel = self.kernel.fitted(&items)?;
        let space = Space::new(run, &kernel, &items, classes, self.matrix_bytes)?;
        Ok((kernel, space))
    }
}
