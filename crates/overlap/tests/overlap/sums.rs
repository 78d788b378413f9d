//! Every route, at every SIMD level of this machine, against loops over dense vectors.

use std::ops::Range;

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protmetric_overlap::*;
use sprs::CsVec;

/// Rows of mostly 0 and 1, some with counts that need wider cells and wider sums.
fn rows(count: Range<usize>, width: usize) -> impl Strategy<Value = Vec<Vec<u32>>> {
    prop_oneof![Just(4_u32), Just(256), Just(3000), Just(200_000)].prop_flat_map(move |largest| {
        let value = prop_oneof![8 => Just(0), 6 => Just(1), 1 => 0..largest];
        vec(vec(value, width), count.clone())
    })
}

/// With a stride above 1, the columns are scattered over a dimension that no table could have.
fn sparse<V: Value>(rows: &[Vec<V>], stride: usize) -> Vec<CsVec<V>> {
    let vector = |row: &Vec<V>| {
        let entries = (0..).step_by(stride).zip(row.iter().copied());
        let (columns, values) = entries.filter(|entry| entry.1 != V::default()).unzip();
        CsVec::new(row.len() * stride, columns, values)
    };
    rows.iter().map(vector).collect()
}

type Plain = fn(&[f64], &[f64]) -> f64;

fn over_shared(x: &[f64], y: &[f64], term: impl Fn(f64, f64, f64, f64) -> f64) -> f64 {
    let (tx, ty) = (x.iter().sum(), y.iter().sum());
    x.iter().zip(y).filter(|(x, y)| *x * *y != 0.0).map(|(&x, &y)| term(x, y, tx, ty)).sum()
}

/// Each sum, its plain form, and how far rounding may take them apart.
fn sums() -> Vec<(Sum, Plain, f64)> {
    let excess: Plain = |x, y| {
        let (tx, ty): (f64, f64) = (x.iter().sum(), y.iter().sum());
        x.iter().zip(y).map(|(x, y)| x * ty - y * tx).fold(0.0, f64::max)
    };
    vec![
        (Sum::product(), |x, y| over_shared(x, y, |x, y, _, _| x * y), 0.0),
        (Sum::minimum(), |x, y| over_shared(x, y, |x, y, _, _| x.min(y)), 0.0),
        (Sum::presence(), |x, y| over_shared(x, y, |_, _, _, _| 1.0), 0.0),
        (Sum::largest_excess(), excess, 0.0),
        (Sum::covered(), |x, y| over_shared(x, y, |x, _, _, _| x), 0.0),
        (
            Sum::of_terms(|x, y| x.count * y.total / (y.count + x.total)),
            |x, y| over_shared(x, y, |x, y, tx, ty| x * ty / (y + tx)),
            1e-12,
        ),
        (
            Sum::log_product(
                |x, ty| 1e9 * x.total / (x.count * ty.max(1.0)),
                |y, rate| 1.0 + y * rate,
            ),
            |x, y| over_shared(x, y, |x, y, tx, ty| x * (1.0 + y * 1e9 * tx / (x * ty)).log2()),
            1e-12,
        ),
    ]
}

fn reals<V: Value + Into<f64>>(row: &[V]) -> Vec<f64> {
    row.iter().map(|&value| value.into()).collect()
}

/// Blocks must have the very bits of single pairs, and those must be near the plain sum.
fn check<V: Value + Into<f64>>(
    [queries, references]: [&[Vec<V>]; 2],
    stride: usize,
    first: usize,
    sums: &[(Sum<V>, Plain, f64)],
) {
    let columns = first.min(references.len())..references.len() - references.len() / 9;
    let columns = columns.start.min(columns.end)..columns.end;
    let (vectors, mut scratch) =
        ([sparse(queries, stride), sparse(references, stride)], Scratch::default());
    let by_route = |route| Index::by_route(vectors[1].clone(), route).unwrap();
    let (held, entries) = (vectors[1].clone(), vectors[1].iter().map(CsVec::nnz).sum());
    let lean = Index::lean(held.len(), entries, move |i| held[i].clone()).unwrap();
    for index in [by_route(Route::Postings), by_route(Route::Lanes), lean] {
        let route = index.route();
        let rows = index.queries(vectors[0].clone()).unwrap();
        for ((sum, plain, tolerance), reversed) in
            sums.iter().flat_map(|sum| [(sum, false), (sum, true)])
        {
            let sum = if reversed { sum.clone().reversed() } else { sum.clone() };
            let mut singles = Vec::new();
            for (i, j) in (0..rows.len()).flat_map(|i| columns.clone().map(move |j| (i, j))) {
                let (x, y) = (reals(&queries[i]), reals(&references[j]));
                let expected = if reversed { plain(&y, &x) } else { plain(&x, &y) };
                let alone = Pair::new(&vectors[0][i], &vectors[1][j]).unwrap().sum(&sum);
                singles.push(index.pair(&rows[i], j).sum(&sum));
                for found in [alone, singles[singles.len() - 1]] {
                    assert!(
                        (found - expected).abs() <= tolerance * expected.abs(),
                        "{found} {expected}"
                    );
                }
            }
            for level in protmetric_pairwise::simd_levels() {
                let mut block = vec![f64::NAN; singles.len()];
                index.clone().at_level(level).fill(
                    &sum,
                    &rows,
                    columns.clone(),
                    &mut scratch,
                    &mut block,
                );
                assert_eq!(block, singles, "{route:?} {level:?}");
            }
            if route == Route::Postings && sum.is_over_shared() {
                let (mut listed, mut values) = (Vec::new(), [Vec::new(), Vec::new()]);
                for (row, singles) in rows.iter().zip(singles.chunks(columns.len().max(1))) {
                    let (twice, mut found) = ([sum.clone(), sum.clone()], vec![0.0; singles.len()]);
                    index.list(
                        &twice,
                        row,
                        columns.clone(),
                        &mut scratch,
                        (&mut listed, &mut values),
                    );
                    listed
                        .iter()
                        .zip(&values[1])
                        .for_each(|(&j, value)| found[j as usize - columns.start] += value);
                    assert_eq!(found, singles);
                }
            }
        }
    }
}

/// Spreads words of `k` letters over `sets`, literally.
fn spread(row: &[u32], sets: &[Vec<u8>], k: u32) -> Vec<f64> {
    let letter = |word: usize, place| word / sets.len().pow(place) % sets.len();
    let reaches = |from, to| (0..k).all(|i| sets[letter(from, i)].contains(&(letter(to, i) as u8)));
    let count = |to| {
        (0..row.len()).filter(|&from| reaches(from, to)).map(|from| f64::from(row[from])).sum()
    };
    (0..row.len()).map(count).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(3), failure_persistence: None, max_shrink_iters: 64,
        ..Default::default()
    })]

    #[test]
    fn sums_of_counts(
        (queries, references) in prop_oneof![(rows(0..70, 45), rows(0..9, 45)), (rows(0..9, 70), rows(0..140, 70))],
        stride in prop_oneof![Just(1), Just(1 << 40)],
        first in 0..5_usize,
    ) {
        check([&queries, &references], stride, first, &sums());
    }

    #[test]
    fn sums_of_reals(queries in rows(1..9, 30), references in rows(1..80, 30), first in 0..5_usize) {
        let signed = |rows: &[Vec<u32>]| -> Vec<Vec<f64>> {
            rows.iter().map(|row| row.iter().map(|&n| f64::from(n).sin()).collect()).collect()
        };
        let plain: Plain = |x, y| over_shared(x, y, |x, y, _, _| x * y);
        check([&signed(&queries), &signed(&references)], 1, first, &[(Sum::real_product(), plain, 0.0)]);
    }

    #[test]
    fn spread_products(
        (k, rows) in (2..5_u32).prop_flat_map(|k| (Just(k), rows(1..40, 3_usize.pow(k)))),
        sets in vec(prop::sample::subsequence(vec![0_u8, 1, 2], 0..=3), 3),
    ) {
        let borrowed: Vec<_> = sets.iter().map(Vec::as_slice).collect();
        let index = SpreadIndex::new(sparse(&rows, 1), &borrowed, k as usize).unwrap();
        let whole: Vec<_> = rows.iter().map(|row| spread(row, &sets, k)).collect();
        let dot = |i: usize, j: usize| over_shared(&whole[i], &whole[j], |x, y, _, _| x * y);
        let columns = rows.len() / 4..rows.len() - rows.len() / 5;
        let mut expected = Vec::new();
        for (i, row) in index.rows().iter().enumerate() {
            prop_assert_eq!(row.moments(), Moments { total: whole[i].iter().sum(), squares: dot(i, i) });
            for j in columns.clone() {
                prop_assert_eq!(index.pair(row, j), dot(i, j));
                expected.push(dot(i, j));
            }
        }
        for level in protmetric_pairwise::simd_levels() {
            let (index, mut block) = (index.clone().at_level(level), vec![f64::NAN; expected.len()]);
            index.fill(index.rows(), columns.clone(), &mut Scratch::default(), &mut block);
            prop_assert_eq!(&block, &expected);
        }
    }
}

/// More references than a line of a bitmap has, and more ones than a byte can count.
#[test]
fn bitmaps_count_across_their_edges() {
    let row =
        |i: u32| (0..600_u32).map(|c| u32::from((i * c + i + c * c) % 11 <= i % 12)).collect();
    let rows: Vec<Vec<u32>> = (0..700).map(row).collect();
    check([&rows[9..12], &rows], 1, 70, &sums()[..1]);
    check([&rows[11..12], &rows], 1, 520, &sums()[..1]);
}

#[test]
fn rows_too_wide_for_a_panel_take_one_lane() {
    let rows: Vec<Vec<u32>> =
        (2..5).map(|step| (0..270_000).map(|i| u32::from(i % step == 0)).collect()).collect();
    check([&rows[..1], &rows], 1, 0, &sums()[..4]);
}

#[test]
fn the_route_follows_the_density() {
    let route = |width: usize| {
        let rows = (0..200).map(|i| CsVec::new(width, vec![i % width], vec![2_u32])).collect();
        Index::new(rows, &[Sum::product()]).unwrap().route()
    };
    assert_eq!([route(2), route(100_000)], [Route::Lanes, Route::Postings]);
}

#[test]
fn vectors_that_cannot_be_compared_are_refused() {
    let vector = |dimension, count: u32| CsVec::new(dimension, vec![0], vec![count]);
    assert_eq!(
        Index::new(vec![vector(2, 1), vector(3, 1)], &[]).err(),
        Some(Error::Dimensions(2, 3))
    );
    assert!(matches!(Index::new(vec![vector(2, 1 << 27)], &[]), Err(Error::TooLarge { .. })));
    let nan = CsVec::new(1, vec![0], vec![f64::NAN]);
    assert!(matches!(Pair::new(&nan, &nan), Err(Error::TooLarge { .. })));
}
