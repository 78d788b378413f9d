use super::BagSource;
use crate::{Error, bits::PER_LINE};

/// With more, lanes of bytes are faster.
const MOST_DIGITS: usize = 4;

/// What all the panels of an index share.
#[derive(Debug)]
pub(super) struct Layout {
    pub(super) dimension: usize,
    pub(super) members: Vec<usize>,
    /// The binary digits of a count. What they cannot hold becomes extras of every member.
    pub(super) digits: usize,
}

impl Layout {
    /// `None` if the references' counts need too many digits.
    pub(super) fn new(
        dimension: usize,
        members: &[usize],
        source: &impl BagSource,
    ) -> Option<Self> {
        Some(Self {
            dimension,
            members: members.into(),
            digits: digits(dimension, members, source)?,
        })
    }

    /// The lines of one digit.
    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        self.members.len() * self.dimension
    }

    /// The bags of one row.
    pub(super) fn bags(&self) -> usize {
        self.members.iter().sum()
    }

    pub(super) fn largest_count(&self) -> u8 {
        (1 << self.digits) - 1
    }

    /// Checks that a `u32` holds what the bags of two such rows can meet in each other's lines.
    pub(super) fn check_length(&self, length: usize) -> Result<(), Error> {
        let bound = 2 * length as u128 * self.bags() as u128 * u128::from(self.largest_count());
        u32::try_from(bound).map(drop).map_err(|_| Error::TooMany)
    }
}

/// Some rows that stand for all. There must be one.
fn sample(source: &impl BagSource) -> impl ExactSizeIterator<Item = usize> + Clone {
    const SAMPLE: usize = 128;
    let count = source.lengths().len();
    (0..count).step_by(count.div_ceil(SAMPLE))
}

/// The chance that two codes of different rows are equal, in a sample.
pub(super) fn chance_of_meeting(source: &impl BagSource) -> f64 {
    let (mut entries, mut codes) = (Vec::new(), Vec::new());
    for row in sample(source) {
        source.common(0, row, &mut codes);
        entries.extend(codes.drain(..).map(|code| (code, row)));
    }
    entries.sort_unstable();
    let pairs = |equal: &[_]| (equal.len() as f64).powi(2);
    let all: f64 = entries.chunk_by(|a, b| a.0 == b.0).map(pairs).sum();
    (all - entries.chunk_by(|a, b| a == b).map(pairs).sum::<f64>()) / pairs(&entries).max(1.0)
}

/// The fewest digits for which, in a sample of rows, the extras cost less than one more would,
/// or at the most digits less than lanes of bytes.
fn digits(dimension: usize, members: &[usize], source: &impl BagSource) -> Option<usize> {
    let rows = sample(source);
    let (mut sizes, mut codes) = (vec![[0_u32; MOST_DIGITS]; dimension], Vec::new());
    let (mut entries, mut own) = (0, [0.0; MOST_DIGITS]);
    for row in rows.clone() {
        codes.clear();
        source.common(0, row, &mut codes);
        codes.retain(|&code| code < dimension);
        codes.sort_unstable();
        entries += codes.len();
        for equal in codes.chunk_by(|a, b| a == b) {
            for digit in 0..MOST_DIGITS {
                let extras = (equal.len() as u32).saturating_sub((2 << digit) - 1);
                sizes[equal[0]][digit] += extras;
                own[digit] += f64::from(extras).powi(2);
            }
        }
    }
    // A line serves 512 pairs and a whole family, in the time that a list serves one of each.
    let lines = (rows.len() * entries) as f64 / PER_LINE as f64;
    let one_more = lines * members.len() as f64 / members.iter().sum::<usize>() as f64;
    let shared =
        |digit: usize| sizes.iter().map(|size| f64::from(size[digit]).powi(2)).sum::<f64>();
    let bound = |digits| if digits < MOST_DIGITS { one_more } else { 32.0 * one_more };
    (1..=MOST_DIGITS).find(|&digits| shared(digits - 1) - own[digits - 1] <= bound(digits))
}
