mod louvain;

/// The connected components of items, as links between them pass by.
///
/// ```
/// let mut clusters = protmetric_pairwise::Clusters::new(5);
/// clusters.join(4, 1);
/// clusters.join(3, 4);
/// assert_eq!(clusters.numbers(), [0, 1, 2, 1, 1]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clusters {
    /// For each item, an earlier one of its cluster, or itself if it is the first.
    earlier: Vec<usize>,
}

impl Clusters {
    /// So many items, each alone.
    pub fn new(items: usize) -> Self {
        Self { earlier: (0..items).collect() }
    }

    /// The [number](Self::numbers) of each item's connected component, under some links.
    ///
    /// # Panics
    ///
    /// If a link names an item that does not exist.
    pub fn components(items: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Vec<usize> {
        let mut clusters = Self::new(items);
        links.into_iter().for_each(|(a, b)| clusters.join(a, b));
        clusters.numbers()
    }

    /// Links two items.
    ///
    /// # Panics
    ///
    /// If one does not exist.
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.earlier[a.max(b)] = a.min(b);
    }

    fn first(&mut self, mut item: usize) -> usize {
        while self.earlier[item] != item {
            self.earlier[item] = self.earlier[self.earlier[item]];
            item = self.earlier[item];
        }
        item
    }

    /// The number of each item's cluster. They count from 0, in the order of their first items.
    pub fn numbers(self) -> Vec<usize> {
        let (mut numbers, mut count) = (self.earlier, 0..);
        for item in 0..numbers.len() {
            let earlier = numbers[item];
            numbers[item] =
                if earlier < item { numbers[earlier] } else { count.next().unwrap_or_default() };
        }
        numbers
    }
}
