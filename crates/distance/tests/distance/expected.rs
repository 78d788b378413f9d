//! Values from an independent implementation.

use std::collections::HashMap;

use protmetric_alphabet::Sequence;
use protmetric_distance::{Name, Statistic};
use protmetric_pairwise::Run;

#[test]
fn every_expected_value_is_met() {
    let lines: Vec<_> = include_str!("data/six.fasta").lines().collect();
    let ids: HashMap<_, _> = lines.iter().step_by(2).map(|header| &header[1..]).zip(0..).collect();
    let six: Vec<Sequence> =
        lines[1..].iter().step_by(2).map(|line| line.parse().unwrap()).collect();

    let rows: Vec<Vec<_>> =
        include_str!("data/words.tsv").lines().map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 323);
    for rows in rows[1..].chunk_by(|a, b| a[0] == b[0]) {
        let name: Name = rows[0][0].parse().unwrap();
        assert_eq!(name.to_string(), rows[0][0]);
        let comparison = name.comparison().unwrap();
        let scorer = comparison.prepare(&six).unwrap().all_pairs().unwrap();
        let matrix = Run::new().matrix::<f64>(&scorer).unwrap();
        for row in rows {
            let (x, y, expected) = (ids[row[1]], ids[row[2]], row[3].parse::<f64>().unwrap());
            // The file has a rounding error for one sequence against itself, where 0 is exact.
            let expected = if x == y && expected < 1e-15 { 0.0 } else { expected };
            let mut found = vec![matrix.get(x, y).unwrap()];
            if name.statistic != Statistic::StandardisedEuclidean {
                found.push(comparison.between(&six[x], &six[y]).unwrap());
            }
            // Relative, so that 0 must be exact and tiny values count. The file has 12 digits.
            let offset =
                if name.statistic == Statistic::Gdis && expected > 0.0 { 2.0 } else { 0.0 };
            let tolerance = 1e-9 * (expected - offset).abs() + offset * 3e-12;
            assert!(
                found.iter().all(|found| (found - expected).abs() <= tolerance),
                "{row:?}: {found:?}"
            );
        }
    }
}
