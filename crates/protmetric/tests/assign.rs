//! Assignment of labels and terms, through the facade.
#![cfg(all(feature = "assign", feature = "io"))]

use std::sync::Arc;

use protmetric::{
    Run, Sequence,
    assign::{Error, Families, Functions, Search, Settings},
    fasta::{self, Record},
    go::{Entity, Ontology},
};

/// The first of each family, and the other seven, for the families of short proteins.
fn held_out() -> (Vec<Record>, Vec<Record>) {
    let records = fasta::read_file("../../examples/data/families.fasta").unwrap();
    let families = || records.chunks(8).filter(|family| family[0].sequence.len() < 400);
    (
        families().map(|family| family[0].clone()).collect(),
        families().flat_map(|family| family[1..].to_vec()).collect(),
    )
}

fn families(known: &[Record], settings: Settings) -> Families<String> {
    let labels = known.iter().map(|record| record.label().unwrap().into()).collect();
    Families::new(Search::new(known, settings).unwrap(), labels).unwrap()
}

#[test]
fn threads_and_batches_share_the_references_and_agree() {
    let (queries, known) = held_out();
    let families = Arc::new(families(&known, Settings { candidates: 20, ..Settings::default() }));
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
fn strangers_and_scraps_are_unassigned() {
    let (queries, known) = held_out();
    let reversed = |record: &Record| record.sequence.as_str().chars().rev().collect();
    let scraps = ["", "MK", "XXXXXXXXXXXX"].map(String::from);
    let texts = scraps.into_iter().chain(queries.iter().map(reversed));
    let strangers: Vec<Sequence> = texts.map(|text| text.parse().unwrap()).collect();
    for candidates in [5, 1000] {
        let families = families(&known, Settings { candidates, ..Settings::default() });
        assert!(families.assign(Run::new(), &strangers).unwrap().iter().all(Option::is_none));
        assert!(families.assign(Run::new(), &strangers[..2]).unwrap().iter().all(Option::is_none));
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

    let lenient = families(&known, Settings { coverage: 0.0, ..Settings::default() });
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
    let matches = search.matches(Run::new(), &known[..1]).unwrap().concat();
    let [own, relative] = [0, 1].map(|at| matches[at].region.score.powi(2));

    let functions = Functions::new(search, entities.into()).unwrap();
    let found = functions.predict(Run::new(), &known[..1]).unwrap().concat();
    let found: Vec<_> = found
        .iter()
        .map(|p| (ontology.id(p.term), p.confidence, p.implied, p.best.reference))
        .collect();
    let all = 1e4 + own + relative;
    assert_eq!(
        found,
        [
            ("X:2", (own + relative) / all, false, 0),
            ("X:3", own / all, false, 0),
            ("X:4", relative / all, true, 1),
            ("X:5", relative / all, false, 1),
        ]
    );
}

#[test]
fn impossible_settings_are_refused() {
    let (known, usual) = (held_out().0, Settings::default);
    for settings in [
        Settings { candidates: 0, ..usual() },
        Settings { evalue: f64::NAN, ..usual() },
        Settings { coverage: 50.0, ..usual() },
    ] {
        assert!(matches!(Search::new(&known, settings), Err(Error::Setting { .. })));
    }
    let mislabelled = Families::new(Search::new(&known, usual()).unwrap(), vec!["one"]);
    assert!(matches!(mislabelled, Err(Error::Count { found: 1, .. })));
}
