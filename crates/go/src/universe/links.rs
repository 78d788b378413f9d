use protmetric_pairwise::{Cutoff, Hit, Run, Scorer};

use crate::Error;

/// An edge of a [`Universe`](super::Universe): two entities that are near enough.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The lower of the two row numbers.
    pub x: usize,
    /// The higher of the two.
    pub y: usize,
    /// Their score.
    pub score: f64,
}

/// Which pairs a [`Universe`](super::Universe) links. The default is the nearest 1%.
///
/// A fixed score does not carry over between graphs: the paper's 0.23 for `diffusion.7` links about
/// 40% of the pairs of E. coli's Pfam families.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Threshold {
    /// Those at least as alike as a score.
    Within(f64),
    /// This share of all pairs, rounded up, and any that tie with the last.
    Quantile(f64),
    /// Those that are each among so many nearest of the other, and each entity with its nearest.
    Neighbours(usize),
}

impl Threshold {
    /// The mutual neighbours that suit a number of entities: twice its square root, up to 20.
    pub fn neighbours_among(entities: usize) -> Self {
        Self::Neighbours(usual_neighbours(entities))
    }
}

pub(super) fn usual_neighbours(entities: usize) -> usize {
    (4 * entities).isqrt().clamp(1, 20)
}

impl Default for Threshold {
    fn default() -> Self {
        Self::Quantile(0.01)
    }
}

/// The threshold as a score, and the links.
pub(super) fn find(
    run: Run<'_>,
    scorer: &dyn Scorer,
    threshold: Threshold,
) -> Result<(Option<f64>, Vec<Link>), Error> {
    let share = match threshold {
        Threshold::Within(score) => return Ok((Some(score), within(run, scorer, score)?)),
        Threshold::Neighbours(count) => return Ok((None, mutual(&run.nearest(scorer, count)?))),
        Threshold::Quantile(share) if share > 0.0 && share <= 1.0 => share,
        Threshold::Quantile(share) => return Err(Error::Quantile(share)),
    };
    let (n, sense) = (scorer.shape().rows(), scorer.sense());
    let pairs = n * n.saturating_sub(1) / 2;
    // A product such as 0.07 × 100 lands just above the whole number that is meant.
    let wanted = (share * pairs as f64 * (1.0 - 1e-12)).ceil() as usize;

    // A sample gives a bound a little past the quantile, so that not all scores need be held.
    let mut sample = run.pairs(scorer, &spread_pairs(n, (pairs / 50).min(50_000)))?;
    sample.sort_by(|&a, &b| sense.order(a, b));
    let expected = share * sample.len() as f64;
    let mut place = (expected + 4.0 * expected.sqrt()) as usize + 4;
    let mut links = loop {
        let bound = sample.get(place).copied().unwrap_or(sense.rank(f64::INFINITY));
        let links = within(run, scorer, bound)?;
        if links.len() >= wanted || sense.rank(bound) == f64::INFINITY {
            break links;
        }
        place *= 4;
    };
    let mut scores: Vec<f64> = links.iter().map(|link| link.score).collect();
    let last = wanted.min(scores.len()).checked_sub(1);
    let threshold =
        last.map(|last| *scores.select_nth_unstable_by(last, |&a, &b| sense.order(a, b)).1);
    links.retain(|link| {
        threshold.is_some_and(|threshold| sense.order(link.score, threshold).is_le())
    });
    Ok((threshold, links))
}

/// The links of [`Threshold::Neighbours`], from each entity's nearest, best first.
pub(super) fn mutual(nearest: &[Vec<Hit>]) -> Vec<Link> {
    let mut links = Vec::new();
    for (own, hits) in nearest.iter().enumerate() {
        for (rank, &Hit { column, score }) in hits.iter().enumerate() {
            let is_mutual = || nearest[column].iter().any(|hit| hit.column == own);
            if score.is_finite() && (rank == 0 || is_mutual()) {
                links.push(Link { x: own.min(column), y: own.max(column), score });
            }
        }
    }
    links.sort_by_key(|link| (link.x, link.y));
    links.dedup();
    links
}

/// Pairs of different items, evenly spread by a two-dimensional golden sequence.
fn spread_pairs(n: usize, count: usize) -> Vec<(usize, usize)> {
    let pick = |step: usize, ratio: f64| ((step as f64 * ratio).fract() * n as f64) as usize;
    let pairs = (0..count)
        .map(|step| (pick(step, 0.754_877_666_246_693), pick(step, 0.569_840_290_998_053)));
    pairs.filter(|(x, y)| x != y).collect()
}

fn within(run: Run<'_>, scorer: &dyn Scorer, bound: f64) -> Result<Vec<Link>, Error> {
    let mut links = Vec::new();
    run.stream_hits(scorer, 0..scorer.shape().rows(), Cutoff::Within(bound), |x, hits| {
        let finite = hits.iter().filter(|hit| hit.score.is_finite());
        links.extend(finite.map(|hit| Link { x, y: hit.column, score: hit.score }));
        Ok::<_, Error>(())
    })?;
    Ok(links)
}
