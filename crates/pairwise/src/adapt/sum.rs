use super::SelfScores;
use crate::{Block, Error, Filler, Scorer, Sense, Shape, Tile};

/// The sum of scorers on the same items, each times its weight.
///
/// A negative weight turns a distance into a similarity, and the reverse. To mix types of scorer,
/// pass them as `Box<dyn Scorer>` or `&dyn Scorer`.
///
/// # Errors
///
/// If there is no scorer, a weight is not finite, the sizes differ, or the weighted scorers
/// disagree on whether small or large means alike.
pub fn weighted_sum<S: Scorer>(parts: Vec<(f64, S)>) -> Result<impl Scorer, Error> {
    let sense_of = |(weight, scorer): &(f64, S)| match scorer.sense().rank(*weight) < 0.0 {
        true => Sense::Similarity,
        false => Sense::Distance,
    };
    let lead = parts.iter().find(|part| part.0 != 0.0).ok_or(Error::Weights)?;
    let (sense, mut shape) = (sense_of(lead), lead.1.shape());
    for part in &parts {
        if !part.0.is_finite() || (part.0 != 0.0 && sense_of(part) != sense) {
            return Err(Error::Weights);
        }
        shape = match (shape, part.1.shape()) {
            (a, b) if a == b => a,
            (Shape::Symmetric(a), Shape::Directed(b))
            | (Shape::Directed(a), Shape::Symmetric(b))
                if a == b =>
            {
                Shape::Directed(a)
            }
            (a, b) => return Err(Error::ShapeMismatch(a, b)),
        };
    }
    Ok(WeightedSum { parts, shape, sense })
}

struct WeightedSum<S> {
    parts: Vec<(f64, S)>,
    shape: Shape,
    sense: Sense,
}

impl<S: Scorer> Scorer for WeightedSum<S> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn sense(&self) -> Sense {
        self.sense
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        self.parts.iter().fold(0.0, |sum, (weight, part)| sum + weight * part.score(row, column))
    }

    fn self_scores(&self) -> Result<SelfScores, Error> {
        let mut total = SelfScores::constant(self.shape, 0.0);
        for (weight, part) in &self.parts {
            let SelfScores { rows, columns } = part.self_scores()?;
            let sums = total.rows.iter_mut().zip(rows).chain(total.columns.iter_mut().zip(columns));
            sums.for_each(|(sum, score)| *sum += weight * score);
        }
        Ok(total)
    }

    fn failure(&self) -> Option<Error> {
        self.parts.iter().find_map(|part| part.1.failure())
    }

    /// Large enough to suit every part.
    fn tile(&self) -> Tile {
        let tiles = self.parts.iter().map(|part| part.1.tile());
        tiles.fold(Tile { rows: 1, columns: 1 }, |a, b| Tile {
            rows: a.rows.max(b.rows),
            columns: a.columns.max(b.columns),
        })
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        let mut parts: Vec<_> = self.parts.iter().map(|part| (part.0, part.1.filler())).collect();
        let mut scores = Vec::new();
        Box::new(move |block: &Block, out: &mut [f64]| {
            scores.resize(out.len(), 0.0);
            out.fill(0.0);
            for (weight, filler) in &mut parts {
                filler.fill(block, &mut scores);
                out.iter_mut().zip(&scores).for_each(|(sum, score)| *sum += *weight * score);
            }
        })
    }
}
