//! A way of comparing items, and references that are prepared for it.

mod featurise;
mod pair_by_pair;
mod properties;
mod references;

use std::{any::Any, borrow::Borrow, sync::Arc};

use dyn_clone::DynClone;
pub use featurise::{Featurise, Featurised, FillFeatures};
pub use pair_by_pair::pair_by_pair;
pub use properties::Properties;
pub use references::{DISTANCE_CAP, References};

use crate::{BoxedError, Scorer};

/// Anything that can be compared: a sequence, an annotated gene, a slice of numbers.
pub trait Item: ToOwned<Owned: Send + Sync> + Sync + 'static {}

impl<T: ToOwned<Owned: Send + Sync> + Sync + ?Sized + 'static> Item for T {}

/// A way of comparing items of type `T`.
///
/// Write [`between`](Self::between), and your measure works in every job: matrices, searches,
/// trees and studies. **Its scores are taken as distances**, so that a smaller one means more alike.
/// For a similarity, also write `fn properties(&self) -> Properties { Properties::similarity() }`.
///
/// ```
/// use protmetric_pairwise::{BoxedError, Compare, References, Run};
///
/// /// The number of positions at which two peptides differ.
/// #[derive(Clone)]
/// struct Hamming;
///
/// impl Compare<str> for Hamming {
///     fn between(&self, x: &str, y: &str) -> Result<f64, BoxedError> {
///         if x.len() != y.len() {
///             return Err("the lengths differ".into());
///         }
///         Ok(x.bytes().zip(y.bytes()).filter(|(a, b)| a != b).count() as f64)
///     }
/// }
///
/// let references = References::new(&Hamming, &["SIINFEKL", "GILGFVFT"])?;
/// assert_eq!(Run::new().nearest(&references.against(&["GILGFVYT"])?, 1)?[0][0].column, 1);
///
/// let error = Run::new().nearest(&references.against(&["GIL"])?, 1).unwrap_err();
/// assert_eq!(error.to_string(), "row 0, column 0: the lengths differ");
/// # Ok::<(), BoxedError>(())
/// ```
pub trait Compare<T: Item + ?Sized>: Any + DynClone + Send + Sync {
    /// The score of one pair.
    ///
    /// # Errors
    ///
    /// If the pair has no score. The job that asked for it ends with this error.
    fn between(&self, x: &T, y: &T) -> Result<f64, BoxedError>;

    /// A name for tables, messages and saved models; by default that of the type.
    fn name(&self) -> String {
        let path = std::any::type_name::<Self>().split('<').next().unwrap_or_default();
        path.rsplit("::").next().unwrap_or_default().into()
    }

    /// What its scores mean; by default a symmetric distance.
    fn properties(&self) -> Properties {
        Properties::distance()
    }

    /// Whether an item can be compared at all. A sequence shorter than a k-mer cannot, for one.
    fn is_usable(&self, _item: &T) -> bool {
        true
    }

    /// Indexes usable references, for [`References::new`]. By default it copies them, and scores
    /// [pair by pair](pair_by_pair).
    ///
    /// # Errors
    ///
    /// If the references do not suit the measure, or do not fit in memory.
    fn index(&self, references: &[&T]) -> Result<Arc<dyn Prepared<T>>, BoxedError> {
        let measure = dyn_clone::clone_box(self);
        let between = move |x: &T::Owned, y: &T::Owned| measure.between(x.borrow(), y.borrow());
        pair_by_pair(references, self.properties(), |item| Ok(item.to_owned()), between)
    }
}

/// What a measure keeps of its references, from [`Compare::index`]. [`References`] wraps it.
pub trait Prepared<T: ?Sized>: Send + Sync {
    /// Makes a scorer of usable queries against the references. With `None`, it is of the
    /// references against each other.
    ///
    /// # Errors
    ///
    /// If the queries do not suit the measure, or do not fit in memory.
    fn scorer(self: Arc<Self>, queries: Option<&[&T]>) -> Result<Box<dyn Scorer>, BoxedError>;

    /// The scores that [distances](References::distances) are derived from. They differ from
    /// those of [`scorer`](Self::scorer) only where those are corrected for chance.
    ///
    /// # Errors
    ///
    /// As for [`scorer`](Self::scorer).
    fn uncorrected(self: Arc<Self>, queries: Option<&[&T]>) -> Result<Box<dyn Scorer>, BoxedError> {
        self.scorer(queries)
    }
}
