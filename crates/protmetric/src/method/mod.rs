mod name;

use std::{fmt, sync::Arc};

use crate::{
    Scorer, Sequence,
    align::{self, Aligner},
    alphabet::SubstitutionMatrix,
    distance::{self, Comparison, Statistic},
    homology::{self, Divergence, Segment},
    kernel::{self, Blend},
    kword::SequenceSpace,
    pairwise::{self, Selection, Sense, adapt},
};

/// Any way of comparing sequences, under a name.
///
/// | Names | Described in |
/// |---|---|
/// | `segment`, `divergence`, `soft`, `remote`, `fold`, `outline` | [`homology`], which says what each is best for |
/// | `cos.3`, `gsm.3.b40`, `js.xx-x`, `ed.6.murphy10` | [`distance::Name`] |
/// | `sw.b62`, `nw.b45.8.1`, `identity.b62`, `la.b62` | [`align::Method`] |
/// | `spectrum.3`, `mismatch.5.1`, `gappy.1.4`, `spaced.xx-x,x-xx` | [`kernel::by_name`] |
/// | `2*mismatch.5.1+spectrum.2` | [`kernel::Blend`] |
///
/// ```
/// use protmetric::{Method, Sequence};
///
/// let (x, y): (Sequence, Sequence) = ("HEAGAWGHEE".parse()?, "PAWHEAE".parse()?);
/// assert_eq!("sw.b62".parse::<Method>()?.between(&x, &y)?, 17.0);
/// assert_eq!("hamming.2".parse::<Method>()?.between(&x, &y)?, 8.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Method {
    name: String,
    kind: Kind,
}

/// What a [`Method`] is made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// A measure on counts of words.
    Words(Comparison),
    /// An alignment.
    Alignment(Aligner),
    /// A string kernel, or a weighted sum of several.
    Kernel(Blend),
    /// The best ungapped match, as [`Segment`] scores it.
    Segment,
    /// Substitutions per site.
    Divergence(Divergence),
}

/// Why a [`Method`] could not be made or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum MethodError {
    #[error(
        "{0:?} is not a measure. Give segment, divergence, soft, remote or fold; a word measure \
         such as cos.3 or gsm.3.b40 ({words}); a kernel such as mismatch.5.1 ({kernels}); or an \
         aligner such as sw.b62 (sw, nw, identity, la)",
        kernels = kernel::FAMILIES.join(", "),
        words = Statistic::ALL.iter().map(Statistic::to_string).collect::<Vec<_>>().join(", ")
    )]
    UnknownName(String),
    #[error("{0} names no matrix to replace")]
    NoMatrix(String),
    #[error("{0} is not a kernel, and only kernels have a raw form")]
    NotKernel(String),
    #[error(transparent)]
    Kernel(#[from] kernel::Error),
    #[error(transparent)]
    Words(#[from] distance::Error),
    #[error(transparent)]
    Alignment(#[from] align::Error),
    #[error(transparent)]
    Homology(#[from] homology::Error),
    #[error(transparent)]
    Pairwise(#[from] pairwise::Error),
}

impl Method {
    /// Gives a name to something that you have put together yourself.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self { name: name.into(), kind }
    }

    /// What it is made of.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// Puts another matrix in the place of the one that its name has, and adds `*` to the name.
    ///
    /// # Errors
    ///
    /// If the name has no matrix, or this one does not suit the method.
    pub fn with_matrix(self, matrix: &SubstitutionMatrix) -> Result<Self, MethodError> {
        let kind = match (self.name.parse::<distance::Name>(), self.name.parse::<align::Method>()) {
            (Ok(name), _) if name.matrix.is_some() => {
                let space =
                    SequenceSpace::new(name.words()?, matrix).map_err(distance::Error::from)?;
                Kind::Words(Comparison {
                    vectoriser: Arc::new(space),
                    measure: name.statistic.measure()?,
                })
            }
            (Ok(name @ distance::Name { statistic: Statistic::W(_), .. }), _) => Kind::Words(
                Comparison::new(name.words()?, distance::measures::w_metric(matrix.clone())),
            ),
            (_, Ok(name)) => Kind::Alignment(Aligner::new(name.mode(), matrix, name.gaps())?),
            _ => return Err(MethodError::NoMatrix(self.name)),
        };
        Ok(Self { name: self.name + "*", kind })
    }

    /// The same kernel, not normalised.
    ///
    /// # Errors
    ///
    /// If it is no kernel.
    pub fn raw(self) -> Result<Self, MethodError> {
        match self.kind {
            Kind::Kernel(blend) => Ok(Self { name: self.name, kind: Kind::Kernel(blend.raw()) }),
            _ => Err(MethodError::NotKernel(self.name)),
        }
    }

    /// What is left of it for sequences whose blocks are drawn out of order, as in a bootstrap:
    /// all of a method that counts words, the words of `divergence`, and nothing of an aligner.
    pub fn without_alignment(&self) -> Option<Self> {
        match &self.kind {
            Kind::Alignment(_) | Kind::Segment => None,
            Kind::Kernel(blend) if blend.parts().any(|part| part.1.name() == "remote") => None,
            Kind::Words(_) | Kind::Kernel(_) => Some(self.clone()),
            Kind::Divergence(divergence) => Some(Self::new(
                format!("the words of {self}"),
                Kind::Divergence(divergence.clone().without_alignment()),
            )),
        }
    }

    /// The score of one pair, with nothing prepared.
    ///
    /// # Errors
    ///
    /// If the pair has no score, as when a sequence is shorter than a word.
    pub fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, MethodError> {
        Ok(match &self.kind {
            Kind::Words(comparison) => comparison.between(x, y)?,
            Kind::Alignment(aligner) => aligner.score(x, y)?,
            Kind::Kernel(blend) => blend.between(x, y)?,
            Kind::Segment => Segment::between(x, y)?,
            Kind::Divergence(divergence) => divergence.between(x, y)?,
        })
    }

    /// Parts the sequences that can be compared from those that are too short or all unknown.
    pub fn usable<S: AsRef<Sequence>>(&self, sequences: &[S]) -> Selection {
        let each = sequences.iter().map(S::as_ref);
        match &self.kind {
            Kind::Words(comparison) => comparison.usable(sequences),
            Kind::Kernel(blend) => blend.usable(sequences),
            // Other faults are left for preparing to report.
            Kind::Alignment(aligner) => {
                each.map(|s| aligner.has_distances(s).unwrap_or(true)).collect()
            }
            Kind::Segment => each.map(Segment::is_usable).collect(),
            Kind::Divergence(divergence) => each.map(|s| divergence.is_usable(s)).collect(),
        }
    }

    /// A scorer of sequences against each other.
    ///
    /// # Errors
    ///
    /// If some are not [`usable`](Self::usable), or they do not suit the method or fit in memory.
    pub fn all_pairs<S: AsRef<Sequence>>(
        &self,
        sequences: &[S],
    ) -> Result<Box<dyn Scorer>, MethodError> {
        Ok(match &self.kind {
            Kind::Words(comparison) => comparison.prepare(sequences)?.all_pairs()?,
            Kind::Alignment(aligner) => Box::new(aligner.all_pairs(sequences)?),
            Kind::Kernel(blend) => blend.prepare(sequences)?.all_pairs()?,
            Kind::Segment => Box::new(Segment::prepare(sequences)?),
            Kind::Divergence(divergence) => divergence.prepare(sequences)?.all_pairs()?,
        })
    }

    /// Symmetric distances of sequences, as trees need them.
    ///
    /// An asymmetric measure gives the mean of its directions, a word similarity s gives 1 − s,
    /// a kernel gives its induced distance, and an aligner or `segment` gives
    /// [−ln of its normalised score](align::Alignments::into_distances).
    ///
    /// # Errors
    ///
    /// As for [`all_pairs`](Self::all_pairs).
    pub fn distances<S: AsRef<Sequence>>(
        &self,
        sequences: &[S],
    ) -> Result<Box<dyn Scorer>, MethodError> {
        match &self.kind {
            Kind::Alignment(aligner) => {
                return Ok(aligner.all_pairs(sequences)?.into_distances()?);
            }
            Kind::Kernel(blend) => return Ok(blend.prepare(sequences)?.distances()?),
            Kind::Segment => return Ok(Box::new(Segment::prepare(sequences)?.into_distances()?)),
            Kind::Words(_) | Kind::Divergence(_) => {}
        }
        let scorer = adapt::symmetrise(self.all_pairs(sequences)?)?;
        Ok(match scorer.sense() {
            Sense::Distance => Box::new(scorer),
            Sense::Similarity => Box::new(adapt::map(scorer, Sense::Distance, |_, _, s| 1.0 - s)),
        })
    }

    /// Prepares references once, for any number of batches of queries.
    ///
    /// # Errors
    ///
    /// As for [`all_pairs`](Self::all_pairs).
    pub fn prepare<S: AsRef<Sequence>>(&self, references: &[S]) -> Result<References, MethodError> {
        Ok(References(match &self.kind {
            Kind::Words(comparison) => Prepared::Words(comparison.prepare(references)?),
            Kind::Alignment(aligner) => Prepared::Alignment(aligner.prepare(references)?),
            Kind::Kernel(blend) => Prepared::Kernel(blend.prepare(references)?),
            Kind::Segment => Prepared::Segment(Segment::prepare(references)?),
            Kind::Divergence(divergence) => Prepared::Divergence(divergence.prepare(references)?),
        }))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

/// Sequences that a [`Method`] has prepared. Clones share them, and any thread may use them.
#[derive(Clone, Debug)]
pub struct References(Prepared);

#[derive(Clone, Debug)]
enum Prepared {
    Words(distance::References),
    Alignment(align::References),
    Kernel(kernel::References),
    Segment(Segment),
    Divergence(homology::Divergences),
}

impl References {
    /// A scorer with a row for each query and a column for each reference.
    ///
    /// # Errors
    ///
    /// If some queries are not [usable](Method::usable), or do not suit the method.
    pub fn against<S: AsRef<Sequence>>(
        &self,
        queries: &[S],
    ) -> Result<Box<dyn Scorer>, MethodError> {
        Ok(match &self.0 {
            Prepared::Words(references) => references.against(queries)?,
            Prepared::Alignment(references) => Box::new(references.query(queries)?),
            Prepared::Kernel(references) => references.against(queries)?,
            Prepared::Segment(references) => Box::new(references.against(queries)?),
            Prepared::Divergence(references) => references.against(queries)?,
        })
    }
}
