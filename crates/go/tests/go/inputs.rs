//! Ontologies and annotations as users bring them.

use protmetric_go::{
    Annotations, Aspect, Domain, Error, Evidence, EvidenceFilter, Format, Key, Ontology, Resolved,
};

const OBO: &str = r#"format-version: 1.2
default-namespace: function
synonymtypedef: "broken

[Term]
id: GO:0000001
name: root

[Term]
id: GO:0000002 ! a comment
name: one\, two {source="x"} ! a comment
def: "no end [
xref
alt_id: GO:0000020
alt_id: GO:0000003
is_a: GO:0000001 {is_inferred="true"} ! root
is_a: GO:0000001
relationship: part_of GO:0000001
relationship: has_part GO:0000003

! A comment line
[Term]
id: GO:0000003
relationship: part_of GO:0000002
relationship: part_of GO:0000010
is_a: GO:0000777

[Typedef]
id: part_of
is_a: overlaps

[Term]
id: GO:0000003
name: three

[Term]
id: GO:0000010
namespace: process

[Term]
id: GO:0000011
namespace: process
is_a: GO:0000010

[Term]
id: GO:0000030
is_obsolete: true
replaced_by: GO:0000031

[Term]
id: GO:0000031
is_obsolete: true
replaced_by: GO:0000020
replaced_by: GO:0000011
replaced_by: GO:0000030

[Term]
id: GO:0000040
is_obsolete: true
consider: GO:0000002
"#;

fn ontology() -> Ontology {
    Ontology::read(OBO.as_bytes()).unwrap()
}

fn read(text: impl AsRef<[u8]>) -> Result<Annotations, Error> {
    Annotations::read(text.as_ref(), &ontology())
}

/// As in `a:2,3 b:`.
fn summary(annotations: &Annotations) -> String {
    let number = |&term| annotations.ontology().id(term)[3..].trim_start_matches('0');
    let entities = annotations.entities().iter().map(|entity| {
        format!(
            "{}:{}",
            entity.id(),
            entity.terms().iter().map(number).collect::<Vec<_>>().join(",")
        )
    });
    entities.collect::<Vec<_>>().join(" ")
}

fn gaf(id: &str, qualifier: &str, term: u32, evidence: &str) -> String {
    let rest = "F\t5\" end\t\tprotein\ttaxon:9606\t20200101\tUniProt";
    format!(
        "UniProtKB\t{id}\tGENE{}\t{qualifier}\tGO:{term:07}\tPMID:1\t{evidence}\t\t{rest}\n",
        id.len()
    )
}

#[test]
fn an_untidy_ontology_is_read() {
    let ontology = ontology();
    let [root, two, three] =
        ["GO:0000001", "GO:0000002", "GO:0000003"].map(|id| ontology.term(id).unwrap());
    assert_eq!([ontology.name(two), ontology.name(three)], ["one, two", "three"]);
    assert_eq!(ontology.namespace(two), "function");
    assert!(ontology.parents(two).eq([root]) && ontology.parents(three).eq([two]));
    assert_eq!(ontology.resolve("GO:0000003"), Resolved::Current(three));
    assert_eq!(ontology.resolve("GO:0000020"), Resolved::Alternative(&[two]));
    let o = ontology.omitted();
    let counts = [
        o.obsolete_terms,
        o.repeated_stanzas,
        o.other_relations,
        o.crossing_edges,
        o.dangling_edges,
    ];
    assert_eq!(counts, [3, 1, 1, 1, 1]);
    assert_eq!(Ontology::read(OBO.replace('\n', "\r\n").as_bytes()).unwrap(), ontology);
}

#[test]
fn relations_are_chosen_and_cycles_named() {
    let with = |relations: &[&str]| Ontology::read_with(OBO.as_bytes(), relations);
    let is_a = with(&["is_a"]).unwrap();
    assert_eq!(is_a.parents(is_a.term("GO:0000003").unwrap()).len(), 0);
    let cycle = with(&["part_of", "has_part"]).unwrap_err().to_string();
    assert!(cycle.contains("GO:0000002 → GO:0000003 → GO:0000002"), "{cycle}");
    assert!(matches!(with(&["regulates"]), Err(Error::UnknownRelation { .. })));
}

#[test]
fn a_deep_ontology_needs_no_recursion() {
    let obo: String =
        (0..50_000).map(|n| format!("[Term]\nid: X:{n}\nis_a: X:{}\n", n + 1)).collect();
    let ontology = Ontology::read(obo.as_bytes()).unwrap();
    assert_eq!(ontology.subgraph([ontology.term("X:0").unwrap()]).len(), 50_000);
}

#[test]
fn what_is_no_ontology_says_so() {
    assert!(matches!(Ontology::read(&b"\n"[..]), Err(Error::Empty)));
    assert!(matches!(Ontology::read(&b">P1\nMKV\n"[..]), Err(Error::NotObo)));
    assert!(matches!(Ontology::read(&b"[Term]\nname: x\n"[..]), Err(Error::Line { line: 1, .. })));
    assert!(matches!(Ontology::read(&b"[Term]\nid: \xff\n"[..]), Err(Error::Line { line: 2, .. })));
    assert!(Ontology::read(&b"[Term]\nid: X:1\nname: \xff\n"[..]).is_ok());
}

#[test]
fn every_annotation_is_accounted_for() {
    let rows = [
        gaf("a", "contributes_to", 20, "IDA"),
        gaf("b", "", 30, "IEA"),
        gaf("a", "enables", 3, "IEA"),
        gaf("cc", "NOT|enables", 2, "IDA"),
        gaf("cc", "", 2, "ND"),
        gaf("cc", "", 1, "IDA"),
        gaf("cc", "", 40, "IDA"),
        gaf("cc", "", 99, "IDA"),
    ]
    .concat();
    for header in
        ["", "!gaf-version: 2.0\n", "\u{feff}!gaf-version: 2.2\n\nDB\tDB Object ID\tSymbol\n"]
    {
        let annotations = read(format!("{header}{rows}")).unwrap();
        assert_eq!(summary(&annotations), "a:2,3 b:2,11 cc:");
        assert_eq!(annotations.entities()[2].denied(), [ontology().term("GO:0000002").unwrap()]);
        let r = annotations.report();
        assert_eq!([r.read, r.kept, r.negated, r.no_data, r.roots], [8, 3, 1, 1, 1]);
        assert_eq!(
            [&r.alternative, &r.replaced, &r.obsolete, &r.unknown].map(|t| t.total()),
            [1; 4]
        );
        assert!(r.to_string().contains("no usable term: 1 (cc)"));
        let found = ["GENE2", "GENE1", "UniProtKB:b"].map(|name| annotations.position(name));
        assert_eq!(found, [Some(2), None, Some(1)]);
    }

    let builder = || Annotations::builder(&ontology());
    let under =
        |builder: protmetric_go::Builder| summary(&builder.read(rows.as_bytes()).unwrap().finish());
    assert_eq!(under(builder().key(Key::Symbol)), "GENE1:2,11,3 GENE2:");
    assert_eq!(
        under(builder().evidence(EvidenceFilter::Only(Evidence::experimental()))),
        "a:2 b: cc:"
    );
    assert_eq!(under(builder().aspect(&Aspect::from("process")).unwrap()), "a: b:11 cc:");
    assert!(matches!(builder().aspect(&Aspect::from("F")), Err(Error::UnknownNamespace { .. })));
}

#[test]
fn both_versions_of_gpad_agree() {
    let rows = [
        ("", "enables", 2, 314),
        ("NOT", "enables", 3, 314),
        ("", "enables", 11, 307),
        ("", "enables", 3, 501),
    ];
    let tail = |term, eco| format!("GO:{term:07}\tPMID:1\tECO:{eco:07}\t\t\t20200101\tMGI\t\t\n");
    let one =
        rows.map(|(not, how, t, eco)| format!("MGI\tMGI:88039\t{not}|{how}\t{}", tail(t, eco)));
    let two =
        rows.map(|(not, _, t, eco)| format!("MGI:MGI:88039\t{not}\tRO:0002327\t{}", tail(t, eco)));
    for text in [one.concat(), two.concat()] {
        let curated = EvidenceFilter::Except(vec![Evidence::ELECTRONIC]);
        let annotations = Annotations::builder(&ontology())
            .evidence(curated)
            .read(text.as_bytes())
            .unwrap()
            .finish();
        assert_eq!(summary(&annotations), "MGI:88039:2");
        assert_eq!(annotations.position("MGI:MGI:88039"), Some(0));
    }
}

#[test]
fn interproscan_gives_proteins_families_and_instances() {
    let text = "a\tmd5\t9\tPfam\tPF1\t\t2\t4\t-\tT\t01-01-2020\n\
                a\tmd5\t9\tPfam\tPF2\tx\t5\t9\t1e-9\tT\t01-01-2020\tIPR1\tx\tGO:0000002(InterPro,PANTHER)|GO:0000011(InterPro)\t-\n\
                b\tmd5\t9\tPfam\tPF1\tx\t1\t3\t1e-9\tT\t01-01-2020\tIPR2\tx\tGO:0000003\n\
                c\tmd5\t9\tCDD\tcd1\t-\t1\t3\t1e-9\tT\t01-01-2020\t-\t-\t-\t-\n";
    let (proteins, domains) = (read(text).unwrap(), Domain::read(text.as_bytes()).unwrap());
    assert_eq!(summary(&proteins), "a:2,11 b:3 c:");
    let members = domains.iter().map(|domain| (&*domain.protein, &*domain.signature));
    let families = proteins.pool(members.chain([("z", "PF2")]));
    assert_eq!(summary(&families), "PF1:2,11,3 PF2:2,11 cd1:");
    assert_eq!(families.report().missing_members, ["z"]);
    assert_eq!(domains[1].cut(b"ABCDEFGHI").unwrap(), b"EFGHI");
    assert!(matches!(domains[0].cut(b"ABCDE"), Err(Error::SequenceLength { .. })));
    let beyond = text.replace("x\t5\t9", "x\t5\t10");
    assert!(matches!(Domain::read(beyond.as_bytes()), Err(Error::Line { line: 2, .. })));
}

#[test]
fn other_formats_and_tables_agree() {
    let eggnog = "a\t1.x\t0.0\t87.0\tCOG1@1\t2|B\tL\tsee GO:0000011\tdnaA\tGO:0000002,GO:0000003\t-\n\
                  b\t1.y\t1e-9\t80\t-\t-\t-\t-\t-\tGO:0000011\t-\n## 2 queries\n";
    for text in [
        eggnog,
        "#query_name\tseed\tevalue\tscore\tname\tGO_terms\na\t1.x\t0\t8\tx\tGO:0000002,GO:0000003\t\t\t\t\nb\t1.x\t0\t8\t\tGO:0000011\t\t\t\t\n",
        "!date\nPfam:a x > GO:a; b ; GO:0000002\nPfam:a x > GO:c ; GO:0000003\nPfam:b y > GO:d ; GO:0000011",
        "a\tGO:0000002\nb\tGO:0000011\na\tGO:0000003\n",
        "My genes\n\nid,terms\n a , \"GO:0000002, GO:0000003\"\n# note\nb,go:0000011\n",
        "id;terms\na;GO:0000002;GO:0000003\nb;GO_0000011\n",
        "a GO:0000002,GO:0000003\nb GO:0000011\n",
        "term\tgene\nGO:0000002\ta\nGO:0000003\ta\nGO:0000011\tb\n",
        "id\tgo_id\twith\tGO more\na\tGO:0000002\tGO:0000011\tGO:0000003\nb\tGO:0000011\n",
        "\"protein\"\t\"go_id\"\n\"1\"\ta\tGO:0000002\n\"5\"\ta\tGO:0000003\n\"6\"\tb\tGO:0000011\n",
        "\"protein\" \"go_id\"\n\"a1\" \"a\" GO:0000002\n\"a2\" \"a\" GO:0000003\n\"b\" \"b\" GO:0000011\n",
        "\"id\",\"terms\"\n\"a\",GO:0000002,GO:0000003\n\"b\",GO:0000011\n",
        "id,Protein names,Gene Names,go\na,NOT protein,X|NOT,GO:0000002;GO:0000003\nb,,NOT Y,GO:0000011\n",
        "a,GO:0000002,NOT a known kinase\na,GO:0000003\nb,GO:0000011\nb,GO:0000002,NOT enables\n",
        "go_id,go_name,protein\nGO:0000002,two,a\nGO:0000003,three,a\nGO:0000011,x,b\n",
        "GO:0000002,the second,a\nGO:0000003,the third,a\nGO:0000011,other,b\n",
        "id,protein,go\n1,a,GO:0000002\n2,a,GO:0000003\n3,b,GO:0000011\n",
        "GENE PRODUCT DB\tGENE PRODUCT ID\tQUALIFIER\tGO TERM\tWITH/FROM\nUniProtKB\ta\tenables\tGO:0000002\tGO:0000011\n\
         UniProtKB\ta\t\tGO:0000003\nComplexPortal\tb\t\tGO:0000011\nComplexPortal\tb\tNOT|enables\tGO:0000002\n",
        "#tax_id\tGeneID\tGO_ID\n9606\ta\tGO:0000002\n9606\ta\tGO:0000003\n10090\tb\tGO:0000011\n",
        "! made in May\nid,go,mass\na,GO:0000002,nd\na,GO:0000003,12\nb,GO:0000011,14\n",
        ",gene,term\n0,a,GO:0000002\n1,a,GO:0000003\n2,b,GO:0000011\n",
        "Entry\tGene Ontology\na\ttwo [GO:0000002]; not three [GO:0000003]\nb\tx [GO:0000011]\n",
        "a\t\tGO:0000002\tIDA\na\t\tGO:0000003\nb\t\tGO:0000011\nb\tNOT\tGO:0000002\nb\t\tGO:0000003\tND\n",
    ] {
        assert_eq!(summary(&read(text).unwrap()), "a:2,3 b:11", "{text}");
    }
    let gaps = read("id\tterms\nz\t-\na\tGO:0000002\ny\nx\t5515\n").unwrap();
    assert_eq!(gaps.report().unannotated, ["z", "y", "x"]);
    assert_eq!(gaps.report().unknown.iter().collect::<Vec<_>>(), [("5515", 1)]);
    assert_eq!("EggNog".parse::<Format>().unwrap().to_string(), "eggnog");
}

#[test]
fn eggnog_is_read_with_24_columns() {
    let row = "a\t1.x\t0.0\t87.0\tCOG1@1\tn\tL\td\tb\tL\td\tdnaA\tGO:0000002,GO:0000003".to_owned()
        + &"\t-".repeat(11);
    let header = "#query_name\tseed_eggNOG_ortholog\tseed_ortholog_evalue\tseed_ortholog_score\teggNOG OGs\t\
                  narr_og_name\tnarr_og_cat\tnarr_og_desc\tbest_og_name\tbest_og_cat\tbest_og_desc\tPreferred_name\tGOs\n";
    for header in [header, ""] {
        let annotations = read(format!("{header}{row}")).unwrap();
        assert_eq!((&*summary(&annotations), annotations.position("dnaA")), ("a:2,3", Some(0)));
    }
}

#[test]
fn symbols_and_synonyms_join_when_one_entity_has_them() {
    let uniprot = "Entry\tReviewed\tEntry Name\tGene Names\tGene Ontology IDs\n\
                   a\treviewed\tG3P2_YEAST\tTDH2 GPD2 YJR009C TDH\tGO:0000002\n\
                   b\treviewed\tGPD2_YEAST\tGPD2 TDH\tGO:0000003\n";
    let gaf = "U\ta\tTDH2\t\tGO:0000002\t\tIDA\t\tF\t\tG3P2_YEAST|GPD2|YJR009C|TDH\n\
               U\tb\tGPD2\t\tGO:0000003\t\tIDA\t\tF\t\tTDH\n";
    for (text, key) in
        [uniprot, gaf].into_iter().flat_map(|t| [(t, Key::Accession), (t, Key::Symbol)])
    {
        let annotations =
            Annotations::builder(&ontology()).key(key).read(text.as_bytes()).unwrap().finish();
        assert_eq!(
            summary(&annotations),
            if key == Key::Symbol { "TDH2:2 GPD2:3" } else { "a:2 b:3" }
        );
        let found =
            ["YJR009C", "G3P2_YEAST", "GPD2", "sp|b|X", "TDH"].map(|n| annotations.position(n));
        assert_eq!(found, [Some(0), Some(0), Some(1), Some(1), None], "{text}");
    }
}

#[test]
fn evidence_is_read_in_every_spelling() {
    let gpad = |id, eco, properties| {
        format!(
            "UniProtKB:{id}\t\tRO:0002327\tGO:0000002\tPMID:1\tECO:{eco:07}\t\t\t2024-04-08\tX\t\t{properties}\n"
        )
    };
    for text in [
        gpad("a", 5589, "") + &gpad("b", 7826, ""),
        gpad("a", 9999, "id=GOA:1|comment=go_evidence:IDA") + &gpad("b", 9998, "go_evidence=IEA"),
        "protein,go_id,Evidence code\na,GO:0000002,Ida\nb,GO:0000002,iea\n".into(),
        "a ida GO:0000002\nb iea GO:0000002\n".into(),
    ] {
        let curated = EvidenceFilter::Except(vec![Evidence::ELECTRONIC]);
        let builder = Annotations::builder(&ontology()).evidence(curated);
        let annotations = builder.read(text.as_bytes()).unwrap().finish();
        assert_eq!(
            (&*summary(&annotations), annotations.report().other_evidence),
            ("a:2 b:", 1),
            "{text}"
        );
    }
    let forms = ["P00001", "P00001-2", "P00001:PRO_0000000001"].map(|id| gpad(id, 314, ""));
    assert_eq!(summary(&read(forms.concat()).unwrap()), "P00001:2");
}

#[test]
fn a_number_is_one_entity_in_each_database() {
    let row = |db, id, term| gaf(id, "", term, "IDA").replace("UniProtKB", db);
    let rows = [
        row("RGD", "2004", 2),
        row("RGD", "2005", 2),
        row("NCBIGene", "2004", 3),
        row("RGD", "2004", 11),
    ];
    let annotations = read(rows.concat()).unwrap();
    assert_eq!(summary(&annotations), "RGD:2004:2,11 2005:2 NCBIGene:2004:3");
    let found =
        ["2004", "NCBIGene:2004", "RGD:2005", "NCBIGene:2005"].map(|id| annotations.position(id));
    assert_eq!(found, [None, Some(2), Some(1), None]);
}

#[test]
fn unclear_ids_are_refused_until_their_column_is_given() {
    let text = "UniProtKB\ta\tGO:0000002\nUniProtKB\tb\tGO:0000003\nComplexPortal\tc\tGO:0000003\n";
    assert!(read(text).unwrap_err().to_string().contains("could be in column 1"));
    let builder = Annotations::builder(&ontology()).id_column("2".parse().ok());
    assert_eq!(summary(&builder.read(text.as_bytes()).unwrap().finish()), "a:2 b:3 c:3");
}

#[test]
fn what_cannot_be_read_names_its_cause() {
    let row = gaf("a", "", 2, "IDA");
    let cause = |text: &[u8]| read(text).unwrap_err().to_string();
    assert!(cause(b"").contains("empty"));
    assert!(cause(OBO.as_bytes()).contains("an ontology"));
    assert!(cause(b">a GO:0000002\nMKV\n").contains("FASTA"));
    assert!(cause(b"a\tHP:0000001\n").contains("no row holds a term"));
    assert!(cause(gaf("a", "", 99, "IDA").as_bytes()).contains("right ontology"));
    assert!(cause(format!("{row}{}", &row[..24]).as_bytes()).starts_with("line 2"));
    assert!(cause(row.replace('\t', ",").replace('"', "").as_bytes()).contains("need tabs"));
    assert!(cause(b"DB\ta\tGO:0000002\nDB\tb\tGO:0000003\n").contains("column 1"));
    let latin = |from: char| {
        row.bytes().map(|b| if b == from as u8 { 0xe9 } else { b }).collect::<Vec<_>>()
    };
    assert!(cause(&latin('a')).contains("UTF-8"));
    assert_eq!(summary(&read(latin('5')).unwrap()), "a:2");
}
