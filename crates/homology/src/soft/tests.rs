use proptest::{prelude::*, test_runner::RngSeed};
use protmetric_kernel::{KernelSum, Windows};
use protmetric_pairwise::Run;

use super::{
    embedding::AXES,
    features::{BINS, FEW, NOISE, REACH, SHARES, WAVES},
    *,
};

/// The sums over all pairs of words of each part, straight from the definition.
fn plain_sums(x: &[u8], y: &[u8]) -> [f64; 4] {
    let wave = |k: usize, i: usize, n: usize| {
        (std::f64::consts::PI * k as f64 * (i as f64 + 0.5) / n as f64).cos()
    };
    let alike = |i: usize, j: usize, axes: usize| match (x.get(i), y.get(j)) {
        (Some(&a), Some(&b)) => {
            let [a, b] = [a, b].map(|code| POINTS[usize::from(code)]);
            (0..axes).map(|axis| f64::from(a[axis] * b[axis])).sum()
        }
        _ => 0.0,
    };
    let mut sums = [0.0; 4];
    for (i, j) in (0..x.len()).flat_map(|i| (0..y.len()).map(move |j| (i, j))) {
        let first = alike(i, j, AXES);
        sums[0] += first;
        for k in (1..=WAVES).filter(|&k| k < x.len().min(y.len())) {
            sums[1] += first * wave(k, i, x.len()) * wave(k, j, y.len());
        }
        for &[near, far] in BINS.array_windows() {
            for (d, e) in (near..far).flat_map(|d| (near..far).map(move |e| (d, e))) {
                sums[2] += first * alike(i + d, j + e, AXES) / (near * (far - near)) as f64;
            }
        }
        for (a, b) in (1..=REACH).flat_map(|b| (1..b).map(move |a| (a, b))) {
            sums[3] += alike(i, j, FEW) * alike(i + a, j + a, FEW) * alike(i + b, j + b, FEW);
        }
    }
    sums
}

fn plain(x: &Sequence, y: &Sequence) -> f64 {
    let [x, y] = [x, y].map(|sequence| residues::masked(sequence.as_bytes()));
    let (xy, xx, yy) = (plain_sums(&x, &y), plain_sums(&x, &x), plain_sums(&y, &y));
    let parts = (0..4).filter(|&part| xx[part].min(yy[part]) > NOISE.into());
    parts.map(|part| f64::from(SHARES[part]) * xy[part] / (xx[part] * yy[part]).sqrt()).sum()
}

fn protein() -> impl Strategy<Value = Sequence> {
    prop_oneof!["[AKW][A-Z]{0,3}", "M[A-Z]{0,60}", "[QP]{1,40}"]
        .prop_map(|text| text.parse().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default()
    })]

    #[test]
    fn features_give_the_definition_up_to_their_rounding(x in protein(), y in protein()) {
        let joined = format!("{x}{y}").parse().unwrap();
        for y in [&y, &joined] {
            prop_assert!((Soft.between(&x, y)? - plain(&x, y)).abs() < 2e-3);
        }
    }

    #[test]
    fn a_fold_is_the_weighted_sum(a in protein(), b in protein(), x in protein()) {
        let (start, width) = (x.len() / 3, x.len() / 2);
        let window = x.region(start..start + width).unwrap();
        let scorer = Arc::new(Soft).window_scorer(&[&a, &b], &[vec![(0, 2.0), (1, -0.5)]])?;
        let found = scorer.windows(&x, &[Windows { function: 0, width, starts: vec![start] }])?[0];
        let sum = 2.0 * Soft.between(&a, &window)? - 0.5 * Soft.between(&b, &window)?;
        prop_assert!((found.sum - sum).abs() < 1e-6);
        prop_assert_eq!(found.own, Soft.own(&window)?);
    }
}

#[test]
fn large_blocks_have_the_bits_of_single_pairs() {
    let letter = |i: usize| char::from(residues::LETTERS[i * i % 1009 % 20]);
    let proteins: Vec<Sequence> =
        (0..60).map(|n| (7 * n..=9 * n).map(letter).collect::<String>().parse().unwrap()).collect();
    let scorer = KernelSum::new(Soft).prepare(&proteins).unwrap().all_pairs().unwrap();
    let (block, mut out) =
        (protmetric_pairwise::Block { rows: 3..40, columns: 9..60 }, [0.0; 1887]);
    scorer.filler().fill(&block, &mut out);
    let pairs: Vec<_> = block.pairs().collect();
    assert_eq!(Run::new().pairs(&scorer, &pairs).unwrap(), out);
}
