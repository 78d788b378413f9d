//! Values from independent implementations.

use std::fs;

use protmetric_alphabet::{Alphabet, Sequence};
use protmetric_kernel::MismatchTree;
use protmetric_kword::Words;

use crate::{gram, raw};

fn records(fasta: &str) -> (Vec<&str>, Vec<Sequence>) {
    let records = fasta.split('>').skip(1).map(|record| record.split_once('\n').unwrap());
    records.map(|(id, text)| (id.trim(), text.parse().unwrap())).unzip()
}

/// Checks one pair at a time, the Gram matrix and, up to `tree_limit` mismatches, the tree.
fn check(
    (alphabet, k, m): (Alphabet, usize, usize),
    sequences: &[Sequence],
    values: &[(usize, usize, u64)],
    tree_limit: usize,
) {
    let kernel = raw(&format!("mismatch.{k}.{m}.{alphabet}"));
    let gram = gram(&kernel, sequences);
    let words = Words::new(alphabet, k).unwrap();
    let tree = MismatchTree::new(&words, m, sequences).unwrap();
    let by_tree = (m <= tree_limit).then(|| tree.gram().unwrap());
    for &(x, y, value) in values {
        assert_eq!(gram.get(x, y), Some(value as f64), "{kernel} {x} {y}");
        assert_eq!(kernel.between(&sequences[x], &sequences[y]).unwrap(), value as f64);
        assert!(by_tree.iter().all(|gram| gram[[x, y]] == value.into()), "{kernel} {x} {y}");
    }
}

#[test]
fn every_sample_value_is_met() {
    let (ids, six) = records(include_str!("../data/six.fasta"));
    let position = |id| ids.iter().position(|&known| known == id).unwrap();
    let rows = include_str!("../data/kernels.tsv").lines().skip(1);
    let rows: Vec<Vec<_>> = rows.map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 42);
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let [k, m] = [1, 2].map(|part| rows[0][0].split('.').nth(part).unwrap().parse().unwrap());
        let value =
            |row: &Vec<_>| (position(row[1]), position(row[2]), str::parse(row[3]).unwrap());
        check((Alphabet::protein(), k, m), &six, &Vec::from_iter(rows.iter().map(value)), 2);
    }
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn every_published_program_is_matched() {
    let folder = std::env::var("PROTMETRIC_DATA").unwrap() + "/kernel-values";
    let fasta = fs::read_to_string(format!("{folder}/sequences.fasta")).unwrap();
    let (ids, sequences) = records(&fasta);
    let mut tables = 0;
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let numbers = name.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok());
        let [letters, k, m] = numbers.collect::<Vec<usize>>()[..] else { continue };
        let letters = "ACDEFGHIKLMNPQRSTVWYU"[..letters].chars().map(String::from);
        let (text, mut values) = (fs::read_to_string(&path).unwrap(), Vec::new());
        for (x, row) in text.lines().skip(1).enumerate() {
            let (id, cells) = row.split_once('\t').unwrap();
            assert_eq!(id, ids[x]);
            values
                .extend(cells.split('\t').zip(0..).map(|(cell, y)| (x, y, cell.parse().unwrap())));
        }
        assert_eq!(values.len(), 30 * 30);
        check((Alphabet::from_groups(letters).unwrap(), k, m), &sequences, &values, 2);
        tables += 1;
    }
    assert_eq!(tables, 16);
}
