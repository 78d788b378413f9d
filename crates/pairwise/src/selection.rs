use crate::{Compare, Error, Item};

/// The result of filtering an input: the positions of the items that were kept, and of those left
/// out.
///
/// Scorers number the kept items from 0; this maps those numbers back to the input.
///
/// ```
/// use protmetric_pairwise::Selection;
///
/// let names = ["actin", "", "myosin"];
/// let selection: Selection = names.iter().map(|name| !name.is_empty()).collect();
/// assert_eq!(selection.kept(), [0, 2]);
/// assert_eq!(selection.left_out(), [1]);
/// assert_eq!(selection.pick(names), ["actin", "myosin"]);
/// assert_eq!(selection.position_of(2), Some(1));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selection {
    kept: Vec<usize>,
    left_out: Vec<usize>,
}

impl Selection {
    /// Keeps the items that a measure [can compare](Compare::is_usable).
    pub fn usable<T: Item + ?Sized>(measure: &dyn Compare<T>, items: &[impl AsRef<T>]) -> Self {
        items.iter().map(|item| measure.is_usable(item.as_ref())).collect()
    }

    /// Checks that nothing was left out.
    ///
    /// # Errors
    ///
    /// [`Error::Unusable`], with the positions of those that were.
    pub fn require_all(self) -> Result<(), Error> {
        self.left_out.is_empty().then_some(()).ok_or(Error::Unusable { positions: self.left_out })
    }

    /// The input position of each kept item, in order.
    pub fn kept(&self) -> &[usize] {
        &self.kept
    }

    /// The input positions of the other items, in order.
    pub fn left_out(&self) -> &[usize] {
        &self.left_out
    }

    /// Maps an input position to the item's position among the kept ones.
    pub fn position_of(&self, input: usize) -> Option<usize> {
        self.kept.binary_search(&input).ok()
    }

    /// Applies the same filter to anything that is in input order, such as records, ids or labels.
    pub fn pick<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut kept = self.kept.iter().peekable();
        let items = items.into_iter().enumerate();
        items.filter_map(|(position, item)| kept.next_if_eq(&&position).map(|_| item)).collect()
    }
}

/// From whether each item is kept.
impl FromIterator<bool> for Selection {
    fn from_iter<I: IntoIterator<Item = bool>>(keep: I) -> Self {
        let mut selection = Self::default();
        for (position, keep) in keep.into_iter().enumerate() {
            if keep { &mut selection.kept } else { &mut selection.left_out }.push(position);
        }
        selection
    }
}
