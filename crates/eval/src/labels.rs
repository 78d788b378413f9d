use std::collections::HashMap;
use std::hash::Hash;

/// The class of each item. An item without one is left out of every comparison.
///
/// ```
/// use protmetric_eval::Labels;
///
/// let labels = Labels::partial([Some("globin"), None, Some("kinase"), Some("globin")]);
/// assert_eq!((labels.items(), labels.classes()), (4, 2));
/// assert_eq!(labels.unlabelled().collect::<Vec<_>>(), [1]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    /// Classes count from 0, in order of appearance.
    pub(crate) of: Vec<Option<usize>>,
    classes: usize,
}

impl Labels {
    /// Makes a class of each distinct label.
    pub fn new<T: Eq + Hash>(labels: impl IntoIterator<Item = T>) -> Self {
        Self::partial(labels.into_iter().map(Some))
    }

    /// As [`new`](Self::new), where some items have no label.
    pub fn partial<T: Eq + Hash>(labels: impl IntoIterator<Item = Option<T>>) -> Self {
        let mut numbers = HashMap::new();
        let mut number = |label| {
            let next = numbers.len();
            *numbers.entry(label).or_insert(next)
        };
        let of = labels.into_iter().map(|label| label.map(&mut number)).collect();
        Self { of, classes: numbers.len() }
    }

    /// The number of items, labelled or not.
    pub fn items(&self) -> usize {
        self.of.len()
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.classes
    }

    /// The positions of the items without a class.
    pub fn unlabelled(&self) -> impl Iterator<Item = usize> {
        (0..self.items()).filter(|&item| self.of[item].is_none())
    }
}

/// A classification with several levels, from dotted labels such as SCOP's `a.1.1.2` or the enzyme
/// number `2.7.1.-`.
///
/// A label ends at its first part that is empty or `-`, and has no class at deeper levels.
///
/// ```
/// use protmetric_eval::Hierarchy;
///
/// let enzymes = Hierarchy::new(["2.7.1.1", "2.7.1.2", "2.7.-.-", "3.1.1.1"]);
/// assert_eq!(enzymes.levels().map(|level| level.classes()).collect::<Vec<_>>(), [2, 2, 2, 3]);
/// assert_eq!(enzymes.level(3).unlabelled().collect::<Vec<_>>(), [2]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hierarchy {
    paths: Vec<Vec<String>>,
}

impl Hierarchy {
    /// Splits each label at its dots. One without dots has a single level. Pass `""` for an item
    /// that has no label.
    pub fn new(labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let path = |label: &str| {
            let parts = label.split('.').map(str::trim);
            parts.take_while(|part| !matches!(*part, "" | "-")).map(String::from).collect()
        };
        Self { paths: labels.into_iter().map(|label| path(label.as_ref())).collect() }
    }

    /// The number of parts in the longest label.
    pub fn depth(&self) -> usize {
        self.paths.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The classes of items that share their first `parts` parts. In SCOP, 1 is the class.
    pub fn level(&self, parts: usize) -> Labels {
        Labels::partial(self.paths.iter().map(|path| path.get(..parts)))
    }

    /// Every level, the coarsest first.
    pub fn levels(&self) -> impl Iterator<Item = Labels> {
        (1..=self.depth()).map(|parts| self.level(parts))
    }
}
