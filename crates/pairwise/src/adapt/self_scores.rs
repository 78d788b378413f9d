use super::map::{Map, map};
use crate::{Error, Run, Scorer, Sense, Shape};

/// The self-scores S(x,x) of a scorer's rows and columns, as normalising needs them.
#[derive(Clone, Debug, PartialEq)]
pub struct SelfScores {
    /// One for each row.
    pub rows: Vec<f64>,
    /// One for each column.
    pub columns: Vec<f64>,
}

impl SelfScores {
    /// The same score for every row and column.
    pub fn constant(shape: Shape, score: f64) -> Self {
        Self { rows: vec![score; shape.rows()], columns: vec![score; shape.columns()] }
    }

    /// Reads the self-scores off the diagonal of an all-against-all scorer.
    ///
    /// # Errors
    ///
    /// If the scorer has queries and references, which share no diagonal, or gives NaN.
    pub fn diagonal(scorer: &dyn Scorer) -> Result<Self, Error> {
        let shape = scorer.shape();
        if !shape.is_one_collection() {
            return Err(Error::NotOneCollection(shape));
        }
        let pairs: Vec<_> = (0..shape.rows()).map(|item| (item, item)).collect();
        let rows = Run::new().pairs(scorer, &pairs)?;
        Ok(Self { columns: rows.clone(), rows })
    }

    fn check(&self, scorer: &dyn Scorer, valid: fn(f64) -> bool) -> Result<(), Error> {
        let shape = scorer.shape();
        if scorer.sense() != Sense::Similarity {
            return Err(Error::NotSimilarity);
        }
        for (scores, expected) in [(&self.rows, shape.rows()), (&self.columns, shape.columns())] {
            if scores.len() != expected {
                return Err(Error::Length { shape, expected, found: scores.len() });
            }
            if let Some(item) = scores.iter().position(|&s| !(s.is_finite() && valid(s))) {
                return Err(Error::SelfScore { item, score: scores[item] });
            }
        }
        Ok(())
    }
}

/// Normalises a similarity to K(x,y) / √(K(x,x) K(y,y)), so that each item scores 1 against itself.
///
/// ```
/// use protmetric_pairwise::{Scorer, Sense, Shape, adapt, from_fn};
///
/// let points = [[3.0, 4.0], [5.0, 0.0]];
/// let dot = |i: usize, j: usize| points[i][0] * points[j][0] + points[i][1] * points[j][1];
/// let kernel = from_fn(Shape::Symmetric(2), Sense::Similarity, dot);
/// let cosine = adapt::normalise(&kernel, kernel.self_scores()?)?;
/// assert_eq!(cosine.score(0, 1), 0.6);
/// # Ok::<(), protmetric_pairwise::Error>(())
/// ```
///
/// # Errors
///
/// If the scorer is a distance, or the self-scores do not fit it or are not all above 0.
pub fn normalise<S: Scorer>(scorer: S, own: SelfScores) -> Result<impl Scorer, Error> {
    own.check(&scorer, |score| score > 0.0)?;
    let f = move |row: usize, column: usize, score: f64| {
        score / (own.rows[row] * own.columns[column]).sqrt()
    };
    let self_scores = Some(SelfScores::constant(scorer.shape(), 1.0));
    Ok(Map { scorer, sense: Sense::Similarity, f, keeps_zeros: true, self_scores })
}

/// Attaches known [self-scores](Scorer::self_scores) to a scorer.
pub fn with_self_scores<S: Scorer>(scorer: S, own: SelfScores) -> impl Scorer {
    let (sense, f) = (scorer.sense(), |_, _, score| score);
    Map { scorer, sense, f, keeps_zeros: true, self_scores: Some(own) }
}

/// Turns a kernel into the distance √(K(x,x) − 2 K(x,y) + K(y,y)). A square that rounds below 0
/// gives 0.
///
/// # Errors
///
/// If the scorer is a distance, or the self-scores do not fit it or are negative.
pub fn induced_distance<S: Scorer>(scorer: S, own: SelfScores) -> Result<impl Scorer, Error> {
    own.check(&scorer, |score| score >= 0.0)?;
    Ok(map(scorer, Sense::Distance, move |row, column, score| {
        let square = (own.rows[row] - score) + (own.columns[column] - score);
        if square < 0.0 { 0.0 } else { square.sqrt() }
    }))
}
