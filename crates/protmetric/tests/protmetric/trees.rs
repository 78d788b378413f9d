//! Trees and their bootstrap, through the facade.
#![cfg(all(feature = "trees", feature = "io"))]

use std::collections::HashSet;

use protmetric::{
    Compare, Method, Run, Sequence,
    dense::{Measure, Vector},
    fasta,
    pairwise::BoxedError,
    phylo::{self, Tree},
    trees::{Builder, Error, LikelihoodBuilder, Resampling},
};

const FEW: Resampling = Resampling { replicates: 12, seed: 3, block: 20 };
const NAMES: [&str; 12] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];

fn parsed(texts: &[String]) -> Vec<Sequence> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

/// Under a measure, or by likelihood.
fn replicates(name: &str, texts: &[String], resampling: Resampling) -> Result<Vec<Tree>, Error> {
    let (sequences, names) = (parsed(texts), &NAMES[..texts.len()]);
    match name.parse::<Method>() {
        Ok(method) => Builder::new(&method, &sequences, names).replicates(resampling),
        Err(_) => LikelihoodBuilder::new(&sequences, names, Run::new())?.replicates(resampling),
    }
}

fn supports(tree: &str, replicates: &[Tree]) -> Vec<f64> {
    let tree = tree.parse::<Tree>().unwrap().with_support(replicates).unwrap();
    tree.nodes().iter().filter_map(|node| node.support).collect()
}

/// The first 300 residues of three unrelated proteins.
fn unrelated() -> Vec<String> {
    let records = fasta::read_file("../../examples/data/families.fasta").unwrap();
    let firsts = records.iter().step_by(8).filter_map(|record| record.sequence.as_str().get(..300));
    firsts.take(3).map(String::from).collect()
}

/// With a substitution at `first`, and at every `step` residues after it.
fn changed(text: &str, first: usize, step: usize) -> String {
    let other = |letter| if letter == 'A' { 'K' } else { 'A' };
    let is_hit = |at: usize| at >= first && (at - first).is_multiple_of(step);
    text.char_indices()
        .map(|(at, letter)| if is_hit(at) { other(letter) } else { letter })
        .collect()
}

fn three_pairs() -> Vec<String> {
    unrelated().iter().flat_map(|text| [text.clone(), changed(text, 0, 15)]).collect()
}

/// Three clades with six substitutions each, of three members with one each.
fn close_clades() -> Vec<String> {
    let root = &unrelated()[0];
    let member = |n: usize| changed(&changed(root, 5 + 12 * (n / 3), 50), 44 + 25 * n, 300);
    (0..9).map(member).collect()
}

const CLOSE: &str = "((a,b,c),(d,e,f),(g,h,i));";

#[test]
fn clear_clades_get_full_support_under_any_kind_of_measure() {
    let kmers = ["gdis.4", "gre.3", "s1.xx--x", "cos.3.b62", "js.5.murphy10", "mismatch.3.1"];
    for name in kmers.into_iter().chain(["divergence", "sw.b62", "soft", "likelihood"]) {
        let trees = replicates(name, &three_pairs(), FEW).unwrap();
        assert_eq!(supports("((a,b),(c,d),(e,f));", &trees), [100.0; 3], "{name}");
    }
}

#[test]
fn six_shared_substitutions_support_a_clade() {
    for name in ["likelihood", "divergence", "cos.4", "gdis.4", "soft", "fold", "sw.b62"] {
        let trees = replicates(name, &close_clades(), Resampling::default()).unwrap();
        let supports = supports(CLOSE, &trees);
        assert!(supports.iter().all(|&support| support >= 95.0), "{name}: {supports:?}");
    }
}

#[test]
fn a_split_without_a_substitution_has_no_support() {
    let trees = replicates("likelihood", &close_clades(), Resampling::default()).unwrap();
    let consensus = Tree::majority_consensus(&trees).unwrap();
    assert_eq!(consensus.robinson_foulds(&CLOSE.parse().unwrap()).unwrap().distance(), 0);
}

/// A user's own measure: the 3-mers that only one of two sequences has.
#[derive(Clone)]
struct Unshared;

impl Compare<Sequence> for Unshared {
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
        let [x, y] = [x, y].map(|it| it.as_bytes().windows(3).collect::<HashSet<_>>());
        if x.is_empty() {
            Err("too short".into())
        } else {
            Ok(x.symmetric_difference(&y).count() as f64)
        }
    }
}

#[test]
fn a_users_measure_gets_supports_and_keeps_its_errors() {
    let sequences = parsed(&close_clades());
    let builder = Builder::new(&Unshared, &sequences, &NAMES[..9]);
    let trees = builder.replicates(Resampling::default()).unwrap();
    assert!(supports(CLOSE, &trees).iter().all(|&support| support >= 95.0));
    assert!(supports("((a,d),(b,g),c,e,f,h,i);", &trees).iter().all(|&support| support < 5.0));

    let short = parsed(&["MK".into(), "MKV".into(), "MKVL".into()]);
    let error = Builder::new(&Unshared, &short, &NAMES[..3]).tree().unwrap_err();
    assert!(error.to_string().contains("too short"), "{error}");
}

#[test]
fn the_coordinates_of_vectors_are_resampled() {
    // Twenty coordinates part the first pair from the rest, and only one the second.
    let vector = |item: usize| {
        let is_set = |at: usize| [at < 20, at == 20, false][item / 2];
        Vector::new((0..40).map(|at| f64::from(is_set(at)))).unwrap()
    };
    let vectors: Vec<_> = (0..6).map(vector).collect();
    let builder = Builder::new(&Measure::Euclidean, &vectors, &NAMES[..6]);
    let supports =
        supports("((a,b),(c,d),e,f);", &builder.replicates(Resampling::default()).unwrap());
    assert!(supports[0] == 100.0 && (50.0..85.0).contains(&supports[1]), "{supports:?}");
}

#[test]
fn a_fragment_sits_beside_its_whole_protein_and_moves_no_other() {
    let root = &unrelated()[0];
    let whole = |n: usize| changed(&changed(root, n / 2, 11), 3 + n, 13);
    let mut texts: Vec<_> = (0..6).map(whole).collect();
    let built = |texts: &[String]| {
        LikelihoodBuilder::new(&parsed(texts), &NAMES[..texts.len()], Run::new())?.tree()
    };
    let before = built(&texts).unwrap();
    // Two halves that do not overlap, the same half of another, a short piece, and a large hole.
    let pieces = [(0, 0..150), (0, 150..300), (2, 0..150), (3, 200..240)];
    texts.extend(pieces.map(|(of, range)| whole(of)[range].to_owned()));
    texts.push([&whole(4)[..80], &whole(4)[200..]].concat());
    let tree = built(&texts).unwrap();

    let length = |tree: &Tree| tree.nodes().iter().filter_map(|node| node.length).sum::<f64>();
    for pair in [["a", "g"], ["a", "h"], ["c", "i"], ["d", "j"], ["e", "k"]] {
        assert!(length(&tree.pruned(|name| pair.contains(&name)).unwrap()) < 0.005, "{pair:?}");
    }
    let after = tree.pruned(|name| name < "g").unwrap();
    assert_eq!(after.robinson_foulds(&before).unwrap().distance(), 0);
    assert!((length(&after) / length(&before) - 1.0).abs() < 0.02);
}

#[test]
fn the_seed_alone_decides_the_replicates() {
    for name in ["js.3", "likelihood"] {
        let on = |threads, seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| replicates(name, &three_pairs(), Resampling { seed, ..FEW }).unwrap())
        };
        assert_eq!(on(1, 7), on(3, 7));
        assert_ne!(on(1, 7), on(1, 8));
        assert_ne!(on(1, 7)[0], on(1, 7)[1]);
    }
}

#[test]
fn sequences_with_hardly_a_kmer_stay_in_every_replicate() {
    let lone_kmer = format!("{0}MKVL{0}", "X".repeat(300));
    let texts =
        ["MKVL".into(), lone_kmer, "MKVLAAGH".into(), "WWWWW".into(), "M".into(), "".into()];
    for (name, count) in [("gdis.4", 4), ("cos.1", 5), ("likelihood", 6)] {
        let trees = replicates(name, &texts[..count], FEW).unwrap();
        assert!(trees.len() == 12 && trees.iter().all(|tree| tree.leaves().count() == count));
    }
}

#[test]
fn impossible_settings_are_refused() {
    for name in ["cos.3", "likelihood"] {
        let refusal = |resampling| replicates(name, &three_pairs(), resampling).unwrap_err();
        assert!(matches!(refusal(Resampling { block: 0, ..FEW }), Error::EmptyBlock));
        let endless = Resampling { replicates: usize::MAX, ..FEW };
        assert!(matches!(refusal(endless), Error::TooManyReplicates(_)));
    }
}

#[test]
fn a_tree_past_memory_is_refused_before_anything_is_compared() {
    let names: Vec<_> = (0..1_000_000).map(|number| number.to_string()).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    // Preparing would end in another error, since an empty sequence has no k-mer.
    let (method, empty) = ("cos.3".parse::<Method>().unwrap(), Sequence::new("").unwrap());
    let sequences = vec![&empty; names.len()];
    let errors = [
        Builder::new(&method, &sequences, &names).tree().unwrap_err(),
        LikelihoodBuilder::new(&sequences, &names, Run::new()).unwrap_err(),
    ];
    for error in errors {
        assert!(matches!(error, Error::Tree(phylo::Error::TooLarge { leaves: 1_000_000, .. })));
        assert!(error.to_string().contains("take fewer"));
    }
}

#[test]
fn ties_give_no_support() {
    let texts = ["A", "C", "D", "E", "F", "G"].map(|letter| letter.repeat(50));
    let trees = replicates("cos.4", &texts, Resampling::default()).unwrap();
    assert!(Tree::majority_consensus(&trees).unwrap().nodes().iter().all(|n| n.support.is_none()));
}
