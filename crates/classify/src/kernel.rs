use std::{any::Any, fmt, str::FromStr, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_kernel::KernelSum;
use protmetric_pairwise::{BoxedError, Compare, Item, Prepared, Properties, Sense, pair_by_pair};

use crate::Error;

/// The name of the kernel of [`Training::default`](crate::Training::default).
pub const DEFAULT_KERNEL: &str = "fold";
/// The most pairs of examples from which a typical distance is taken.
const PAIRS: usize = 500;

/// The kernel of a classifier. A model file stores its name.
///
/// It parses from the name of a string kernel, such as `fold`, `mismatch.5.1` or `2*soft+spectrum.2`,
/// or is [made](Self::new) of any symmetric measure:
///
/// | The measure is | The kernel is |
/// |---|---|
/// | A kernel | Itself |
/// | Another similarity S | S(x,y) / √(S(x,x) S(y,y)) |
/// | A distance d | exp(−d / the mean distance between training examples) |
#[derive(Clone)]
pub struct NamedKernel<T: Item = Sequence> {
    measure: Arc<dyn Compare<T>>,
    /// The mean distance, once a distance has been fitted to examples.
    pub(crate) scale: Option<f64>,
}

impl<T: Item> NamedKernel<T> {
    /// Makes a kernel of any measure.
    pub fn new(measure: impl Compare<T>) -> Self {
        Self { measure: Arc::new(measure), scale: None }
    }

    /// Its measure, if that is of this type.
    pub(crate) fn measure<M: Any>(&self) -> Option<&M> {
        (&*self.measure as &dyn Any).downcast_ref()
    }

    /// The string kernel, if it is one.
    pub(crate) fn string_kernel(&self) -> Option<&KernelSum> {
        self.measure()
    }

    /// The same, with any distance scaled to suit two or more examples.
    pub(crate) fn fitted(&self, items: &[&T]) -> Result<Self, Error> {
        let (properties, mut scale) = (self.measure.properties(), None);
        if !properties.is_symmetric {
            return Err(Error::Asymmetric(self.measure.name()));
        } else if properties.sense == Sense::Distance {
            let pairs = items.iter().zip(&items[items.len() / 2..]);
            let pairs = pairs.step_by(items.len().div_ceil(2 * PAIRS));
            let distances = pairs.map(|(x, y)| self.measure.between(x, y));
            let distances = distances.collect::<Result<Vec<_>, _>>().map_err(Error::Measure)?;
            scale = Some(distances.iter().sum::<f64>() / distances.len() as f64);
        }
        Ok(Self { measure: self.measure.clone(), scale: scale.filter(|mean| mean.is_normal()) })
    }
}

impl<T: Clone + Send + Sync + 'static> Compare<T> for NamedKernel<T> {
    fn between(&self, x: &T, y: &T) -> Result<f64, BoxedError> {
        let (measure, score) = (&self.measure, self.measure.between(x, y)?);
        Ok(match measure.properties() {
            Properties { is_kernel: true, .. } => score,
            Properties { sense: Sense::Distance, .. } => (-score / self.scale.unwrap_or(1.0)).exp(),
            _ => score / (measure.between(x, x)? * measure.between(y, y)?).sqrt(),
        })
    }

    fn name(&self) -> String {
        self.measure.name()
    }

    fn properties(&self) -> Properties {
        Properties::kernel()
    }

    fn is_usable(&self, item: &T) -> bool {
        self.measure.is_usable(item)
    }

    fn index(&self, references: &[&T]) -> Result<Arc<dyn Prepared<T>>, BoxedError> {
        if self.measure.properties().is_kernel {
            return self.measure.index(references);
        }
        let (kernel, copy) = (self.clone(), |item: &T| Ok(item.clone()));
        pair_by_pair(references, self.properties(), copy, move |x, y| kernel.between(x, y))
    }
}

impl FromStr for NamedKernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Ok(Self::new(protmetric_homology::kernel_by_name(name)?))
    }
}

impl<T: Item> fmt::Display for NamedKernel<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.measure.name())
    }
}

impl<T: Item> fmt::Debug for NamedKernel<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NamedKernel").field(&self.measure.name()).finish()
    }
}
