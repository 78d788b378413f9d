use std::sync::Arc;

use protmetric_alphabet::Sequence;
use protmetric_dense::Measure;
use protmetric_eval::Roc;
use protmetric_pairwise::{BoxedError, Compare, References, Run, Scorer, Sense, adapt};
use protmetric_svm::Gram;
use rayon::prelude::*;

use super::{Approach, Error, Family, Learner, score_vectors::score_vectors};
use crate::training::MATRIX_BYTES;

/// An [`Approach`] with the scores of all pairs of a benchmark's sequences.
#[derive(Clone, Debug)]
pub struct Ranker<M> {
    approach: Approach<M>,
    similarities: Arc<Gram<'static>>,
}

/// How well a family's test positives were ranked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// The area under the ROC curve.
    pub roc: f64,
    /// The same, up to the 50th false positive.
    pub roc50: f64,
    /// The median, over the positives, of the share of negatives that outrank one. Lower is better.
    pub median_rfp: f64,
}

impl Accuracy {
    /// That of a score for each test sequence of a family, where high means positive.
    ///
    /// # Errors
    ///
    /// If a score is missing or NaN, or the test set lacks positives or negatives.
    pub fn new(family: &Family, scores: &[f64]) -> Result<Self, Error> {
        let labels: Vec<_> = family.test.iter().map(|example| example.1).collect();
        let roc = Roc::new(&labels, scores, Sense::Similarity)?;
        Ok(Self { roc: roc.auc(), roc50: roc.roc_n(50)?, median_rfp: roc.median_rfp() })
    }

    /// The mean of each figure, if there is any.
    pub fn mean(all: &[Self]) -> Option<Self> {
        let mean = |of: fn(&Self) -> f64| all.iter().map(of).sum::<f64>() / all.len() as f64;
        let (roc, roc50, median_rfp) = (mean(|a| a.roc), mean(|a| a.roc50), mean(|a| a.median_rfp));
        (!all.is_empty()).then_some(Self { roc, roc50, median_rfp })
    }
}

impl<M: Compare<Sequence> + Clone> Approach<M> {
    /// Scores all pairs, once for every family.
    ///
    /// # Errors
    ///
    /// If a sequence is not [usable](Compare::is_usable), or an SVM is given a distance.
    pub fn prepare(&self, run: Run<'_>, all: &[impl AsRef<Sequence>]) -> Result<Ranker<M>, Error> {
        let scores = adapt::symmetrise(References::new(&self.method, all)?.all_pairs()?)?;
        let scores: Box<dyn Scorer> = match (self.learner, scores.sense()) {
            (Learner::Svm, Sense::Distance) => return Err(Error::Distance(self.method.name())),
            (_, Sense::Distance) => Box::new(adapt::map(scores, Sense::Similarity, |_, _, d| -d)),
            (Learner::Svm, _) if !self.method.properties().is_kernel => {
                let own = adapt::SelfScores::diagonal(&scores)?;
                Box::new(adapt::normalise(scores, own)?)
            }
            _ => Box::new(scores),
        };
        let similarities = Arc::new(Gram::new(run, scores, MATRIX_BYTES)?);
        Ok(Ranker { approach: self.clone(), similarities })
    }
}

impl<M: Clone + PartialEq + Sync> Ranker<M> {
    /// Keeps the scores for another approach, if its measure is equal and it needs them in the same form.
    pub fn reuse(self, approach: &Approach<M>) -> Option<Self> {
        let scores = |of: &Approach<M>| (of.method.clone(), of.learner == Learner::Svm);
        (scores(approach) == scores(&self.approach))
            .then(|| Self { approach: approach.clone(), ..self })
    }

    /// Trains and tests on each family, on the threads of the current pool.
    ///
    /// # Errors
    ///
    /// As for [`scores`](Self::scores).
    pub fn evaluate(&self, families: &[Family]) -> Result<Vec<Accuracy>, Error> {
        let accuracy = |family: &Family| Accuracy::new(family, &self.scores(family)?);
        match self.approach.learner {
            // Each family has a matrix of its own, and the threads share the work on that.
            Learner::Pairwise => families.iter().map(accuracy).collect(),
            _ => families.par_iter().map(accuracy).collect::<Vec<_>>().into_iter().collect(),
        }
    }

    /// The score of each test sequence of a family; high means positive.
    ///
    /// # Errors
    ///
    /// If the family lacks a kind of example or lists a sequence that there is not, or a fit fails.
    pub fn scores(&self, family: &Family) -> Result<Vec<f64>, Error> {
        family.check(self.similarities.kernel().shape().rows())?;
        self.learn(family).map_err(|cause| Error::Fit { family: family.name.clone(), cause })
    }

    fn learn(&self, family: &Family) -> Result<Vec<f64>, BoxedError> {
        let (scores, svm) = (self.similarities.kernel(), self.approach.svm);
        let [train, test] =
            [&family.train, &family.test].map(|all| Vec::from_iter(all.iter().map(|x| x.0)));
        Ok(match self.approach.learner {
            Learner::Svm => svm.fit(&scores, &family.train)?.decision_values(&scores, &test)?,
            Learner::Pairwise => {
                let vectors = score_vectors(&scores, &train)?;
                let pick = |all: &[usize]| Vec::from_iter(all.iter().map(|&i| &vectors[i]));
                let known = References::new(&Measure::Cosine, &pick(&train))?;
                let gram = Gram::new(Run::new(), known.all_pairs()?, MATRIX_BYTES)?;
                let examples = Vec::from_iter(family.train.iter().map(|x| x.1).enumerate());
                let (cross, rows) = (known.against(&pick(&test))?, Vec::from_iter(0..test.len()));
                svm.fit(&gram.kernel(), &examples)?.decision_values(&cross, &rows)?
            }
            Learner::Nearest => {
                let positives: Vec<_> = family.training_positives().collect();
                let best = |&x: &usize| {
                    positives.iter().map(|&y| scores.score(x, y)).fold(f64::MIN, f64::max)
                };
                test.iter().map(best).collect()
            }
        })
    }
}
