use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngSeed},
};
use protmetric_pairwise::{Sense, from_fn};

use super::{path::Path, *};

fn profile(texts: &[String]) -> Profile {
    let merge = |a: Profile, b: Profile| {
        Profile::merged([&a, &b], &path::best(Level::new(), &a, &b).unwrap())
    };
    texts.iter().map(|text| Profile::of(&text.parse().unwrap())).reduce(merge).unwrap()
}

fn pair_score(a: &Profile, b: &Profile, i: usize, j: usize) -> f32 {
    a.columns[i].letters.iter().zip(b.columns[j].scores).map(|(share, score)| share * score).sum()
}

/// Of facing the columns `run` of `other` with a gap after `at` columns of `own`.
fn gap_cost(own: &Profile, at: usize, other: &Profile, run: std::ops::Range<usize>) -> f32 {
    own.boundary(at).resistance * (other.boundary(run.start).open + other.boundary(run.end).close)
}

/// The best score, by trying every length of gap at every cell.
fn plain_best(a: &Profile, b: &Profile, allowed: impl Fn(usize, usize) -> bool) -> f32 {
    let (rows, columns) = (a.columns.len(), b.columns.len());
    let mut cells = vec![vec![f32::NEG_INFINITY; columns + 1]; rows + 1];
    for i in 0..=rows {
        for j in (0..=columns).filter(|&j| allowed(i, j)) {
            let paired = (i * j > 0).then(|| cells[i - 1][j - 1] + pair_score(a, b, i - 1, j - 1));
            let down = (0..i).map(|k| cells[k][j] - gap_cost(b, j, a, k..i));
            let ways = paired.into_iter().chain(down).chain((i + j == 0).then_some(0.0));
            cells[i][j] = ways.fold(f32::NEG_INFINITY, f32::max);
        }
        let before = cells[i].clone();
        for j in (0..=columns).filter(|&j| allowed(i, j)) {
            let across = (0..j).map(|k| before[k] - gap_cost(a, i, b, k..j));
            cells[i][j] = across.fold(before[j], f32::max);
        }
    }
    cells[rows][columns]
}

fn passes(path: &Path, i: usize, j: usize) -> bool {
    let done = |side: usize, column| path.places[side].partition_point(|&place| place < column);
    (0..=path.width as u32).any(|column| (done(0, column), done(1, column)) == (i, j))
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_level_finds_a_best_path(a in vec("[AWKX]{0,40}", 1..4), b in vec("[AWKC]{0,40}", 1..4)) {
        let (a, b) = (profile(&a), profile(&b));
        let path = path::best(Level::new(), &a, &b).unwrap();
        prop_assert_eq!(&path, &path::best(Level::baseline(), &a, &b).unwrap());
        let along = plain_best(&a, &b, |i, j| passes(&path, i, j));
        prop_assert!((along - plain_best(&a, &b, |_, _| true)).abs() < 1e-3);
    }

    #[test]
    fn each_row_holds_its_sequence(texts in vec("[A-Z]{0,30}", 0..9), seed in 1..50_usize) {
        let sequences: Vec<Sequence> = texts.iter().map(|text| text.parse().unwrap()).collect();
        let guide = from_fn(Shape::Symmetric(texts.len()), Sense::Distance, |i, j| (i * j * seed % 7) as f64);
        let rows = MultipleAlignment::new(&sequences, &guide, Run::new())?.into_rows();
        prop_assert!(rows.iter().all(|row| row.len() == rows[0].len()));
        let residues = rows.into_iter().map(|row| String::from_utf8(row).unwrap().replace('-', ""));
        prop_assert_eq!(residues.collect::<Vec<_>>(), texts);
    }
}

#[test]
fn fragments_meet_their_whole_protein_before_each_other() {
    let sequences =
        ["MKWVTFIS", "LLHCEYRG", "MKWVTFISLLHCEYRG"].map(|text| Sequence::new(text).unwrap());
    let guide = from_fn(Shape::Symmetric(3), Sense::Distance, |_, _| 0.0);
    let rows = MultipleAlignment::new(&sequences, &guide, Run::new()).unwrap().into_rows();
    assert_eq!(rows[..2], [b"MKWVTFIS--------", b"--------LLHCEYRG"]);
}

#[test]
fn a_fragment_does_not_dilute_the_region_that_it_lacks() {
    let merged = profile(&["MKWVTFISLLHCEYRG".into(), "LLHCEYRG".into()]);
    assert!(merged.columns.iter().all(|column| column.letters.iter().sum::<f32>() == 1.0));
}
