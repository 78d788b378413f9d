//! Building, files and searches, through the public interface.

use protmetric_alphabet::Sequence;
use protmetric_io::fasta::Record;
use protmetric_pairwise::Run;
use protmetric_profile::{Alignment, Error, Format, Iteration, Members, Profile, Search, Settings};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

/// Made by HMMER 3.3.2's `hmmbuild` from `WALKER`.
const HMMER: &str = include_str!("walker.hmm");
const WALKER: &str = ">a\nKLVVVGAGGVGKSALTIQ\n>b\nKCVVVG-GAVGKTCLLIS\n>c\nKLLLIGDSGVGKSCLLLR\n";

struct Evolution(ChaCha8Rng);

impl Evolution {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn random(&mut self, length: usize) -> Vec<u8> {
        let urn = b"AAAACDDDEEEFFGGGGHIIIKKKLLLLLMNNPPQQRRRSSSTTTVVVWYY";
        (0..length).map(|_| *urn.choose(&mut self.0).unwrap()).collect()
    }

    fn mutant(&mut self, parent: &[u8], rate: f64) -> Vec<u8> {
        let others = self.random(parent.len()).into_iter();
        parent
            .iter()
            .zip(others)
            .map(|(&own, other)| if self.0.random_bool(rate) { other } else { own })
            .collect()
    }
}

fn records(sequences: impl IntoIterator<Item = Vec<u8>>) -> Vec<Record> {
    let record = |(at, letters): (usize, _)| Record {
        id: format!("p{at}"),
        sequence: Sequence::new(letters).unwrap(),
        ..Record::default()
    };
    sequences.into_iter().enumerate().map(record).collect()
}

fn aligned(text: &str) -> Alignment {
    match Members::read(text.as_bytes()).unwrap() {
        Members::Aligned(mut all) => all.remove(0),
        other => panic!("{other:?}"),
    }
}

fn written(alignment: &Alignment, format: Format) -> String {
    let mut text = Vec::new();
    alignment.write(format, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// A profile of `count` descendants of a domain of 80 residues, and that domain.
fn family(evolution: &mut Evolution, count: usize) -> (Profile, Vec<u8>) {
    let ancestor = evolution.random(80);
    let members = records((0..count).map(|_| evolution.mutant(&ancestor, 0.4)));
    (Profile::new("a family", &Alignment::new(&members, Run::new()).unwrap()), ancestor)
}

#[test]
fn hmmer_s_profile_gives_hmmer_s_scores() {
    let profile = Profile::read(HMMER.as_bytes()).unwrap().remove(0);
    let proteins =
        records(["MAAIRKKLVIVGDGACGKTCLLIVFSKDQFPEVYVPTKILLXGDSGVGKTSLMNQYVNKKF".into()]);
    let hit = profile.search(&proteins, &Settings::default(), Run::new()).unwrap().remove(0);
    let domains: Vec<_> =
        hit.domains.iter().map(|x| format!("{:?} {:.1}", x.residues, x.bits)).collect();
    assert_eq!(
        format!("{:.1} {:.1e} {domains:?}", hit.bits, hit.evalue),
        r#"45.5 2.7e-16 ["6..24 27.1", "37..55 19.8"]"#
    );
}

#[test]
fn files_hold_several_profiles_and_keep_their_cutoffs() {
    let pfam = HMMER.replace("STATS LOCAL MSV", "ACC   PF1.2\nGA    25.00 20.50;\nSTATS LOCAL MSV");
    let both = Profile::read(format!("{pfam}\n{HMMER}").replace('\n', "\r\n").as_bytes()).unwrap();
    assert_eq!((both.len(), both[0].accession(), both[1].states()), (2, Some("PF1.2"), 18));
    let mut text = Vec::new();
    both.iter().for_each(|profile| profile.write(&mut text).unwrap());
    assert_eq!(Profile::read(&text[..]).unwrap(), both);

    let mut settings = Settings::default();
    settings.gathering = true;
    let proteins = records(["KLVVVGAGGVGKSALTIQ".into(), "VGAGGVGK".into()]);
    assert_eq!(both[0].search(&proteins, &Settings::default(), Run::new()).unwrap().len(), 2);
    assert_eq!(both[0].search(&proteins, &settings, Run::new()).unwrap().len(), 1);
    assert!(matches!(Search::<Record>::new(&both, &settings), Err(Error::NoGathering(_))));
}

#[test]
fn a_bad_file_s_fault_is_named() {
    for (old, new, cause) in [
        (HMMER, "\n", "the file is empty"),
        (HMMER, WALKER, "line 1: \">a\" does not start a profile"),
        ("HMMER3/f", "HMMER2.0", "HMMER2's format"),
        ("amino", "DNA", "the profile walker is for DNA"),
        ("LENG  18", "LENG  19", "expected state 19 of 19"),
        ("LENG  18", "LENG  17", "expected // after the last state"),
        ("LENG  18", "LENG  0", "a LENG line"),
        ("NAME", "MANE", "a NAME line"),
        ("0.00000        *", "0.00000      nan", "found \"nan\""),
        ("0.00000        *", "0.00000  0.00000", "add up to 2.000"),
        ("//", "", "cut off"),
    ] {
        let message = Profile::read(HMMER.replace(old, new).as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_finite_scores() {
    let (mut random, proteins) = (Evolution::new(5).0, records(["KLVVVGAGGVGKSAL*TIQ".into()]));
    for original in
        [HMMER, WALKER, "# STOCKHOLM 1.0\na MK.LW\nb MKv-W\n#=GC RF xx.xx\n//\n"].repeat(300)
    {
        let mut bytes = original.as_bytes().to_vec();
        for _ in 0..2 {
            let at = random.random_range(0..bytes.len());
            bytes[at] = *b"09*-. \nex>/\xff".choose(&mut random).unwrap();
        }
        for profile in Profile::read(&bytes[..]).unwrap_or_default() {
            assert!(profile.scores(&proteins).unwrap()[0].is_finite());
        }
        if let Ok(Members::Aligned(families)) = Members::read(&bytes[..]) {
            assert!(families[0].logo().concat().iter().all(|letter| letter.1.is_finite()));
        }
    }
}

#[test]
fn our_calibration_agrees_with_hmmer_s() {
    let bare: String =
        HMMER.split_inclusive('\n').filter(|line| !line.starts_with("STATS")).collect();
    let mut text = Vec::new();
    Profile::read(bare.as_bytes()).unwrap()[0].write(&mut text).unwrap();
    let numbers = |text: &str| -> Vec<f64> {
        let lines = text.lines().filter(|line| line.starts_with("STATS"));
        lines
            .flat_map(|line| line.split_whitespace().filter_map(|word| word.parse().ok()))
            .collect()
    };
    let (ours, theirs) = (numbers(str::from_utf8(&text).unwrap()), numbers(HMMER));
    assert_eq!(ours.len(), 6);
    for ((ours, theirs), slack) in ours.iter().zip(&theirs).zip([0.6, 0.001].repeat(3)) {
        assert!((ours - theirs).abs() < slack, "{ours} for {theirs}");
    }
}

#[test]
fn every_format_gives_the_same_alignment() {
    let alignment = aligned(">a\nmMKVLEW\n>b\nMK-LggEW\n>c\nMRVLDW\n>ss_pred\nCCHHHC\n");
    assert_eq!(written(&alignment, Format::Fasta), ">a\nmMKVL--EW\n>b\n-MK-LggEW\n>c\n-MRVL--DW\n");
    for format in [Format::A3m, Format::Stockholm] {
        assert_eq!(aligned(&written(&alignment, format)), alignment);
    }
    let walker = aligned(WALKER);
    let blocks = "# STOCKHOLM 1.0\na KLVVVGAGG\nb KCVVVG.GA\nc KLLLIGDSG\n\na VGKSALTIQ\nb VGKTCLLIS\nc VGKSCLLLR\n//\n";
    for twin in [blocks, &WALKER.to_lowercase(), &WALKER.replace('\n', "\r\n\n")] {
        assert_eq!(aligned(twin), walker);
    }

    let read = |text: &str| Members::read(text.as_bytes());
    assert!(matches!(read(">a\nMKVL*\n>b\nMKVLE\n"), Ok(Members::Unaligned(_))));
    assert!(matches!(read(">a\nMK-VL\n>b\nMKV\n"), Ok(Members::Ragged(_))));
    assert!(matches!(read(&blocks.replace("//", "")), Err(Error::CutOff)));
    assert!(matches!(read(&blocks.replace("LLR", "")), Err(Error::Ragged { .. })));
    assert!(matches!(read(">a\nACGTTGCA-ACGTA\n>b\nACGTTGCATACGTA\n"), Err(Error::Dna)));
    assert!(matches!(read(">a\nXX-\n>b\nX-X\n"), Err(Error::NoMembers)));
    assert!(matches!(Alignment::new(&[], Run::new()), Err(Error::NoMembers)));
}

#[test]
fn copies_of_a_member_do_not_take_over_the_logo() {
    let logo = aligned(&(">a\nWAAAAK-\n".repeat(30) + ">b\nWCDEFR-\n")).logo();
    assert!(logo[0].len() == 1 && (logo[0][0].1 - 20_f64.log2()).abs() < 1e-4);
    let [('K', lysine), ('R', arginine)] = logo[5][..] else { panic!("{logo:?}") };
    assert!(lysine < 2.0 * arginine);
}

#[test]
fn domains_are_found_where_they_were_planted_in_any_batches() {
    let mut evolution = Evolution::new(1);
    for count in [1, 6, 230] {
        let (profile, ancestor) = family(&mut evolution, count);
        let mut proteins: Vec<_> = (0..300).map(|length| evolution.random(length)).collect();
        let [first, second] = [0.1, 0.2].map(|rate| evolution.mutant(&ancestor, rate));
        proteins[7] = [evolution.random(50), first, evolution.random(100), second].concat();
        proteins[8] = vec![ancestor[0]; 100_000];
        let proteins = records(proteins);
        let hits = profile.search(&proteins, &Settings::default(), Run::new()).unwrap();
        assert_eq!((profile.name(), hits.len(), hits[0].domains.len()), ("a_family", 1, 2));
        for (domain, start) in hits[0].domains.iter().zip([50, 230]) {
            assert!(
                domain.residues.start.abs_diff(start) < 8
                    && domain.residues.end.abs_diff(start + 80) < 8
            );
        }

        let mut search = Search::new(std::slice::from_ref(&profile), &Settings::default()).unwrap();
        proteins
            .chunks(5)
            .for_each(|batch| search.push(&Vec::from_iter(batch), Run::new()).unwrap());
        assert_eq!(search.finish(), hits);
    }
}

#[test]
fn e_values_are_up_to_two_bits_cautious_on_random_sequences() {
    let mut evolution = Evolution::new(2);
    let (profile, _) = family(&mut evolution, 6);
    let proteins = records((0..4000).map(|at| evolution.random(100 + at % 300)));
    let mut settings = Settings::default();
    (settings.evalue, settings.exhaustive) = (100.0, true);
    let hits = profile.search(&proteins, &settings, Run::new()).unwrap().len();
    assert!((10..=50).contains(&hits), "{hits}");
}

#[test]
fn a_repeat_s_pattern_alone_is_not_significant() {
    let mut evolution = Evolution::new(4);
    let coil = |evolution: &mut Evolution| {
        let pairs = evolution.random(210).into_iter().zip(b"LxxLxEK".iter().cycle());
        Vec::from_iter(pairs.map(|(any, &fixed)| if fixed == b'x' { any } else { fixed }))
    };
    let ancestor = coil(&mut evolution);
    let members = records((0..6).map(|_| evolution.mutant(&ancestor, 0.15)));
    let profile = Profile::new("coil", &Alignment::new(&members[1..], Run::new()).unwrap());
    let decoys = records((0..20).map(|_| coil(&mut evolution).into_iter().rev().collect()));
    let hits = |proteins| profile.search(proteins, &Settings::default(), Run::new()).unwrap().len();
    assert!(profile.scores(&decoys).unwrap().iter().any(|&bits| bits > 15.0));
    assert_eq!((hits(&members[..1]), hits(&decoys)), (1, 0));
}

#[test]
fn iteration_reaches_remote_relatives_and_takes_only_their_domains() {
    let mut evolution = Evolution::new(3);
    let mut line = vec![evolution.random(120)];
    (0..11).for_each(|at| line.push(evolution.mutant(&line[at], 0.2)));
    line[1].insert(60, b'*');
    let passenger = evolution.random(150);
    let mut database: Vec<_> = line[1..11].iter().map(|x| [&x[..], &passenger].concat()).collect();
    database.extend((0..200).map(|_| evolution.random(200)).chain([passenger]));

    let (database, remote) = (records(database), records([line[11].clone()]));
    let mut alignment = Alignment::new(&records([line[0].clone()]), Run::new()).unwrap();
    let bits = |alignment: &Alignment| Profile::new("", alignment).scores(&remote).unwrap()[0];
    assert!(bits(&alignment) < 10.0);
    let rounds = alignment.add_homologues(&database, &Iteration::default(), Run::new()).unwrap();
    assert!(rounds.homologues[0] < 10 && rounds.homologues.last() == Some(&10), "{rounds:?}");
    assert!(bits(&alignment) > 30.0 && alignment.states() == 120);
    assert!(alignment.homologues(99).iter().all(|x| x.sequence.len() < 130));
    assert!(alignment.homologues(1)[0].id.starts_with("p9/"));
}

#[test]
fn fisher_scores_point_to_what_a_sequence_has_in_excess() {
    let profile = Profile::new("walker", &aligned(WALKER));
    let sequences = records(["KLVVVGAGGVGKSALTIQ".into(), "KLVVVGAGGVGPSALTIQ".into(), vec![]]);
    let vectors = profile.fisher_scores(&sequences).unwrap();
    let proline = 11 * 9 + 8;
    assert!(vectors.iter().all(|vector| vector.len() == 18 * 9));
    assert!(vectors[0][proline] < 0.0 && vectors[1][proline] > 3.0 && vectors[2][proline] == 0.0);
}
