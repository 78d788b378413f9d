use std::{any::Any, fmt, str::FromStr, sync::Arc};

use protmetric_alphabet::Sequence;
#[cfg(feature = "embed")]
use protmetric_embed::Esm;
use protmetric_kernel::KernelSum;
use protmetric_pairwise::{BoxedError, Compare, Item, Prepared, Properties, Sense, pair_by_pair};

use crate::{Error, embedded::Embedded};

/// The name of the kernel of [`Training::default`](crate::Training::default).
pub const DEFAULT_KERNEL: &str = "fold";
/// The most pairs of examples from which a typical distance is taken.
const PAIRS: usize = 500;

/// The kernel of a classifier. A model file stores its name.
///
/// It parses from the name of a string kernel, such as `fold`, `mismatch.5.1` or `2*soft+spectrum.2`.
/// With the feature `embed`, a language model such as `esm` is one too, alone or in a sum; the kernel
/// then keeps what it embeds for training, so that further fits embed nothing twice.
///
/// It can also be [made](Self::new) of any symmetric measure:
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
    /// The language model among the parts of a string kernel.
    pub(crate) embedded: Option<Arc<Embedded>>,
}

impl<T: Item> NamedKernel<T> {
    /// Makes a kernel of any measure.
    pub fn new(measure: impl Compare<T>) -> Self {
        #[cfg(feature = "embed")]
        if let Some(esm) = (&measure as &dyn Any).downcast_ref::<Esm>()
            && let Ok(kernel) = NamedKernel::with_model("esm", |_| Ok(esm.clone()))
            && let Ok(kernel) = (Box::new(kernel) as Box<dyn Any>).downcast()
        {
            return *kernel;
        }
        Self { measure: Arc::new(measure), scale: None, embedded: None }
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
        let (measure, embedded) = (self.measure.clone(), self.embedded.clone());
        Ok(Self { measure, scale: scale.filter(|mean| mean.is_normal()), embedded })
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

#[cfg(feature = "embed")]
impl NamedKernel {
    /// Parses a name, and has `load` make the language model in it, if there is one. So the model
    /// can report its download, or come from another folder than a saved classifier names.
    ///
    /// # Errors
    ///
    /// If it is no kernel's name, has two language models, or `load` fails.
    pub fn with_model(
        name: &str,
        load: impl Fn(&str) -> Result<Esm, BoxedError>,
    ) -> Result<Self, Error> {
        let embedded = std::cell::OnceCell::new();
        let sum = protmetric_homology::kernel_by_name_or(name, |name| {
            if !Esm::is_name(name) {
                return protmetric_kernel::by_name(name);
            }
            let part = Arc::new(Embedded::new(load(name)?));
            let twice =
                |_| BoxedError::from("a classifier's kernel can have only one language model");
            Ok(embedded.set(part.clone()).map(|()| part).map_err(twice)?)
        })?;
        Ok(Self { embedded: embedded.into_inner(), ..Self::new(sum) })
    }
}

impl FromStr for NamedKernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        #[cfg(feature = "embed")]
        return Self::with_model(name, |name| Ok(Esm::named(name)?));
        #[cfg(not(feature = "embed"))]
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
