//! The best score of each listed pair, and what follows from them.

use std::collections::{BTreeMap, BTreeSet};

use protmetric_pairwise::{Scorer, Sense, Shape, from_fn};

/// The positions of two items, the earlier first.
type Pair = (usize, usize);

/// What scores are measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// A search's bit scores.
    Bits,
    /// DALI's Z-scores.
    Z,
    /// Any other.
    Other,
}

/// The best score that a file gives to each pair of items, in either direction.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    pub(super) unit: Unit,
    pub(super) sense: Sense,
    /// An item may be listed with itself.
    pub(super) best: BTreeMap<Pair, f64>,
}

impl Scores {
    pub(super) fn add(&mut self, x: usize, y: usize, score: f64) {
        let known = self.best.entry((x.min(y), x.max(y))).or_insert(score);
        *known = std::cmp::min_by(*known, score, |&a, &b| self.sense.order(a, b));
    }

    /// What the scores are measured in.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// Each listed pair of different items, the earlier first, with its score.
    pub fn pairs(&self) -> impl Iterator<Item = (Pair, f64)> {
        self.best.iter().filter(|((x, y), _)| x != y).map(|(&pair, &score)| (pair, score))
    }

    /// The [`pairs`](Self::pairs) whose items both have a positive self-score, divided by the
    /// geometric mean of the two. Without that, bit scores mostly measure length.
    pub fn normalised(&self) -> impl Iterator<Item = (Pair, f64)> {
        let own = |item| self.best.get(&(item, item)).filter(|&&score| score > 0.0);
        self.pairs()
            .filter_map(move |((x, y), score)| Some(((x, y), score / (own(x)? * own(y)?).sqrt())))
    }

    /// The scores as a symmetric [`Scorer`] over `items` items.
    ///
    /// A search lists only what it finds, so a pair that is not listed
    /// is least alike; but if the file never names one of the two, nothing says that they are
    /// unrelated, and the pair is most alike.
    pub fn scorer(&self, items: usize) -> impl Scorer {
        let named = self.named();
        from_fn(Shape::Symmetric(items), self.sense, move |x, y| {
            let searched = named.contains(&x) && named.contains(&y);
            let unlisted =
                self.sense.rank(if searched { f64::INFINITY } else { f64::NEG_INFINITY });
            self.best.get(&(x.min(y), x.max(y))).copied().unwrap_or(unlisted)
        })
    }

    /// The score from which a pair counts as related: 50 bits, a Z-score of 2, or for other scores
    /// the first that is more alike than the median pair.
    pub fn related(&self) -> f64 {
        match self.unit {
            Unit::Bits => 50.0,
            Unit::Z => 2.0,
            Unit::Other => {
                let mut ranks: Vec<_> =
                    self.pairs().map(|(_, score)| self.sense.rank(score)).collect();
                ranks.sort_by(f64::total_cmp);
                let named = self.named().len();
                let median = ranks.get(named * (named - 1) / 4).copied().unwrap_or(f64::INFINITY);
                self.sense.rank(*ranks.iter().rfind(|&&rank| rank < median).unwrap_or(&ranks[0]))
            }
        }
    }

    fn named(&self) -> BTreeSet<usize> {
        self.best.keys().flat_map(|&(x, y)| [x, y]).collect()
    }
}
