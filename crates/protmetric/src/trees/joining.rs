use std::{borrow::Borrow, fmt};

use super::{Error, Resample, Resampling, check, resampling::Table};
use crate::{
    Compare, Sequence,
    pairwise::{Item, References},
    phylo::{NeighborJoining, Tree},
};

/// Builds neighbor-joining trees under any measure. A similarity is first
/// [converted to distances](References::distances).
///
/// ```
/// use protmetric::{Compare, Sequence, pairwise::BoxedError, trees::{Builder, Resampling}};
///
/// /// How far apart two shares of lysine are.
/// #[derive(Clone)]
/// struct Lysine;
///
/// impl Compare<Sequence> for Lysine {
///     fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
///         let share = |s: &Sequence| s.as_str().matches('K').count() as f64 / s.len() as f64;
///         Ok((share(x) - share(y)).abs())
///     }
/// }
///
/// let texts = ["AKKPAK", "GSGAQG", "KKAKSP", "GQGSAG"].map(|unit| unit.repeat(10));
/// let sequences = texts.map(|text| Sequence::new(text).unwrap());
/// let builder = Builder::new(&Lysine, &sequences, &["a", "b", "c", "d"]);
/// let tree = builder.tree()?.with_support(&builder.replicates(Resampling::default())?)?;
/// assert!(tree.nodes().iter().any(|node| node.support == Some(100.0)));
/// # Ok::<(), BoxedError>(())
/// ```
pub struct Builder<'a, T: Item + ?Sized = Sequence> {
    measure: &'a dyn Compare<T>,
    items: Vec<&'a T>,
    names: &'a [&'a str],
    joining: NeighborJoining<'a>,
}

impl<'a, T: Item + ?Sized> Builder<'a, T> {
    /// For items that are all [usable](Compare::is_usable), and a name for each.
    pub fn new<S: AsRef<T>>(
        measure: &'a dyn Compare<T>,
        items: &'a [S],
        names: &'a [&'a str],
    ) -> Self {
        let items = items.iter().map(S::as_ref).collect();
        Self { measure, items, names, joining: NeighborJoining::new() }
    }

    /// Joins with these settings. Their run's progress starts again with each tree.
    #[must_use]
    pub fn joining(self, joining: NeighborJoining<'a>) -> Self {
        Self { joining, ..self }
    }

    /// The unrooted tree.
    ///
    /// # Errors
    ///
    /// As for [`References::distances`] and [`NeighborJoining::build`].
    pub fn tree(&self) -> Result<Tree, Error> {
        check(self.items.len(), self.names)?;
        self.join(&self.items, self.names)
    }

    fn join(&self, items: &[&T], names: &[&str]) -> Result<Tree, Error> {
        let distances = References::from_refs(self.measure, items)?.distances()?;
        Ok(self.joining.build(&distances, names)?)
    }
}

impl<T: Resample + ?Sized> Builder<'_, T> {
    /// The tree of each bootstrap replicate, for [`Tree::with_support`] or
    /// [`Tree::majority_consensus`].
    ///
    /// Sequences are first aligned, and blocks of columns are drawn. The measure then gets ordinary
    /// sequences, without gaps: each one's blocks, end to end. [`Resample`] has the details.
    ///
    /// # Errors
    ///
    /// If the block is empty, the trees would not fit in memory, or as for [`tree`](Self::tree).
    pub fn replicates(&self, resampling: Resampling) -> Result<Vec<Tree>, Error> {
        check(self.items.len(), self.names)?;
        resampling.check(self.items.len())?;
        let (rows, properties) = (T::line_up(&self.items)?, self.measure.properties());
        let table = Table::new::<T>(&rows, resampling.block, &properties)?;
        let own_shares = T::own_shares(&rows, &properties)?;
        resampling.trees(&[table], self.names, |_, draw, names| {
            let rebuilt = |&row: &usize| {
                let blocks = draw.of(row, &rows[row], own_shares[row]);
                // A draw from mostly unknown letters can miss every k-mer.
                let drawn = Some(T::rebuild(&blocks, &properties));
                let drawn = drawn.filter(|drawn| self.measure.is_usable(drawn.borrow()));
                drawn.unwrap_or_else(|| self.items[row].to_owned())
            };
            let items: Vec<T::Owned> = draw.order.iter().map(rebuilt).collect();
            self.join(&Vec::from_iter(items.iter().map(Borrow::borrow)), names)
        })
    }
}

impl<T: Item + ?Sized> Clone for Builder<'_, T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), ..*self }
    }
}

impl<T: Item + ?Sized> fmt::Debug for Builder<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("measure", &self.measure.name()).finish_non_exhaustive()
    }
}
