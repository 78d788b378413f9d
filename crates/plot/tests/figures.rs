//! Reads the figures back with an XML parser.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use protmetric_plot::{Axis, Chart, Error, HeatMap, Network, Panels, Series, Tree, TreeNode};

/// The given attribute of every element of a kind, or its text if `attribute` is empty.
fn read(svg: &str, tag: &str, attribute: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let elements = document.descendants().filter(|node| node.has_tag_name(tag));
    let value = |node: roxmltree::Node| node.attribute(attribute).or(node.text()).map(String::from);
    elements.filter_map(value).collect()
}

fn texts(svg: &str) -> Vec<String> {
    read(svg, "text", "")
}

fn markers(svg: &str) -> Vec<(f64, f64)> {
    let numbers = |name| read(svg, "circle", name).into_iter().map(|n| n.parse::<f64>().unwrap());
    numbers("cx").zip(numbers("cy")).collect()
}

fn node(parent: usize, length: f64, name: &str) -> TreeNode {
    let (name, label) = (name.into(), "group".into());
    TreeNode { parent: Some(parent), length, name, label, support: None }
}

fn every_figure(name: &str, values: [f64; 2]) -> Vec<Result<String, Error>> {
    let points = [(values[0], values[1]), (values[1], values[0])];
    let tree = Tree::new([TreeNode::default(), node(0, values[0], name), node(0, values[1], "b")]);
    vec![
        Chart::roc().series(Series::line(name, points)).to_svg(),
        Chart::new(Axis::log("x"), Axis::counts("y")).series(Series::joined(name, points)).to_svg(),
        Chart::families_above("ROC", [(name, values)]).to_svg(),
        Chart::profile(name, &values, 0.5, Some(0..1)).to_svg(),
        Panels::new(2, [Chart::bars("DAUC", 0.0, values.map(|v| (name, "b40", v)))]).to_svg(),
        HeatMap::square([name, "b"], |row, _| values[row]).to_svg(),
        tree.to_svg(),
        tree.circular().to_svg(),
        Network::new([name, ""], [(0, 1), (1, 1)]).to_svg(),
    ]
}

#[test]
fn names_stay_text() {
    let long = "sp|P12345|A_VERY_LONG_NAME ".repeat(20) + "end";
    for name in ["<b>&amp; \"a\" 'b' ]]> (c:1,d)", "β-lactamase 蛋白", &long] {
        for svg in every_figure(name, [0.25, 0.5]) {
            assert!(texts(&svg.unwrap()).iter().any(|text| text == name));
        }
    }
    for svg in every_figure("a\0b\u{ffff}", [0.25, 0.5]) {
        assert!(texts(&svg.unwrap()).iter().any(|text| text == "a\u{fffd}b\u{fffd}"));
    }
}

#[test]
fn points_land_where_the_axes_say() {
    let chart =
        Chart::new(Axis::log("x").covering(1.0, 100.0), Axis::linear("y").covering(0.0, 4.0));
    let svg = chart.size(200, 100).series(Series::points("", [(10.0, 1.0)])).to_svg().unwrap();
    assert_eq!(markers(&svg), [(100.0, 75.0)]);
}

#[test]
fn families_are_counted_down() {
    let svg = Chart::families_above("ROC", [("a", [0.75, 0.25])]).size(100, 100).to_svg().unwrap();
    assert!(read(&svg, "path", "d").contains(&"M0 0L25 0L25 50L75 50L75 100".into()));
}

#[test]
fn panels_share_their_legend_and_scale() {
    let charts = [1.0, 40.0].map(|value| Chart::bars("y", 0.0, [("cos", "b40", value)]));
    let texts = texts(&Panels::new(2, charts).shared_y().to_svg().unwrap());
    let count = |wanted| texts.iter().filter(|text| *text == wanted).count();
    assert_eq!((count("b40"), count("40")), (1, 2));
}

#[test]
fn trees_show_lengths_and_strong_supports() {
    let inner = |parent, support| TreeNode { support: Some(support), ..node(parent, 1.0, "") };
    let leaves = [node(2, 1.0, "a"), node(2, 0.0, "b"), node(1, 0.5, "c")];
    let tree =
        Tree::new([TreeNode::default(), inner(0, 49.9), inner(1, 73.0)].into_iter().chain(leaves));
    let svg = tree.to_svg().unwrap();
    assert_eq!(texts(&svg), ["a", "b", "c", "73", "0.5", "group"]);
    assert_eq!(markers(&svg)[..3], [(300.0, 0.0), (200.0, 12.0), (150.0, 24.0)]);
    let svg = tree.cladogram().to_svg().unwrap();
    assert_eq!(markers(&svg)[..3], [(300.0, 0.0), (300.0, 12.0), (300.0, 24.0)]);
}

#[test]
fn a_negative_branch_is_drawn_as_zero() {
    let drawn = |length| {
        let nodes =
            [node(0, length, ""), node(1, length, "a"), node(1, 1.0, "b"), node(0, 1.0, "c")];
        Tree::new([TreeNode::default()].into_iter().chain(nodes)).to_svg().unwrap()
    };
    assert_eq!(drawn(-0.4), drawn(0.0));
}

#[test]
fn trees_of_one_node_and_of_great_depth_are_drawn() {
    let root = TreeNode { name: "root".into(), ..TreeNode::default() };
    assert_eq!(texts(&Tree::new([root.clone()]).to_svg().unwrap()), ["root"]);
    let ladder = std::iter::once(root).chain((0..100_000).map(|parent| node(parent, 1.0, "tip")));
    assert!(Tree::new(ladder).to_svg().unwrap().contains(">tip<"));
}

#[test]
fn the_diagonal_does_not_set_a_heat_maps_scale() {
    let value = |a: usize, b: usize| if a == b { 0.0 } else { 2.0 + (a + b) as f64 * 1e-6 };
    let svg = HeatMap::square(["a", "b", "c"], value).to_svg().unwrap();
    assert!(texts(&svg).contains(&"2.0000020".into()));
}

#[test]
fn large_inputs_give_small_files() {
    let names = (0..1500).map(|i| i.to_string());
    assert!(HeatMap::square(names, |a, b| (a + b) as f64).to_svg().unwrap().len() < 1_000_000);
    let curve = (0..500_000).map(|i| f64::from(i) / 5e5).map(|x| (x, x.sqrt()));
    assert!(Chart::roc().series(Series::line("a", curve)).to_svg().unwrap().len() < 50_000);
}

#[test]
fn a_network_keeps_its_clusters_apart() {
    let pairs = (0..20).flat_map(|a| (0..a).map(move |b| (a, b)));
    let edges = pairs.filter(|(a, b)| a % 2 == b % 2).chain([(0, 1)]);
    let points = markers(&Network::new([""; 20], edges).to_svg().unwrap());
    for (a, from) in points.iter().enumerate() {
        let distance = |b: &usize| (from.0 - points[*b].0).hypot(from.1 - points[*b].1);
        let others = (0..20).filter(|&b| b != a);
        let nearest = others.min_by(|b, c| distance(b).total_cmp(&distance(c))).unwrap();
        assert!(nearest % 2 == a % 2 && distance(&nearest) > 6.0);
    }
}

#[test]
fn bad_data_are_named() {
    let message = |result: Result<String, Error>| result.unwrap_err().to_string();
    assert_eq!(Chart::roc().to_svg(), Err(Error::Empty));
    assert_eq!(
        message(Chart::roc().series(Series::line("cos.1", [(0.0, f64::NAN)])).to_svg()),
        "\"cos.1\" has the value NaN, which has no place on its axis"
    );
    let map = HeatMap::new(["a"], ["b"], |_, _| 1.0).labels(["x", "y"]);
    assert_eq!(message(map.to_svg()), "expected 1 labels, found 2");
    assert_eq!(HeatMap::square([""; 0], |_, _| 1.0).to_svg(), Err(Error::Empty));
    assert_eq!(
        Network::new(["a"], [(0, 1)]).to_svg(),
        Err(Error::NoSuchNode { node: 1, nodes: 1 })
    );
    let cycle = [TreeNode::default(), node(2, 1.0, "a"), node(1, 1.0, "b")];
    assert_eq!(Tree::new(cycle).to_svg(), Err(Error::Cycle { node: 1 }));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_values_give_a_sound_figure_or_an_error(a in prop::num::f64::ANY, b in prop::num::f64::ANY) {
        for values in [[a, b], [a, a], [a, a.next_up()]] {
            for svg in every_figure("name", values).into_iter().flatten() {
                prop_assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
                prop_assert!(read(&svg, "svg", "width")[0].parse::<f64>().unwrap() < 2000.0, "{svg}");
            }
        }
    }
}
