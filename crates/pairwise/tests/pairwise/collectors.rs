//! Each collector and adapter against plain loops over `score`.

use std::sync::Mutex;

use proptest::{prelude::*, test_runner::RngSeed};
use protmetric_pairwise::{adapt::SelfScores, *};

/// Few distinct scores, so that ties are common, in blocks of any size.
#[derive(Debug)]
struct Coarse {
    shape: Shape,
    sense: Sense,
    tile: Tile,
}

impl Scorer for Coarse {
    fn shape(&self) -> Shape {
        self.shape
    }
    fn sense(&self) -> Sense {
        self.sense
    }
    fn score(&self, row: usize, column: usize) -> f64 {
        let twist = if self.shape.is_symmetric() { 0 } else { row };
        ((row * column + 3 * (row + column) + twist) % 7 + 1) as f64
    }
    fn tile(&self) -> Tile {
        self.tile
    }
}

fn scorers() -> impl Strategy<Value = Coarse> {
    let shape = prop_oneof![
        (0..60_usize).prop_map(Shape::Symmetric),
        (0..60_usize).prop_map(Shape::Directed),
        (0..9_usize, 0..70_usize).prop_map(|(rows, columns)| Shape::Cross { rows, columns }),
    ];
    let sense = prop_oneof![Just(Sense::Distance), Just(Sense::Similarity)];
    let columns = prop_oneof![0..40_usize, Just(usize::MAX)];
    (shape, sense, 0..9_usize, columns).prop_map(|(shape, sense, rows, columns)| Coarse {
        shape,
        sense,
        tile: Tile { rows, columns },
    })
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

fn table(shape: Shape, score: impl Fn(usize, usize) -> f64) -> Vec<Vec<f64>> {
    (0..shape.rows()).map(|i| (0..shape.columns()).map(|j| score(i, j)).collect()).collect()
}

/// Checks single scores, the matrix, the stream and listed pairs against `expected`.
fn assert_scores(scorer: &dyn Scorer, expected: impl Fn(usize, usize) -> f64) {
    let shape = scorer.shape();
    let expected = table(shape, expected);
    assert_eq!(table(shape, |i, j| scorer.score(i, j)), expected);

    let matrix = Run::new().matrix::<f64>(scorer).unwrap();
    assert_eq!(table(shape, |i, j| matrix.get(i, j).unwrap()), expected);

    let mut whole = Vec::new();
    let keep = |rows: &[f64]| {
        whole.extend_from_slice(rows);
        Ok::<_, Error>(())
    };
    matrix.stream_rows(keep).unwrap();
    assert_eq!(whole, expected.concat());

    for source in [scorer, &matrix] {
        let mut rows = Vec::new();
        let keep = |row, scores| {
            assert_eq!(row, rows.len());
            rows.push(scores);
            Ok::<_, Error>(())
        };
        Run::new().stream(source, 0..shape.rows(), |_, scores| scores.to_vec(), keep).unwrap();
        assert_eq!(rows, expected);
    }

    let all: Vec<_> =
        Block { rows: 0..shape.rows(), columns: 0..shape.columns() }.pairs().collect();
    assert_eq!(Run::new().pairs(scorer, &all).unwrap(), expected.concat());
}

fn others(scorer: &Coarse, row: usize) -> Vec<Hit> {
    let columns = 0..scorer.shape.columns();
    let others = columns.filter(|&column| column != row || !scorer.shape.is_one_collection());
    others.map(|column| Hit { column, score: scorer.score(row, column) }).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn threads_and_tiles_change_nothing(scorer in scorers(), threads in 1..5_usize) {
        on_threads(threads, || assert_scores(&scorer, |i, j| scorer.score(i, j)));
    }

    #[test]
    fn nearest_is_a_sorted_row(scorer in scorers(), count in 0..9_usize, threads in 1..5_usize) {
        let nearest = on_threads(threads, || Run::new().nearest(&scorer, count).unwrap());
        prop_assert_eq!(nearest.len(), scorer.shape.rows());
        for (row, hits) in nearest.into_iter().enumerate() {
            let mut expected = others(&scorer, row);
            expected.sort_by(|a, b| scorer.sense.order(a.score, b.score));
            expected.truncate(count);
            prop_assert_eq!(hits, expected);
        }
    }

    #[test]
    fn within_is_a_filtered_row(scorer in scorers(), threshold in 0..9_u8, threads in 1..5_usize) {
        let threshold = f64::from(threshold);
        let within = on_threads(threads, || Run::new().within(&scorer, threshold).unwrap());
        for (row, hits) in within.outer_iterator().enumerate() {
            let mut expected = others(&scorer, row);
            expected.retain(|hit| scorer.sense.order(hit.score, threshold).is_le());
            expected.retain(|hit| hit.column > row || !scorer.shape.is_symmetric());
            let hits: Vec<_> = hits.iter().map(|(column, &score)| Hit { column, score }).collect();
            prop_assert_eq!(hits, expected);
        }
    }

    #[test]
    fn rescored_hits_are_sorted_by_the_second_scorer(scorer in scorers(), count in 0..9_usize) {
        let second = from_fn(scorer.shape, Sense::Similarity, |i, j| ((i + j) % 3) as f64);
        let (nearest, rows) = (Run::new().nearest(&scorer, count).unwrap(), 0..scorer.shape.rows());
        let check = |row: usize, hits| {
            let again = |hit: &Hit| Hit { score: second.score(row, hit.column), ..*hit };
            let mut expected: Vec<_> = nearest[row].iter().map(again).collect();
            expected.sort_by_key(|hit| (-hit.score as i64, hit.column));
            assert_eq!(hits, expected);
            Ok::<_, Error>(())
        };
        Run::new().stream_rescored([&scorer, &second], rows, Cutoff::Nearest(count), check).unwrap();
    }

    #[test]
    fn clusters_are_what_links_can_reach(places in prop::collection::vec(0..90_u8, 0..40)) {
        let gap = |i: usize, j: usize| f64::from(places[i].abs_diff(places[j]));
        let clusters = Run::new().clusters(&from_fn(Shape::Symmetric(places.len()), Sense::Distance, gap), 2.0).unwrap();
        let is_near = |place: u8| places.contains(&place) || places.contains(&(place + 1));
        for (i, j) in (Block { rows: 0..places.len(), columns: 0..places.len() }).pairs() {
            let is_reached = (places[i].min(places[j])..places[i].max(places[j])).all(is_near);
            prop_assert_eq!(clusters[i] == clusters[j], is_reached);
        }
    }

    #[test]
    fn shards_follow_each_other_and_share_the_work(work in prop::collection::vec(0.0..9.0, 0..50), count in 1..9_usize) {
        let (mut next, share) = (0, work.iter().sum::<f64>() / count as f64);
        for rows in (1..=count).map(|number| Shard::new(number, count).unwrap().rows(&work)) {
            prop_assert_eq!(std::mem::replace(&mut next, rows.end), rows.start);
            prop_assert!((work[rows].iter().sum::<f64>() - share).abs() <= 9.0);
        }
        prop_assert_eq!(next, work.len());
    }

    #[test]
    fn adapters_follow_their_formulas(
        scorer in scorers(),
        picks in prop::collection::vec(0..1000_usize, 0..30),
    ) {
        let s = |i, j| scorer.score(i, j);
        let sum = adapt::weighted_sum(vec![(0.5, &scorer), (2.0, &scorer)]).unwrap();
        assert_scores(&sum, |i, j| 2.5 * s(i, j));

        let pick = |n: usize| picks.iter().filter_map(|p| p.checked_rem(n)).collect::<Vec<_>>();
        let (rows, columns) = (pick(scorer.shape.rows()), pick(scorer.shape.columns()));
        let section = adapt::cross_section(&scorer, rows.clone(), columns.clone()).unwrap();
        assert_scores(&section, |i, j| s(rows[i], columns[j]));

        if scorer.shape.is_one_collection() {
            assert_scores(&adapt::subset(&scorer, rows.clone()).unwrap(), |i, j| s(rows[i], rows[j]));
            assert_scores(&adapt::symmetrise(&scorer).unwrap(), |i, j| (s(i, j) + s(j, i)) / 2.0);

            let kernel = adapt::map(&scorer, Sense::Similarity, |_, _, score| score);
            let own = SelfScores::diagonal(&kernel).unwrap();
            let cosine = |i, j| s(i, j) / (s(i, i) * s(j, j)).sqrt();
            let normalised = adapt::normalise(&kernel, own.clone()).unwrap();
            assert_scores(&normalised, cosine);
            let both = adapt::symmetrise(normalised).unwrap();
            assert_scores(&both, |i, j| (cosine(i, j) + cosine(j, i)) / 2.0);
            let induced = adapt::induced_distance(&kernel, own).unwrap();
            assert_scores(&induced, |i, j| (s(i, i) - 2.0 * s(i, j) + s(j, j)).max(0.0).sqrt());
        }
    }

    #[test]
    fn progress_reaches_its_total(scorer in scorers()) {
        let reports = Mutex::new(Vec::new());
        let report = |progress| reports.lock().unwrap().push(progress);
        Run::new().on_progress(&report).matrix::<f32>(&scorer).unwrap();
        let last = reports.into_inner().unwrap().into_iter().max_by_key(|p: &Progress| p.done);
        let empty = scorer.shape.rows() * scorer.shape.columns() == 0;
        prop_assert!(last.map_or(empty, |last| last.done == last.total));
    }
}

#[test]
fn rescoring_reorders_hits() {
    let shape = Shape::Cross { rows: 1, columns: 9 };
    let mut hits =
        Run::new().nearest(&from_fn(shape, Sense::Distance, |_, j| j as f64), 3).unwrap();
    let by = from_fn(shape, Sense::Similarity, |_, j| (j % 2) as f64);
    Run::new().rescore(&by, 0, &mut hits).unwrap();
    assert_eq!(hits[0].iter().map(|hit| hit.column).collect::<Vec<_>>(), [1, 0, 2]);
}

#[test]
fn nan_is_an_error_that_names_the_pair() {
    let score = |i, j| if (i, j) == (4, 2) { f64::NAN } else { 1.0 };
    let scorer = from_fn(Shape::Directed(9), Sense::Distance, score);
    let error = Error::NotANumber { row: 4, column: 2 };
    assert_eq!(Run::new().matrix::<f64>(&scorer).unwrap_err(), error);
    assert_eq!(Run::new().nearest(&scorer, 1).unwrap_err(), error);
    assert_eq!(Run::new().pairs(&scorer, &[(0, 0), (4, 2)]).unwrap_err(), error);
    assert_eq!(Run::new().within(&scorer, f64::NAN).unwrap_err(), Error::Threshold);
}

#[test]
fn a_matrix_past_memory_is_refused_with_its_size() {
    let scorer = from_fn(Shape::Symmetric(10_000_000), Sense::Distance, |_, _| 0.0);
    let message = Run::new().matrix::<f64>(&scorer).unwrap_err().to_string();
    assert!(message.contains("400000.0 GB") && message.contains("stream"), "{message}");
}

#[test]
fn misfits_are_refused() {
    let square = |n| from_fn(Shape::Symmetric(n), Sense::Similarity, |_, _| 0.0);
    let cross = from_fn(Shape::Cross { rows: 2, columns: 2 }, Sense::Distance, |_, _| 0.0);
    assert!(matches!(Run::new().pairs(&cross, &[(0, 2)]), Err(Error::OutOfRange { .. })));
    assert!(matches!(adapt::subset(square(2), vec![2]), Err(Error::OutOfRange { .. })));
    assert!(matches!(adapt::symmetrise(&cross), Err(Error::NotOneCollection(_))));
    let sum = |a, b| adapt::weighted_sum(vec![(1.0, square(2)), (a, square(b))]).err();
    assert!(matches!(sum(1.0, 3), Some(Error::ShapeMismatch(..))));
    assert_eq!(sum(-1.0, 2), Some(Error::Weights));
    let zeros = SelfScores::diagonal(&square(2)).unwrap();
    assert!(matches!(adapt::normalise(square(2), zeros), Err(Error::SelfScore { item: 0, .. })));

    let lopsided = ndarray::array![[0.0, 1.0], [2.0, 0.0]];
    let matrix = Matrix::from_array(Shape::Symmetric(2), Sense::Distance, lopsided.view());
    assert!(matches!(matrix, Err(Error::Asymmetric { row: 1, column: 0, .. })));
}
