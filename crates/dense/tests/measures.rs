//! Every fast route gives what the formulas give, pair by pair.

use proptest::prelude::*;
use protmetric_dense::{Error, Measure, Vector};
use protmetric_pairwise::{Compare, Cutoff, Hit, References, Run, Scorer, from_fn};

const MEASURES: [Measure; 5] = [
    Measure::Cosine,
    Measure::Euclidean,
    Measure::Dot,
    Measure::Radial { gamma: 0.5 },
    Measure::Radial { gamma: 400.0 },
];

/// Vectors that strain a 16-bit copy: far from 0, of unlike lengths, repeated, and nearly repeated.
fn vectors() -> impl Strategy<Value = Vec<Vector>> {
    let offset = prop::sample::select(vec![0.0_f64, 3.0, 1e9]);
    (1..40_usize, 140..420_usize, offset).prop_flat_map(|(dimension, count, offset)| {
        let row = (prop::collection::vec(-1.0..1.0_f64, dimension), 0..8_u8);
        prop::collection::vec(row, count).prop_map(move |rows| {
            let vector = |(values, kind): &(Vec<f64>, u8)| {
                let values = values.iter().zip(&rows[0].0).map(|(&value, &first)| match kind {
                    0 => first,
                    1 => first + value * 1e-7,
                    2 => value * 1e6,
                    3 => value * 1e-6,
                    _ => value,
                });
                Vector::new(values.map(|value| value + offset)).unwrap()
            };
            rows.iter().map(vector).collect()
        })
    })
}

fn hits(scorer: &dyn Scorer, first_row: usize, cutoff: Cutoff) -> Vec<Vec<Hit>> {
    let mut all = Vec::new();
    let keep = |_, hits| {
        all.push(hits);
        Ok::<_, protmetric_pairwise::Error>(())
    };
    Run::new().stream_hits(scorer, first_row..scorer.shape().rows(), cutoff, keep).unwrap();
    all
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10,
        max_shrink_iters: 0,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn blocks_and_searches_equal_single_pairs(vectors in vectors(), count in 0..6_usize) {
        for measure in MEASURES {
            let references = References::new(&measure, &vectors).unwrap();
            for scorer in [references.all_pairs(), references.against(&vectors[..9])] {
                let scorer = scorer.unwrap();
                let between = |i: usize, j: usize| measure.between(&vectors[i], &vectors[j]).unwrap();
                let plain = from_fn(scorer.shape(), scorer.sense(), between);
                let plain = Run::new().matrix::<f64>(&plain).unwrap();
                prop_assert!(Run::new().matrix(&scorer).unwrap() == plain, "{measure}");
                prop_assert_eq!(scorer.self_scores().unwrap().rows[5], between(5, 5));
                let threshold = between(3, 77);
                for cutoff in [
                    Cutoff::Nearest(count),
                    Cutoff::Within(threshold),
                    Cutoff::NearestWithin(count, threshold),
                ] {
                    for first in [0, 2] {
                        let same = hits(&scorer, first, cutoff) == hits(&plain, first, cutoff);
                        prop_assert!(same, "{measure}, {cutoff:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_small_distance_far_from_the_origin_is_exact() {
    let [x, y] = [[1e9, 1e9], [1e9 + 3.0, 1e9 - 4.0]].map(|values| Vector::new(values).unwrap());
    assert_eq!(Measure::Euclidean.between(&x, &y).unwrap(), 5.0);
    assert_eq!(Measure::radial_for(&[x, y]), Measure::Radial { gamma: 0.16 });
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let [x, zero, long] =
        [&[1, 2][..], &[0, 0], &[1, 2, 3]].map(|v| Vector::new(v.to_vec()).unwrap());
    assert!(Measure::Cosine.between(&x, &zero).is_err() && Measure::Euclidean.is_usable(&zero));
    let error = References::new(&Measure::Dot, &[x]).unwrap().against(&[long]).err().unwrap();
    assert!(error.to_string().contains("3 dimensions with vectors of 2"), "{error}");
    assert_eq!(Vector::new([1.0, 1e71]), Err(Error::Value { column: 1, value: 1e71 }));
    assert_eq!(Vector::new([0.0; 0]), Err(Error::Empty));
    assert_eq!("radial.-1".parse::<Measure>(), Err(Error::Gamma(-1.0)));
    assert!(MEASURES.iter().all(|measure| measure.to_string().parse() == Ok(*measure)));
}
