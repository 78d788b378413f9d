use super::{Error, Example, Training, example::Task};
use crate::{Run, eval, kernel::Blend, svm::Svm};

/// One kernel and one C of a [search](Training::search).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The settings, ready to [fit](Training::fit).
    pub training: Training,
    /// The AUC of whole sequences while held out, as a mean over the classes.
    pub auc: f64,
}

impl Training {
    /// Cross-validates each kernel with each C, and gives the trials best first. Ties keep the
    /// order given. The winner's AUC is optimistic, since it was chosen for it.
    ///
    /// # Errors
    ///
    /// As for [`fit`](Self::fit).
    pub fn search(
        &self,
        run: Run<'_>,
        examples: &[Example<'_>],
        kernels: &[Blend],
        cs: &[f64],
    ) -> Result<Vec<Trial>, Error> {
        let (tasks, mut trials) = (Task::all(examples, self.folds, self.seed)?, Vec::new());
        for kernel in kernels {
            let training = Self { kernel: kernel.clone(), ..*self };
            let gram = training.gram(run, examples)?;
            for &c in cs {
                let (svm, mut total) = (Svm { c, ..self.svm }, 0.0);
                for task in &tasks {
                    let held_out =
                        svm.cross_validate(&gram.kernel(), &task.examples, &task.folds)?;
                    total += eval::auc(&task.labels(), &held_out)?;
                }
                let training = Self { svm, ..training.clone() };
                trials.push(Trial { training, auc: total / tasks.len() as f64 });
            }
        }
        trials.sort_by(|a, b| b.auc.total_cmp(&a.auc));
        Ok(trials)
    }
}
