//! Names, limits and refusals.

use protmetric_alphabet::{Alphabet, Sequence};
use protmetric_kernel::{CountKernel, Error, KernelSum, MismatchTree, WordKernel};
use protmetric_kword::Words;
use protmetric_pairwise::{Error::Unusable, Run};

use crate::{gram, raw, sequences};

#[test]
fn names_print_as_they_parse() {
    let names =
        "spectrum.3 mismatch.8.1.dna gappy.1.4.KHR,DE spaced.xx-x,3 0.25*spectrum.1+gappy.2.2";
    for name in names.split(' ') {
        assert_eq!(name.to_uppercase().parse::<KernelSum>().unwrap().to_string(), name);
    }
}

#[test]
fn bad_names_get_their_cause() {
    for (name, cause) in [
        ("spectrum.0", "k cannot be 0"),
        ("spectrum.15", "take k up to 14"),
        ("mismatch.3.4", "take m up to 3"),
        ("mismatch.5", "such as spectrum.3, mismatch.5.1"),
        ("mismatch.5.-1", "not a whole number"),
        ("mismatch.5.1.rna", "not an alphabet"),
        ("mismatch.31.9.dna", "too many to count"),
        ("gappy.1.18446744073709551615", "up to 64 places"),
        ("spaced.x-", "not a word shape"),
        ("-1*spectrum.1+spectrum.2", "weights"),
        ("nan*spectrum.1", "weights"),
        ("spectrum.1+", "not a kernel"),
    ] {
        let message = name.parse::<KernelSum>().unwrap_err().to_string();
        assert!(message.contains(cause), "{name}: {message}");
    }
}

#[test]
fn sequences_without_words_are_named() {
    let (kernel, all) = (raw("mismatch.5.1"), sequences(["MKVLAAG", "MKVL", "MKVLXAAGK", ""]));
    assert_eq!(kernel.usable(&all).kept(), [0]);
    let refusal = kernel.prepare(&all).unwrap_err();
    assert_eq!(refusal, Unusable { positions: vec![1, 2, 3] });
    assert!(matches!(kernel.between(&all[0], &all[1]), Err(Error::Pairwise(Unusable { .. }))));
    let function = kernel.expansion(&all[..1], &[1.0]).unwrap();
    assert!(all[1..].iter().all(|x| function.value(x).unwrap().is_none()));
    assert!(matches!(function.windows(&all[0], 5, &[3]), Err(Error::Windows { .. })));
    assert!(matches!(kernel.expansion(&all[..1], &[f64::NAN]), Err(Error::Support { .. })));
}

#[test]
fn a_long_repeat_is_exact_or_refused() {
    let all = sequences(["A".repeat(100_000), "MKAAAAAAAAAAGW".into()]);
    assert_eq!(gram(&raw("mismatch.5.1"), &all).get(0, 0), Some(99_996_f64.powi(2) * 96.0));

    // The words within 4 mismatches of one of 6 letters.
    let neighbours = [1, 6, 15, 20, 15].iter().rev().fold(0, |sum, ways| sum * 19 + ways);
    let kernel = WordKernel::mismatch(Alphabet::protein(), 6, 4).unwrap();
    let exact = |y| kernel.exact(&all[0], &all[y]).unwrap();
    assert_eq!(exact(0), 99_995_u128.pow(2) * neighbours);

    let kernel_sum = KernelSum::new(kernel.clone());
    let expected = exact(1) as f64
        / (exact(0) as f64 * raw("mismatch.6.4").between(&all[1], &all[1]).unwrap()).sqrt();
    assert_eq!(gram(&kernel_sum, &all).as_slice(), [1.0, expected, 1.0]);
    let raw = kernel_sum.raw();
    assert!(matches!(raw.between(&all[0], &all[0]), Err(Error::Inexact { .. })));
    let refusal = raw.prepare(&all).unwrap().all_pairs().err().unwrap();
    assert!(matches!(refusal.downcast_ref(), Some(Error::Inexact { .. })));
}

#[test]
fn features_past_memory_are_refused() {
    let x = Sequence::new("MKVLAAGIVGLLLAQGSHMDEEDKRPWTNC").unwrap();
    let tree = MismatchTree::new(&Words::new(Alphabet::protein(), 14).unwrap(), 7, &[x]).unwrap();
    assert!(matches!(tree.features(), Err(Error::TooLarge(_))));
    assert!(matches!(tree.word_weights(&[1.0]), Err(Error::TooLarge(_))));
}

/// Random proteins that share stretches of a common text, and have some unknown letters.
fn proteins(count: usize) -> Vec<Sequence> {
    let mut state = 1_u64;
    let mut next = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        b"ACDEFGHIKLMNPQRSTVWYAELGACDEFGHIKLMNPQRSTVWYSLX"[(state >> 33) as usize % 47]
    };
    let text: Vec<_> = (0..count * 90 + 200).map(&mut next).collect();
    sequences((0..count).map(|i| &text[i * 90..][..100 + i % 90]))
}

#[test]
fn a_search_among_few_candidates_finds_what_the_matrix_does() {
    let (all, kernel_sum) = (proteins(1000), "spectrum.5".parse::<KernelSum>().unwrap());
    let references = kernel_sum.prepare(&all).unwrap();
    for scorer in [references.all_pairs().unwrap(), references.against(&all[..9]).unwrap()] {
        let matrix = Run::new().matrix::<f64>(&scorer).unwrap();
        assert!(scorer.strangers().is_some());
        assert_eq!(Run::new().nearest(&scorer, 4), Run::new().nearest(&matrix, 4));
    }
}

#[test]
fn a_long_run_of_queries_changes_no_bit() {
    let all = proteins(40);
    let weights: Vec<_> = (0..40).map(|i| (f64::from(i) - 19.5) / 7.0).collect();
    for name in ["mismatch.5.1", "mismatch.5.2"] {
        let function = raw(name).expansion(&all, &weights).unwrap();
        let values = || all.iter().map(|x| function.value(x).unwrap()).collect::<Vec<_>>();
        let before = values();
        function.windows(&all[0].as_str().repeat(5000).parse().unwrap(), 5, &[0]).unwrap();
        assert_eq!(values(), before);
    }
}

#[test]
fn long_repeats_among_proteins_get_the_values_of_single_pairs() {
    let mut all = proteins(30);
    let repeats = sequences(["A".repeat(900), "GPX".repeat(20) + &"GPA".repeat(400)]);
    all.splice(7..7, repeats);
    for kernel_sum in ["mismatch.5.1", "mismatch.4.2.dayhoff"].map(raw) {
        let references = kernel_sum.prepare(&all).unwrap();
        let queries = Run::new().matrix::<f64>(&references.against(&all[5..9]).unwrap()).unwrap();
        let matrix = gram(&kernel_sum, &all);
        for (i, j) in (5..9).flat_map(|i| (0..all.len()).map(move |j| (i, j))) {
            let single = Some(kernel_sum.between(&all[i], &all[j]).unwrap());
            assert_eq!([matrix.get(i, j), queries.get(i - 5, j)], [single; 2], "{i}, {j}");
        }
    }
}

#[test]
fn threads_change_no_bit() {
    let all = proteins(700);
    let kernel_sum: KernelSum = "mismatch.5.2".parse().unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| gram(&kernel_sum, &all))
    });
    assert_eq!(one, three);
    for (i, j) in (0..700).map(|i| (i, i * 37 % 700)) {
        assert_eq!(one.get(i, j), Some(kernel_sum.between(&all[i], &all[j]).unwrap()));
    }
}

#[test]
fn a_vectorisers_kernel_agrees_on_every_route() {
    let all = proteins(80);
    let words =
        KernelSum::new(CountKernel::new("3-mers", Words::new(Alphabet::protein(), 3).unwrap()));
    assert_eq!(gram(&words, &all), gram(&"spectrum.3".parse().unwrap(), &all));

    let weights: Vec<_> = (0..80).map(|i| f64::from(i % 7 - 3)).collect();
    for kernel in [words, "spectrum.3.b62".parse().unwrap(), raw("spectrum.2.p250")] {
        let pairs: Vec<_> = all.iter().map(|y| kernel.between(&all[5], y).unwrap()).collect();
        let scorer = kernel.prepare(&all).unwrap().against(&all[5..6]).unwrap();
        assert_eq!(Run::new().matrix::<f64>(&scorer).unwrap().as_slice(), pairs);

        let sum: f64 = pairs.iter().zip(&weights).map(|(value, weight)| value * weight).sum();
        let value = kernel.expansion(&all, &weights).unwrap().value(&all[5]).unwrap().unwrap();
        assert!((value - sum).abs() < 1e-9, "{kernel}: {value} and {sum}");
    }
}
