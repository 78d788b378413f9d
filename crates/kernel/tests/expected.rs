//! Values from independent implementations.

use protmetric_alphabet::Sequence;
use protmetric_kernel::Blend;
use protmetric_pairwise::Run;

fn records(fasta: &str) -> (Vec<&str>, Vec<Sequence>) {
    let records = fasta.split('>').skip(1).map(|record| record.split_once('\n').unwrap());
    records.map(|(header, text)| (header.split(' ').next().unwrap(), text.parse().unwrap())).unzip()
}

#[test]
fn every_expected_value_is_met() {
    let (ids, six) = records(include_str!("data/six.fasta"));
    let position = |id| ids.iter().position(|&known| known == id).unwrap();
    let rows = include_str!("data/kernels.tsv").lines().skip(1);
    let rows: Vec<Vec<_>> = rows.map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 42);
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let kernel = rows[0][0].parse::<Blend>().unwrap().raw();
        assert_eq!(kernel.to_string(), rows[0][0]);
        let scorer = kernel.prepare(&six).unwrap().all_pairs().unwrap();
        let gram = Run::new().matrix::<f64>(&scorer).unwrap();
        for row in rows {
            let (x, y, expected) = (position(row[1]), position(row[2]), row[3].parse().unwrap());
            assert_eq!(gram.get(x, y), Some(expected), "{row:?}");
            assert_eq!(kernel.between(&six[x], &six[y]).unwrap(), expected, "{row:?}");
        }
    }
}
