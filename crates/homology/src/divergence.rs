use std::sync::Arc;

use protmetric_align::Aligner;
use protmetric_alphabet::{Alphabet, Sequence};
use protmetric_distance::{Comparison, Formula, Sum, Summary};
use protmetric_kword::{Pattern, Space, Vectoriser, Words};
use protmetric_pairwise::{
    BoxedError, Compare, Error, Prepared, Properties, References, Scorer, Sense, adapt,
};
use sprs::CsVec;

/// The weight of k-mers in the similarity; the rest is alignment's.
const WORD_SHARE: f64 = 0.4;
/// How fast the logarithm of the similarity falls for each substitution per site, in simulations.
const RATE: f64 = 1.7;
const RATE_OF_WORDS: f64 = 3.4;
/// Smaller similarities are all noise.
const LEAST_SIMILARITY: f64 = 0.005;
const LEAST_OF_WORDS: f64 = 0.0001;
/// λ and K of `sw.b62`'s chance scores, and the mean self-score of a residue.
const LAMBDA: f64 = 0.267;
const K: f64 = 0.041;
const SELF_SCORE: f64 = 5.2;
/// The spacings, over the chance that two random 4-mers are equal.
const EFFECTIVE_WORDS: f64 = 700_000.0;

/// `divergence`: the evolutionary distance of two unaligned proteins, in substitutions per site.
///
/// It is −ln(0.6·a + 0.4·w) / 1.7, and at most 3.12. Here a is the `sw.b62` score as a share of the
/// smaller self-score, and w the share of the shorter sequence's spaced 4-mers that the other has.
/// Both allow for chance. K-mers resolve close relatives better, alignment reaches further, and
/// their errors differ. A fragment lies at 0 from its whole protein.
///
/// The scale comes from simulations. Distances beyond about 1 come out too short, the more so the
/// more the sites' rates vary.
///
/// ```
/// use protmetric_homology::Divergence;
///
/// let x = "MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMFLSFPTT".parse()?;
/// let y = "MVLSGEDKSNIKAAWGKIGGHGAEYGAEALERMFASFPTT".parse()?; // 9 of 40 differ
/// assert!((0.2..0.35).contains(&Divergence::default().between(&x, &y)?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Divergence {
    words: Comparison,
    aligner: Option<Aligner>,
}

impl Default for Divergence {
    fn default() -> Self {
        let aligner = Some("sw.b62".parse().expect("it is an aligner's name"));
        let measure = Formula::new([Sum::presence()], |x, y, [both]| unshared(x, y, both));
        Self { words: Comparison::new(WordSet::new(), measure), aligner }
    }
}

/// 1 − w.
fn unshared(x: Summary, y: Summary, both: f64) -> f64 {
    let (fewer, more) = (x.total.min(y.total), x.total.max(y.total));
    ((1.0 - both / fewer) * (1.0 + more / EFFECTIVE_WORDS)).min(1.0)
}

/// a, from an alignment's score and the two self-scores.
fn aligned_share(score: f64, x: f64, y: f64) -> f64 {
    // A fragment finds a fair match in any long protein, which its self-score would magnify.
    let (less, more) = (x.min(y), x.max(y));
    let chance = ((K * less * more / SELF_SCORE.powi(2)).ln() / LAMBDA).clamp(0.0, less / 2.0);
    let allowance = chance * (1.0 - less / more);
    (score - allowance) / (less - allowance)
}

impl Divergence {
    /// −ln(w) / 3.4, from the k-mers alone, which is far faster and suits a guide tree.
    #[must_use]
    pub fn without_alignment(self) -> Self {
        Self { aligner: None, ..self }
    }

    /// The distance of one pair.
    ///
    /// # Errors
    ///
    /// If a sequence has no word, or no score against itself.
    pub fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error> {
        Ok(References::new(self, &[x, y])?.all_pairs()?.score(0, 1))
    }
}

impl Compare<Sequence> for Divergence {
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
        Ok(self.between(x, y)?)
    }

    fn name(&self) -> String {
        "divergence".into()
    }

    fn properties(&self) -> Properties {
        Properties::distance().within(0.0..=f64::INFINITY)
    }

    fn is_usable(&self, sequence: &Sequence) -> bool {
        self.words.is_usable(sequence) && self.aligner.iter().all(|it| it.is_usable(sequence))
    }

    fn index(&self, references: &[&Sequence]) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        let alignments = self.aligner.as_ref().map(|it| it.index(references)).transpose()?;
        Ok(Arc::new(Parts { words: self.words.index(references)?, alignments }))
    }
}

struct Parts {
    words: Arc<dyn Prepared<Sequence>>,
    alignments: Option<Arc<dyn Prepared<Sequence>>>,
}

impl Prepared<Sequence> for Parts {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        let alignments = self.alignments.clone().map(|it| it.scorer(queries)).transpose()?;
        Ok(combine(self.words.clone().scorer(queries)?, alignments)?)
    }
}

fn combine(
    unshared: Box<dyn Scorer>,
    alignments: Option<Box<dyn Scorer>>,
) -> Result<Box<dyn Scorer>, Error> {
    let words = adapt::map(unshared, Sense::Similarity, |_, _, unshared| 1.0 - unshared);
    let Some(alignments) = alignments else {
        return Ok(substitutions(words, RATE_OF_WORDS, LEAST_OF_WORDS));
    };
    let own = alignments.self_scores()?;
    let share = move |row: usize, column: usize, score| {
        aligned_share(score, own.rows[row], own.columns[column])
    };
    let parts: Vec<(f64, Box<dyn Scorer>)> = vec![
        (WORD_SHARE, Box::new(words)),
        (1.0 - WORD_SHARE, Box::new(adapt::map(alignments, Sense::Similarity, share))),
    ];
    Ok(substitutions(adapt::weighted_sum(parts)?, RATE, LEAST_SIMILARITY))
}

fn substitutions(similarity: impl Scorer + 'static, rate: f64, least: f64) -> Box<dyn Scorer> {
    Box::new(adapt::map(similarity, Sense::Distance, move |_, _, similarity: f64| {
        0.0 - similarity.clamp(least, 1.0).ln() / rate
    }))
}

/// Which 4-mers of eight spacings a sequence has. Counts would let one repeat outweigh the rest.
#[derive(Debug)]
struct WordSet([Words; 8]);

impl WordSet {
    const WORDS: usize = 20_usize.pow(4);

    fn new() -> Self {
        Self(["xxxx", "x-xxx", "xx-xx", "xxx-x", "x-x-xx", "x-xx-x", "xx-x-x", "x-x-x-x"].map(
            |text| {
                let pattern: Pattern = text.parse().expect("it is a pattern");
                Words::spaced(Alphabet::protein(), pattern).expect("four letters fit in a code")
            },
        ))
    }
}

impl Vectoriser for WordSet {
    fn space(&self) -> Space {
        Space::custom("the spaced words of divergence", self.0.len() * Self::WORDS)
    }

    fn count(&self, sequence: &Sequence) -> Result<CsVec<u32>, protmetric_kword::Error> {
        let mut all = Vec::with_capacity(self.most_words(sequence));
        for (spacing, words) in self.0.iter().enumerate() {
            let counts = words.count(sequence)?;
            all.extend(counts.indices().iter().map(|word| spacing * Self::WORDS + word));
        }
        let ones = vec![1; all.len()];
        Ok(CsVec::new(self.0.len() * Self::WORDS, all, ones))
    }

    fn has_words(&self, sequence: &Sequence) -> bool {
        self.0.iter().any(|words| words.has_words(sequence))
    }

    fn most_words(&self, sequence: &Sequence) -> usize {
        self.0.len() * sequence.len()
    }
}
