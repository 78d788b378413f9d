//! Searches among long words, which skip most pairs, against sorting whole rows.

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protmetric_alphabet::Sequence;
use protmetric_distance::{Comparison, Statistic};
use protmetric_pairwise::{Cutoff, Error, Hit, Run, Scorer};

fn hits(scorer: &dyn Scorer, cutoff: Cutoff) -> Vec<Vec<Hit>> {
    let mut all = Vec::new();
    let keep = |_, hits| {
        all.push(hits);
        Ok::<_, Error>(())
    };
    Run::new().stream_hits(scorer, 0..scorer.shape().rows(), cutoff, keep).unwrap();
    all
}

fn check(scorer: &dyn Scorer, count: usize, name: &str) {
    let (shape, sense) = (scorer.shape(), scorer.sense());
    let matrix = Run::new().matrix::<f64>(scorer).unwrap();
    let threshold = matrix.score(0, shape.columns() / 2);
    let [nearest, within, both] = [
        Cutoff::Nearest(count),
        Cutoff::Within(threshold),
        Cutoff::NearestWithin(count, threshold),
    ]
    .map(|cutoff| hits(scorer, cutoff));
    for row in 0..shape.rows() {
        let others = (0..shape.columns()).filter(|&j| j != row || !shape.is_one_collection());
        let mut all: Vec<_> =
            others.map(|column| Hit { column, score: matrix.score(row, column) }).collect();
        let is_near = |hit: &Hit| sense.order(hit.score, threshold).is_le();
        let once = all.iter().copied().filter(|hit| hit.column > row || !shape.is_symmetric());
        assert_eq!(within[row], once.filter(is_near).collect::<Vec<_>>(), "{name}");
        all.sort_by(|a, b| sense.order(a.score, b.score));
        all.truncate(count);
        assert_eq!(nearest[row], all, "{name}");
        all.retain(is_near);
        assert_eq!(both[row], all, "{name}");
    }
}

/// Mostly strangers, of few lengths, with some shared motifs, repeats and duplicates.
fn proteins() -> impl Strategy<Value = Vec<Sequence>> {
    let protein = prop_oneof![
        12 => "[AC-IK-NP-TVWY]{9,11}",
        2 => "[AC-IK-NP-TVWY]{5}(GPPGA|KKKKKK)",
        1 => "MKVLAAGIV",
    ];
    vec(protein.prop_map(|text| text.parse().unwrap()), 130..150)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4, rng_seed: RngSeed::Fixed(6), failure_persistence: None, max_shrink_iters: 8,
        ..Default::default()
    })]

    #[test]
    fn searches_equal_sorted_rows(sequences in proteins(), k in 5..8, count in 1..20_usize) {
        for statistic in Statistic::ALL.iter().map(Statistic::to_string).chain(["kld-0".into()]) {
            let name = format!("{statistic}.{k}");
            let references = name.parse::<Comparison>().unwrap().prepare(&sequences).unwrap();
            let scorer = references.all_pairs().unwrap();
            prop_assert_eq!(scorer.strangers().is_some(), !["w", "chebyshev"].contains(&&*statistic), "{}", name);
            check(&scorer, count, &name);
            check(&references.against(&sequences[..9]).unwrap(), count, &name);
        }
    }
}

/// Past 2²⁴ residues the index keeps no rows, and counts a sequence again when it needs it.
#[test]
fn a_large_collection_gives_the_values_of_single_pairs() {
    let kinds = ["MKVLAAGIVGLLLAQ", "AAGIVGKKKKKKKKK", "WWCDEFGHIKLLLAQ"]
        .map(|word| word.to_owned() + &"X".repeat(6000));
    let kinds = kinds.map(|text| text.parse::<Sequence>().unwrap());
    let sequences: Vec<_> = kinds.iter().cycle().take(3000).collect();
    let gsm: Comparison = "gsm.5".parse().unwrap();
    let scorer = gsm.prepare(&sequences).unwrap().all_pairs().unwrap();
    let check = |row: usize, scores: Vec<f64>| {
        for column in [0, 1, 2, 2999] {
            assert_eq!(scores[column], scorer.score(row, column));
            assert!(
                (scores[column] - gsm.between(sequences[row], sequences[column]).unwrap()).abs()
                    < 1e-12
            );
        }
        Ok::<_, Error>(())
    };
    Run::new().stream(&scorer, 0..3, |_, scores| scores.to_vec(), check).unwrap();
}
