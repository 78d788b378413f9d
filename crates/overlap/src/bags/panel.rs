//! The common counts of 512 rows, with a line of bits for each column and binary digit.

use std::ops::Range;

use protmetric_pairwise::Pages;

use super::{BagSource, layout::Layout, rows::Rows};
use crate::{
    Error,
    bits::{Line, bit},
};

#[derive(Debug)]
pub(super) struct Panel {
    /// By digit, family and code.
    lines: Pages<Line>,
    /// What the lines hold, by family and row.
    held: Rows,
    /// The rest of each row's bags, as places among one digit's lines.
    pub(super) extras: Rows,
    /// The same, in columns that are apart for each member.
    pub(super) listed: Rows,
    /// Each row's product with itself, less that of its extras.
    pub(super) squares: Vec<u64>,
}

impl Panel {
    pub(super) fn new(
        layout: &Layout,
        source: &impl BagSource,
        rows: Range<usize>,
    ) -> Result<Self, Error> {
        let Layout { dimension, ref members, digits } = *layout;
        let (lengths, width) = (&source.lengths()[rows.clone()], layout.width());
        lengths.iter().try_for_each(|&length| layout.check_length(length))?;
        let mut lines = Pages::<Line>::zeros((digits * width) as u128)?;
        let bytes: &mut [[u8; 64]] = bytemuck::cast_slice_mut(&mut lines);
        let mut held = Rows::with_room(lengths.iter().sum::<usize>() * members.len())?;

        let (mut counts, most) = (vec![0_u8; dimension], layout.largest_count());
        let (mut codes, mut over) = (Vec::new(), Vec::new());
        let (mut rest, mut squares) =
            (vec![[Vec::new(), Vec::new()]; rows.len()], vec![0; rows.len()]);
        let mut first_member = 0;
        for (family, &size) in members.iter().enumerate() {
            for (lane, row) in rows.clone().enumerate() {
                codes.clear();
                source.common(family, row, &mut codes);
                held.push_with(codes.len(), |held| {
                    split(&codes, (&mut counts, most), held, &mut over)
                })?;
                let [extras, listed] = &mut rest[lane];
                for member in 0..size {
                    codes.clone_from(&over);
                    source.own(family, member, row, &mut codes);
                    for &code in codes.iter().filter(|&&code| code < dimension) {
                        extras.push((family * dimension + code) as u32);
                        listed.push(((first_member + member) * dimension + code) as u32);
                        squares[lane] += 2 * u64::from(counts[code]);
                    }
                }
                let (held, (byte, mask)) = (held.row(held.count() - 1), bit(lane));
                let square: u64 = held.iter().map(|&code| u64::from(counts[code as usize])).sum();
                squares[lane] += size as u64 * square;
                for (digit, bytes) in bytes.chunks_exact_mut(width).enumerate() {
                    let bytes = &mut bytes[family * dimension..];
                    for code in held.iter().map(|&code| code as usize) {
                        bytes[code][byte] |= mask * (counts[code] >> digit & 1);
                    }
                }
                held.iter().for_each(|&code| counts[code as usize] = 0);
            }
            first_member += size;
        }
        let [extras, listed] = [0, 1].map(|kind| {
            let mut rows = Rows::with_room(rest.iter().map(|row| row[kind].len()).sum())?;
            rest.iter().try_for_each(|row| rows.push(&row[kind])).map(|()| rows)
        });
        Ok(Self { lines, held, extras: extras?, listed: listed?, squares })
    }

    /// The lines of one digit.
    #[inline(always)]
    pub(super) fn lines(&self, layout: &Layout, digit: usize) -> &[Line] {
        &self.lines[digit * layout.width()..][..layout.width()]
    }

    /// The codes of a family that the lines hold for a row, as [`Rows::onwards`] gives them.
    #[inline(always)]
    pub(super) fn held(&self, family: usize, lane: usize) -> (usize, &[u32]) {
        self.held.onwards(family * self.squares.len() + lane)
    }
}

/// Counts codes up to `most` each, and writes those to `held` and the others to `over`.
fn split(
    codes: &[usize],
    (counts, most): (&mut [u8], u8),
    held: &mut [u32],
    over: &mut Vec<usize>,
) -> usize {
    over.resize(codes.len(), 0);
    let (mut kept, mut spilt) = (0, 0);
    for &code in codes {
        let Some(count) = counts.get_mut(code) else { continue };
        let fits = *count < most;
        (held[kept], over[spilt]) = (code as u32, code);
        (kept, spilt) = (kept + usize::from(fits), spilt + usize::from(!fits));
        *count += u8::from(fits);
    }
    over.truncate(spilt);
    kept
}
