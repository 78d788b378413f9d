//! What lets an exact search skip most *strangers*: the references that share no k-mer with a
//! query.

use std::cmp::Ordering;

/// The references that share a k-mer with a query, each once, in any order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Candidates {
    /// The columns.
    pub columns: Vec<u32>,
    /// The score of each.
    pub scores: Vec<f64>,
}

/// The references, in groups that tie against any query with which they share no k-mer.
///
/// The columns are put in groups. Against any one row, those of a group score alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strangers {
    /// Group after group, each in column order.
    members: Vec<u32>,
    starts: Vec<usize>,
    order: Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Order {
    None,
    BestFirst,
    AllZero,
}

impl Strangers {
    /// All score 0, as under a kernel.
    pub fn zero(columns: u32) -> Self {
        Self::new(columns, |_, _| Ordering::Equal, Order::AllZero)
    }

    /// Columns of equal key score alike, and one with a larger key never scores better.
    pub fn ranked(columns: u32, key: impl Fn(usize) -> f64) -> Self {
        Self::new(columns, |a, b| key(a).total_cmp(&key(b)), Order::BestFirst)
    }

    /// Columns of equal key score alike. A search looks at every group.
    pub fn grouped<K: Ord>(columns: u32, key: impl Fn(usize) -> K) -> Self {
        Self::new(columns, |a, b| key(a).cmp(&key(b)), Order::None)
    }

    fn new(columns: u32, compare: impl Fn(usize, usize) -> Ordering, order: Order) -> Self {
        let compare = |&a: &u32, &b: &u32| compare(a as usize, b as usize);
        let mut members: Vec<_> = (0..columns).collect();
        members.sort_by(compare);
        let mut starts = vec![0];
        for group in members.chunk_by(|a, b| compare(a, b).is_eq()) {
            starts.push(starts[starts.len() - 1] + group.len());
        }
        Self { members, starts, order }
    }

    /// The groups, each in column order.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.starts.windows(2).map(|group| &self.members[group[0]..group[1]])
    }

    pub(crate) fn is_best_first(&self) -> bool {
        self.order != Order::None
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.order == Order::AllZero
    }
}
