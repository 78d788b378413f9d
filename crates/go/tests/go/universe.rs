//! Links, clusters, bridges, convergence and export.

use protmetric_go::{Error, Threshold, Universe};
use protmetric_pairwise::{Run, Scorer, Sense, Shape, from_fn};

/// The cliques 0..5 and 5..9, a node 9 with two links into each, and a lone node 10.
fn cliques() -> Universe {
    let scorer =
        from_fn(Shape::Symmetric(11), Sense::Distance, |i, j| match (i.min(j), i.max(j)) {
            (_, ..5) | (5.., ..9) => 0.125 * i.min(j) as f64,
            (3..7, 9) => 1.0,
            _ => f64::INFINITY,
        });
    Universe::new(Run::new(), &scorer, Threshold::Quantile(1.0)).unwrap()
}

#[test]
fn a_bridge_joins_two_clusters() {
    let universe = cliques();
    assert_eq!((universe.links().len(), universe.threshold()), (20, Some(1.0)));
    assert_eq!(universe.components(), [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
    assert_eq!(universe.clusters(), [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2]);
    let bridge = &universe.bridges()[0];
    assert_eq!(
        (bridge.entity, &bridge.clusters[..], bridge.participation),
        (9, &[(0, 2), (1, 2)][..], 0.5)
    );
}

#[test]
fn a_quantile_equals_sorting_all_pairs() {
    for (n, levels, sense) in [
        (0, 5, Sense::Distance),
        (1, 5, Sense::Distance),
        (25, 1000, Sense::Distance),
        (300, 99_991, Sense::Similarity),
        (300, 7, Sense::Distance),
    ] {
        let scorer =
            from_fn(Shape::Symmetric(n), sense, |i, j| ((i * j * 7919 + i + j) % levels) as f64);
        let mut all: Vec<f64> = (0..n)
            .flat_map(|i| (0..i).map(move |j| (i, j)))
            .map(|(i, j)| scorer.score(i, j))
            .collect();
        all.sort_by(|&a, &b| sense.order(a, b));
        for percent in [1, 7, 50, 100] {
            let universe =
                Universe::new(Run::new(), &scorer, Threshold::Quantile(percent as f64 / 100.0))
                    .unwrap();
            let last = all[..(all.len() * percent).div_ceil(100)].last().copied();
            assert_eq!(universe.threshold(), last);
            let within = all.iter().filter(|&&score| sense.order(score, last.unwrap()).is_le());
            assert_eq!(universe.links().len(), within.count());
        }
    }
}

#[test]
fn convergent_pairs_are_near_and_unrelated() {
    let alignment =
        from_fn(
            Shape::Symmetric(11),
            Sense::Similarity,
            |i, j| if j == 4 { i as f64 } else { 2.0 },
        );
    let found = cliques().convergent(Run::new(), &alignment, 2.0).unwrap();
    assert_eq!(
        found.iter().map(|pair| (pair.link.x, pair.link.y, pair.other)).collect::<Vec<_>>(),
        [(0, 4, 0.0), (1, 4, 1.0)]
    );
}

#[test]
fn ids_and_labels_stay_text() {
    let scorer = from_fn(Shape::Symmetric(2), Sense::Distance, |_, _| 0.25);
    let universe = Universe::new(Run::new(), &scorer, Threshold::Within(1.0)).unwrap();
    let (ids, mut edges, mut graph) = (["=a", "<b\"&"], Vec::new(), Vec::new());
    universe.write_edges(&mut edges, &ids).unwrap();
    let rows = protmetric_io::table::read(&edges[..]).unwrap();
    assert!(rows[1].cells().eq([ids[0], ids[1], "0.25"]) && edges.starts_with(b"x\ty\tvalue\n'=a"));
    universe.write_graphml(&mut graph, &ids, |at| (at == 0).then_some("<\u{1}")).unwrap();
    let graph = String::from_utf8(graph).unwrap();
    assert!(
        graph.contains(r#"<edge source="=a" target="&#60;b&#34;&#38;">"#)
            && graph.contains(">&#60;\u{fffd}<")
    );

    assert!(matches!(universe.write_edges(Vec::new(), &["a"]), Err(Error::Count { .. })));
    assert!(matches!(universe.write_edges(Vec::new(), &["a", "a"]), Err(Error::DuplicateId(_))));
    for threshold in
        [Threshold::Quantile(0.0), Threshold::Quantile(f64::NAN), Threshold::Within(f64::NAN)]
    {
        assert!(Universe::new(Run::new(), &scorer, threshold).is_err());
    }
}

#[test]
fn the_backbone_holds_each_entitys_nearest_link() {
    let backbone = cliques().backbone(1);
    let ends: Vec<_> = backbone.iter().map(|link| (link.x, link.y)).collect();
    assert_eq!(ends, [(0, 1), (0, 2), (0, 3), (0, 4), (5, 6), (5, 7), (5, 8), (3, 9)]);
}
