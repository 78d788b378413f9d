//! Assignment of labels and terms, through the facade.
#![cfg(all(feature = "assign", feature = "go", feature = "io"))]

use std::sync::Arc;

use protmetric::{
    Method, Run, Sequence,
    assign::{Error, Families, Functions, Search, Settings},
    dense::Vector,
    fasta::{self, Record},
    go::{Annotations, Entity, Ontology},
};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

/// The first of each family, and the other seven, for the families of short proteins.
fn held_out() -> (Vec<Record>, Vec<Record>) {
    let records = fasta::read_file("../../examples/data/families.fasta").unwrap();
    let families = || records.chunks(8).filter(|family| family[0].sequence.len() < 400);
    (
        families().map(|family| family[0].clone()).collect(),
        families().flat_map(|family| family[1..].to_vec()).collect(),
    )
}

fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

fn families(known: &[Record], settings: Settings) -> Families<String> {
    let labels = known.iter().map(|record| record.label().unwrap().into()).collect();
    Families::new(Search::new(known, settings).unwrap(), labels).unwrap()
}

#[test]
fn threads_and_batches_share_the_references_and_agree() {
    let (queries, known) = held_out();
    let families = Arc::new(families(&known, Settings::default()));
    let together = families.assign(Run::new(), &queries).unwrap();
    std::thread::scope(|scope| {
        for (query, expected) in queries.iter().zip(&together) {
            assert_eq!(expected.as_ref().map(|found| found.label.as_str()), query.label());
            let families = Arc::clone(&families);
            scope.spawn(move || {
                assert_eq!(&families.assign(Run::new(), &[query]).unwrap()[0], expected)
            });
        }
    });
}

#[test]
fn unrelated_proteins_and_scraps_are_unassigned() {
    let (queries, known) = held_out();
    let reversed = |record: &Record| record.sequence.as_str().chars().rev().collect();
    let scraps = ["", "MK", "XXXXXXXXXXXX"].map(String::from);
    let texts = scraps.into_iter().chain(queries.iter().map(reversed));
    let unrelated: Vec<Sequence> = texts.map(|text| text.parse().unwrap()).collect();
    for method in [None, Some("segment".parse::<Method>().unwrap())] {
        let families = families(&known, settings(|s| s.method = method.map(|m| Arc::new(m) as _)));
        assert!(families.assign(Run::new(), &unrelated).unwrap().iter().all(Option::is_none));
        assert!(families.assign(Run::new(), &unrelated[..2]).unwrap().iter().all(Option::is_none));
    }
}

#[test]
fn coverage_and_margin_tell_a_fragment_from_a_shared_part() {
    let (_, known) = held_out();
    let (first, other) = (known[0].sequence.as_str(), known[7].sequence.as_str());
    let texts = [
        first[..40].into(),
        format!("{}{}", &first[..40], "X".repeat(90)),
        format!("{first}{other}"),
    ];
    let queries = texts.map(|text: String| text.parse::<Sequence>().unwrap());

    let strict = families(&known, Settings::default());
    let [Some(fragment), None, Some(fusion)] = &strict.assign(Run::new(), &queries).unwrap()[..]
    else {
        panic!("only the shared part must be unassigned");
    };
    assert_eq!((fragment.best.reference, &fragment.best.region.reference), (0, &(0..40)));
    assert_eq!(fragment.best.query_coverage, 1.0);
    let mut both = [fusion.label.as_str(), fusion.next.unwrap()];
    both.sort_by_key(|&label| Some(label) != known[0].label());
    assert_eq!(both.map(Some), [known[0].label(), known[7].label()]);
    assert!(fusion.margin < fragment.margin);

    let lenient = families(&known, settings(|s| s.coverage = 0.0));
    assert!(lenient.assign(Run::new(), &queries).unwrap()[1].is_some());
}

#[test]
fn matches_vote_for_their_terms_and_ancestors() {
    let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:2\n\
               [Term]\nid: X:4\nis_a: X:2\n[Term]\nid: X:5\nis_a: X:4\n[Term]\nid: X:6\nis_a: X:1\n";
    let ontology = Ontology::read(obo.as_bytes()).unwrap();
    let (_, known) = held_out();
    let start = known[0].sequence.region(0..80).unwrap();
    let known = [&known[0].sequence, &start, &known[7].sequence];
    let entities = ["X:3", "X:5", "X:6"].map(|term| Entity::new(&ontology, term, [term]).unwrap());
    let search = Search::new(&known, Settings::default()).unwrap();
    let functions = Functions::new(search, entities.into()).unwrap();
    let found = functions.predict(Run::new(), &known[..1]).unwrap().concat();
    let sources =
        found.iter().map(|p| (ontology.id(p.term), p.implied, p.best.as_ref().unwrap().reference));
    assert_eq!(
        Vec::from_iter(sources),
        [("X:2", true, 0), ("X:3", false, 0), ("X:4", true, 1), ("X:5", false, 1)]
    );
    assert!(found[1].confidence >= 0.99 && found[2].confidence < 0.5);
}

/// Proteins without homologues, whose first number tells `X:2` from `X:3` three times in four.
#[test]
fn vectors_give_terms_without_a_match_and_say_how_likely_they_are() {
    let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:1\n";
    let (ontology, mut random) =
        (Ontology::read(obo.as_bytes()).unwrap(), ChaCha8Rng::seed_from_u64(0));
    let (mut sequences, mut vectors, mut entities) = (Vec::new(), Vec::new(), Vec::new());
    for at in 0..600 {
        let letters = (0..30).map(|_| *b"ACDEFGHIKLMNPQRSTVWY".choose(&mut random).unwrap());
        sequences.push(Sequence::new(Vec::from_iter(letters)).unwrap());
        let noise = (0..32).map(|_| random.random_range(-0.05..0.05));
        vectors.push(Vector::new([(at % 2) as f64].into_iter().chain(noise)).ok());
        let term = if (at % 2 == 0) != (at / 2 % 4 == 0) { "X:2" } else { "X:3" };
        entities.push(Entity::new(&ontology, "", [term]).unwrap());
    }
    let search = Search::new(&sequences[40..], Settings::default()).unwrap();
    let functions = Functions::new(search, entities[40..].into())
        .unwrap()
        .with_vectors(&vectors[40..])
        .unwrap();
    let found = functions.transfer(Run::new(), &sequences[..41], &vectors[..40]).unwrap();
    let usual = found[..40].iter().zip(["X:2", "X:3"].iter().cycle()).map(|(found, id)| {
        found.terms.iter().find(|found| ontology.id(found.term) == *id).unwrap().confidence
    });
    let mean = usual.sum::<f64>() / 40.0;
    assert!((mean - 0.75).abs() < 0.05, "{mean}");
    assert!(found[0].best.is_none() && found[40].terms.len() == 1);

    let short = functions.transfer(Run::new(), &sequences[..1], &[Vector::new([1.0]).ok()]);
    assert!(matches!(short, Err(Error::Width { expected: 33, found: 1 })));
}

#[test]
fn impossible_settings_are_refused() {
    let (known, usual) = (held_out().0, Settings::default);
    for settings in [
        settings(|s| s.candidates = 0),
        settings(|s| s.evalue = f64::NAN),
        settings(|s| s.coverage = 50.0),
    ] {
        assert!(matches!(Search::new(&known, settings), Err(Error::Setting { .. })));
    }
    let mislabelled = Families::new(Search::new(&known, usual()).unwrap(), vec!["one"]);
    assert!(matches!(mislabelled, Err(Error::Count { found: 1, .. })));
}

/// A protein with every third residue changed.
fn distant(sequence: &Sequence) -> Sequence {
    let letters = sequence.as_bytes().iter().zip(b"..G..S..K".iter().cycle());
    Sequence::new(Vec::from_iter(letters.map(|(&own, &new)| if new == b'.' { own } else { new })))
        .unwrap()
}

#[test]
fn no_crowd_hides_the_best_match_or_the_next_label() {
    let known = held_out().1;
    let [query, filler, other] = [0, 7, 14].map(|at| known[at].sequence.as_str());
    let assign = |query: &str, references: &[(String, usize, &'static str)]| {
        let each = references
            .iter()
            .flat_map(|(text, n, label)| vec![(Sequence::new(text).unwrap(), *label); *n]);
        let (sequences, labels): (Vec<_>, Vec<_>) = each.unzip();
        let families =
            Families::new(Search::new(&sequences, Settings::default()).unwrap(), labels).unwrap();
        let found = families
            .assign(Run::new(), &[Sequence::new(query).unwrap()])
            .unwrap()
            .remove(0)
            .unwrap();
        (*found.label, found.next.copied(), found.margin)
    };
    assert_eq!(
        assign(query, &[(query.into(), 70, "A"), (query.into(), 1, "B")]),
        ("A", Some("B"), 0.0)
    );
    assert_eq!(
        assign(query, &[(format!("MKKL{query}"), 1, "longer"), (query.into(), 1, "same")]).0,
        "same"
    );

    // The shared part scores higher than the orthologue, but covers too little of either protein.
    let part = &query[..query.len() * 9 / 20];
    let orthologue = distant(&Sequence::new(&query[20..query.len() * 7 / 10]).unwrap()).to_string();
    let crowd = (format!("{filler}{part}{other}"), 70, "domain");
    assert_eq!(assign(query, &[crowd, (orthologue, 1, "orthologue")]).0, "orthologue");
}

#[test]
fn an_identical_protein_outvotes_any_crowd_and_its_denials_hold() {
    let obo = "[Term]\nid: GO:1\n[Term]\nid: GO:2\nis_a: GO:1\n[Term]\nid: GO:3\nis_a: GO:1\n\
               [Term]\nid: GO:4\nis_a: GO:1\n[Term]\nid: GO:5\nis_a: GO:4\n";
    let ontology = Ontology::read(obo.as_bytes()).unwrap();
    let rows = [("same", "", 2), ("same", "NOT", 4), ("crowd", "", 3), ("crowd", "", 5)];
    let gaf = rows.map(|(id, not, term)| {
        format!("DB\t{id}\t{id}\t{not}\tGO:{term}\tPMID:1\tIDA\t\tF\t\t\tprotein\ttaxon:1\t20200101\tDB\n")
    });
    let annotations = Annotations::read(gaf.concat().as_bytes(), &ontology).unwrap();
    let [same, crowd] = ["same", "crowd"].map(|id| annotations.get(id).unwrap().clone());

    let query = held_out().1.remove(0).sequence;
    for relative in [distant(&query), query.region(1..query.len()).unwrap()] {
        let references = [vec![relative; 50], vec![query.clone()]].concat();
        let entities = [vec![crowd.clone(); 50], vec![same.clone()]].concat();
        let functions =
            Functions::new(Search::new(&references, Settings::default()).unwrap(), entities)
                .unwrap();
        let found = functions.predict(Run::new(), &[&query]).unwrap().concat();
        assert_eq!(Vec::from_iter(found.iter().map(|p| ontology.id(p.term))), ["GO:2", "GO:3"]);
    }
}
