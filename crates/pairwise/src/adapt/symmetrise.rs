use crate::{Block, Error, Filler, Scorer, Sense, Shape, Tile};

/// Makes a scorer symmetric, by the mean of each pair's two directions. One that already is costs
/// nothing more.
///
/// # Errors
///
/// If the scorer has queries and references, and so only one direction.
pub fn symmetrise<S: Scorer>(scorer: S) -> Result<impl Scorer, Error> {
    match scorer.shape() {
        shape @ Shape::Cross { .. } => Err(Error::NotOneCollection(shape)),
        shape => Ok(Symmetrised { directed: !shape.is_symmetric(), scorer }),
    }
}

struct Symmetrised<S> {
    scorer: S,
    directed: bool,
}

impl<S: Scorer> Scorer for Symmetrised<S> {
    fn shape(&self) -> Shape {
        Shape::Symmetric(self.scorer.shape().rows())
    }

    fn sense(&self) -> Sense {
        self.scorer.sense()
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        let forward = self.scorer.score(row, column);
        if self.directed { (forward + self.scorer.score(column, row)) / 2.0 } else { forward }
    }

    fn failure(&self) -> Option<Error> {
        self.scorer.failure()
    }

    fn tile(&self) -> Tile {
        self.scorer.tile()
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        let mut inner = self.scorer.filler();
        if !self.directed {
            return inner;
        }
        let mut backward = Vec::new();
        Box::new(move |block: &Block, out: &mut [f64]| {
            backward.resize(out.len(), 0.0);
            inner.fill_both(block, out, &mut backward);
            out.iter_mut().zip(&backward).for_each(|(score, back)| *score = (*score + back) / 2.0);
        })
    }
}
