//! Confidences and qualifiers, and annotations written for other tools.

use protmetric_go::{Annotations, Aspect, Export, Model, Ontology, Statement, Writer};

fn ontology() -> Ontology {
    let stanza = |(term, parent, namespace): (u32, u32, &str)| {
        let parent = if parent == 0 { String::new() } else { format!("is_a: GO:{parent:07}\n") };
        format!("[Term]\nid: GO:{term:07}\nnamespace: {namespace}\n{parent}")
    };
    let (function, component) = ("molecular_function", "cellular_component");
    let terms = [
        (1, 0, function),
        (2, 1, function),
        (3, 1, function),
        (4, 0, component),
        (32991, 4, component),
        (5, 32991, component),
    ];
    Ontology::read(terms.map(stanza).concat().as_bytes()).unwrap()
}

fn confidences(text: &str) -> Vec<Vec<f64>> {
    let annotations = Annotations::read(text.as_bytes(), &ontology()).unwrap();
    annotations
        .entities()
        .iter()
        .map(|entity| entity.confidences().map(|pair| pair.1).collect())
        .collect()
}

#[test]
fn confidences_are_read_wherever_tools_put_them() {
    for text in [
        "a\tGO:0000002\t0.25\na\tGO:0000003\t1.00\na\tGO:0000002\t0.125\n",
        "AUTHOR them\nMODEL 1\nKEYWORDS homolog.\na GO:0000002 0.25\na GO:0000003 1.00\nEND\n",
        "AUTHOR them\nMODEL 1\nKEYWORDS homolog.\na\tGO:0000002\t0.25\na\tGO:0000003\t1.00\nEND\n",
        "id;label;score;confidence\na;GO:0000002;310;0,25\na;GO:0000003;99;NA\n",
        "protein,score,go_id\na,0.25,GO:0000002\na,1,GO:0000003\na,0,GO:0000005\n",
    ] {
        assert_eq!(confidences(text), [[0.25, 1.0]], "{text}");
    }
    for text in [
        "id\tterm\tscore\na\tGO:0000002\t310\n",
        "id\tterm\tevalue\na\tGO:0000002\t0.1\n",
        "a GO:0000002 7\n",
    ] {
        assert_eq!(confidences(text), [[1.0]], "{text}");
    }
    let percent =
        Annotations::read("id,term,confidence\na,GO:0000002,85\n".as_bytes(), &ontology());
    assert!(
        percent.unwrap_err().to_string().starts_with("line 2: the confidence in column 3 is 85")
    );
}

#[test]
fn qualifiers_are_filtered_in_every_format() {
    let gaf = |q: &str, t| {
        format!(
            "DB\ta\ta\t{q}\tGO:000000{t}\tPMID:1\tIDA\t\tF\t\t\tprotein\ttaxon:1\t20200101\tDB\n"
        )
    };
    let old_gpad = |q: &str, t| format!("DB\ta\t{q}\tGO:000000{t}\tPMID:1\tECO:0000314\n");
    let gpad = |q: &str, t| format!("DB:a\t\t{q}\tGO:000000{t}\tPMID:1\tECO:0000314\n");
    for text in [
        gaf("", 2) + &gaf("contributes_to|enables", 3),
        old_gpad("enables", 2) + &old_gpad("Contributes_to", 3),
        gpad("RO:0002327", 2) + &gpad("RO:0002326", 3),
        "id,qualifier,term\na,enables,GO:0000002\na,contributes to,GO:0000003\n".into(),
    ] {
        let builder =
            Annotations::builder(&ontology()).without_qualifiers("contributes_to".parse());
        let annotations = builder.read(text.as_bytes()).unwrap().finish();
        assert_eq!(
            annotations.entities()[0].terms(),
            [ontology().term("GO:0000002").unwrap()],
            "{text}"
        );
        assert_eq!(annotations.report().other_qualifier, 1);
    }
}

#[test]
fn what_is_written_reads_back() {
    let ontology = ontology();
    let terms = ["GO:0000002", "GO:0000005"].map(|id| ontology.term(id).unwrap());
    let statements =
        terms.map(|term| Statement { term, confidence: 0.75, source: Some("sp|P68871|HBB_HUMAN") });
    for (format, confidence) in [(Export::Gaf, 1.0), (Export::Cafa, 0.75), (Export::Terms, 1.0)] {
        let mut text = Vec::new();
        let mut writer = Writer::new(&mut text, &ontology, format).unwrap();
        writer.set_taxon(Some(9606));
        writer.write("sp|P69905|HBA_HUMAN", &statements).unwrap();
        writer.write("bare", &[]).unwrap();
        let read = Annotations::read(&text[..], &ontology).unwrap();
        assert!(read.get("P69905").unwrap().confidences().eq(terms.map(|term| (term, confidence))));
        assert_eq!(read.entities().len(), 1);
        if format == Export::Gaf {
            let cells: Vec<_> =
                str::from_utf8(&text).unwrap().lines().last().unwrap().split('\t').collect();
            assert_eq!(
                (cells.len(), cells[3], cells[7], cells[8]),
                (17, "part_of", "UniProtKB:P68871", "C")
            );
            assert_eq!((cells[12], cells[13].len()), ("taxon:9606", 8));
        }
    }
    let other = Ontology::read("[Term]\nid: HP:1\n".as_bytes()).unwrap();
    assert!(Writer::new(Vec::new(), &other, Export::Gaf).is_err());
}

#[test]
fn entities_are_not_alike_for_their_doubtful_terms() {
    let table = "a GO:0000002 0.999\na GO:0000003 0.001\nb GO:0000003 0.999\nb GO:0000002 0.001\n";
    let annotations = Annotations::read(table.as_bytes(), &ontology()).unwrap();
    let model = Model::fit(&annotations, &Aspect::All, "lin".parse().unwrap()).unwrap();
    let score =
        model.score(&annotations.entities()[0], &annotations.entities()[1]).unwrap().unwrap();
    assert!((score - 0.002).abs() < 1e-5, "{score}");
    assert_eq!(model.graph().usage(ontology().term("GO:0000002").unwrap()), 1);
}
