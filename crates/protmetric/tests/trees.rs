//! Trees and their bootstrap, through the facade.
#![cfg(all(feature = "trees", feature = "io"))]

use protmetric::{
    Method, Sequence, fasta,
    phylo::Tree,
    trees::{Builder, Error, Resampling},
};

const FEW: Resampling = Resampling { replicates: 12, seed: 3, block: 20 };

fn replicates(name: &str, texts: &[String], resampling: Resampling) -> Result<Vec<Tree>, Error> {
    let sequences: Vec<Sequence> = texts.iter().map(|text| text.parse().unwrap()).collect();
    let names = &["a", "b", "c", "d", "e", "f"][..texts.len()];
    Builder::new(&name.parse::<Method>()?, &sequences, names).replicates(resampling)
}

/// Three unrelated proteins, each followed by a copy with every 15th residue changed.
fn three_pairs() -> Vec<String> {
    let records = fasta::read_file("../../examples/data/families.fasta").unwrap();
    let pair = |record: &fasta::Record| {
        let text = &record.sequence.as_str()[..300];
        [text.into(), text.char_indices().map(|(i, c)| if i % 15 == 0 { 'A' } else { c }).collect()]
    };
    let firsts = records.iter().step_by(8);
    firsts.filter(|record| record.sequence.len() >= 300).take(3).flat_map(pair).collect()
}

#[test]
fn clear_clades_get_full_support_under_any_kind_of_measure() {
    let truth: Tree = "((a,b),(c,d),(e,f));".parse().unwrap();
    for name in
        ["gdis.4", "gre.3", "s1.xx--x", "cos.3.b62", "js.5.murphy10", "mismatch.3.1", "divergence"]
    {
        let tree = truth.with_support(&replicates(name, &three_pairs(), FEW).unwrap()).unwrap();
        assert_eq!(tree.to_string(), "((a,b)100,(c,d)100,(e,f)100);", "{name}");
    }
}

#[test]
fn the_seed_alone_decides_the_replicates() {
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| replicates("js.3", &three_pairs(), Resampling { seed, ..FEW }).unwrap())
    };
    assert_eq!(on(1, 7), on(3, 7));
    assert_ne!(on(1, 7), on(1, 8));
    assert_ne!(on(1, 7)[0], on(1, 7)[1]);
}

#[test]
fn sequences_with_hardly_a_word_stay_in_every_replicate() {
    let lone_word = format!("{0}MKVL{0}", "X".repeat(300));
    let texts = ["MKVL".into(), lone_word, "MKVLAAGH".into(), "WWWWW".into()];
    let trees = replicates("gdis.4", &texts, FEW).unwrap();
    assert!(trees.len() == 12 && trees.iter().all(|tree| tree.leaves().count() == 4));
}

#[test]
fn aligners_and_impossible_settings_are_refused() {
    let refusal = |name, resampling| replicates(name, &three_pairs(), resampling).unwrap_err();
    assert!(matches!(refusal("sw.b62", FEW), Error::Aligner(_)));
    assert!(matches!(refusal("cos.3", Resampling { block: 0, ..FEW }), Error::EmptyBlock));
    let endless = Resampling { replicates: usize::MAX, ..FEW };
    assert!(matches!(refusal("cos.3", endless), Error::TooManyReplicates(_)));
}

#[test]
fn ties_give_no_support() {
    let texts = ["A", "C", "D", "E", "F", "G"].map(|letter| letter.repeat(50));
    let trees = replicates("cos.4", &texts, Resampling::default()).unwrap();
    assert!(Tree::majority_consensus(&trees).unwrap().nodes().iter().all(|n| n.support.is_none()));
}
