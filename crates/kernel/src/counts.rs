use std::sync::Arc;

use foldhash::HashMap;
use protmetric_alphabet::Sequence;
use protmetric_distance::{Formula, Measure};
use protmetric_kword::Vectoriser;
use protmetric_pairwise::{
    BoxedError, Prepared, Scorer,
    adapt::{self, SelfScores},
};
use rayon::prelude::*;

use crate::{Error, Kernel, Projection, Terms, WindowScorer, Windows};

/// The kernel of any [`Vectoriser`]: the dot product of two sequences' counts.
///
/// ```
/// use protmetric_alphabet::{Alphabet, StandardMatrix::Blosum62};
/// use protmetric_kernel::{CountKernel, Kernel};
/// use protmetric_kword::{SequenceSpace, Words};
///
/// // Under BLOSUM62 both I and V resemble each of I, L, M and V.
/// let space = SequenceSpace::new(Words::new(Alphabet::protein(), 1)?, Blosum62.matrix())?;
/// let kernel = CountKernel::new("similar residues", space);
/// assert_eq!(kernel.between(&"IW".parse()?, &"VV".parse()?)?, 8.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CountKernel {
    name: String,
    vectoriser: Arc<dyn Vectoriser>,
}

impl CountKernel {
    /// The kernel of a vectoriser, under a name.
    pub fn new(name: impl Into<String>, vectoriser: impl Vectoriser + 'static) -> Self {
        Self { name: name.into(), vectoriser: Arc::new(vectoriser) }
    }

    fn self_scores(&self, sequences: &[&Sequence]) -> Result<Vec<f64>, Error> {
        sequences.par_iter().map(|x| self.own(x)).collect()
    }
}

fn squares(counts: &[u32]) -> f64 {
    counts.iter().map(|&count| u128::from(count).pow(2)).sum::<u128>() as f64
}

impl Kernel for CountKernel {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error> {
        let (x, y) = (self.vectoriser.vectorise(x)?, self.vectoriser.vectorise(y)?);
        Ok(x.shared(&y)?.map(|(_, x, y)| u128::from(x) * u128::from(y)).sum::<u128>() as f64)
    }

    fn own(&self, x: &Sequence) -> Result<f64, Error> {
        Ok(squares(self.vectoriser.count(x)?.data()))
    }

    fn has_features(&self, x: &Sequence) -> bool {
        self.vectoriser.has_words(x)
    }

    fn is_whole(&self) -> bool {
        true
    }

    fn reach(&self) -> Option<usize> {
        self.vectoriser.reach()
    }

    fn index(
        self: Arc<Self>,
        references: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        let dot = Formula::of_dot_product(|_, _, [dot]| dot).similarity().strangers_tie();
        let dots = Arc::new(dot).index(self.vectoriser.clone(), references)?;
        Ok(Arc::new(Indexed { dots, columns: self.self_scores(references)?, kernel: self }))
    }

    fn window_scorer(
        self: Arc<Self>,
        support: &[&Sequence],
        functions: &[Terms],
    ) -> Result<Box<dyn WindowScorer>, Error> {
        let mut sums = vec![HashMap::default(); functions.len()];
        for (sums, terms) in sums.iter_mut().zip(functions) {
            for &(at, weight) in terms {
                for (word, &count) in self.vectoriser.count(support[at])?.iter() {
                    *sums.entry(word).or_default() += weight * f64::from(count);
                }
            }
        }
        Ok(Box::new(WordWeights { kernel: self, sums }))
    }
}

struct Indexed {
    kernel: Arc<CountKernel>,
    dots: Arc<dyn Prepared<Sequence>>,
    /// The references' self-scores.
    columns: Vec<f64>,
}

impl Prepared<Sequence> for Indexed {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        let columns = self.columns.clone();
        let rows = queries.map_or_else(|| Ok(columns.clone()), |x| self.kernel.self_scores(x))?;
        let dots = self.dots.clone().scorer(queries)?;
        Ok(Box::new(adapt::with_self_scores(dots, SelfScores { rows, columns })))
    }
}

/// Each function's weighted sum of the support sequences' counts.
struct WordWeights {
    kernel: Arc<CountKernel>,
    sums: Vec<HashMap<usize, f64>>,
}

impl WindowScorer for WordWeights {
    fn windows(&self, x: &Sequence, wanted: &[Windows]) -> Result<Vec<Projection>, Error> {
        let project = |(function, residues): (usize, _)| {
            let counts = self.kernel.vectoriser.count(&x.region(residues).unwrap_or_default())?;
            let term = |(word, &count)| Some(self.sums[function].get(&word)? * f64::from(count));
            Ok(Projection {
                sum: counts.iter().filter_map(term).sum(),
                own: squares(counts.data()),
            })
        };
        Windows::each(wanted).map(project).collect()
    }

    fn word_length(&self) -> usize {
        self.kernel.reach().unwrap_or(8)
    }
}
