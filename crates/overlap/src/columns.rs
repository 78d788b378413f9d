use rayon::prelude::*;
use sprs::CsVec;

use crate::{Error, Row, Value};

/// Numbers the columns of an index, in their order, so that tables follow the data and never the
/// dimension, which is 4·10¹⁵ for words of 12 letters.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    dimension: usize,
    /// The columns in use, where there are too many others to keep their own numbers.
    used: Option<Used>,
}

#[derive(Clone, Debug)]
struct Used {
    codes: Vec<usize>,
    /// Where the codes start that have each value of their high bits.
    directory: Vec<u32>,
    shift: u32,
}

impl Columns {
    pub(crate) fn all(dimension: usize) -> Self {
        Self { dimension, used: None }
    }

    /// The columns of references that have so many entries. `codes` may be asked for all of them.
    pub(crate) fn new(
        dimension: usize,
        entries: usize,
        codes: impl FnOnce(&mut Vec<usize>),
    ) -> Result<Self, Error> {
        u32::try_from(entries).map_err(|_| Error::TooMany)?;
        // While tables are small, speed counts for more than their size.
        let affordable = entries.max((entries * 8).min(1 << 26));
        if dimension <= affordable {
            return Ok(Self::all(dimension));
        }
        protmetric_pairwise::check_memory(entries as u128 * size_of::<usize>() as u128)?;
        let mut all = Vec::with_capacity(entries);
        codes(&mut all);
        Ok(Self { dimension, used: Some(Used::new(all)) })
    }

    pub(crate) fn width(&self) -> usize {
        self.used.as_ref().map_or(self.dimension, |used| used.codes.len())
    }

    /// Writes the column of each code that has one, and gives their number.
    pub(crate) fn write_known(&self, codes: &[usize], out: &mut [u32]) -> usize {
        let mut out = out.iter_mut();
        let mut write = |column| out.next().map(|place| *place = column);
        match &self.used {
            None => {
                let known = codes.iter().filter(|&&code| code < self.dimension);
                known.filter_map(|&code| write(code as u32)).count()
            }
            Some(used) => {
                let known = used.numbers(codes).into_iter().filter(|&c| c != Row::<u32>::ABSENT);
                known.filter_map(write).count()
            }
        }
    }

    pub(crate) fn rows<V: Value>(&self, vectors: Vec<CsVec<V>>) -> Result<Vec<Row<V>>, Error> {
        vectors.into_par_iter().map(|vector| self.row(vector)).collect()
    }

    pub(crate) fn row<V: Value>(&self, vector: CsVec<V>) -> Result<Row<V>, Error> {
        // No references at all have dimension 0, and suit any query.
        if vector.dim() != self.dimension && self.dimension != 0 {
            return Err(Error::Dimensions(self.dimension, vector.dim()));
        }
        let (codes, values) = vector.into_raw_storage();
        match &self.used {
            None => {
                let number = |&code: &usize| {
                    if code < self.dimension { code as u32 } else { Row::<V>::ABSENT }
                };
                Row::new(codes.iter().map(number).collect(), values)
            }
            Some(used) => Row::new(used.numbers(&codes), values),
        }
    }
}

impl Used {
    fn new(mut codes: Vec<usize>) -> Self {
        codes.par_sort_unstable();
        codes.dedup();
        codes.shrink_to_fit();
        let largest = codes.last().map_or(0, |&code| code);
        let bits = |number: usize| usize::BITS - number.leading_zeros();
        let shift = (bits(largest) + 1).saturating_sub(bits(codes.len()).max(2));
        let mut directory = vec![0; (largest >> shift) + 2];
        codes.iter().for_each(|code| directory[(code >> shift) + 1] += 1);
        (1..directory.len()).for_each(|high| directory[high] += directory[high - 1]);
        Self { codes, directory, shift }
    }

    /// Each step is taken for all the codes, so that their cache misses overlap.
    fn numbers(&self, codes: &[usize]) -> Vec<u32> {
        let start = |high: usize| self.directory[high.min(self.directory.len() - 1)] as usize;
        let range =
            |code: &usize| start(code >> self.shift)..start((code >> self.shift).saturating_add(1));
        let ranges: Vec<_> = codes.iter().map(range).collect();
        let firsts = ranges.iter().filter_map(|range| self.codes.get(range.start));
        std::hint::black_box(firsts.fold(0, |all, code| all ^ code));
        let number = |(code, range): (_, std::ops::Range<usize>)| match self.codes[range.clone()]
            .binary_search(code)
        {
            Ok(place) => (range.start + place) as u32,
            Err(_) => Row::<u32>::ABSENT,
        };
        codes.iter().zip(ranges).map(number).collect()
    }
}
