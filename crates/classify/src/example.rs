use std::collections::{BTreeSet, HashMap, HashSet};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::Run;
use protmetric_svm::{self as svm, Folds};

use crate::{Classifiable, Error};

/// A sequence or vector to train on, with its class.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Example<'a, T = Sequence> {
    /// The sequence or vector.
    pub item: &'a T,
    /// Its class, or `None` if it belongs to none.
    pub class: Option<&'a str>,
    /// Cross-validation holds the examples of one group out together. If no example has one,
    /// proteins are grouped by 50% identity.
    pub group: Option<&'a str>,
}

impl<'a, T> Example<'a, T> {
    /// A member of a class.
    pub fn of(class: &'a str, item: &'a T) -> Self {
        Self { item, class: Some(class), group: None }
    }

    /// A member of no class.
    pub fn negative(item: &'a T) -> Self {
        Self { item, class: None, group: None }
    }
}

impl<T> Clone for Example<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Example<'_, T> {}

impl<T> AsRef<T> for Example<'_, T> {
    fn as_ref(&self) -> &T {
        self.item
    }
}

/// Relabels as negatives the classes with only one distinct member, which cannot be cross-validated.
/// Returns those examples' former labels.
pub fn drop_lone_classes<'a, T: Classifiable>(examples: &mut [Example<'a, T>]) -> Vec<&'a str> {
    let mut members = HashMap::<_, HashSet<_>>::new();
    for &Example { item, class, .. } in &*examples {
        members.entry(class).or_default().insert(item.key());
    }
    examples.iter_mut().filter_map(|x| x.class.take_if(|c| members[&Some(*c)].len() == 1)).collect()
}

/// One class against the rest.
pub(crate) struct Task<'a> {
    pub(crate) class: &'a str,
    /// Each example's position, and whether it is a member.
    pub(crate) examples: Vec<(usize, bool)>,
    pub(crate) folds: Folds,
    /// Folds that leave close relatives in training, if those above do not. A class that only these
    /// show to be learned still recognises its members' close relatives.
    pub(crate) with_relatives: Option<Folds>,
}

impl<'a> Task<'a> {
    /// One for each class, in order of name.
    pub(crate) fn all<T: Classifiable>(
        run: Run<'_>,
        all: &[Example<'a, T>],
        folds: usize,
        seed: u64,
    ) -> Result<Vec<Self>, Error> {
        let copies = groups(all)?;
        let groups = match all.iter().any(|example| example.group.is_some()) {
            true => None,
            false => T::relatives(run, &Vec::from_iter(all.iter().map(|example| example.item)))?,
        };
        let groups =
            groups.map_or(copies.clone(), |all| all.into_iter().map(Group::Relatives).collect());
        let has_relatives = BTreeSet::from_iter(&groups).len() < BTreeSet::from_iter(&copies).len();
        let classes: BTreeSet<_> = all.iter().filter_map(|example| example.class).collect();
        if classes.is_empty() {
            return Err(Error::NoClass);
        }
        let task = |class: &'a str| {
            let examples = Vec::from_iter(all.iter().map(|x| x.class == Some(class)).enumerate());
            let members = examples.iter().filter(|example| example.1).count();
            let others = examples.len() - members;
            if members.min(others) < 2 {
                return Err(Error::TooFew { class: class.into(), members, others });
            }
            // An unrelated item has no relative in training, so other classes are held out whole,
            // if they are so many that the SVM hardly changes without one.
            let whole = |(i, group): (usize, &Group<'a>)| match all[i].class {
                Some(other) if other != class && classes.len() > folds => Group::Class(other),
                _ => *group,
            };
            let by_class: Vec<_> = groups.iter().enumerate().map(whole).collect();
            let deal = |groups| Folds::grouped(&examples, groups, folds, seed);
            // A class that is all one group of relatives can only be tested within that group.
            match deal(&by_class).or_else(|_| deal(&groups)).or_else(|_| deal(&copies)) {
                Err(svm::Error::ClassInOneFold { .. }) => Err(Error::OneGroup(class.into())),
                folds => {
                    let with_relatives = has_relatives.then(|| deal(&copies).ok()).flatten();
                    Ok(Self { class, folds: folds?, with_relatives, examples })
                }
            }
        };
        classes.iter().copied().map(task).collect()
    }
}

/// What is held out together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group<'a> {
    Given(&'a str),
    Class(&'a str),
    Relatives(usize),
    /// The copies of the example at this position.
    Copies(usize),
}

fn groups<'a, T: Classifiable>(examples: &[Example<'a, T>]) -> Result<Vec<Group<'a>>, Error> {
    let mut firsts = HashMap::new();
    let group = |(second, example): (usize, &Example<'a, T>)| {
        let first = *firsts.entry(example.item.key()).or_insert(second);
        match examples[first] {
            Example { class, .. } if class != example.class => {
                Err(Error::TwoClasses { first, second })
            }
            Example { group, .. } => Ok(group.map_or(Group::Copies(first), Group::Given)),
        }
    };
    examples.iter().enumerate().map(group).collect()
}
