//! Gene lists and term lists: enrichment, groups, slims and maps.

use protmetric_go::{
    Annotations, Aspect, Background, EnrichmentSettings, Error, Map, Measure, MetricKind, Model,
    Ontology, Slim, TermGroups, TermList, Threshold, UnifiedGraph,
};
use protmetric_pairwise::Run;

/// Under the root `X:0`: the processes `X:1` to `X:29`, each with four parts such as `X:101`, and `X:99`.
fn ontology() -> Ontology {
    let mut obo = "[Term]\nid: X:0\n[Term]\nid: X:99\nname: binding\nis_a: X:0\n".to_owned();
    for process in 1..30 {
        obo += &format!(
            "[Term]\nid: X:{process}\nname: <process {process}>\nis_a: X:0\nsubset: slim\n"
        );
        obo.extend(
            (0..4).map(|part| format!("[Term]\nid: X:{process}0{part}\nis_a: X:{process}\n")),
        );
    }
    Ontology::read(obo.as_bytes()).unwrap()
}

/// Each process has 40 genes, such as `g1g0`, which all bind. Those from `g0g0` on do nothing else.
fn proteome() -> Annotations {
    let mut builder = Annotations::builder(&ontology());
    for (process, gene) in (0..30).flat_map(|process| (0..40).map(move |gene| (process, gene))) {
        let part = (process > 0).then(|| format!("X:{process}0{}", gene % 4));
        builder.add(&format!("g{process}g{gene}"), part.into_iter().chain(["X:99".into()]));
    }
    builder.finish()
}

fn genes(processes: &[usize], each: usize) -> Vec<String> {
    processes
        .iter()
        .flat_map(|process| (0..each).map(move |gene| format!("g{process}g{gene}")))
        .collect()
}

#[test]
fn a_list_is_tested_against_its_own_background() {
    let (annotations, usual) = (proteome(), EnrichmentSettings::default);
    let background =
        [genes(&[1, 2], 4), vec!["unknown".into(), "g1g0".into(), "other".into()]].concat();
    let list = ["g1g0", "g1g1", "g1g2", "g1g0", "unknown", "g3g0"];
    let found = Background::of(&annotations, background, usual()).test(list).unwrap();
    assert_eq!(
        (found.list_size, found.background_size, &found.left_out[..]),
        (4, 10, &["g3g0".to_owned()][..])
    );
    let best = &found.terms[0];
    assert_eq!((annotations.ontology().id(best.term), &best.members[..]), ("X:1", &[0, 1, 2][..]));
    // Of 210 draws, 24 hold three of the process's four genes, and one holds all.
    assert!((best.p - 25.0 / 210.0).abs() < 1e-14 && best.fold == 1.875);
    assert_eq!(found.terms.len(), 12);

    let mut settings = usual();
    settings.slim = Some(annotations.ontology().subset("slim").unwrap().iter().copied().collect());
    let found = Background::new(&annotations, settings).test(genes(&[7], 20)).unwrap();
    assert_eq!((found.terms.len(), found.terms[0].q), (29, found.terms[0].p * 29.0));
    let stranger = Background::new(&annotations, usual()).test(["unknown"]);
    assert!(matches!(stranger, Err(Error::OutsideBackground(_))));
}

#[test]
fn doubtful_terms_are_not_counted() {
    let table = "id\tterm\tconfidence\na\tX:1\t0.9\nb\tX:1\t0.2\nb\tX:2\t0.5\n";
    let annotations = Annotations::read(table.as_bytes(), &ontology()).unwrap();
    let found = Background::new(&annotations, EnrichmentSettings::default()).test(["a"]).unwrap();
    assert_eq!((found.terms[0].background, found.background_size), (1, 2));
}

#[test]
fn term_lists_come_from_any_tools_table() {
    let ontology = ontology();
    for text in [
        "X:2\nX:1\nX:3\n",
        "X:2, X:1, X:3\n",
        "% REVIGO's sample\nX:1 1e-5\nX:2 1e-9\nX:3 0.01\nX:2 0.5\n",
        "X:1\t5\nX:2\t9\nX:3\t2\n",
        ",ID,Description,pvalue,p.adjust,Count\n1,X:3,c,0.001,0.3,7\n2,X:2,b,0.002,0.1,8\n3,X:1,a,0.003,0.2,9\n",
        "Category\tTerm\tCount\tPValue\nBP\tX:3~c\t7\t0.3\nBP\tX:2~b\t8\t0.1\nBP\tX:1~a\t9\t0.2\n",
    ] {
        let list = TermList::read(text.as_bytes(), &ontology).unwrap();
        assert_eq!(
            Vec::from_iter(list.terms.iter().map(|&term| ontology.id(term))),
            ["X:2", "X:1", "X:3"],
            "{text}"
        );
    }
    assert!(matches!(TermList::read("X:777\n".as_bytes(), &ontology), Err(Error::NoTerms)));
    assert!(TermList::read("X:1 0.1 7\nX:2 0.2 8\n".as_bytes(), &ontology).is_err());
}

#[test]
fn parts_of_one_process_share_a_representative() {
    let annotations = proteome();
    let model = Model::fit(&annotations, &Aspect::All, "relevance".parse().unwrap()).unwrap();
    let list =
        TermList::read("X:101\nX:2\nX:1\nX:203\nX:102\nX:0\n".as_bytes(), annotations.ontology())
            .unwrap();
    let groups = TermGroups::new(&model, &list, 0.5).unwrap();
    assert_eq!(groups.representatives(), [0, 1, 0, 1, 0, 0]);
    assert!(groups.figure().unwrap().to_svg().unwrap().contains("&lt;process 2"));
    // Only ancestors are left to join.
    assert_eq!(TermGroups::new(&model, &list, 1.0).unwrap().representatives(), [0, 1, 0, 3, 4, 0]);
}

#[test]
fn a_slim_keeps_the_nearest_of_its_terms_and_their_confidence() {
    let ontology = ontology();
    let table = "a\tX:101\t0.25\na\tX:102\t0.5\na\tX:200\t1\nb\tX:3\t1\n";
    let annotations = Annotations::read(table.as_bytes(), &ontology).unwrap();
    for file in
        ["X:0\nX:1\nX:2\nX:200\nX:777\n", "[Term]\nid: X:1\n[Term]\nid: X:200\n[Term]\nid: X:777\n"]
    {
        let slim = Slim::read(file.as_bytes(), &ontology).unwrap();
        let mapped = slim.map(&annotations);
        let terms =
            mapped.entities()[0].confidences().map(|(term, sure)| (ontology.id(term), sure));
        assert_eq!(Vec::from_iter(terms), [("X:1", 0.5), ("X:200", 1.0)]);
        assert!(mapped.report().unannotated == ["b"] && slim.unknown() == ["X:777"]);
    }
    assert!(ontology.subset("other").unwrap_err().to_string().ends_with("it has slim"));
}

fn map(annotations: &Annotations, names: &[String], threshold: Option<Threshold>) -> Map {
    let model = Model::fit(annotations, &Aspect::All, Measure::default()).unwrap();
    Map::new(Run::new(), &model, names.iter().map(|name| annotations.get(name).unwrap()), threshold)
        .unwrap()
}

#[test]
fn a_map_has_a_named_cluster_for_each_process_and_leaves_vague_genes_alone() {
    let (annotations, names) =
        (proteome(), [genes(&[3, 5], 40), genes(&[8], 8), genes(&[0], 6)].concat());
    let map = map(&annotations, &names, None);
    let sizes = map.clusters().iter().map(|cluster| cluster.members.len());
    assert_eq!(Vec::from_iter(sizes), [40, 40, 8, 1, 1, 1, 1, 1, 1]);
    assert_eq!(
        [0, 1, 2].map(|at| map.cluster_name(at)),
        ["<process 3>", "<process 5>", "<process 8>"]
    );
    assert!(map.universe().links().iter().all(|link| link.y < 88));

    let (points, clusters) = (map.coordinates(), map.universe().clusters());
    for (own, [x, y]) in points.iter().enumerate().take(88) {
        let distance = |other: &usize| (x - points[*other][0]).hypot(y - points[*other][1]);
        let nearest = (0..88)
            .filter(|&other| other != own)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap();
        assert!(clusters[nearest] == clusters[own] && distance(&nearest) > 0.8);
    }
    let mut graph = Vec::new();
    map.write_graphml(&mut graph, &names, |_| None).unwrap();
    let node = format!(r#"&#60;process 3&#62;</data><data key="x">{:.3}</data>"#, points[0][0]);
    assert!(String::from_utf8(graph).unwrap().contains(&node));
}

#[test]
fn any_number_of_genes_has_a_map() {
    let annotations = proteome();
    for (count, threshold) in
        (0..4).flat_map(|count| [(count, None), (count, Some(Threshold::default()))])
    {
        let map = map(&annotations, &genes(&[1], count), threshold);
        assert!(
            map.coordinates().len() == count
                && map.coordinates().as_flattened().iter().all(|x| x.is_finite())
        );
        assert_eq!(map.figure().to_svg().is_ok(), count > 0);
    }
}

#[test]
fn entities_lie_at_the_mean_of_their_terms() {
    let annotations =
        Annotations::read("a X:1\nb X:2\nc X:777\nd X:1\n".as_bytes(), &ontology()).unwrap();
    let graph = UnifiedGraph::new(&annotations, &Aspect::All).unwrap();
    let entities = Vec::from_iter(annotations.entities());
    let (embedded, coordinates) =
        graph.coordinates(&entities, MetricKind::Laplacian, 1).unwrap().remove(0);
    // The two terms are √3 apart, and each subgraph is half the root.
    let x = coordinates.points.column(0);
    assert!(embedded.left_out() == [2] && (x[0] - x[2]).abs() < 1e-9);
    assert!((x[1] - x[0] - 3.0_f64.sqrt() / 2.0).abs() < 1e-9);
}
