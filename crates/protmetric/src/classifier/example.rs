use std::collections::{BTreeSet, HashMap};

use super::Error;
use crate::{
    Sequence,
    svm::{self, Folds},
};

/// A training sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Example<'a> {
    /// The residues.
    pub sequence: &'a Sequence,
    /// Its class, or `None` if it belongs to none.
    pub class: Option<&'a str>,
    /// Examples of one group, such as close relatives, are held out together.
    pub group: Option<&'a str>,
}

impl<'a> Example<'a> {
    /// A member of a class.
    pub fn of(class: &'a str, sequence: &'a Sequence) -> Self {
        Self { sequence, class: Some(class), group: None }
    }

    /// A member of no class.
    pub fn negative(sequence: &'a Sequence) -> Self {
        Self { sequence, class: None, group: None }
    }
}

impl AsRef<Sequence> for Example<'_> {
    fn as_ref(&self) -> &Sequence {
        self.sequence
    }
}

/// One class against the rest.
pub(super) struct Task<'a> {
    pub(super) class: &'a str,
    /// Each example's position, and whether it is a member.
    pub(super) examples: Vec<(usize, bool)>,
    pub(super) folds: Folds,
}

impl<'a> Task<'a> {
    /// One for each class, in order of name.
    pub(super) fn all(all: &[Example<'a>], folds: usize, seed: u64) -> Result<Vec<Self>, Error> {
        let groups = groups(all)?;
        let classes: BTreeSet<_> = all.iter().filter_map(|example| example.class).collect();
        if classes.is_empty() {
            return Err(Error::NoClass);
        }
        let task = |class: &'a str| {
            let is_member = all.iter().map(|example| example.class == Some(class));
            let examples: Vec<_> = is_member.enumerate().collect();
            let members = examples.iter().filter(|example| example.1).count();
            let others = examples.len() - members;
            if members.min(others) < 2 {
                return Err(Error::TooFew { class: class.into(), members, others });
            }
            // A stranger has no relative in training, so other classes are held out whole, if they
            // are so many that the machine hardly changes without one.
            let whole = |(i, group): (usize, &Group<'a>)| match all[i].class {
                Some(other) if other != class && classes.len() > folds => Group::Class(other),
                _ => *group,
            };
            let by_class: Vec<_> = groups.iter().enumerate().map(whole).collect();
            let deal = |groups| Folds::grouped(&examples, groups, folds, seed);
            match deal(&by_class).or_else(|_| deal(&groups)) {
                Err(svm::Error::ClassInOneFold { .. }) => Err(Error::OneGroup(class.into())),
                folds => Ok(Self { class, folds: folds?, examples }),
            }
        };
        classes.iter().copied().map(task).collect()
    }

    pub(super) fn labels(&self) -> Vec<bool> {
        self.examples.iter().map(|example| example.1).collect()
    }
}

/// What is held out together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group<'a> {
    Given(&'a str),
    Class(&'a str),
    /// The copies of the example at this position.
    Copies(usize),
}

fn groups<'a>(examples: &[Example<'a>]) -> Result<Vec<Group<'a>>, Error> {
    let mut firsts = HashMap::new();
    let group = |(second, example): (usize, &Example<'a>)| {
        let first = *firsts.entry(example.sequence).or_insert(second);
        match examples[first] {
            Example { class, .. } if class != example.class => {
                Err(Error::TwoClasses { first, second })
            }
            Example { group, .. } => Ok(group.map_or(Group::Copies(first), Group::Given)),
        }
    };
    examples.iter().enumerate().map(group).collect()
}
