//! Each measure against its definition, written out over dense vectors.

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protmetric_alphabet::{Sequence, StandardMatrix};
use protmetric_distance::{Comparison, Counted, Error, Name, Statistic};
use protmetric_pairwise::{Compare, Run, Scorer, Selection, Sense, adapt::symmetrise};

fn dense(name: &Name, sequence: &Sequence) -> Vec<f64> {
    let counts = name.comparison().unwrap().vectoriser.vectorise(sequence).unwrap();
    counts.vector().to_dense().iter().map(|&count| count.into()).collect()
}

fn frequencies(x: &[f64]) -> Vec<f64> {
    let total: f64 = x.iter().sum();
    x.iter().map(|count| count / total).collect()
}

fn sum(x: &[f64], y: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    x.iter().zip(y).map(|(&x, &y)| term(x, y)).sum()
}

fn variances(references: &[Vec<f64>]) -> Vec<f64> {
    let (all, n): (Vec<_>, _) =
        (references.iter().map(|x| frequencies(x)).collect(), references.len() as f64);
    let variance = |word: usize| {
        let mean = all.iter().map(|f| f[word]).sum::<f64>() / n;
        let varies = all.iter().any(|f| f[word] != all[0][word]);
        if varies {
            all.iter().map(|f| (f[word] - mean).powi(2)).sum::<f64>() / (n - 1.0)
        } else {
            f64::INFINITY
        }
    };
    (0..all[0].len()).map(variance).collect()
}

fn plain(name: &Name, x: &[f64], y: &[f64], variances: &[f64]) -> f64 {
    let (f, g, n) = (&frequencies(x), &frequencies(y), x.len() as f64);
    let (tx, ty): (f64, f64) = (x.iter().sum(), y.iter().sum());
    let common = sum(x, y, f64::min);
    let only_one = sum(x, y, |x, y| ((x > 0.0) != (y > 0.0)).into());
    let both = sum(x, y, |x, y| (x * y > 0.0).into());
    let entropy = |f: f64, g: f64| if f > 0.0 { f * (2.0 * f / (f + g)).log2() } else { 0.0 };
    let gsm = |f, g| only_one + sum(f, g, |f, g| if g > 0.0 { entropy(f, g) } else { 0.0 });
    let cosine = |f: &[f64], g: &[f64]| {
        let dot = |f, g| sum(f, g, |f, g| f * g);
        dot(f, g) / (dot(f, f) * dot(g, g)).sqrt()
    };
    let differences: Vec<_> = f.iter().zip(g).map(|(f, g)| f - g).collect();
    match name.statistic {
        Statistic::Euclidean => sum(f, g, |f, g| (f - g).powi(2)),
        Statistic::Cosine => -((1.0 + cosine(f, g)) / 2.0).ln(),
        Statistic::StandardisedEuclidean => sum(&differences, variances, |d, s| d * d / s),
        Statistic::KullbackLeibler(alpha) => sum(x, y, |x, y| {
            let alpha = alpha.unwrap_or(1.0);
            let (p, q) = ((x + alpha) / (tx + alpha * n), (y + alpha) / (ty + alpha * n));
            if p > 0.0 { p * (p / q).log2() } else { 0.0 }
        }),
        Statistic::W(matrix) => {
            let table =
                matrix.unwrap_or(StandardMatrix::Blosum62).matrix().table(&name.alphabet).unwrap();
            let words = name.words().unwrap();
            let present = differences.iter().enumerate().filter(|word| *word.1 != 0.0);
            let present: Vec<(Vec<_>, _)> =
                present.map(|(code, d)| (words.letters_from_last(code).collect(), d)).collect();
            let cell = |(&a, &b): (&u8, &u8)| {
                table[usize::from(a) * name.alphabet.size() + usize::from(b)]
            };
            let pairs = present.iter().flat_map(|u| present.iter().map(move |v| (u, v)));
            pairs.map(|(u, v)| u.1 * v.1 * u.0.iter().zip(&v.0).map(cell).sum::<f64>()).sum()
        }
        Statistic::S1 => 2.0 * common / (tx + ty),
        Statistic::S2 => common / tx.min(ty),
        Statistic::Gre => sum(f, g, entropy),
        Statistic::JensenShannon => (sum(f, g, entropy) + sum(g, f, entropy)) / 2.0,
        Statistic::Gsm => gsm(f, g),
        Statistic::Gdis | Statistic::Pearson if f == g => 0.0,
        Statistic::Gdis => (gsm(f, g) + gsm(g, f)) / n + 2.0,
        Statistic::Manhattan => sum(f, g, |f, g| (f - g).abs()),
        Statistic::Chebyshev => differences.iter().fold(0.0, |most, d| d.abs().max(most)),
        Statistic::Canberra => {
            sum(f, g, |f, g| if f + g > 0.0 { (f - g).abs() / (f + g) } else { 0.0 })
        }
        Statistic::BrayCurtis => 1.0 - 2.0 * common / (tx + ty),
        Statistic::Google => 1.0 - common / tx.max(ty),
        Statistic::Pearson if [x, y].iter().any(|x| x.iter().all(|&count| count == x[0])) => 1.0,
        Statistic::Pearson => {
            let centred = |f: &[f64]| f.iter().map(|f| f - 1.0 / n).collect::<Vec<_>>();
            1.0 - cosine(&centred(f), &centred(g))
        }
        Statistic::Hamming => only_one,
        Statistic::Jaccard => only_one / (only_one + both),
        Statistic::Dice => only_one / (only_one + 2.0 * both),
        other => panic!("{other} has no plain form here"),
    }
}

fn names(words: &str) -> impl Iterator<Item = Name> {
    let statistics = Statistic::ALL.iter().map(Statistic::to_string);
    let statistics = statistics.chain(["kld-0", "kld-0.25", "w-p250"].map(String::from));
    statistics.map(move |statistic| format!("{statistic}.{words}").parse().unwrap())
}

fn proteins(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Sequence>> {
    let protein = "[AC]{0,9}[DEIKLSV]{4}([AC-IK-NP-TVWYX]{0,40}|[LX]{0,9}|K{300})";
    vec(protein.prop_map(|text| text.parse().unwrap()), count)
}

/// The whole matrix, checked to have the very bits of single scores on any number of threads.
fn scores(scorer: &dyn Scorer) -> Vec<Vec<f64>> {
    let row = |i| (0..scorer.shape().columns()).map(|j| scorer.score(i, j)).collect::<Vec<_>>();
    let singles: Vec<_> = (0..scorer.shape().rows()).map(row).collect();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let matrix = pool.install(|| Run::new().matrix::<f64>(scorer)).unwrap();
        assert_eq!(matrix.to_array().into_raw_vec_and_offset().0, singles.concat());
    }
    singles
}

fn assert_near(found: f64, expected: f64, name: &Name) {
    let near = found == expected || (found - expected).abs() <= 1e-10 * expected.abs().max(1.0);
    assert!(near, "{name}: {found} is not {expected}");
}

const WORDS: [&str; 8] =
    ["1", "2", "x-x", "1.p250", "2.b100", "3.b62.murphy8", "4.dayhoff", "2.hp"];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(4), failure_persistence: None, max_shrink_iters: 32,
        ..Default::default()
    })]

    #[test]
    fn every_way_to_a_value_follows_the_definition(
        words in prop::sample::select(WORDS.to_vec()),
        queries in proteins(1..4),
        references in proteins(3..9),
    ) {
        for name in names(words) {
            let comparison = name.comparison().unwrap();
            let vectors: Vec<_> = references.iter().map(|sequence| dense(&name, sequence)).collect();
            let variances = variances(&vectors);
            let found = scores(&comparison.prepare(&references).unwrap().against(&queries).unwrap());
            for (query, found) in queries.iter().zip(found) {
                for ((reference, y), found) in references.iter().zip(&vectors).zip(found) {
                    let expected = plain(&name, &dense(&name, query), y, &variances);
                    assert_near(found, expected, &name);
                    if name.statistic != Statistic::StandardisedEuclidean {
                        assert_near(comparison.between(query, reference).unwrap(), expected, &name);
                    }
                }
            }
        }
    }

    /// So many reach past one panel, and make short words take the dense route: the fewer with
    /// their sums computed beforehand, and the more in blocks.
    #[test]
    fn all_pairs_agree_with_queries_and_keep_their_symmetry(
        words in prop::sample::select(vec!["1", "1.b62", "2.dayhoff", "3", "12"]),
        sequences in prop_oneof![2 => proteins(66..70), 1 => proteins(130..134)],
    ) {
        for name in names(words) {
            let comparison = name.comparison().unwrap();
            let sequences = Selection::usable(&comparison, &sequences).pick(&sequences);
            let references = comparison.prepare(&sequences).unwrap();
            let found = scores(&references.all_pairs().unwrap());
            let range = comparison.properties().range;
            prop_assert!(found.iter().flatten().all(|value| range.contains(value)), "{}", name);
            prop_assert_eq!(&scores(&references.against(&sequences[..3]).unwrap()), &found[..3]);

            let both = symmetrise(references.all_pairs().unwrap()).unwrap();
            let both = Run::new().matrix::<f64>(&both).unwrap();
            for (i, j) in (0..found.len()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
                prop_assert_eq!(both.score(i, j), (found[i][j] + found[j][i]) / 2.0, "{}", name);
            }
        }
    }

    #[test]
    fn measures_that_share_their_counts_keep_their_bits(
        words in prop::sample::select(WORDS.to_vec()),
        sequences in proteins(17..20),
    ) {
        let all: Vec<_> = sequences.iter().collect();
        let vectoriser = names(words).next().unwrap().comparison().unwrap().vectoriser;
        let mut counted = Counted::new(vectoriser, &all).unwrap();
        for name in names(words) {
            let comparison = name.comparison().unwrap();
            let alone = comparison.prepare(&sequences).unwrap().against(&sequences).unwrap();
            prop_assert_eq!(scores(&counted.all_pairs(comparison.measure).unwrap()), scores(&alone), "{}", name);
        }
    }

    #[test]
    fn equal_frequencies_are_at_exactly_zero(
        words in prop::sample::select(WORDS.to_vec()),
        mut sequences in proteins(40..41),
        copies in 2..50_usize,
    ) {
        sequences[1] = format!("{}X", sequences[0]).repeat(copies).parse().unwrap();
        for name in names(words) {
            let comparison = name.comparison().unwrap();
            let scorer = comparison.prepare(&sequences).unwrap().all_pairs().unwrap();
            let alike = if scorer.sense() == Sense::Distance { 0.0_f64 } else { 1.0 };
            prop_assert!((0..40).all(|i| scorer.score(i, i).to_bits() == alike.to_bits()), "{}", name);
            let on_counts = ["s1", "braycurtis", "google", "kld", "kld-0.25"].contains(&&*name.statistic.to_string());
            prop_assert!(on_counts || [scorer.score(0, 1), scorer.score(1, 0)] == [alike; 2], "{}", name);
        }
    }

    #[test]
    fn gdis_obeys_the_triangle_inequality(words in prop::sample::select(WORDS.to_vec()), sequences in proteins(12..13)) {
        let gdis: Comparison = format!("gdis.{words}").parse().unwrap();
        let d = scores(&gdis.prepare(&sequences).unwrap().all_pairs().unwrap());
        for (i, j, via) in (0..12 * 12 * 12).map(|n| (n % 12, n / 12 % 12, n / 144)) {
            prop_assert!(d[i][j] <= d[i][via] + d[via][j]);
        }
    }
}

#[test]
fn huge_counts_overflow_nothing() {
    let sequences = ["L".repeat(100_000), "L".repeat(70_000) + "K", "MKVLLAGSTE".repeat(3600)];
    let sequences = sequences.map(|text| text.parse::<Sequence>().unwrap());
    for name in ["1", "2", "2.b100"].into_iter().flat_map(names) {
        let vectors = sequences.each_ref().map(|sequence| dense(&name, sequence));
        let found =
            scores(&name.comparison().unwrap().prepare(&sequences).unwrap().all_pairs().unwrap());
        for (i, j) in (0..9).map(|n| (n % 3, n / 3)) {
            assert_near(
                found[i][j],
                plain(&name, &vectors[i], &vectors[j], &variances(&vectors)),
                &name,
            );
        }
    }
}

fn between(name: &str, x: &str, y: &str) -> Result<f64, Error> {
    name.parse::<Comparison>()?.between(&x.parse().unwrap(), &y.parse().unwrap())
}

#[test]
fn gdis_tells_frequencies_apart_that_rounding_would_not() {
    let run = |length| "A".repeat(length) + "C";
    assert!(between("gdis.1", &run(1_000_000), &run(1_000_001)).unwrap() >= 2.0);
}

#[test]
fn kld_keeps_its_precision_when_it_is_tiny() {
    // For one word against two others, it is (2 − 2 + 1/ln 2) / n to first order.
    let found = between("kld.12", "ACDEFGHIKLMN", "CDEFGHIKLMNPQ").unwrap();
    assert!((found * 20_f64.powi(12) * 2_f64.ln() - 1.0).abs() < 1e-9, "{found}");
}

#[test]
fn bad_requests_name_their_cause() {
    for (name, message) in [
        ("cosine.3", "they are ed, cos, se"),
        ("cos", "as in cos.3"),
        ("cos.0", "k cannot be 0"),
        ("cos.15", "take k up to 14"),
        ("cos.3.b63", "\"b63\" is not a matrix"),
        ("cos.3.b62.protein.x", "\"x\" follows"),
        ("kld-nan.3", "pseudocount"),
        ("se.1", "3 sequences or more"),
        ("cos.4", "1 of the items are too short"),
    ] {
        let error = between(name, "MKVLA", "MKVXLA").unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn collections_that_have_no_distances_are_refused() {
    let prepare = |name: &str, texts: &[&str]| {
        let sequences: Vec<Sequence> = texts.iter().map(|text| text.parse().unwrap()).collect();
        name.parse::<Comparison>().unwrap().prepare(&sequences).unwrap_err()
    };
    let short = prepare("cos.3.b62", &["", "MKV", "MK", "MXKV"]);
    assert_eq!(short, protmetric_pairwise::Error::Unusable { positions: vec![0, 2, 3] });
    assert!(matches!(
        prepare("se.1", &["AC", "CA", "AACC"]).downcast_ref(),
        Some(Error::NoVariance)
    ));
    assert!(matches!(
        prepare("js.14.p250", &["NDQENDQHENDQEHNDQ"; 999]).downcast_ref(),
        Some(Error::TooLarge(_))
    ));
}
