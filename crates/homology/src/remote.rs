use std::sync::Arc;

use protmetric_align::{self as align, Aligner};
use protmetric_alphabet::Sequence;
use protmetric_kernel::{Error, Gram, Kernel, Prepared};
use protmetric_pairwise::{
    Scorer, Sense,
    adapt::{self, SelfScores},
};

use crate::{Soft, outline::Place, residues, sides::Sides};

/// The shares of the local alignment kernel and of soft words. Saved models depend on them.
const SHARES: [f64; 2] = [0.6, 0.4];

/// `remote`: the most accurate kernel here for remote homology between domains, and the slowest.
///
/// It is (0.6·`la.b62.11.1` + 0.4·[`Soft`]) · (1 + [`Outline`](crate::Outline)) / 2, with each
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

fn aligning(error: align::Error) -> Error {
    Error::Other(error.into())
}

impl Kernel for Remote {
    fn name(&self) -> String {
        "remote".into()
    }

    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error> {
        Ok(Arc::new(self.clone()).prepare(&[y])?.gram(Some(&[x]))?.scores.score(0, 0))
    }

    fn own(&self, x: &Sequence) -> Result<f64, Error> {
        Ok(self.has_features(x).into())
    }

    fn has_features(&self, x: &Sequence) -> bool {
        residues::has_known(x)
    }

    fn prepare(self: Arc<Self>, references: &[&Sequence]) -> Result<Box<dyn Prepared>, Error> {
        Ok(Box::new(Parts {
            among: self.0.all_pairs(references).map_err(aligning)?,
            against: self.0.prepare(references).map_err(aligning)?,
            words: Arc::new(Soft).prepare(references)?,
            places: Sides::new(references, Place::new),
        }))
    }
}

struct Parts {
    among: align::Alignments,
    against: align::References,
    words: Box<dyn Prepared>,
    places: Sides<Place>,
}

impl Prepared for Parts {
    fn gram(&self, queries: Option<&[&Sequence]>) -> Result<Gram, Error> {
        let alignments = match queries {
            Some(queries) => self.against.query(queries).map_err(aligning)?,
            None => self.among.clone(),
        };
        let (aligned_own, words) = (alignments.self_scores(), self.words.gram(queries)?);
        let parts: [Box<dyn Scorer>; 2] = [
            Box::new(adapt::normalise(alignments, aligned_own)?),
            Box::new(adapt::normalise(words.scores, words.own)?),
        ];
        let sum = adapt::weighted_sum(SHARES.into_iter().zip(parts).collect())?;

        let places = self.places.with_rows(queries, Place::new);
        let [rows, columns] = [&places.rows, &places.columns].map(|side| vec![1.0; side.len()]);
        let discount = move |row, column, sum| sum * (1.0 + places.score(row, column)) / 2.0;
        let scores = Box::new(adapt::map(sum, Sense::Similarity, discount));
        Ok(Gram { scores, own: SelfScores { rows, columns } })
    }
}
