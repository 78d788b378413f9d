//! Products of bags, by both routes and at every SIMD level, against counting equal codes.

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protmetric_overlap::{BagIndex, BagSource, Scratch};

/// Rows of scrambled codes. Some are longer than a byte can count, and some codes are common.
struct Scrambled {
    dimension: usize,
    seed: usize,
    lengths: Vec<usize>,
}

impl Scrambled {
    const OWN: usize = 3;

    fn new(dimension: usize, seed: usize, count: usize, usual: usize) -> Self {
        let length = |row| Self::OWN + if row % 99 == 3 { 600 } else { (row * 7 + seed) % usual };
        Self { dimension, seed, lengths: (0..count).map(length).collect() }
    }

    fn push(&self, stream: [usize; 3], count: usize, codes: &mut Vec<usize>) {
        let mut state = stream.iter().fold(self.seed as u64, |all, &part| all * 1009 + part as u64);
        let spread = self.dimension.min(20_000);
        codes.extend((0..count).map(|i| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % if i % 19 == 0 { 5 } else { spread }
                * (self.dimension / spread)
        }));
    }

    /// Each row's codes with their members, in order.
    fn sorted(&self, members: &[usize]) -> Vec<Vec<[usize; 3]>> {
        let row = |row| {
            let mut all = Vec::new();
            for (family, member) in
                (0..members.len()).flat_map(|f| (0..members[f]).map(move |m| (f, m)))
            {
                let mut codes = Vec::new();
                self.common(family, row, &mut codes);
                self.own(family, member, row, &mut codes);
                all.extend(codes.into_iter().map(|code| [family, member, code]));
            }
            all.sort_unstable();
            all
        };
        (0..self.lengths.len()).map(row).collect()
    }
}

impl BagSource for Scrambled {
    fn lengths(&self) -> &[usize] {
        &self.lengths
    }

    fn common(&self, family: usize, row: usize, codes: &mut Vec<usize>) {
        self.push([row, family, 0], self.lengths[row] - Self::OWN, codes);
    }

    fn own(&self, family: usize, member: usize, row: usize, codes: &mut Vec<usize>) {
        self.push([row, family, member + 1], (row + member) % (Self::OWN + 1), codes);
    }
}

fn product(x: &[[usize; 3]], y: &[[usize; 3]]) -> f64 {
    let equal = |code| y.partition_point(|c| c <= code) - y.partition_point(|c| c < code);
    x.iter().map(equal).sum::<usize>() as f64
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// The dimensions take counts of several digits, of one, lists alone, and no table.
    #[test]
    fn bags_give_the_products_of_their_counts(
        dimension in prop::sample::select(&[150, 900, 5000, 1 << 40][..]),
        members in vec(1..4_usize, 1..4),
        seed in 0..1000_usize,
        (top, height) in (470..520_usize, prop_oneof![1..5_usize, 48..60_usize]),
        (left, width) in (prop_oneof![Just(0), 480..530_usize], 1..70_usize),
    ) {
        let [known, new] = [seed, seed + 1].map(|seed| Scrambled::new(dimension, seed, 600, 40));
        let (rows, columns, theirs) = (top..top + height, left..left + width, known.sorted(&members));
        let mut index = BagIndex::new(dimension, &members, &known).unwrap().unwrap();
        let squares = index.squares().iter().map(|&square| square as f64);
        prop_assert!(squares.eq(theirs.iter().map(|y| product(y, y))));

        let (queries, mut scratch) = (index.queries(&new).unwrap(), Scratch::default());
        let expected = [&theirs, &new.sorted(&members)].map(|ours| {
            let pairs = rows.clone().flat_map(|i| columns.clone().map(move |j| (i, j)));
            Vec::from_iter(pairs.map(|(i, j)| 1.0 - 2.0 * product(&ours[i], &theirs[j])))
        });
        for level in protmetric_pairwise::simd_levels() {
            index = index.at_level(level);
            for (bags, expected) in [index.references(), &queries].into_iter().zip(&expected) {
                let mut out = vec![1.0; expected.len()];
                index.add(-2.0, (bags, rows.clone()), columns.clone(), &mut scratch, &mut out);
                prop_assert_eq!(&out, expected);
            }
        }
    }
}

#[test]
fn bags_of_repeats_are_left_to_counts() {
    for dimension in [5, 100_000] {
        let repeats = Scrambled { dimension, seed: 0, lengths: vec![100_000; 2] };
        assert!(BagIndex::new(dimension, &[1], &repeats).unwrap().is_none());
    }
}
