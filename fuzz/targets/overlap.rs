//! Sums by postings and by lanes, against loops over dense rows.
#![no_main]

use protmetric_overlap::{Index, Route, Scratch, Sum};
use sprs::CsVec;

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (width, first, bytes) = input;
    let count = |&byte: &u8| match u32::from(byte) {
        small @ ..240 => (small % 4).saturating_sub(1),
        large => (large - 238).pow(4),
    };
    let rows: Vec<Vec<u32>> = bytes
        .chunks_exact(usize::from(width) + 1)
        .take(140)
        .map(|row| row.iter().map(count).collect())
        .collect();
    let vectors: Vec<_> = rows
        .iter()
        .map(|row| CsVec::new(row.len(), (0..row.len()).collect(), row.clone()))
        .collect();
    let references = usize::from(first).min(rows.len())..rows.len();
    type Term = fn(f64, f64) -> f64;
    let sums: [(Sum, Term); 5] = [
        (Sum::product(), |x, y| x * y),
        (Sum::minimum(), f64::min),
        (Sum::presence(), |_, _| 1.0),
        (Sum::covered().reversed(), |_, y| y),
        (Sum::log_product(|x, _| x.count, |y, x| 1.0 + x * y), |x, y| x * (1.0 + x * y).log2()),
    ];
    for route in [Route::Postings, Route::Lanes] {
        let (index, mut scratch) =
            (Index::by_route(vectors.clone(), route).unwrap(), Scratch::default());
        let queries = index.references(0..rows.len().min(6));
        for (sum, term) in &sums {
            let mut found = vec![f64::NAN; queries.len() * references.len()];
            index.fill(sum, &queries, references.clone(), &mut scratch, &mut found);
            let pairs = (0..queries.len()).flat_map(|i| references.clone().map(move |j| (i, j)));
            for ((i, j), found) in pairs.zip(found) {
                let shared = rows[i].iter().zip(&rows[j]).filter(|(x, y)| **x > 0 && **y > 0);
                let expected: f64 = shared.map(|(&x, &y)| term(x.into(), y.into())).sum();
                assert!(
                    (found - expected).abs() <= 1e-13 * expected,
                    "{route:?} {found} {expected}"
                );
                assert_eq!(found, index.pair(&queries[i], j).sum(sum));
            }
        }
    }
});
