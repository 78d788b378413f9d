use std::{ops::Deref, sync::Arc};

use fearless_simd::Level;
use ndarray::ArrayView2;

use crate::{Error, product::listed};

/// Up to this size, no sum of squares overflows, nor the product of two such sums.
const LARGEST: f64 = 1e70;

/// A list of finite numbers that describes one item. Clones share the numbers.
///
/// ```
/// use protmetric_dense::Vector;
///
/// assert_eq!(Vector::new([0.5_f32, 2.0])?[1], 2.0);
/// assert!(Vector::new([0.5, f64::NAN]).is_err());
/// # Ok::<(), protmetric_dense::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Vector {
    values: Arc<[f64]>,
    /// Its dot product with itself.
    pub(crate) square: f64,
}

impl Vector {
    /// Collects `f32`, `f64` or integers into a vector. From a slice, pass `values.iter().copied()`.
    ///
    /// # Errors
    ///
    /// If there is none, or one is NaN or beyond ±10⁷⁰.
    pub fn new(values: impl IntoIterator<Item: Into<f64>>) -> Result<Self, Error> {
        let values: Arc<[f64]> = values.into_iter().map(Into::into).collect();
        let mut square = [0.0];
        listed::<false>(Level::new(), &values, |_| &values, &mut square);
        // No value is larger than the vector is long, so few vectors need a closer look.
        let is_short = square[0] < LARGEST * LARGEST;
        let is_bad = |value: &f64| value.is_nan() || value.abs() > LARGEST;
        match if is_short { None } else { values.iter().position(is_bad) } {
            Some(column) => Err(Error::Value { column, value: values[column] }),
            None if values.is_empty() => Err(Error::Empty),
            None => Ok(Self { values, square: square[0] }),
        }
    }

    /// A vector for each row of an array.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new), with the row.
    pub fn rows<T: Copy + Into<f64>>(array: ArrayView2<'_, T>) -> Result<Vec<Self>, Error> {
        let vectors = array.outer_iter().enumerate().map(|(row, values)| {
            Self::new(values.iter().copied()).map_err(|e| Error::Row { row, cause: e.into() })
        });
        vectors.collect()
    }
}

impl Deref for Vector {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.values
    }
}

impl AsRef<Vector> for Vector {
    fn as_ref(&self) -> &Self {
        self
    }
}
