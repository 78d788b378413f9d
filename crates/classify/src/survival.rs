use serde::{Deserialize, Serialize};

/// The share of unrelated items that reach each score.
///
/// Its logarithm is linear between measured points, and falls by 1 for each `scale` beyond them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Survival {
    /// Scores, falling, each with its share.
    points: Vec<(f64, f64)>,
    pub(crate) scale: f64,
}

impl Survival {
    /// From one or more scores, the highest first. A new score passes the rth highest of n with the
    /// chance r / (n + 1). The highest ten are kept, and then ever fewer.
    pub(crate) fn new(scores: &[f64], scale: f64) -> Self {
        let count = scores.len();
        let next = |&rank: &usize| (rank < count).then(|| count.min(rank + (rank / 5).max(1)));
        let point = |rank: usize| (scores[rank - 1], rank as f64 / (count + 1) as f64);
        Self { points: std::iter::successors(Some(1), next).map(point).collect(), scale }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// The share that reaches a score.
    pub(crate) fn share(&self, score: f64) -> f64 {
        let (from, share, scale) = self.piece(self.points.partition_point(|p| p.0 >= score));
        (share * ((from - score) / scale.max(f64::MIN_POSITIVE)).exp()).min(1.0)
    }

    /// The score that a share passes.
    pub(crate) fn score(&self, share: f64) -> f64 {
        let (from, known, scale) = self.piece(self.points.partition_point(|p| p.1 <= share));
        from - scale * (share / known).ln()
    }

    /// The curve after so many points: a score on it, that score's share, and its scale.
    fn piece(&self, after: usize) -> (f64, f64, f64) {
        let (score, share) = self.points[after.saturating_sub(1)];
        let next = self.points.get(after).filter(|_| after > 0);
        (score, share, next.map_or(self.scale, |next| (score - next.0) / (next.1 / share).ln()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exponential_is_followed_between_and_beyond_its_points() {
        let scores = Vec::from_iter((1..500).map(|rank| -2.0 * (f64::from(rank) / 500.0).ln()));
        let survival = Survival::new(&scores, 2.0);
        for share in [1e-9, 0.002, 0.013, 0.4, 0.999_f64] {
            assert!((survival.score(share) + 2.0 * share.ln()).abs() < 1e-9);
            assert!((survival.share(-2.0 * share.ln()) / share - 1.0).abs() < 1e-9);
        }
    }

    #[test]
    fn tied_scores_all_reach_their_own() {
        let survival = Survival::new(&[1.0; 9], 0.0);
        assert_eq!([0.5, 1.0, 1.5].map(|score| survival.share(score)), [1.0, 0.9, 0.0]);
        assert_eq!(survival.score(0.35), 1.0);
    }
}
