use std::ops::{Index, Range};

/// Many short lists in one allocation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lists<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T> Lists<T> {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        (0..self.len()).map(|list| &self[list])
    }

    /// The items of all lists.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where some lists lie among the [`items`](Self::items).
    #[inline(always)]
    pub fn span(&self, lists: Range<usize>) -> Range<usize> {
        self.starts[lists.start]..self.starts[lists.end]
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Lists<U> {
        Lists { starts: self.starts.clone(), items: self.items.iter().map(change).collect() }
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.starts[list]..self.starts[list + 1]]
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let (mut starts, mut items) = (vec![0], Vec::new());
        for list in lists {
            items.extend(list);
            starts.push(items.len());
        }
        Self { starts, items }
    }
}

impl<T: Copy> Lists<T> {
    pub fn pick(&self, lists: &[usize]) -> Self {
        lists.iter().map(|&list| self[list].iter().copied()).collect()
    }
}

impl Lists<u32> {
    /// With each list holding a node's parents, all numbered below it: the seeds and all their
    /// ancestors, ascending.
    pub fn closure(&self, seeds: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut pending = vec![0_u64; self.len().div_ceil(64)];
        let mark = |pending: &mut [u64], node: u32| pending[node as usize / 64] |= 1 << (node % 64);
        seeds.into_iter().for_each(|seed| mark(&mut pending, seed));
        let (mut found, mut end) = (Vec::new(), pending.len());
        while let Some(word) = pending[..end].iter().rposition(|&bits| bits != 0) {
            let bit = pending[word].ilog2();
            pending[word] ^= 1 << bit;
            let node = 64 * word + bit as usize;
            found.push(node as u32);
            self[node].iter().for_each(|&parent| mark(&mut pending, parent));
            end = word + 1;
        }
        found.reverse();
        found
    }

    /// For each node of the seeds' `closure`, the largest value among the seeds at or below it.
    pub fn inherit(
        &self,
        seeds: impl IntoIterator<Item = (u32, f64)>,
        closure: &[u32],
    ) -> Vec<f64> {
        let at = |node: u32| closure.partition_point(|&other| other < node);
        let mut values = vec![0.0_f64; closure.len()];
        seeds.into_iter().for_each(|(seed, value)| values[at(seed)] = value);
        for (own, &node) in closure.iter().enumerate().rev() {
            for parent in self[node as usize].iter().map(|&parent| at(parent)) {
                values[parent] = values[parent].max(values[own]);
            }
        }
        values
    }
}
