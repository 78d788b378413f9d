//! Finding an entity by its id, its symbol or a synonym.

use foldhash::HashMap;
use protmetric_io::{Ids, accession};

use super::Entity;

/// `None` for a name that several entities share.
type Owners = HashMap<Box<str>, Option<usize>>;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Names {
    ids: Ids,
    symbols: Owners,
    synonyms: Owners,
}

impl Names {
    /// The entities' ids are distinct. `synonyms` has positions among them, and names between `|`.
    pub(super) fn new(entities: &[Entity], synonyms: &[(usize, String)]) -> Self {
        let symbols =
            entities.iter().enumerate().filter_map(|(at, entity)| Some((at, entity.symbol()?)));
        let synonyms =
            synonyms.iter().flat_map(|(at, names)| names.split('|').map(|name| (*at, name.trim())));
        Self {
            ids: Ids::new(entities.iter().map(Entity::id)).unwrap_or_default(),
            symbols: owners(symbols),
            synonyms: owners(synonyms),
        }
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        let owner = || {
            let by_text = |name| self.symbols.get(name).or_else(|| self.synonyms.get(name));
            *by_text(name).or_else(|| by_text(accession(name)))?
        };
        self.ids.find_same(name).or_else(owner).or_else(|| self.ids.find(name))
    }
}

fn owners<'a>(names: impl Iterator<Item = (usize, &'a str)>) -> Owners {
    let mut owners = Owners::default();
    for (position, name) in names.filter(|(_, name)| !name.is_empty()) {
        owners.entry(name.into()).or_insert(Some(position)).take_if(|owner| *owner != position);
    }
    owners
}
