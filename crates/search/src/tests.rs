//! Whole searches. Under test, chunks and limits are tiny, so small inputs cross all of them.

use protmetric_align::{BACKGROUND, Significance};
use protmetric_alphabet::{Sequence, StandardMatrix};
use protmetric_pairwise::Run;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::{Database, Error, Match, Sensitivity, Settings, Stream, parts};

const MODES: [Sensitivity; 4] =
    [Sensitivity::Fast, Sensitivity::Sensitive, Sensitivity::Ultra, Sensitivity::Exhaustive];

struct Evolution(ChaCha8Rng);

impl Evolution {
    fn new() -> Self {
        Self(ChaCha8Rng::seed_from_u64(1))
    }

    fn protein(&mut self, length: usize) -> String {
        (0..length)
            .map(|_| char::from(BACKGROUND.choose_weighted(&mut self.0, |b| b.1).unwrap().0))
            .collect()
    }

    /// Changes a share of the residues; one change in ten is a gap.
    fn relative(&mut self, protein: &str, share: f64) -> String {
        let change = |letter: char| match (self.0.random_bool(share), self.0.random_range(0..20)) {
            (false, _) => letter.to_string(),
            (true, kind) => self.protein([0, 3].get(kind).copied().unwrap_or(1)),
        };
        protein.chars().map(change).collect()
    }

    /// Six queries, and for each twelve relatives, of which two are copies, among unrelated proteins.
    fn families(&mut self) -> (Vec<Sequence>, Vec<Sequence>) {
        let queries = [60, 130, 200, 260, 333, 500].map(|length| self.protein(length));
        let mut references = vec![String::new()];
        for (step, query) in (0..11).flat_map(|step| queries.iter().map(move |query| (step, query)))
        {
            let relative =
                self.protein(step * 9) + &self.relative(query, (step * 7 % 11) as f64 * 0.035);
            references.extend(vec![relative; 1 + usize::from(step == 8)]);
            references.push(self.protein(150));
        }
        (sequences(&queries), sequences(&references))
    }
}

fn sequences(texts: &[impl AsRef<[u8]>]) -> Vec<Sequence> {
    texts.iter().map(|text| Sequence::new(text).unwrap()).collect()
}

fn search(queries: &[Sequence], references: &[Sequence], settings: &Settings) -> Vec<Vec<Match>> {
    Database::new(references).unwrap().search(Run::new(), queries, settings).unwrap()
}

fn listed(matches: &[Match]) -> Vec<usize> {
    matches.iter().map(|found| found.reference).collect()
}

#[test]
fn every_mode_lists_the_best_of_all_alignments() {
    let (queries, references) = Evolution::new().families();
    for (sensitivity, matrix) in MODES
        .into_iter()
        .flat_map(|mode| [(mode, StandardMatrix::Blosum62), (mode, StandardMatrix::Pam120)])
    {
        let significance = Significance::with_matrix(matrix, 1);
        let settings = Settings { sensitivity, matrix, top: 7, ..Settings::default() };
        for (query, matches) in queries.iter().zip(search(&queries, &references, &settings)) {
            let align = |at: usize| significance.aligner().align(query, &references[at]).unwrap();
            let mut all: Vec<_> = (0..references.len()).collect();
            all.sort_by_cached_key(|&at| {
                (references[at] != *query, -significance.corrected(&align(at)) as i64)
            });
            assert_eq!(listed(&matches), all[..7], "{sensitivity} {matrix}");
            assert!(matches.iter().all(|found| found.alignment == align(found.reference)));
            assert!(matches.is_sorted_by(|a, b| a.evalue <= b.evalue && a.bits >= b.bits));
        }
    }
}

#[test]
fn other_queries_threads_and_streaming_change_nothing() {
    let (queries, references) = Evolution::new().families();
    for sensitivity in MODES {
        let settings = Settings { sensitivity, top: 20, evalue: 10.0, ..Settings::default() };
        let together = search(&queries, &references, &settings);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        for (query, expected) in queries.chunks(1).zip(&together) {
            assert_eq!(&pool.install(|| search(query, &references, &settings))[0], expected);
        }
        let mut stream = Stream::new(&queries, &settings).unwrap();
        references.chunks(7).for_each(|batch| stream.push(Run::new(), batch).unwrap());
        let hits = stream.finish(Run::new()).unwrap();
        assert_eq!(hits.matches(), together);
        assert!(
            together
                .iter()
                .flatten()
                .all(|found| **hits.reference(found) == references[found.reference])
        );
    }
}

#[test]
fn merged_parts_equal_the_whole() {
    let (queries, references) = Evolution::new().families();
    let settings = Settings { top: 5, database_size: Some(50_000), ..Settings::default() };
    let text = |first: usize, found: &Match| {
        format!("{}\t{:e}\n\n", first + found.reference, found.evalue)
    };
    let part = |(number, part): (usize, &[Sequence])| {
        let mut out = Vec::new();
        for (query, matches) in search(&queries, part, &settings).iter().enumerate() {
            for found in matches {
                parts::label(&mut out, query, found, text(31 * number, found).as_bytes()).unwrap();
            }
        }
        std::io::Cursor::new(out)
    };
    let mut merged = Vec::new();
    parts::merge(references.chunks(31).enumerate().map(part).collect(), 5, &mut merged).unwrap();
    let whole = search(&queries, &references, &settings).concat();
    assert_eq!(
        String::from_utf8(merged).unwrap(),
        whole.iter().map(|found| text(0, found)).collect::<String>()
    );

    let unlabelled = parts::merge(vec![&b""[..], b"q\tr\t99.0\n"], 5, Vec::new());
    assert!(matches!(unlabelled, Err(Error::NotAPart { part: 2, line: 1 })));
}

#[test]
fn an_identical_sequence_is_found_first_however_short_or_biased() {
    let queries = sequences(&[
        "W".into(),
        "PDLGAAQ".into(),
        "Q".repeat(90),
        "GPP".repeat(70),
        "XMKVX".into(),
    ]);
    let longer: Vec<_> = queries.iter().map(|query| format!("{query}{query}")).collect();
    let references = [sequences(&longer), queries.clone()].concat();
    for sensitivity in MODES {
        let settings = Settings { sensitivity, top: 1, evalue: 1e-30, ..Settings::default() };
        assert_eq!(listed(&search(&queries, &references, &settings).concat()), [5, 6, 7, 8, 9]);
    }
    let blank = sequences(&["", "XXXX"]);
    assert!(search(&blank, &blank, &Settings::default()).concat().is_empty());
    assert!(search(&queries, &[], &Settings::default()).concat().is_empty());
}

#[test]
fn a_shared_tract_is_no_match_and_hides_none() {
    let mut evolution = Evolution::new();
    for motif in ["Q", "RS", "PT", "GPP", "VPGVG", "YSPTSPS", "EEKKAEL", "PQPQLPYPQ"] {
        let (tract, domain) = (motif.repeat(100 / motif.len()), evolution.protein(70));
        let mut around = |middle: &str| evolution.protein(40) + middle + &evolution.protein(40);
        let queries = sequences(&[around(&tract) + &domain]);
        let references = sequences(&[
            around(&tract),
            around(&tract) + &domain,
            domain.clone() + &around(&tract),
        ]);
        for sensitivity in [Sensitivity::Sensitive, Sensitivity::Exhaustive] {
            let settings = Settings { sensitivity, evalue: 1e-5, ..Settings::default() };
            let mut found = listed(&search(&queries, &references, &settings)[0]);
            found.sort_unstable();
            assert_eq!(found, [1, 2], "{motif} {sensitivity}");
        }
    }
}

#[test]
fn each_region_of_a_query_gets_a_match_and_the_limits_apply_to_each() {
    let mut evolution = Evolution::new();
    let (a, b) = (evolution.protein(150), evolution.protein(90));
    let queries = sequences(&[format!("{a}{b}")]);
    let references = sequences(&[format!("{b}{a}"), evolution.relative(&a, 0.3)]);
    let regions = |settings: Settings| {
        let matches = search(&queries, &references, &settings).concat();
        Vec::from_iter(
            matches.into_iter().map(|found| (found.reference, found.region.query.start / 50)),
        )
    };
    assert_eq!(regions(Settings::default()), [(0, 0), (0, 3), (1, 0)]);
    assert_eq!(regions(Settings { top: 1, ..Settings::default() }), [(0, 0), (0, 3)]);
    assert_eq!(regions(Settings { coverage: 0.5, ..Settings::default() }), [(0, 0), (1, 0)]);
    assert_eq!(regions(Settings { identity: 0.9, ..Settings::default() }), [(0, 0), (0, 3)]);
}

#[test]
fn a_peptide_is_found_within_its_protein() {
    let protein = Evolution::new().protein(400);
    let peptides = sequences(&Vec::from_iter((0..380).step_by(7).map(|at| &protein[at..at + 12])));
    for sensitivity in MODES {
        let settings = Settings { sensitivity, ..Settings::default() };
        let matches = search(&peptides, &sequences(&[&protein]), &settings);
        assert!(matches.iter().all(|matches| matches.len() == 1), "{sensitivity}");
    }
}

#[test]
fn impossible_settings_are_refused() {
    let usual = Settings::default;
    for settings in [
        Settings { top: 0, ..usual() },
        Settings { evalue: f64::NAN, ..usual() },
        Settings { identity: 90.0, ..usual() },
        Settings { coverage: -0.1, ..usual() },
        Settings { database_size: Some(0), ..usual() },
    ] {
        assert!(matches!(
            Stream::<Sequence>::new(&[Sequence::default()], &settings),
            Err(Error::Setting { .. })
        ));
    }
}
