//! Every route against features that are enumerated word by word.

use std::sync::Arc;

use proptest::{prelude::*, test_runner::RngSeed};
use protmetric_alphabet::{Alphabet, Sequence};
use protmetric_kernel::{Error, Kernel, KernelSum, MismatchTree, by_name};
use protmetric_kword::{Pattern, Words};
use protmetric_pairwise::Run;

use crate::{gram, raw, sequences};

/// For each word over some letters, the windows within `m` mismatches.
fn features(x: &Sequence, letters: &str, pattern: Pattern, m: usize) -> Vec<u32> {
    let letters = letters.replace(',', "").into_bytes();
    let windows = x.as_bytes().windows(pattern.span());
    let windows: Vec<_> = windows.filter(|w| w.iter().all(|l| letters.contains(l))).collect();
    let count = |code: usize| {
        let letter = |i: usize| {
            letters[code / letters.len().pow((pattern.k() - 1 - i) as u32) % letters.len()]
        };
        let differ =
            |w: &[u8]| pattern.offsets().zip(0..).filter(|&(at, i)| w[at] != letter(i)).count();
        windows.iter().filter(|window| differ(window) <= m).count() as u32
    };
    (0..letters.len().pow(pattern.k() as u32)).map(count).collect()
}

fn dot(x: &[u32], y: &[u32]) -> u128 {
    x.iter().zip(y).map(|(&x, &y)| u128::from(x) * u128::from(y)).sum()
}

/// Sequences that are usable, with unknown letters. Some are long enough to be counted, not scanned.
fn collection() -> impl Strategy<Value = Vec<Sequence>> {
    let text = prop_oneof![
        4 => "([ACGT]{0,12}X?){0,4}[AC]{9}(X?[ACG]{0,9}){0,2}",
        1 => "([ACG]{30}[XT]){6,12}[AC]{9}"
    ];
    prop::collection::vec(text, 1..6).prop_map(sequences)
}

fn alphabet() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["A,C", "A,C,G", "A,C,G,T"][..])
}

fn check_all_routes(kernel: &KernelSum, all: &[Sequence], features: &[Vec<u32>]) {
    let (matrix, references) = (gram(kernel, all), kernel.prepare(&all[1..]).unwrap());
    let queries = references.against(all).unwrap();
    let cross = Run::new().matrix::<f64>(&queries).unwrap();
    for (i, j) in (0..all.len()).flat_map(|i| (0..all.len()).map(move |j| (i, j))) {
        let expected = dot(&features[i], &features[j]) as f64;
        assert_eq!(matrix.get(i, j), Some(expected));
        assert_eq!(kernel.between(&all[i], &all[j]).unwrap(), expected);
        assert!(j == 0 || cross.get(i, j - 1) == Some(expected));
        assert!(j == 0 || queries.score(i, j - 1) == expected);
    }
}

/// Hides a kernel's fast paths.
#[derive(Debug)]
struct Bare(Arc<dyn Kernel>);

impl Kernel for Bare {
    fn name(&self) -> String {
        self.0.name()
    }

    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, Error> {
        self.0.between(x, y)
    }
}

const NAMES: &[&str] = &[
    "spectrum.2",
    "mismatch.5.1",
    "mismatch.4.2.dna",
    "gappy.2.3",
    "2*mismatch.6.1+0.5*spaced.x-x,3,xx--x.dna",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn mismatch_kernels_are_dot_products_of_features(
        all in collection(), letters in alphabet(), (k, m) in (1..6_usize).prop_flat_map(|k| (Just(k), 0..=k)),
    ) {
        let pattern = Pattern::contiguous(k).unwrap();
        let features: Vec<_> = all.iter().map(|x| features(x, letters, pattern, m)).collect();
        check_all_routes(&raw(&format!("mismatch.{k}.{m}.{letters}")), &all, &features);

        let words = Words::new(letters.parse::<Alphabet>().unwrap(), k).unwrap();
        let tree = MismatchTree::new(&words, m, &all).unwrap();
        let found: Vec<_> = tree.features().unwrap().iter().map(|x| x.to_dense().to_vec()).collect();
        prop_assert_eq!(&found, &features);
        for ((i, j), &value) in tree.gram().unwrap().indexed_iter() {
            prop_assert_eq!(value, dot(&features[i], &features[j]));
        }
        let weights: Vec<_> = (0..all.len()).map(|i| i as f64 - 1.5).collect();
        for (code, &weight) in tree.word_weights(&weights).unwrap().to_dense().iter().enumerate() {
            let terms = features.iter().zip(&weights).map(|(x, weight)| f64::from(x[code]) * weight);
            prop_assert_eq!(weight, terms.sum::<f64>());
        }
    }

    #[test]
    fn spaced_kernels_are_dot_products_of_features(
        all in collection(), letters in alphabet(),
        (name, patterns) in prop::sample::select(vec![
            ("gappy.1.2", "xx x-x x--x"), ("gappy.2.1", "xxxx xx-xx"), ("spaced.x--x-x,2,xx", "x--x-x xx xx"),
        ]),
    ) {
        let joined = |x| patterns.split(' ').flat_map(|p| features(x, letters, p.parse().unwrap(), 0)).collect();
        check_all_routes(&raw(&format!("{name}.{letters}")), &all, &all.iter().map(joined).collect::<Vec<_>>());
    }

    #[test]
    fn blends_normalise_and_induce_distances(all in collection(), name in prop::sample::select(NAMES)) {
        let kernel_sum: KernelSum = name.parse().unwrap();
        let bare = KernelSum::parse_with(name, |name| Ok(Arc::new(Bare(by_name(name)?)))).unwrap();
        let (matrix, references) = (gram(&kernel_sum, &all), kernel_sum.prepare(&all).unwrap());
        prop_assert_eq!(&matrix, &gram(&bare, &all));
        let distances = [references.distances().unwrap(), references.distances_from(&all).unwrap()];
        for (j, y) in all.iter().enumerate() {
            let cosine = |(share, kernel): (f64, &Arc<dyn Kernel>)| {
                let k = |x, y| kernel.between(x, y).unwrap();
                share * k(&all[0], y) / k(&all[0], &all[0]).sqrt() / k(y, y).sqrt()
            };
            let expected: f64 = kernel_sum.parts().map(cosine).sum();
            prop_assert_eq!(matrix.get(0, j), Some(kernel_sum.between(&all[0], y).unwrap()));
            prop_assert!((matrix.get(0, j).unwrap() - expected).abs() < 1e-14);
            for distances in &distances {
                prop_assert!((distances.score(0, j).powi(2) - 2.0 + 2.0 * expected).abs() < 1e-14);
                prop_assert_eq!(distances.score(j, j), 0.0);
            }
        }
    }

    #[test]
    fn tables_equal_the_expansion(
        all in collection(), name in prop::sample::select(NAMES), (is_raw, is_bare) in any::<(bool, bool)>(),
        x in "([ACGT]{1,60}X{0,2}){1,8}", share in 0.0..=1.0_f64, step in 7..90_usize,
    ) {
        let kernel = |name: &str| Ok(if is_bare { Arc::new(Bare(by_name(name)?)) } else { by_name(name)? });
        let kernel_sum = KernelSum::parse_with(name, kernel).unwrap();
        let (kernel_sum, x) = (if is_raw { kernel_sum.raw() } else { kernel_sum }, Sequence::new(x).unwrap());
        let weights: Vec<_> = (0..all.len()).map(|i| 0.7 - i as f64 / 3.0).collect();
        let width = (x.len() as f64 * share * share) as usize;
        let starts: Vec<_> = (0..=x.len() - width).step_by(step).collect();
        let found = kernel_sum.expansion(&all, &weights).unwrap().windows(&x, width, &starts).unwrap();
        for (start, found) in starts.into_iter().zip(found) {
            let window = x.region(start..start + width).unwrap();
            prop_assert_eq!(found.is_some(), protmetric_pairwise::Compare::is_usable(&kernel_sum, &window));
            if let Some(found) = found {
                let terms = all.iter().zip(&weights).map(|(y, w)| w * kernel_sum.between(y, &window).unwrap());
                let expected: f64 = terms.sum();
                prop_assert!((found - expected).abs() < 1e-9 * expected.abs().max(1.0), "{found} {expected}");
            }
        }
    }
}
