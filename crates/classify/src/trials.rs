use protmetric_alphabet::Sequence;
use protmetric_eval as eval;
use protmetric_pairwise::Run;
use protmetric_svm::Svm;
use rayon::prelude::*;

use crate::{Classifiable, Error, Example, NamedKernel, Training, example::Task, fitter::in_order};

/// One kernel and one C of a [search](Training::search).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial<T: Classifiable = Sequence> {
    /// The settings, ready to [fit](Training::fit).
    pub training: Training<T>,
    /// The cross-validated AUC of whole items, as a mean over the classes.
    pub auc: f64,
}

impl<T: Classifiable> Training<T> {
    /// Cross-validates each kernel with each C, and gives the trials best first. Ties keep the order
    /// given. The winner's AUC is optimistic, since it was chosen for it.
    ///
    /// # Errors
    ///
    /// As for [`fit`](Self::fit), or if there is no kernel or no C.
    pub fn search(
        &self,
        run: Run<'_>,
        examples: &[Example<'_, T>],
        kernels: &[NamedKernel<T>],
        cs: &[f64],
    ) -> Result<Vec<Trial<T>>, Error> {
        let (tasks, mut trials) = (Task::all(run, examples, self.folds, self.seed)?, Vec::new());
        if kernels.is_empty() || cs.is_empty() {
            return Err(Error::NoTrial);
        }
        for kernel in kernels {
            let training = Self { kernel: kernel.clone(), ..*self };
            let (_, space) = training.space(run, examples, tasks.len() * cs.len())?;
            for svm in cs.iter().map(|&c| Svm { c, ..self.svm }) {
                let auc = |Task { examples, folds, .. }: &Task<'_>| {
                    let held_out = folds.hold_out(examples, |train, test| {
                        let test = Vec::from_iter(test.iter().map(|example| example.0));
                        space.values(&space.fit(&svm, train)?, &test)
                    })?;
                    Ok(eval::auc(&Vec::from_iter(examples.iter().map(|x| x.1)), &held_out)?)
                };
                let auc =
                    in_order(tasks.par_iter().map(auc))?.iter().sum::<f64>() / tasks.len() as f64;
                trials.push(Trial { training: Self { svm, ..training.clone() }, auc });
            }
        }
        trials.sort_by(|a, b| b.auc.total_cmp(&a.auc));
        Ok(trials)
    }
}
