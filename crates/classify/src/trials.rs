use protmetric_alphabet::Sequence;
use protmetric_eval as eval;
use protmetric_pairwise::Run;
use protmetric_svm::Svm;

use crate::{Error, Example, Item, NamedKernel, Training, example::Task};

/// One kernel and one C of a [search](Training::search).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial<T: Item = Sequence> {
    /// The settings, ready to [fit](Training::fit).
    pub training: Training<T>,
    /// The cross-validated AUC of whole items, as a mean over the classes.
    pub auc: f64,
}

impl<T: Item> Training<T> {
    /// Cross-validates each kernel with each C, and gives the trials best first. Ties keep the order
    /// given. The winner's AUC is optimistic, since it was chosen for it.
    ///
    /// # Errors
    ///
    /// As for [`fit`](Self::fit).
    pub fn search(
        &self,
        run: Run<'_>,
        examples: &[Example<'_, T>],
        kernels: &[NamedKernel<T>],
        cs: &[f64],
    ) -> Result<Vec<Trial<T>>, Error> {
        let (tasks, mut trials) = (Task::all(run, examples, self.folds, self.seed)?, Vec::new());
        let auc = |labels: &[bool], values: &[f64]| eval::auc(labels, values).unwrap_or(f64::NAN);
        for kernel in kernels {
            let training = Self { kernel: kernel.clone(), ..*self };
            let (gram, mut all) = (training.gram(run, examples)?.1, Vec::new());
            for Task { examples, folds, .. } in &tasks {
                all.extend(self.svm.search(&[gram.kernel()], cs, examples, folds, auc)?);
            }
            trials.extend(cs.iter().map(|&c| {
                let aucs: Vec<_> = all.iter().filter(|t| t.svm.c == c).map(|t| t.merit).collect();
                let training = Self { svm: Svm { c, ..self.svm }, ..training.clone() };
                Trial { training, auc: aucs.iter().sum::<f64>() / aucs.len() as f64 }
            }));
        }
        trials.sort_by(|a, b| b.auc.total_cmp(&a.auc));
        Ok(trials)
    }
}
