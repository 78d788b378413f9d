//! Every metric against its formula on dense matrices.

use faer::{Mat, Side};
use proptest::{prelude::*, test_runner::RngSeed};
use protmetric_diffusion::{Error, Graph, Metric, MetricKind, kernel_from_fn};

const KERNELS: [MetricKind; 7] = [
    MetricKind::Diffusion(1),
    MetricKind::Diffusion(7),
    MetricKind::Lazy(3),
    MetricKind::Heat(0.01),
    MetricKind::Heat(20.0),
    MetricKind::Laplacian,
    MetricKind::Lle,
];

fn eigenvalues(matrix: &Mat<f64>) -> Vec<f64> {
    matrix.self_adjoint_eigen(Side::Lower).unwrap().S().column_vector().iter().copied().collect()
}

fn spectral(matrix: &Mat<f64>, f: impl Fn(f64) -> f64) -> Mat<f64> {
    let eigen = matrix.self_adjoint_eigen(Side::Lower).unwrap();
    let n = matrix.nrows();
    Mat::from_fn(n, n, |i, k| eigen.U()[(i, k)] * f(eigen.S()[k])) * eigen.U().transpose()
}

fn centring(n: usize) -> Mat<f64> {
    Mat::from_fn(n, n, |i, j| f64::from(i == j) - 1.0 / n as f64)
}

fn formula(graph: &Graph, kind: MetricKind) -> Mat<f64> {
    let n = graph.nodes();
    let alone = |i| graph.degree(i) == 0.0;
    let w = |i, j| graph.weights().get(i, j).copied().unwrap_or(f64::from(i == j && alone(i)));
    let d = |i| if alone(i) { 1.0 } else { graph.degree(i) };
    let s = Mat::from_fn(n, n, |i, j| w(i, j) / (d(i) * d(j)).sqrt());
    let l = Mat::from_fn(n, n, |i, j| f64::from(i == j) * d(i) - w(i, j));
    match kind {
        MetricKind::Diffusion(m) => spectral(&s, |x| x.powi(2 * m as i32)),
        MetricKind::Lazy(m) => spectral(&s, |x| ((1.0 + x) / 2.0).powi(2 * m as i32)),
        MetricKind::Heat(t) => spectral(&l, |x| (-t * x).exp()),
        MetricKind::Laplacian => spectral(&l, |x| if x > 1e-9 { 1.0 / x } else { 0.0 }),
        _ => {
            let b = Mat::from_fn(n, n, |i, j| l[(i, j)] / d(i));
            let a = b.transpose() * &b;
            let largest = eigenvalues(&a)[n - 1];
            centring(n) * spectral(&a, |x| largest - x) * centring(n)
        }
    }
}

fn floyd_warshall(graph: &Graph) -> Mat<f64> {
    let n = graph.nodes();
    let edge = |i, j| graph.weights().get(i, j).map_or(f64::INFINITY, |w| 1.0 / w);
    let mut d = Mat::from_fn(n, n, |i, j| if i == j { 0.0 } else { edge(i, j) });
    for k in 0..n {
        for i in 0..n {
            (0..n).for_each(|j| d[(i, j)] = d[(i, j)].min(d[(i, k)] + d[(k, j)]));
        }
    }
    d
}

/// From forests with lone nodes to dense graphs, with loops and repeated edges.
fn graphs() -> impl Strategy<Value = Graph> {
    (1..70usize).prop_flat_map(|n| {
        let edge = (0..n, 0..n, (1..40u32).prop_map(|count| 1.0 / f64::from(count)));
        prop::collection::vec(edge, 0..4 * n).prop_map(move |edges| Graph::new(n, edges).unwrap())
    })
}

fn square(metric: &Metric) -> ndarray::Array2<f64> {
    metric.distances(0..metric.nodes()).unwrap().to_array().unwrap()
}

fn close(a: f64, b: f64, tolerance: f64) -> bool {
    a == b || (a - b).abs() <= tolerance * b.abs().max(1.0)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn kernels_follow_their_formulas_and_are_positive(graph in graphs()) {
        let n = graph.nodes();
        for kind in KERNELS {
            let (metric, k) = (Metric::new(&graph, kind)?, formula(&graph, kind));
            let gram = metric.gram(0..n)?;
            let cosines = metric.clone().normalised()?.gram(0..n)?;
            for ((i, j), d) in square(&metric).indexed_iter() {
                prop_assert!(close(gram.at(i, j), k[(i, j)], 1e-9), "{kind} at {i}, {j}");
                prop_assert!(close(d * d, k[(i, i)] + k[(j, j)] - 2.0 * k[(i, j)], 1e-9));
                let norms = (k[(i, i)] * k[(j, j)]).sqrt();
                let lengthless = k[(i, i)].min(k[(j, j)]) < 1e-11;
                let cosine = if lengthless { f64::from(i == j) } else { k[(i, j)] / norms };
                prop_assert!(close(cosines.at(i, j), cosine, 1e-8), "{kind} at {i}, {j}");
            }
            prop_assert!(eigenvalues(&Mat::from_fn(n, n, |i, j| gram.at(i, j)))[0] > -1e-9);
        }
    }

    #[test]
    fn geodesics_are_shortest_paths(graph in graphs()) {
        let expected = floyd_warshall(&graph);
        for (at, &d) in square(&Metric::new(&graph, MetricKind::Geodesic)?).indexed_iter() {
            prop_assert!(close(d, expected[at], 1e-12) && d.is_finite() == expected[at].is_finite());
        }
    }

    #[test]
    fn distances_are_a_metric_with_the_same_bits_in_any_table(graph in graphs()) {
        let n = graph.nodes();
        for kind in KERNELS.into_iter().chain([MetricKind::Geodesic]) {
            let metric = Metric::new(&graph, kind)?;
            let (all, some) = (square(&metric), metric.distances((0..n).rev().step_by(3))?);
            prop_assert_eq!(metric.distance(n - 1, n / 2)?, all[[n / 2, n - 1]]);
            for ((i, j), &d) in all.indexed_iter() {
                prop_assert!(d == all[[j, i]] && (i != j || d == 0.0));
                prop_assert!(some.between(i, j).is_none_or(|other| other == d));
                prop_assert!((0..n).all(|k| d <= all[[i, k]] + all[[k, j]] + 1e-7));
            }
        }
    }

    #[test]
    fn all_coordinates_keep_all_distances(graph in graphs()) {
        for kind in KERNELS {
            let plain = Metric::new(&graph, kind)?;
            for metric in [plain.clone().normalised()?, plain] {
                let points = metric.coordinates(graph.nodes())?.points;
                for ((i, j), d) in square(&metric).indexed_iter() {
                    let gap = &points.row(i) - &points.row(j);
                    prop_assert!(close(gap.dot(&gap), d * d, 1e-6), "{metric:?}");
                }
            }
        }
    }
}

#[test]
fn few_coordinates_are_the_leading_eigenvectors() {
    let n = 150;
    let tree = Graph::new(n, (1..n).map(|node| (node, (node - 1) / 3, 1.0))).unwrap();
    let star = Graph::new(n, (1..n).map(|node| (node, 0, 1.0))).unwrap();
    let pieces = Graph::new(n, (9..n).map(|node| (node, node / 2, 1.0 / node as f64))).unwrap();
    for graph in [tree, star, pieces] {
        for kind in KERNELS {
            let found = Metric::new(&graph, kind).unwrap().coordinates(3).unwrap();
            let kernel = centring(n) * formula(&graph, kind) * centring(n);
            let points = Mat::from_fn(n, 3, |i, k| found.points[[i, k]]);
            for (k, &value) in eigenvalues(&kernel).iter().rev().take(3).enumerate() {
                assert!(close(found.eigenvalues[k], value, 1e-8), "{kind}");
                let residual = (&kernel * points.col(k) - points.col(k) * value).norm_l2();
                assert!(residual < 1e-6 * value.max(1.0), "{kind}");
            }
        }
    }
}

#[test]
fn geodesics_of_a_graph_that_fills_in() {
    let n = 3000;
    let edges = (0..n).flat_map(|i| [7, 31, 101].map(|k| (i, (i * k + 1) % n, 1.0)));
    let graph = Graph::new(n, edges).unwrap();
    let mut hops = vec![f64::INFINITY; n];
    hops[0] = 0.0;
    for _ in 0..20 {
        for (weight, (i, j)) in graph.weights() {
            hops[i] = hops[i].min(hops[j] + 1.0 / weight);
        }
    }
    let table = Metric::new(&graph, MetricKind::Geodesic).unwrap().distances(0..40).unwrap();
    assert!((0..40).all(|node| close(table.at(0, node), hops[node], 1e-12)));
}

#[test]
fn resistances_stay_accurate_at_any_spread_of_weights() {
    let path = Graph::new(4, [(0, 1, 1e12), (1, 2, 1e-12), (2, 3, 1e12)]).unwrap();
    let distance = Metric::new(&path, MetricKind::Laplacian).unwrap().distance(0, 3).unwrap();
    assert!(close(distance, 1e6, 1e-12));
}

#[test]
fn graphs_of_no_node_or_one_have_results() {
    for kind in KERNELS.into_iter().chain([MetricKind::Geodesic]) {
        for n in [0, 1] {
            let metric = Metric::new(&Graph::new(n, []).unwrap(), kind).unwrap();
            assert_eq!(square(&metric), ndarray::Array2::<f64>::zeros((n, n)));
        }
        assert_eq!(kind.to_string().to_uppercase().parse(), Ok(kind));
    }
}

#[test]
fn bad_requests_are_named() {
    assert_eq!(Graph::new(2, [(0, 2, 1.0)]), Err(Error::NoSuchNode { node: 2, nodes: 2 }));
    for weight in [-1.0, f64::NAN, f64::INFINITY, 1e-310] {
        assert!(matches!(Graph::new(2, [(0, 1, weight)]), Err(Error::Weight { .. })));
    }
    let one_way = sprs::CsMat::new((2, 2), vec![0, 0, 1], vec![0], vec![1.0]);
    assert!(matches!(Graph::from_weights(one_way.view()), Err(Error::NotSymmetric { .. })));
    for name in ["diffusion", "diffusion.0", "lazy.-1", "heat.nan", "heat.0", "lle.1", ""] {
        assert!(name.parse::<MetricKind>().is_err(), "{name}");
    }

    let graph = Graph::new(2, [(0, 1, 1.0)]).unwrap();
    assert_eq!(Graph::from_weights(graph.weights()).as_ref(), Ok(&graph));
    assert!(matches!(
        Metric::new(&graph, MetricKind::Heat(1e300)),
        Err(Error::TooManySteps { .. })
    ));
    let paths = Metric::new(&graph, MetricKind::Geodesic).unwrap();
    assert!(matches!(paths.distance(0, 5), Err(Error::NoSuchNode { .. })));
    assert!(matches!(paths.coordinates(1), Err(Error::NoKernel(_))));

    let own = |entry: fn(usize, usize) -> f64| Metric::of_kernel(kernel_from_fn(3, entry));
    assert!(matches!(own(|s, t| f64::from(s != t)).distance(0, 1), Err(Error::Indefinite { .. })));
    assert!(matches!(own(|_, _| f64::NAN).distance(0, 1), Err(Error::NotFinite { .. })));
    assert!(own(|_, _| f64::NAN).coordinates(1).is_err());
    assert!(matches!(own(|_, _| 1.0).coordinates(4), Err(Error::Dimensions { .. })));
}
