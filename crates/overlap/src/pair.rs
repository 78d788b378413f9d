use sprs::CsVec;

use crate::{Error, Moments, Route, Row, Sum, Value};

/// Two sparse vectors, merged once so that any number of [`Sum`]s can be read from them.
///
/// ```
/// use protmetric_overlap::{Pair, Sum};
/// use sprs::CsVec;
///
/// let (x, y) = (CsVec::new(9, vec![0, 4], vec![2, 3]), CsVec::new(9, vec![4, 8], vec![5, 1]));
/// let pair = Pair::new(&x, &y)?;
/// assert_eq!([pair.sum(&Sum::product()), pair.sum(&Sum::minimum())], [15.0, 3.0]);
/// # Ok::<(), protmetric_overlap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pair<V = u32> {
    /// Both values of each shared column, in column order.
    pub(crate) shared: Vec<[V; 2]>,
    pub(crate) moments: [Moments; 2],
    /// For each side, its largest value in a column that the other lacks.
    pub(crate) largest_alone: [f64; 2],
    /// The route whose order of additions to follow.
    pub(crate) route: Route,
}

impl<V: Value> Pair<V> {
    /// Finds the columns that two vectors share.
    ///
    /// # Errors
    ///
    /// If their dimensions differ, or their values are too large.
    pub fn new(x: &CsVec<V>, y: &CsVec<V>) -> Result<Self, Error> {
        if x.dim() != y.dim() {
            return Err(Error::Dimensions(x.dim(), y.dim()));
        }
        let moments = [Moments::of(x.data())?.0, Moments::of(y.data())?.0];
        let mut pair =
            Self { shared: Vec::new(), moments, largest_alone: [0.0; 2], route: Route::Lanes };
        pair.merge([x.indices(), y.indices()], [x.data(), y.data()]);
        Ok(pair)
    }

    pub(crate) fn of_rows(x: &Row<V>, y: &Row<V>, route: Route) -> Self {
        let largest_alone = [x.largest_unmatched, y.largest_unmatched];
        let mut pair =
            Self { shared: Vec::new(), moments: [x.moments, y.moments], largest_alone, route };
        pair.merge([&x.columns, &y.columns], [&x.values, &y.values]);
        pair
    }

    /// Which side is behind is a coin toss, so the loop selects and never branches on it.
    fn merge<I: Ord + Copy>(&mut self, columns: [&[I]; 2], values: [&[V]; 2]) {
        let zero = V::default();
        let larger = |a: V, b: V| if b > a { b } else { a };
        self.shared = vec![[zero; 2]; values[0].len().min(values[1].len()) + 1];
        let (mut i, mut j, mut found, mut alone) = (0, 0, 0, [zero; 2]);
        while let (Some(&a), Some(&b)) = (columns[0].get(i), columns[1].get(j)) {
            let x = std::hint::select_unpredictable(a <= b, values[0][i], zero);
            let y = std::hint::select_unpredictable(b <= a, values[1][j], zero);
            self.shared[found] = [x, y];
            found += usize::from((x != zero) & (y != zero));
            alone[0] = larger(alone[0], std::hint::select_unpredictable(y == zero, x, zero));
            alone[1] = larger(alone[1], std::hint::select_unpredictable(x == zero, y, zero));
            i += usize::from(a <= b);
            j += usize::from(b <= a);
        }
        self.shared.truncate(found);
        for (side, rest) in [&values[0][i..], &values[1][j..]].into_iter().enumerate() {
            let largest = rest.iter().copied().fold(alone[side], larger).real();
            self.largest_alone[side] = self.largest_alone[side].max(largest);
        }
    }

    /// The moments of each vector.
    pub fn moments(&self) -> [Moments; 2] {
        self.moments
    }

    /// A sum over the columns that the two share.
    pub fn sum(&self, sum: &Sum<V>) -> f64 {
        if !sum.reversed {
            return sum.kernel.pair(self);
        }
        let mut reversed = self.clone();
        reversed.shared.iter_mut().for_each(|values| values.reverse());
        reversed.moments.reverse();
        reversed.largest_alone.reverse();
        sum.kernel.pair(&reversed)
    }
}
