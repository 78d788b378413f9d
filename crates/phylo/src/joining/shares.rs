//! Each thread's part of a step.

use std::ops::Range;

/// With fewer clusters for each, a thread costs more to call than it saves.
const FEWEST: usize = 400;

/// Some neighbouring clusters.
pub(super) struct Share {
    /// Among the live clusters.
    pub places: Range<usize>,
    /// Their slots, and the vacated ones among them. The shares' slots follow each other from 0.
    pub slots: Range<usize>,
}

/// Cuts the live slots, of so many in all, into parts of like cost. `cost` gives that of all
/// the places before one.
pub(super) fn shares(
    live: &[usize],
    slots: usize,
    cost: impl Fn(usize) -> usize,
) -> impl Iterator<Item = Share> {
    let count = rayon::current_num_threads().min(live.len() / FEWEST).max(1);
    let (all, mut start) = (cost(live.len()), (0, 0));
    (1..=count).map(move |share| {
        let place = |slot: &usize| live.element_offset(slot).unwrap_or_default();
        let end = live.partition_point(|slot| cost(place(slot)) * count < all * share);
        let end = (end, *live.get(end).unwrap_or(&slots));
        let start = std::mem::replace(&mut start, end);
        Share { places: start.0..end.0, slots: start.1..end.1 }
    })
}

/// Takes the first values off a slice.
pub(super) fn front<'a>(values: &mut &'a mut [f64], count: usize) -> &'a mut [f64] {
    values.split_off_mut(..count).expect("the shares cover the slots once")
}
