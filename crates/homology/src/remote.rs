use std::sync::Arc;

use protmetric_align::Aligner;
use protmetric_alphabet::Sequence;
use protmetric_kernel::{Error, Kernel};
use protmetric_pairwise::{
    BoxedError, Compare, Prepared, Scorer, Sense,
    adapt::{self, SelfScores},
};

use crate::{Outline, Soft, residues};

/// The shares of the local alignment kernel and of soft words. Saved models depend on them.
const SHARES: [f64; 2] = [0.6, 0.4];

/// `remote`: the most accurate kernel here for remote homology between domains, and the slowest.
///
/// It is (0.6·`la.b62.11.1` + 0.4·[`Soft`]) · (1 + [`Outline`]) / 2, with each
/// part normalised. Alignment finds the nearer relatives, soft words the far ones, and the outline
/// discounts sequences of another size or structural class.
///
/// A pair takes time m·n, and a classifier aligns each sequence with its whole support. Like the
/// logarithm of the local alignment kernel, it need not be positive definite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote(Aligner);

impl Default for Remote {
    fn default() -> Self {
        Self("la-0.5.b62.11.1".parse().expect("it is an aligner's name"))
    }
}

impl Kernel for Remote {
    fn name(&self) -> String {
        "remote".into()
    }

    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error> {
        Ok(Arc::new(self.clone()).index(&[y])?.scorer(Some(&[x]))?.score(0, 0))
    }

    fn own(&self, x: &Sequence) -> Result<f64, Error> {
        Ok(self.has_features(x).into())
    }

    fn has_features(&self, x: &Sequence) -> bool {
        residues::has_known(x)
    }

    fn index(
        self: Arc<Self>,
        references: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        Ok(Arc::new(Parts {
            summed: [self.0.index(references)?, Arc::new(Soft).index(references)?],
            outlines: Arc::new(Outline).index(references)?,
        }))
    }
}

struct Parts {
    summed: [Arc<dyn Prepared<Sequence>>; 2],
    outlines: Arc<dyn Prepared<Sequence>>,
}

impl Prepared<Sequence> for Parts {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        let mut parts = Vec::new();
        for (share, part) in SHARES.into_iter().zip(&self.summed) {
            let scores = part.clone().scorer(queries)?;
            let own = scores.self_scores()?;
            parts.push((share, adapt::normalise(scores, own)?));
        }
        let outlines = self.outlines.clone().scorer(queries)?;
        let own = SelfScores::constant(outlines.shape(), 1.0);
        let discount = move |row, column, sum| sum * (1.0 + outlines.score(row, column)) / 2.0;
        let scores = adapt::map(adapt::weighted_sum(parts)?, Sense::Similarity, discount);
        Ok(Box::new(adapt::with_self_scores(scores, own)))
    }
}
