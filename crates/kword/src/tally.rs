use sprs::CsVec;

use crate::Error;

/// A table is quicker than sorting while it has at most so many cells for each code.
const CELLS_PER_CODE: usize = 64;

/// From so many codes on, sorting by digits beats sorting by comparison.
const BY_DIGITS: usize = 100;

/// Counts how often each code occurs. It is the last step of most vectorisers.
///
/// # Errors
///
/// If a code is not below `dimension`, or there are more than 2³² − 1 of them.
pub fn tally(mut codes: Vec<usize>, dimension: usize) -> Result<CsVec<u32>, Error> {
    u32::try_from(codes.len()).map_err(|_| Error::SequenceTooLong(codes.len()))?;
    if let Some(code) = codes.iter().copied().max().filter(|&code| code >= dimension) {
        return Err(Error::OutOfSpace { code, dimension });
    }
    let counts = if dimension / CELLS_PER_CODE <= codes.len() {
        by_table(&mut codes, dimension)
    } else {
        by_sorting(&mut codes, dimension)
    };
    codes.shrink_to_fit();
    Ok(CsVec::new(dimension, codes, counts))
}

/// Leaves the distinct codes in order, and returns their counts.
fn by_table(codes: &mut Vec<usize>, dimension: usize) -> Vec<u32> {
    let (mut table, mut seen) = (vec![0_u32; dimension], vec![0_u64; dimension.div_ceil(64)]);
    for code in codes.drain(..) {
        table[code] += 1;
        seen[code / 64] |= 1 << (code % 64);
    }
    for (first, mut bits) in (0..).step_by(64).zip(seen) {
        codes.extend((0..bits.count_ones()).map(|_| {
            let code = first + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            code
        }));
    }
    codes.iter().map(|&code| table[code]).collect()
}

/// Leaves the distinct codes in order, and returns their counts.
fn by_sorting(codes: &mut Vec<usize>, dimension: usize) -> Vec<u32> {
    if codes.len() >= BY_DIGITS && u32::try_from(dimension).is_ok() {
        radsort::sort_by_key(codes, |&code| code as u32);
    } else {
        codes.sort_unstable();
    }
    let mut counts = vec![1; codes.len()];
    let mut last = 0;
    for place in 1..codes.len() {
        if codes[place] == codes[last] {
            counts[last] += 1;
        } else {
            last += 1;
            codes[last] = codes[place];
        }
    }
    codes.truncate(last + 1);
    counts.truncate(last + 1);
    counts
}
