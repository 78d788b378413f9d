use std::{any::Any, fmt, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_kernel::KernelSum;
use protmetric_pairwise::{
    self as pairwise, BoxedError, Compare, Prepared, Properties, Scorer, Selection,
};

use crate::MethodError;

type References = pairwise::References<Sequence>;

/// A measure on sequences, with a name. Parse one of ours, or [wrap](Self::new) your own.
///
/// | Names | Described in |
/// |---|---|
/// | `segment`, `divergence`, `soft`, `remote`, `fold`, `outline` | [`homology`](protmetric_homology), which says what each is best for |
/// | `cos.3`, `gsm.3.b40`, `js.xx-x`, `ed.6.murphy10` | [`distance::Name`](protmetric_distance::Name) |
/// | `sw.b62`, `nw.b45.8.1`, `identity.b62`, `la.b62` | [`align`](protmetric_align) |
/// | `spectrum.3`, `mismatch.5.1`, `gappy.1.4`, `spaced.xx-x,x-xx` | [`kernel::by_name`](protmetric_kernel::by_name) |
/// | `esm`, `esm.8m`, `esm:FOLDER` | `embed::Esm`, with the feature `embed` |
/// | `2*mismatch.5.1+spectrum.2` | [`KernelSum`] |
/// | `80*esm+segment` | The weighted mean of any similarities, or of any distances |
///
/// ```
/// use protmetric_alphabet::Sequence;
/// use protmetric_method::Method;
///
/// let (x, y): (Sequence, Sequence) = ("HEAGAWGHEE".parse()?, "PAWHEAE".parse()?);
/// assert_eq!("sw.b62".parse::<Method>()?.between(&x, &y)?, 17.0);
/// assert_eq!("hamming.2".parse::<Method>()?.between(&x, &y)?, 8.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Two methods are equal if they are sure to give the same scores: one is a clone of the other,
/// or both were parsed from the same name and not changed since.
#[derive(Clone)]
pub struct Method {
    pub(crate) name: String,
    pub(crate) measure: Arc<dyn Compare<Sequence>>,
    /// Whether the name says all that there is to say about the measure.
    pub(crate) is_parsed: bool,
}

impl Method {
    /// Gives a name to any measure.
    pub fn new(name: impl Into<String>, measure: impl Compare<Sequence>) -> Self {
        Self { name: name.into(), measure: Arc::new(measure), is_parsed: false }
    }

    /// The measure itself, if it is an `M`, such as an [`Aligner`](protmetric_align::Aligner).
    pub fn downcast_ref<M: Compare<Sequence>>(&self) -> Option<&M> {
        (&*self.measure as &dyn Any).downcast_ref()
    }

    /// The same string kernel, not normalised.
    ///
    /// # Errors
    ///
    /// If it is no string kernel.
    pub fn raw(self) -> Result<Self, MethodError> {
        match self.downcast_ref::<KernelSum>().cloned() {
            Some(kernel) => Ok(Self::new(self.name, kernel.raw())),
            None => Err(MethodError::NotKernel(self.name)),
        }
    }

    /// The score of one pair, with nothing prepared.
    ///
    /// # Errors
    ///
    /// If the pair has no score, as when a sequence is shorter than a k-mer.
    pub fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, MethodError> {
        Ok(self.measure.between(x, y).map_err(pairwise::Error::from)?)
    }

    /// Separates the sequences that can be compared from those that are too short or all unknown.
    pub fn usable<S: AsRef<Sequence>>(&self, sequences: &[S]) -> Selection {
        Selection::usable(self, sequences)
    }

    /// Indexes references once, for any number of batches of queries.
    ///
    /// # Errors
    ///
    /// If some are not [`usable`](Self::usable), or they do not suit the measure or fit in memory.
    pub fn prepare<S: AsRef<Sequence>>(&self, references: &[S]) -> Result<References, MethodError> {
        Ok(References::new(self, references)?)
    }

    /// A scorer of sequences against each other.
    ///
    /// # Errors
    ///
    /// As for [`prepare`](Self::prepare).
    pub fn all_pairs<S: AsRef<Sequence>>(&self, all: &[S]) -> Result<Box<dyn Scorer>, MethodError> {
        Ok(self.prepare(all)?.all_pairs()?)
    }

    /// Their [symmetric distances](pairwise::References::distances), as a tree needs them.
    ///
    /// # Errors
    ///
    /// As for [`prepare`](Self::prepare).
    pub fn distances<S: AsRef<Sequence>>(&self, all: &[S]) -> Result<Box<dyn Scorer>, MethodError> {
        Ok(self.prepare(all)?.distances()?)
    }
}

impl Compare<Sequence> for Method {
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
        self.measure.between(x, y)
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn properties(&self) -> Properties {
        self.measure.properties()
    }

    fn is_usable(&self, sequence: &Sequence) -> bool {
        self.measure.is_usable(sequence)
    }

    fn index(&self, references: &[&Sequence]) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        self.measure.index(references)
    }
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.measure, &other.measure)
            || (self.is_parsed && other.is_parsed && self.name == other.name)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Method").field("name", &self.name).finish_non_exhaustive()
    }
}
