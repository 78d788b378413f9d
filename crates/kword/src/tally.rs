use sprs::CsVec;

use crate::Error;

/// A table is quicker than sorting while it has at most so many cells for each code.
const CELLS_PER_CODE: usize = 24;

/// Counts how often each code occurs. It is the last step of most vectorisers.
///
/// # Errors
///
/// If a code is not below `dimension`, or there are more than 2³² − 1 of them.
pub fn tally(mut codes: Vec<usize>, dimension: usize) -> Result<CsVec<u32>, Error> {
    u32::try_from(codes.len()).map_err(|_| Error::SequenceTooLong(codes.len()))?;
    if let Some(&code) = codes.iter().find(|&&code| code >= dimension) {
        return Err(Error::OutOfSpace { code, dimension });
    }
    let counts = if dimension / CELLS_PER_CODE <= codes.len() {
        by_table(&mut codes, dimension)
    } else {
        by_sorting(&mut codes)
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
fn by_sorting(codes: &mut Vec<usize>) -> Vec<u32> {
    codes.sort_unstable();
    let mut counts = Vec::with_capacity(codes.len());
    counts.extend(codes.chunk_by(|a, b| a == b).map(|run| run.len() as u32));
    codes.dedup();
    counts
}
