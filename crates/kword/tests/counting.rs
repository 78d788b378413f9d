//! The vectorisers against counting strings.

use std::collections::BTreeMap;

use proptest::{prelude::*, test_runner::RngSeed};
use protmetric_alphabet::{Alphabet, Sequence, StandardMatrix};
use protmetric_kword::*;

fn spelt(words: &Words, counts: &Counts) -> BTreeMap<String, u32> {
    counts.vector().iter().map(|(code, &count)| (words.decode(code), count)).collect()
}

/// Each window stands for every word that has, at each place, one of `like(letter)`.
fn by_strings(words: &Words, text: &str, like: impl Fn(char) -> String) -> BTreeMap<String, u32> {
    let letters: Vec<_> =
        words.alphabet().encode(&text.parse().unwrap()).to_string().chars().collect();
    let mut counts = BTreeMap::new();
    for window in letters.windows(words.pattern().span()).filter(|window| !window.contains(&'?')) {
        let mut found = vec![String::new()];
        for (place, &letter) in window.iter().enumerate() {
            let counted = words.pattern().offsets().any(|offset| offset == place);
            let next = if counted { like(letter) } else { "-".into() };
            found =
                found.iter().flat_map(|w| next.chars().map(move |c| format!("{w}{c}"))).collect();
        }
        found.into_iter().for_each(|word| *counts.entry(word).or_default() += 1);
    }
    counts
}

fn words(patterns: &'static str) -> impl Strategy<Value = Words> {
    (prop::sample::select(vec!["protein", "murphy10", "dayhoff"]), patterns).prop_map(
        |(name, pattern)| Words::spaced(name.parse().unwrap(), pattern.parse().unwrap()).unwrap(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn words_are_counted(words in words("[1-9]|1[0-4]|x[x-]{0,5}x"), text in "[A-Z]{0,90}|[AL*]{0,90}") {
        let sequence: Sequence = text.parse().unwrap();
        let counts = words.vectorise(&sequence).unwrap();
        prop_assert_eq!(spelt(&words, &counts), by_strings(&words, &text, String::from));
        prop_assert_eq!(words.has_words(&sequence), counts.total() > 0);
        for &code in counts.vector().indices() {
            prop_assert_eq!(words.encode(&words.decode(code)), Some(code));
        }
    }

    #[test]
    fn sequence_space_is_the_product_of_star_sets(
        words in words("[1-4]|x-x|xx--x"),
        matrix in prop::sample::select(StandardMatrix::ALL.to_vec()),
        text in "[A-Z]{0,40}|[IS]{0,40}",
    ) {
        let space = SequenceSpace::new(words.clone(), matrix.matrix()).unwrap();
        let counts = space.vectorise(&text.parse().unwrap()).unwrap();
        let like = |letter| space.stars().letters_like(letter).unwrap();
        prop_assert_eq!(spelt(&words, &counts), by_strings(&words, &text, like));
        prop_assert!(counts.vector().nnz() <= space.most_words(&text.parse().unwrap()));
    }
}

fn protein(k: usize) -> Result<Words, Error> {
    Words::new(Alphabet::protein(), k)
}

#[test]
fn one_letter_repeated_overflows_nothing() {
    let space = SequenceSpace::new(protein(6).unwrap(), StandardMatrix::Blosum62.matrix()).unwrap();
    let counts = space.vectorise(&"V".repeat(100_005).parse().unwrap()).unwrap();
    assert_eq!(counts.vector().data(), [100_000; 4096]);
    assert_eq!(counts.frequencies().data(), [1.0 / 4096.0; 4096]);
}

#[test]
fn impossible_requests_are_refused_with_their_size() {
    assert!(matches!(protein(0), Err(Error::NoLetters)));
    assert!(matches!(protein(15), Err(Error::TooManyWords { letters: 20, k: 15, longest: 14 })));
    for pattern in ["-x", "x-", "x1x", "", "65"] {
        assert!(matches!(pattern.parse::<Pattern>(), Err(Error::Pattern(_))), "{pattern}");
    }
    let space = SequenceSpace::new(protein(14).unwrap(), StandardMatrix::Pam250.matrix()).unwrap();
    let huge = space.count(&"NDQENDQHENDQEHNDQ".parse().unwrap());
    assert!(matches!(huge, Err(Error::SpaceTooLarge { .. })));
}

#[test]
fn vectors_of_different_spaces_name_both() {
    let sequence = "MKVLA".parse().unwrap();
    let x = protein(3).unwrap().vectorise(&sequence).unwrap();
    let spaced = Words::spaced(Alphabet::dayhoff(), "XX-X".parse().unwrap()).unwrap();
    let y = spaced.vectorise(&sequence).unwrap();
    assert_eq!(
        x.shared(&y).err().unwrap().to_string(),
        "cannot compare vectors of 3-words (protein) with vectors of xx-x-words (dayhoff)"
    );
}

#[test]
fn a_count_matrix_holds_each_sequences_windows_under_their_words() {
    let letter = |i: usize| char::from(b"ACDEFGHIKLMNPQRSTVWYX"[(i * i / 7 + i / 3) % 21]);
    let texts: Vec<String> = (0..300).map(|i| (i..i + i % 40).map(letter).collect()).collect();
    let sequences: Vec<Sequence> = texts.iter().map(|text| text.parse().unwrap()).collect();
    // Every word occurs, some do, and too many are possible for a bitmap.
    for k in [1, 3, 9] {
        let matrix = CountMatrix::new(&Words::new(Alphabet::protein(), k).unwrap(), &sequences);
        let matrix = matrix.unwrap();
        let words: Vec<_> = matrix.words().collect();
        assert!(words.is_sorted_by(|a, b| a < b));
        assert!(matrix.counts().to_csc().outer_iterator().all(|column| column.nnz() > 0));
        assert_eq!(matrix.counts().rows(), texts.len());
        for (text, row) in texts.iter().zip(matrix.counts().outer_iterator()) {
            let mut windows: Vec<_> =
                text.as_bytes().windows(k).filter(|w| !w.contains(&b'X')).collect();
            windows.sort_unstable();
            let found = row.iter().flat_map(|(at, &n)| vec![words[at].as_bytes(); n as usize]);
            assert!(found.eq(windows), "{text}");
        }
    }
    let all = CountMatrix::with_all_words(&Words::new(Alphabet::protein(), 2).unwrap(), &sequences);
    assert_eq!(all.unwrap().words().nth(399).unwrap(), "YY");
}

#[test]
fn the_dna_alphabet_refuses_proteins() {
    let words = Words::new(Alphabet::dna(), 4).unwrap();
    let protein = "ENMALGALAHARGSRDKVLGVATQ".parse().unwrap();
    assert!(words.has_words(&protein), "it must reach the error, and not be left out as short");
    assert!(words.count(&protein).unwrap_err().to_string().contains("not DNA"));
    assert_eq!(words.vectorise(&"ACGTNNRYKMSWACGU".parse().unwrap()).unwrap().total(), 2);
}
