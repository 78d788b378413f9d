//! Labels, pairs, scores and ids, in the layouts that people and programs write.
#![cfg(all(feature = "fasta", feature = "matrix"))]

use protmetric_io::{
    Ids, fasta,
    labels::{self, GROUP, LABEL, NoLabels},
    pairs, profiles,
    scores::{self, Options, Unit},
};

const IDS: [&str; 3] = ["a", "b", "c"];

fn find(id: &str) -> Option<usize> {
    Ids::new(IDS).unwrap().find(id)
}

/// As in `x y -`, or the error.
fn labels_of(text: &str, ids: &[&str]) -> String {
    match labels::read(text.as_bytes(), ids, LABEL, None) {
        Ok(read) => {
            read.value.iter().map(|l| l.as_deref().unwrap_or("-")).collect::<Vec<_>>().join(" ")
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn every_spelling_joins_in_both_directions() {
    for spellings in [
        "P04637 sp|P04637|P53_HUMAN UniProtKB:P04637 UniRef90_P04637 P04637.4 P04637-2 >P04637 \
         gi|7|sp|P04637.4|P53_HUMAN AF-P04637-F1-model_v4.cif.gz P04637.pdb",
        "A0A023PXA5 tr|A0A023PXA5|X_YEAST A0A023PXA5:PRO_0000000001 UniRef100_A0A023PXA5",
        "NP_000537 NP_000537.3 NP_000537.2 ref|NP_000537.3| gi|120407068|ref|NP_000537.3|",
        "ENSP00000269305 ENSP00000269305.4",
        "AAB12345 gb|AAB12345.1|",
        "1abc_A 1abcA 1ABC:A 1abc-A pdb|1ABC|A 1abc.pdb_A 1abc-assembly1.cif.gz_A pdb1abc.ent_A 1abc",
        "mine_B mine.pdb_B",
        "S000001 SGD:S000001",
    ] {
        for indexed in spellings.split(' ') {
            let ids = Ids::new(["Q99999", indexed]).unwrap();
            spellings.split(' ').for_each(|id| assert_eq!(ids.find(id), Some(1), "{id} {indexed}"));
        }
    }
}

#[test]
fn the_closest_spelling_wins_and_lookalikes_stay_apart() {
    for [a, b] in [
        ["P04637-2", "P04637-3"],
        ["1abc_A", "1abc.pdb_B"],
        ["1abc_A", "1abc_a"],
        ["NKX2", "NKX2-1"],
        ["YDL022C", "YDL022C-A"],
        ["gene", "gene.1"],
        ["AT1G01010.1", "AT1G01010.2"],
        ["mouse:p53", "human:p53"],
        ["2004", "RGD:2004"],
        ["1234_5", "12345"],
    ] {
        assert_eq!(
            [Ids::new([a]).unwrap().find(b), Ids::new([b]).unwrap().find(a)],
            [None; 2],
            "{a}"
        );
    }
    let ids = ["sp|P04637-2|P53_HUMAN", "sp|P04637|P53_HUMAN", "NP_000537.2", "NP_000537.3"];
    let ids = Ids::new(ids).unwrap();
    let found = ["P04637-2", "P04637", "P53_HUMAN", "P04637-9", "ref|NP_000537.3|", "NP_000537"];
    assert_eq!(found.map(|id| ids.find(id)), [Some(0), Some(1), Some(1), Some(1), Some(3), None]);
    assert_eq!(["P04637-9", "P04637.1"].map(|id| ids.find_same(id)), [None, Some(1)]);
}

#[test]
fn labels_are_found_under_titles_and_beside_row_numbers() {
    for text in [
        "a x\nb y\n",
        "Families\n\nz,w\na,x\nb,y\nc,N/A\n",
        "Table S1. Protein families\nid,length,label\na,119,x\nb,140,y\n",
        "Table S1,,\nmade in May,by us,\nlength,Family,Entry\n119,x,a\n140,y,b\n",
        ",foo,bar\n0,a,x\n1,b,y\n",
        ",0,1\n4,a,x\n9,b,y\n",
        "1\ta\tx\n2\tb\ty\n",
        "\"id\" \"organism\" \"label\"\n\"3\" \"a\" \"E. coli\" \"x\"\n\"7\" \"b\" \"E. coli\" \"y\"\n",
        "length\tlabel\na\t119\tx\nb\t140\ty\n",
        "#id\torganism\tclass\na\tmouse\tx\nb\tman\ty\n",
        ",,id,label\n,,a,x\n,,id,label\n,,b,y\n",
        "id,label\na,x,a remark\nb,y,another\n",
        "a,x,1\nb,y,2\n",
    ] {
        assert_eq!(labels_of(text, &IDS), "x y -", "{text}");
    }
    assert_eq!(labels_of("1,x,119\n2,NA,140\n", &["2", "1"]), "NA x");
    assert_eq!(labels_of("a,x\u{a0}1\nb,x 1\n", &IDS), "x 1 x 1 -");
    assert_eq!(labels_of("cluster,member\na,a\na,b\n", &IDS), "a a -");
    let isoforms = ["P04637", "P04637-2", "P04637-3", "NP_000537.3"];
    assert_eq!(labels_of("P04637 x\nP04637-3 y\nNP_000537 z\n", &isoforms), "x x y z");
    assert_eq!(labels_of("P04637-3 y\nP04637 x\n", &isoforms[..2]), "x x");
    assert_eq!(labels_of("P04637-3 y\n", &isoforms), "- - y -");
    let both = &b"id,label,group\na,x,g\n"[..];
    assert_eq!(labels::read(both, &["a"], GROUP, None).unwrap().value, [Some("g".into())]);
}

#[test]
fn unclear_labels_are_refused_until_a_column_is_given() {
    for (text, cause) in [
        ("id,length,organism\na,119,mouse\n", "column 2 (length) or 3 (organism)"),
        ("a,119,x\nb,140,y\n", "head the right one `label`"),
        ("id,family,fold\na,x,y\n", "2 (family) or 3 (fold)"),
        ("id label\na RNA ligase\n", "one label or two columns"),
        ("a,x\na,y\n", "line 2: a is labelled both"),
        ("p,x\nq,y\n", "unknown ids: p, q"),
    ] {
        assert!(labels_of(text, &IDS).contains(cause), "{text}: {}", labels_of(text, &IDS));
    }
    for column in ["3", "Organism"] {
        let text = &b"id,length,organism\na,119,mouse\n"[..];
        let read = labels::read(text, &["a"], LABEL, Some(&column.parse().unwrap())).unwrap();
        assert_eq!(read.value, [Some("mouse".into())]);
    }
}

#[test]
fn a_description_is_no_label() {
    let read = |headers: [&str; 2]| {
        let text = headers.map(|header| format!(">{header}\nMKV\n")).concat();
        labels::from_headers(&fasta::read(text.as_bytes()).unwrap())
    };
    for headers in [
        [
            "sp|P1|A Serine protease 38 OS=Homo sapiens",
            "sp|P2|B Serine protease 29 OS=Homo sapiens",
        ],
        ["P1 50S ribosomal protein L1 OS=E. coli", "P2 50S ribosomal protein L2 OS=E. coli"],
        ["P1 Histone H3 OS=Homo sapiens", "P2 Histone H4 OS=Homo sapiens"],
        ["NP_000537.3 cellular tumor antigen p53 [Homo sapiens]", "XP_1.1 titin [Mus musculus]"],
        ["UniRef90_P1 Titin n=5 Tax=Mammalia", "UniRef90_P2 Titin n=2 Tax=Aves"],
        ["ENSP1.4 pep chromosome:GRCh38 gene_biotype:x", "ENSP2.1 pep scaffold:1 gene_biotype:x"],
        ["101m_A mol:protein length:154  MYOGLOBIN", "102l_A mol:protein length:165  T4 LYSOZYME"],
        ["k1_1 # 3 # 98 # 1 # ID=1_1", "k1_2 # 337 # 2799 # 1 # ID=1_2"],
        ["L_00001 Threonine synthase", "L_00002 hypothetical protein"],
    ] {
        assert!(matches!(read(headers), Err(NoLabels::Descriptions { .. })), "{headers:?}");
    }
    for headers in [
        ["sp|P1|A globin", "sp|P2|B kinase"],
        ["a globin some protein", "b kinase {Clam (Lucina pectinata)}"],
        ["sp|P1|A globin Myoglobin OS=Homo sapiens", "sp|P2|B globin Cytoglobin OS=Homo sapiens"],
    ] {
        assert_eq!(read(headers).unwrap()[0].as_deref(), Some("globin"));
    }
    assert_eq!(read(["a", "b"]), Err(NoLabels::OnlyIds));
}

#[test]
fn pairs_and_ids_are_in_the_columns_that_hold_known_ids() {
    let read = |text: &str| pairs::read(text.as_bytes(), None, [&find, &find]);
    for text in [
        "a b\nb c\n",
        "Pairs\na,b\nb,c\n",
        "Table 2. Pairs\n,x,y\n0,a,b\n1,b,c\n",
        "\"V1\" \"V2\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n",
        "score;first;kind;second\n0,5;a;k;b\n0,2;b;k;c\n",
        "y,x,\nb,a,0\nc,b,1\n",
        "best,target,query\nc,b,a\na,c,b\n",
    ] {
        let read = read(text).unwrap();
        assert_eq!((read.value, read.unknown.len()), (vec![(0, 1), (1, 2)], 0), "{text}");
    }
    assert_eq!(read(&("k a b\n".repeat(4) + "c a b")).unwrap().value, [(0, 1); 5]);
    assert!(read("a b c\n").unwrap_err().to_string().contains("first ids could be in column 1"));
    let given = ["3", "1"].map(|column| column.parse().unwrap());
    assert_eq!(pairs::read(&b"a b c"[..], Some(&given), [&find, &find]).unwrap().value, [(2, 0)]);

    let ids = |text: &str, is_known: fn(&str) -> bool| {
        pairs::read_ids(text.as_bytes(), is_known).unwrap()
    };
    assert_eq!(ids("Hits of May\nrank,id\n5,b\n2,z\n", |id| find(id).is_some()), ["b", "z"]);
    assert_eq!(ids(",id\n0,b\n1,z\n", |_| false), ["id", "b", "z"]);
    assert_eq!(ids("query\nb\n", |_| false), ["query", "b"]);
    assert_eq!(ids("1 x\n2 y\n", |_| false), ["1", "2"]);
    assert_eq!(ids("b gene\nz other\n", |_| false), ["b", "z"]);

    let text = &b",id,9606,4932\n0,z,1,0\n1,a,false,2\n"[..];
    let read = profiles::read(text, |id| find(id).is_some()).unwrap().value;
    assert_eq!(read, [("z".into(), vec![true, false]), ("a".into(), vec![false, true])]);
}

/// Two hits as a search writes them, with `end` making each row's last columns of E-value and bits.
fn hits(end: fn(&str, u32) -> String) -> String {
    let row =
        |(y, e, bits)| format!("a\t{y}\t50.0\t100\t50\t0\t1\t100\t1\t100\t{}\n", end(e, bits));
    [("b", "1e-80", 300), ("c", "5.0", 20)].map(row).concat()
}

fn read_scores(
    text: &str,
    column: Option<&str>,
    are_distances: bool,
) -> Result<scores::Scores, String> {
    let mut options = Options::default();
    (options.column, options.are_distances) = (column.map(|c| c.parse().unwrap()), are_distances);
    scores::read(text.as_bytes(), &options, find).map(|read| read.value).map_err(|e| e.to_string())
}

#[test]
fn the_score_is_the_one_that_the_header_or_the_layout_gives() {
    let blast = hits(|e, bits| format!("{e}\t{bits}"));
    let server = hits(|e, bits| format!("1.000\t{e}\t{bits}\t99\t99\tAA\tAA\t1.0,2.0,3.0\tAA"));
    for (text, unit) in [
        (blast.clone(), Unit::Bits),
        (blast.replace('\t', ","), Unit::Bits),
        (format!("{blast}\nSearch has CONVERGED!\n{blast}\nSearch has CONVERGED!\n"), Unit::Bits),
        (hits(|e, bits| format!("{e}\t{bits}\t99\t99")), Unit::Bits),
        (server.replace("a\tb", "a.pdb\tb Some protein"), Unit::Bits),
        (server.replace("1e-80", "2.0"), Unit::Bits),
        ("# Fields: query id, subject id, score, evalue, bit score\n# 2 hits found\na\tb\t700\t0\t300\na\tc\t40\t5\t20".into(), Unit::Bits),
        ("qseqid\tsseqid\tbitscore\tevalue\na\tb\t300\t0\na\tc\t20\t5".into(), Unit::Bits),
        ("Run 7\nquery\ttarget\tlength\tscore\na\tb\t102\t300\nc\ta\t103\t20".into(), Unit::Other),
        (",p,q,r\n0,a,b,300\n1,a,c,20".into(), Unit::Other),
        ("x,y,score\nb,a,300,1\nc,a,20,2".into(), Unit::Other),
        ("a b local 300\na c local 20".into(), Unit::Other),
        ("My scores\n,b,c\na,300,20".into(), Unit::Other),
    ] {
        let scores = read_scores(&text, None, false).unwrap_or_else(|error| panic!("{text}: {error}"));
        let pairs: Vec<_> = scores.pairs().collect();
        assert_eq!((scores.unit(), pairs), (unit, vec![((0, 1), 300.0), ((0, 2), 20.0)]), "{text}");
    }
}

#[test]
fn scores_never_run_the_wrong_way() {
    use protmetric_pairwise::{Scorer, Sense};

    let blast = hits(|e, bits| format!("{e}\t{bits}"));
    for (text, column, flag) in [
        (&*blast, Some("11"), false),
        (&blast, Some("evalue"), true),
        ("x,y,pident,E-value\na,b,50,1e-80\na,c,20,5", None, false),
        ("a b 1e-80\na c 5", None, true),
    ] {
        let scores = read_scores(text, column, flag).unwrap();
        let scorer = scores.scorer(3);
        assert_eq!((scorer.sense(), scorer.score(1, 0)), (Sense::Distance, 1e-80), "{text}");
    }
    for (text, flag, cause) in [
        (&*blast, true, "a large score means alike here, since they are in column 12"),
        ("a b 1e-80\na c 5", false, "E-values"),
        ("a a 400\na b 30\na c 20", true, "less like themselves"),
        ("a b 1e-80 300\na c 5 20", false, "could be in column 3"),
        (&hits(|e, bits| format!("{bits}\t{e}")), false, "could be in column 3"),
        (&hits(|e, bits| format!("99\t99\t{e}\t{bits}")), false, "could be in column 3"),
        ("x y score\na b >616\na c 20", false, "line 2, column 3"),
        ("a b n/a\na c 20", false, "line 1, column 3"),
    ] {
        let error = read_scores(text, None, flag).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn any_jumble_of_cells_is_read_or_refused() {
    let pieces = "a|b|c|id|label|x|y|score|0|1|2|-1|1e-30|NA|\t|\t|\t|,|;| |\n|\n|\n|\"|#|é|# Fields:|1abc.pdb_";
    let (pieces, mut state) = (Vec::from_iter(pieces.split('|')), 1_u64);
    let mut piece = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        pieces[(state >> 33) as usize % pieces.len()]
    };
    let ids = Ids::new(IDS).unwrap();
    let find = |id: &str| ids.find(id);
    for length in (1..30).cycle().take(3000) {
        let text: String = (0..length).map(&mut piece).collect();
        let (bytes, is_known) = (text.as_bytes(), |id: &str| find(id).is_some());
        let _ = (profiles::read(bytes, is_known), pairs::read_ids(bytes, is_known));
        assert!(
            labels::read(bytes, &IDS, LABEL, None).ok().is_none_or(|read| read.value.len() == 3)
        );
        assert!(
            pairs::read(bytes, None, [&find, &find]).ok().is_none_or(|read| !read.value.is_empty())
        );
        assert!(
            scores::read(bytes, &Options::default(), find)
                .ok()
                .is_none_or(|read| !read.value.related().is_nan())
        );
    }
}
