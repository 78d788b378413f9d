//! The aligners through the public interface.

use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngSeed},
};
use protmetric_align::{Aligner, Error, Gaps, Mode, Name};
use protmetric_alphabet::{Sequence, SubstitutionMatrix};
use protmetric_pairwise::{
    self as pairwise, Compare, DISTANCE_CAP, Matrix, References, Run, Scorer, Shape,
};

fn aligner(name: &str) -> Aligner {
    name.parse().unwrap()
}

fn sequences(texts: &[impl AsRef<str>]) -> Vec<Sequence> {
    texts.iter().map(|text| text.as_ref().parse().unwrap()).collect()
}

fn score(name: &str, a: &str, b: &str) -> f64 {
    aligner(name).score(&a.parse().unwrap(), &b.parse().unwrap()).unwrap()
}

fn custom(mode: Mode, text: &str) -> Result<Aligner, Error> {
    Aligner::new(mode, &SubstitutionMatrix::read(text.as_bytes())?, Gaps::linear(1.0)?)
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn collectors_and_threads_agree_with_single_pairs(
        name in "(sw|nw|identity|la)\\.b62",
        texts in vec("[ACDW]{0,300}", 1..70),
        threads in 1..4_usize,
    ) {
        let (aligner, items) = (aligner(&name), sequences(&texts));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let few = &items[..items.len().min(3)];
        // Through the index itself, which also takes empty sequences.
        let against = |rows: &[Sequence], columns: &[Sequence]| {
            let index = aligner.index(&Vec::from_iter(columns)).unwrap();
            index.scorer(Some(&Vec::from_iter(rows))).unwrap()
        };
        for (rows, columns, scorer) in [
            (&items[..], &items[..], Box::new(aligner.all_pairs(&items)?) as Box<dyn Scorer>),
            (few, &items[..], against(few, &items)),
            (&items[..], few, against(&items, few)),
        ] {
            let pairs: Vec<_> = (0..rows.len()).flat_map(|i| (0..columns.len()).map(move |j| (i, j))).collect();
            let matrix: Matrix = pool.install(|| Run::new().matrix(&scorer))?;
            for (&(i, j), listed) in pairs.iter().zip(Run::new().pairs(&scorer, &pairs)?) {
                let alone = aligner.score(&rows[i], &columns[j])?.to_bits();
                prop_assert_eq!([matrix.score(i, j).to_bits(), listed.to_bits()], [alone; 2]);
            }
        }
    }

    #[test]
    fn a_region_holds_the_best_alignment_and_no_more(texts in vec("[ACDW]{0,200}", 20)) {
        for [a, b] in texts.as_chunks().0 {
            let [x, y] = [a, b].map(|text| text.parse().unwrap());
            let Some(region) = aligner("sw.b62").locate(&x, &y)? else {
                prop_assert_eq!(score("sw.b62", a, b), 0.0);
                continue;
            };
            let (x, y) = (&a[region.query], &b[region.reference]);
            prop_assert_eq!([score("sw.b62", a, b), score("nw.b62", x, y)], [region.score; 2]);
            for (x, y) in [(&x[1..], y), (x, &y[1..]), (&x[..x.len() - 1], y), (x, &y[..y.len() - 1])] {
                prop_assert!(score("sw.b62", x, y) < region.score);
            }
        }
    }

    #[test]
    fn identity_is_that_of_the_local_alignment_over_the_shorter_length(a in "[AGWX]{0,60}", b in "[AGWX]{0,60}") {
        prop_assume!(a != b);
        // Gotoh's recurrence on pairs of a score and its identities, which compare in that order.
        let (matrix, none) = (protmetric_alphabet::StandardMatrix::Blosum45.matrix(), (-99, 0));
        let (mut above, mut best) = (vec![[(0, 0), none]; b.len() + 1], (0, 0));
        let gap = |cell: (i32, u32), gap: (i32, u32)| (cell.0 - 8, cell.1).max((gap.0 - 2, gap.1));
        for x in a.bytes() {
            let (mut row, mut across) = (vec![[(0, 0), none]], none);
            for (j, y) in b.bytes().enumerate() {
                let (before, down) = (above[j][0], gap(above[j + 1][0], above[j + 1][1]));
                let pair = (before.0 + matrix.score(x, y).unwrap() as i32, before.1 + u32::from(x == y && x != b'X'));
                across = gap(row[j][0], across);
                row.push([pair.max(across).max(down).max((0, 0)), down]);
                best = best.max(row[j + 1][0]);
            }
            above = row;
        }
        let expected = 1.0 - f64::from(best.1) / a.len().min(b.len()).max(1) as f64;
        prop_assert_eq!([score("identity.b45.8.2", &a, &b), score("identity.b45.8.2", &b, &a)], [expected; 2]);
    }
}

#[test]
fn a_gap_costs_open_then_extend_and_end_gaps_count() {
    assert_eq!(score("nw.b62", "WWWAAAWWW", "WWWWWW"), 66.0 - 14.0);
    assert_eq!(score("nw.b62.8.8", "WWWAAAWWW", "WWWWWW"), 66.0 - 24.0);
    assert_eq!(score("nw.b62", "AAAWWW", "WWW"), 33.0 - 14.0);
    assert_eq!(score("sw.b62", "AAAWWW", "WWW"), 33.0);
}

#[test]
fn empty_sequences_have_scores() {
    let scores = |a| ["sw.b62", "nw.b62", "identity.b62"].map(|name| score(name, a, ""));
    assert_eq!([scores(""), scores("MKV")], [[0.0; 3], [0.0, -14.0, 1.0]]);
}

#[test]
fn rare_letters_score_as_x_but_stay_themselves() {
    assert_eq!(score("nw.b62", "WUOJW", "WCKLW"), score("nw.b62", "WXXXW", "WCKLW"));
    assert_eq!(score("nw.b62", "BZ*W", "DE*W"), 4.0 + 4.0 + 1.0 + 11.0);
    assert_eq!(score("identity.b62", "WWUW", "WWXW"), 0.25);
    assert_eq!(score("identity.b62", "WWXXXXWW", "WWXXXXWWK"), 0.5);
    assert_eq!(score("identity.b62", "WXW", "WXW"), 0.0);
}

#[test]
fn long_sequences_overflow_nothing() {
    let (long, longer) = ("W".repeat(6_500), "W".repeat(100_000));
    assert_eq!(score("sw.b62", &long, &long), 71_500.0);
    assert_eq!(score("nw.b62", &long, &long), 71_500.0);
    assert_eq!(score("nw.b62", &longer, "WW"), 22.0 - 12.0 - 99_997.0);
    assert_eq!(score("identity.b62", &format!("Y{}", &long[..1999]), &long), 1.0 - 1999.0 / 2000.0);
}

#[test]
fn distances_run_from_zero_to_the_cap() {
    let items = sequences(&["MKVWAAGH", "MKVWAAGH", "PPPP", "MKVW"]);
    for name in ["sw.b62", "nw.b62"] {
        let references = References::new(&aligner(name), &items).unwrap();
        let distances = references.distances().unwrap();
        assert_eq!(distances.shape(), Shape::Symmetric(4));
        assert_eq!(distances.score(0, 1).to_bits(), 0);
        assert_eq!(distances.score(0, 2), DISTANCE_CAP);
        let expected = -(score(name, "MKVWAAGH", "MKVW") / (47.0_f64 * 25.0).sqrt()).ln();
        assert_eq!(distances.score(0, 3), expected);

        let cross = references.against(&items[3..]).unwrap();
        assert_eq!(cross.self_scores().unwrap().rows, [25.0]);
        assert_eq!(references.distances_from(&items[3..]).unwrap().score(0, 0), expected);
    }
}

#[test]
fn a_sequence_without_distances_is_named() {
    let items = sequences(&["MKV", "XXXXXXXXXXXXA", "XXX", ""]);
    for (name, first) in [("nw.b62", 1), ("sw.b62", 2), ("identity.b62", 2)] {
        let error = References::new(&aligner(name), &items).unwrap_err();
        assert_eq!(error, pairwise::Error::Unusable { positions: (first..4).collect() });
    }
}

#[test]
fn a_users_matrix_keeps_its_decimals_and_its_own_letters() {
    let rna = custom(Mode::Global, "  A U\nA 0.1 -0.25\nU -0.25 0.2").unwrap();
    let [a, b, dna] = &sequences(&["AUAU", "AUU", "AUT"])[..] else { unreachable!() };
    assert_eq!(rna.score(a, b).unwrap(), -0.5);
    let error = rna.score(a, dna).unwrap_err().to_string();
    assert!(error.starts_with("sequence 2 has T at residue 3"), "{error}");

    let error = custom(Mode::Local, "  A C\nA 1 0.12345678912\nC 0.12345678912 1").unwrap_err();
    assert!(error.to_string().starts_with("the score of C and A is 0.12345678912"), "{error}");
}

#[test]
fn names_print_as_they_parse() {
    for name in ["sw.b62", "nw.b45.8.1", "nw.p250.8.8", "identity.b100", "identity.b62.0.0"] {
        assert_eq!(name.to_uppercase().parse::<Name>().unwrap().to_string(), name);
    }
    assert_eq!(aligner("sw.b62.12.1"), aligner("sw.b62"));
    for name in ["", "sw", "cos.3", "sw.b62.8", "sw.b62.10.0.5", "sw.b62.-1.0", "sw.b62.99999.1"] {
        assert!(matches!(name.parse::<Name>(), Err(Error::UnknownName(_))), "{name}");
    }
    assert!(matches!("sw.b63".parse::<Name>(), Err(Error::Matrix(_))));
    assert!(matches!("sw.b62.1.8".parse::<Name>(), Err(Error::Gaps { .. })));
}

#[test]
fn bad_costs_are_refused() {
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(Gaps::linear(bad), Err(Error::Gaps { .. })));
    }
}

#[test]
fn a_matrix_of_twenty_letters_scores_an_unknown_one_as_its_mean() {
    let letters = || "ACDEFGHIKLMNPQRSTVWY".chars();
    let cell = |a, b| if a == b { " 18" } else { " -2" };
    let row = |a| format!("\n{a}{}", letters().map(|b| cell(a, b)).collect::<String>());
    let text: String = letters().map(|a| format!(" {a}")).chain(letters().map(row)).collect();
    let [x, y] = &sequences(&["MXKU", "MAKC"])[..] else { unreachable!() };
    assert_eq!(custom(Mode::Global, &text).unwrap().score(x, y).unwrap(), 34.0);
}
