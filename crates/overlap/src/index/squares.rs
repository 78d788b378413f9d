//! Sums of all pairs of a few references, kept so that none is computed twice.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Index, Route};
use crate::{Error, Scratch, Sum, Value, lanes::IN_REGISTERS};

/// Computes each sum for all pairs of an index's references once, whichever way round it is asked
/// for, and however often.
#[derive(Debug)]
pub struct Squares<V: Value = u32> {
    /// The references, by each route that has been needed.
    indexes: Vec<Index<V>>,
    known: Vec<(Wanted<V>, Arc<Vec<f64>>)>,
}

#[derive(Debug)]
struct Wanted<V> {
    sum: Sum<V>,
    route: Route,
    /// Otherwise the lower triangle is enough.
    is_whole: bool,
}

impl<V> Wanted<V> {
    fn serves(&self, other: &Self) -> bool {
        let has_its_bits = self.route == other.route || self.sum.kernel.is_exact();
        self.sum.is_like(&other.sum) && has_its_bits && self.is_whole >= other.is_whole
    }
}

/// One sum of all pairs.
#[derive(Debug)]
pub struct Square {
    values: Arc<Vec<f64>>,
    /// From one row to the next, and from one column to the next.
    steps: [usize; 2],
}

impl Square {
    /// The sum of a pair.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.steps[0] + column * self.steps[1]]
    }
}

impl<V: Value> Squares<V> {
    /// For an index that is not [lean](Index::lean).
    pub fn new(index: Index<V>) -> Self {
        Self { indexes: vec![index], known: Vec::new() }
    }

    /// Each of some sums, with the bits that [`Index::new`] would give them. Unless `is_whole`,
    /// only the lower triangle and the diagonal may be read.
    ///
    /// # Errors
    ///
    /// If another route is better for them, and does not fit in memory.
    pub fn of(&mut self, sums: &[Sum<V>], is_whole: bool) -> Result<Vec<Square>, Error> {
        let route = self.indexes[0].route_for(sums);
        let place = self.indexes.iter().position(|index| index.route() == route);
        let index = match place {
            Some(place) => self.indexes[place].clone(),
            None => self.indexes.push_mut(self.indexes[0].rerouted(route)?).clone(),
        };
        let wanted = |sum: &Sum<V>| Wanted {
            sum: if sum.reversed { sum.clone().reversed() } else { sum.clone() },
            route,
            is_whole: is_whole || sums.iter().any(|each| each.reversed && each.is_like(sum)),
        };
        let mut missing: Vec<Wanted<V>> = Vec::new();
        for wanted in sums.iter().map(wanted) {
            if self.find(&wanted).is_none() && !missing.iter().any(|each| each.serves(&wanted)) {
                missing.push(wanted);
            }
        }
        for is_whole in [true, false] {
            let alike: Vec<_> = missing.extract_if(.., |each| each.is_whole == is_whole).collect();
            let values =
                compute(&index, &Vec::from_iter(alike.iter().map(|x| x.sum.clone())), is_whole);
            self.known.extend(alike.into_iter().zip(values));
        }
        let size = index.moments().len();
        let square = |sum: &Sum<V>| Square {
            values: self.find(&wanted(sum)).expect("it has been computed").clone(),
            steps: if sum.reversed { [1, size] } else { [size, 1] },
        };
        Ok(sums.iter().map(square).collect())
    }

    fn find(&self, wanted: &Wanted<V>) -> Option<&Arc<Vec<f64>>> {
        self.known.iter().find(|known| known.0.serves(wanted)).map(|known| &known.1)
    }
}

/// The values of each sum, row after row.
fn compute<V: Value>(index: &Index<V>, sums: &[Sum<V>], is_whole: bool) -> Vec<Arc<Vec<f64>>> {
    // Low strips waste little beyond the triangle's edge, but each packs any panels that are not kept.
    let repacks = index.route() == Route::Lanes && index.shared.packed.is_none();
    let height = if repacks { index.tile().rows } else { IN_REGISTERS };
    let size = index.moments().len();
    let rows = index.references(0..if sums.is_empty() { 0 } else { size });
    let strips = rows.par_chunks(height).enumerate();
    let strips = strips.map_init(Scratch::default, |scratch, (number, rows)| {
        let width = if is_whole { size } else { number * height + rows.len() };
        let mut blocks = vec![vec![0.0; rows.len() * width]; sums.len()];
        index.fill_each(
            sums,
            rows,
            0..width,
            scratch,
            &mut Vec::from_iter(blocks.iter_mut().map(|b| &mut b[..])),
        );
        (width, blocks)
    });
    let strips: Vec<_> = strips.collect();
    let values = |sum: usize| {
        let rows = strips.iter().flat_map(|(width, blocks)| blocks[sum].chunks(*width));
        let mut values = vec![0.0; size * size];
        values
            .chunks_mut(size.max(1))
            .zip(rows)
            .for_each(|(out, row)| out[..row.len()].copy_from_slice(row));
        Arc::new(values)
    };
    (0..sums.len()).map(values).collect()
}
