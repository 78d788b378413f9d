use std::collections::BTreeMap;

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::error::{self, Error};

/// A split of examples into cross-validation folds, with each class spread evenly over the folds.
///
/// Relatives on both sides of a split make a classifier look better than it is. Give families or
/// clusters as groups to see how it does on new ones.
///
/// ```
/// use protmetric_svm::Folds;
///
/// let examples = [(0, true), (1, true), (2, true), (3, false), (4, false)];
/// let families = ["a.1.1", "a.1.1", "a.1.2", "b.1.1", "c.1.1"];
/// let folds = Folds::grouped(&examples, &families, 2, 0)?;
/// let fold = folds.assignments();
/// assert!(fold[0] == fold[1] && fold[1] != fold[2] && fold[3] != fold[4]);
/// # Ok::<(), protmetric_svm::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Folds {
    assignments: Vec<usize>,
    count: usize,
}

impl Folds {
    /// Deals the examples at random into `count` folds, or one each if there are fewer.
    ///
    /// # Errors
    ///
    /// If `count` is under 2, there is no example, or a class has only one.
    pub fn stratified<L: Ord>(
        examples: &[(usize, L)],
        count: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        Self::grouped(examples, &(0..examples.len()).collect::<Vec<_>>(), count, seed)
    }

    /// Keeps each group whole, in `count` folds, or one each if there are fewer groups.
    ///
    /// # Errors
    ///
    /// If `count` is under 2, there is no example, the groups are not one for each example, or a
    /// class ends up in a single fold.
    pub fn grouped<L: Ord, G: Ord>(
        examples: &[(usize, L)],
        groups: &[G],
        count: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        error::need("folds", 2, count)?;
        error::need("examples", 2, examples.len())?;
        error::expect("groups, one for each example", examples.len(), groups.len())?;
        let classes = members(examples.iter().map(|example| &example.1));
        let mut class_of = vec![0; examples.len()];
        for (class, members) in classes.iter().enumerate() {
            members.iter().for_each(|&example| class_of[example] = class);
        }
        let share = |example: usize| 1.0 / classes[class_of[example]].len() as f64;

        // The groups that hold most of a class go first, each to the fold that has least of its classes.
        let mut groups = members(groups);
        groups.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let weight = |group: &[usize]| group.iter().map(|&example| share(example)).sum::<f64>();
        groups.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        let count = count.min(groups.len());
        let (mut held, mut sizes) = (vec![vec![0.0; classes.len()]; count], vec![0; count]);
        let mut assignments = vec![0; examples.len()];
        for group in groups {
            let crowding = |fold: usize| {
                let overlap: f64 = group.iter().map(|&e| held[fold][class_of[e]] * share(e)).sum();
                // The bits of numbers that are not negative sort as the numbers do.
                (overlap.to_bits(), sizes[fold])
            };
            let fold = (0..count).min_by_key(|&fold| crowding(fold)).unwrap_or(0);
            sizes[fold] += group.len();
            for example in group {
                assignments[example] = fold;
                held[fold][class_of[example]] += share(example);
            }
        }
        let confined =
            |class: &&Vec<usize>| class.iter().all(|&e| assignments[e] == assignments[class[0]]);
        match classes.iter().find(confined) {
            Some(class) => Err(Error::ClassInOneFold { example: class[0] }),
            None => Ok(Self { assignments, count }),
        }
    }

    /// Holds out each fold in turn, in parallel: `score(train, test)` gives a value for each test
    /// example. The values return in the order of the examples.
    ///
    /// # Errors
    ///
    /// If the folds were made for another number of examples, or `score` fails.
    pub fn hold_out<X: Copy + Sync, T: Send, E: From<Error> + Send>(
        &self,
        examples: &[X],
        score: impl Fn(&[X], &[X]) -> Result<Vec<T>, E> + Sync,
    ) -> Result<Vec<T>, E> {
        error::expect("examples, as in the folds", self.assignments.len(), examples.len())?;
        let mut scored = crate::validation::in_parallel(0..self.count, |fold| {
            let mut is_test = self.assignments.iter().map(|&other| other == fold);
            let (test, train): (Vec<X>, _) =
                examples.iter().partition(|_| is_test.next() == Some(true));
            score(&train, &test).map(Vec::into_iter)
        })?;
        Ok(self.assignments.iter().filter_map(|&fold| scored[fold].next()).collect())
    }

    /// The number of folds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The fold of each example, from 0.
    pub fn assignments(&self) -> &[usize] {
        &self.assignments
    }
}

/// The positions of each distinct key.
fn members<K: Ord>(keys: impl IntoIterator<Item = K>) -> Vec<Vec<usize>> {
    let mut members = BTreeMap::<K, Vec<usize>>::new();
    for (position, key) in keys.into_iter().enumerate() {
        members.entry(key).or_default().push(position);
    }
    members.into_values().collect()
}
