//! The course of one training: fit each class, hold its folds out, and calibrate it.

use std::sync::Arc;

use protmetric_svm::Folds;
use rayon::prelude::*;

use crate::{
    Class, Classifiable, Error, NamedKernel, Training,
    calibration::Calibration,
    example::Task,
    machine::{Best, Function, Machine, compact},
    space::Space,
};

/// What the classes of one model share while they are trained.
pub(crate) struct Fitter<'a, T: Classifiable> {
    pub training: &'a Training<T>,
    pub kernel: &'a NamedKernel<T>,
    pub space: Space,
    pub items: Arc<[T]>,
    pub tasks: &'a [Task<'a>],
    pub background: Option<&'a [&'a T]>,
}

impl<T: Classifiable> Fitter<'_, T> {
    pub fn classes(&self) -> Result<Vec<Class<T>>, Error> {
        let mut functions = in_order(self.tasks.par_iter().map(|x| self.fit(x, &x.examples)))?;
        if self.kernel.embedded.is_some()
            && self.kernel.string_kernel().is_some_and(|x| x.parts().len() == 1)
        {
            functions.iter_mut().for_each(|function| function.terms.clear());
        }
        let support = compact(&self.items, &mut functions).into_iter().cloned().collect();
        let machines = Machine::all(self.kernel, &support, &functions)?;
        let tasks = self.tasks.par_chunks(T::functions_at_once(self.kernel));
        let classes = tasks.zip(machines).map(|(tasks, machine)| self.calibrate(tasks, machine));
        Ok(in_order(classes)?.concat())
    }

    fn fit(&self, task: &Task<'_>, examples: &[(usize, bool)]) -> Result<Function, Error> {
        let model = self.space.fit(&self.training.svm, examples)?;
        let terms = model.support().iter().copied().zip(model.coefficients().iter().copied());
        let window = T::window(self.training.window, &self.members(task));
        let terms = terms.collect();
        let weights = T::weights(self.kernel, &self.items, &terms);
        Ok(Function { terms, weights, bias: model.bias(), window })
    }

    fn members(&self, task: &Task<'_>) -> Vec<&T> {
        task.examples.iter().filter(|x| x.1).map(|x| &self.items[x.0]).collect()
    }

    /// The classes of one machine.
    fn calibrate(&self, tasks: &[Task<'_>], machine: Machine<T>) -> Result<Vec<Class<T>>, Error> {
        let held_out = self.hold_out(&Vec::from_iter(tasks.iter().map(|x| (x, &x.folds))))?;
        let has_sample = |task| self.background.is_some() || T::suits_sample(&self.members(task));
        let has_sample = Vec::from_iter(tasks.iter().map(has_sample));
        let sample = self.background.map_or_else(|| T::sample(self.kernel), <[_]>::to_vec);
        let rows = machine.survey(&sample, |_, function| has_sample[function].then_some(false))?;

        let (machine, among) = (Arc::new(machine), self.tasks.len());
        let class = |(function, (task, held_out)): (usize, (&Task<'_>, Vec<Best>))| {
            let labels = Vec::from_iter(task.examples.iter().map(|example| example.1));
            let scored = sample.iter().zip(&rows);
            let scored =
                Vec::from_iter(scored.filter_map(|x| Some((*x.0, x.1[function].clone()?))));
            let unrelated = match self.background {
                Some(_) if scored.len() < sample.len() => return Err(Error::NotFinite),
                Some(_) => scored.into_iter().map(|x| x.1).collect(),
                None if 2 * scored.len() > sample.len() => {
                    T::unrelated(scored, &self.members(task))?
                }
                None => {
                    held_out.iter().zip(&labels).filter(|x| !x.1).map(|x| x.0.clone()).collect()
                }
            };
            let easier = |folds| Ok(self.hold_out(&[(task, folds)])?.concat());
            let easier = || task.with_relatives.as_ref().map(easier).transpose();
            let rate = (self.training.false_positive_rate, among);
            let calibration = Calibration::new(&labels, &held_out, &unrelated, rate, easier)?;
            Ok(Class {
                name: task.class.into(),
                machine: machine.clone(),
                function,
                calibration,
                among,
            })
        };
        in_order(tasks.par_iter().zip(held_out).enumerate().map(class))
    }

    /// For each task, the best window of each example under the SVM of the other folds.
    fn hold_out(&self, tasks: &[(&Task<'_>, &Folds)]) -> Result<Vec<Vec<Best>>, Error> {
        let items = Vec::from_iter(self.items.iter());
        let score = |fold| {
            let is_out = |item: usize, folds: &Folds| folds.assignments()[item] == fold;
            let fit = |&(task, folds): &(&Task<'_>, &Folds)| {
                let kept = task.examples.iter().filter(|example| !is_out(example.0, folds));
                self.fit(task, &Vec::from_iter(kept.copied()))
            };
            let functions = in_order(tasks.par_iter().map(fit))?;
            Machine::new(self.kernel, &self.items, functions, &mut 0)?.survey(
                &items,
                |item, task| {
                    let (task, folds) = tasks[task];
                    is_out(item, folds).then_some(task.examples[item].1)
                },
            )
        };
        let folds = tasks.iter().map(|task| task.1.count()).max().unwrap_or(0);
        let scored = in_order((0..folds).into_par_iter().map(score))?;
        let of_task = |(task, (_, folds)): (usize, &(_, &Folds))| {
            let folds = folds.assignments().iter().enumerate();
            folds.map(|(item, &fold)| scored[fold][item][task].clone()).collect()
        };
        tasks.iter().enumerate().map(of_task).collect::<Option<_>>().ok_or(Error::NotFinite)
    }
}

/// Runs every job, so that the error reported is the first whatever the threads do.
pub(crate) fn in_order<T: Send>(
    jobs: impl IndexedParallelIterator<Item = Result<T, Error>>,
) -> Result<Vec<T>, Error> {
    jobs.with_max_len(1).collect::<Vec<_>>().into_iter().collect()
}
