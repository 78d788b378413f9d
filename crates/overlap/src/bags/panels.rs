//! Whether each reference has each column, as bits. The lines of 512 references lie together, so
//! that they stay in the cache while many rows pass.

use fearless_simd::dispatch;
use protmetric_pairwise::Pages;

use super::{Job, rows::Rows};
use crate::{
    Error, Scratch,
    postings::bitmaps::{
        GROUP, Line, MOST_ADDED, PER_LINE, Planes, SPARSEST, add_group, bit, transpose,
    },
    prefetch::prefetch,
};

#[derive(Debug)]
pub(super) struct Panels {
    width: usize,
    lines: Pages<Line>,
}

impl Panels {
    pub(super) fn suit(rows: &Rows, width: usize) -> bool {
        let bits = width.saturating_mul(rows.count().next_multiple_of(PER_LINE));
        (1..=rows.all().len().saturating_mul(SPARSEST)).contains(&bits)
    }

    /// Also gives each row's repeats, for which there is no bit.
    pub(super) fn new(rows: &Rows, width: usize) -> Result<(Self, Rows), Error> {
        let mut lines = Pages::<Line>::zeros((width * rows.count().div_ceil(PER_LINE)) as u128)?;
        let (mut repeats, mut end) = (Rows::with_room(rows.all().len())?, 0);
        let bytes: &mut [[u8; 64]] = bytemuck::cast_slice_mut(&mut lines);
        let repeated = &mut repeats.columns[..];
        for row in 0..rows.count() {
            let (panel, (byte, mask)) = (&mut bytes[row / PER_LINE * width..][..width], bit(row));
            for &column in rows.row(row) {
                let byte = &mut panel[column as usize][byte];
                repeated[end] = column;
                end += usize::from(*byte & mask != 0);
                *byte |= mask;
            }
            repeats.starts.push(end);
        }
        Ok((Self { width, lines }, repeats))
    }
}

/// Adds what the panels hold. All the rows pass one panel of one part before the next.
pub(super) fn add(job: &Job<'_>, scratch: &mut Scratch, out: &mut [f64]) {
    let (references, level) = (&job.references, job.index.level);
    let parts = || job.parts().filter_map(|(part, rows)| Some((part.panels.as_ref()?, rows)));
    if parts().next().is_none() {
        return;
    }
    let counts = scratch.zeros::<[u32; PER_LINE]>(job.rows.len());
    for panel in references.start / PER_LINE..references.end.div_ceil(PER_LINE) {
        for (Panels { width, lines }, rows) in parts() {
            let lines = &lines[panel * width..][..*width];
            dispatch!(level, _ => for (row, counts) in job.rows.clone().zip(&mut *counts) {
                for first in (rows.starts[row]..rows.starts[row + 1]).step_by(MOST_ADDED) {
                    let length = MOST_ADDED.min(rows.starts[row + 1] - first);
                    count(lines, &rows.columns[first..], length, counts);
                }
            });
        }
        let first = panel * PER_LINE;
        let wanted = first.max(references.start)..references.end.min(first + PER_LINE);
        dispatch!(level, _ => for (counts, out) in counts.iter_mut().zip(out.chunks_mut(references.len())) {
            let out = &mut out[wanted.start - references.start..];
            job.settle(&mut counts[wanted.start - first..wanted.end - first], out);
            counts[..wanted.start - first].fill(0);
            counts[wanted.end - first..].fill(0);
        });
    }
}

/// Counts the first `length` columns, and starts to fetch those that follow.
#[inline(always)]
fn count(lines: &[Line], columns: &[u32], length: usize, counts: &mut [u32; PER_LINE]) {
    const EMPTY: &[Line] = &[[0; 8]];
    let mut planes = [Planes::default()];
    let line = |column: u32| std::slice::from_ref(&lines[column as usize]);
    let (groups, rest) = columns[..length].as_chunks::<GROUP>();
    for (number, members) in groups.iter().enumerate() {
        let ahead = columns.get((number + 2) * GROUP..).and_then(<[_]>::first_chunk::<GROUP>);
        let (ahead, mut group) = (ahead.unwrap_or(members), [EMPTY; GROUP]);
        for i in 0..GROUP {
            prefetch(lines, ahead[i] as usize);
            group[i] = line(members[i]);
        }
        add_group(&mut planes, group);
    }
    let mut group = [EMPTY; GROUP];
    group.iter_mut().zip(rest).for_each(|(member, &column)| *member = line(column));
    add_group(&mut planes, group);
    transpose(&mut planes[0]);
    for (count, &byte) in counts.iter_mut().zip(bytemuck::bytes_of(&planes[0])) {
        *count = count.wrapping_add(byte.into());
    }
}
