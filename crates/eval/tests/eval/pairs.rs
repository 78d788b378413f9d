use proptest::prelude::*;
use protmetric_eval::{Bootstrap, Error, Hierarchy, Labels, PairScores, Roc};
use protmetric_pairwise::{Run, Sense, Shape, from_fn};

use crate::{assert_near, on_threads, seeded};

fn distances(shape: Shape, score: impl Fn(usize, usize) -> f64 + Send + Sync) -> PairScores {
    PairScores::new(Run::new(), &from_fn(shape, Sense::Distance, score)).unwrap()
}

fn on_a_line(places: &[f64]) -> PairScores {
    distances(Shape::Symmetric(places.len()), |a, b| (places[a] - places[b]).abs())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn pairs_and_their_samples_match_lists_written_out(
        classes in prop::collection::vec(prop::option::weighted(0.9, 0..3), 12),
        table in prop::collection::vec(0..6, 144),
        cross: bool,
    ) {
        let score = |a: usize, b: usize| f64::from(table[a * 12 + b]);
        let pairs = match cross {
            true => distances(Shape::Cross { rows: 5, columns: 7 }, |a, b| score(a, b + 5)),
            false => distances(Shape::Directed(12), score),
        };
        let written_out = |copies: &[u64]| {
            let (mut same, mut scores) = (Vec::new(), Vec::new());
            for (a, b) in (0..12).flat_map(|b| (0..b).map(move |a| (a, b))) {
                if classes[a].and(classes[b]).is_some() && (!cross || (a < 5 && b >= 5)) {
                    for _ in 0..copies[a] * copies[b] {
                        same.push(classes[a] == classes[b]);
                        scores.push(if cross { score(a, b) } else { score(a, b) + score(b, a) });
                    }
                }
            }
            Roc::new(&same, &scores, Sense::Distance)
        };
        let labels = Labels::partial(classes.iter().copied());
        prop_assert_eq!(pairs.roc(&labels), written_out(&[1; 12]));

        prop_assume!(pairs.roc(&labels).is_ok());
        let bootstrap = Bootstrap::new(8, 3);
        for statistic in [Roc::auc, Roc::average_precision, Roc::median_rfp] {
            let expected = bootstrap.run(12, |copies| written_out(copies).ok().as_ref().map(statistic));
            prop_assert_eq!(pairs.bootstrap(&labels, bootstrap, statistic), Ok(expected));
        }
    }
}

#[test]
fn each_level_has_its_own_positives() {
    let scop = Hierarchy::new(["a.1.1", "a.1.2", "a.11.1", "b.1.1", ""]);
    let pairs = on_a_line(&[0.0, 1.0, 5.0, 7.0, 3.0]);
    let levels: Vec<_> =
        scop.levels().map(|labels| pairs.roc(&labels).map(|roc| roc.auc())).collect();
    assert_eq!(
        levels,
        [Ok(7.0 / 9.0), Ok(1.0), Err(Error::OneClass { positives: 0, negatives: 6 })]
    );
    assert!(matches!(pairs.roc(&Labels::new([1, 2])), Err(Error::Length { expected: 5, .. })));
    assert_eq!(on_a_line(&[0.0, 1.0, 5.0]).to_vec(), [1.0, 5.0, 4.0]);
}

#[test]
fn nearest_neighbours_share_ties_and_name_the_untested() {
    let labels = Labels::partial([Some('a'), Some('a'), Some('b'), None, Some('b'), Some('c')]);
    let pairs = on_a_line(&[0.0, 1.0, 2.0, 8.0, 9.0, 30.0]);
    let found = pairs.nearest_neighbours(&labels).unwrap();
    assert_eq!((found.accuracy, &found.correct[..]), (0.625, &[1.0, 0.5, 0.0, 1.0][..]));
    assert_eq!(found.untested, [3, 5]);
    assert_eq!(pairs.nearest_neighbours(&Labels::new(0..6)), Err(Error::NoRelatives));

    let queries = distances(Shape::Cross { rows: 2, columns: 2 }, |_, column| column as f64);
    assert_eq!(
        queries.nearest_neighbours(&Labels::new("abab".chars())).unwrap().correct,
        [1.0, 0.0]
    );
}

#[test]
fn intervals_have_the_width_that_theory_gives() {
    let values: Vec<_> = (0..400).map(|i| f64::from(i % 2)).collect();
    let draw = |seed| Bootstrap::new(4000, seed).mean(&values).unwrap();
    let (low, high) = draw(0).interval(0.95).unwrap();
    assert_near(low, 0.5 - 1.96 * 0.025, 0.004);
    assert_near(high, 0.5 + 1.96 * 0.025, 0.004);

    assert_eq!(on_threads(1, || draw(0)), on_threads(3, || draw(0)));
    assert!(draw(0).values().ne(draw(1).values()));
    assert_eq!(draw(0).minus(&draw(0)).unwrap().interval(1.0), Ok((0.0, 0.0)));
    assert_eq!(draw(0).minus(&draw(1)), Err(Error::Unpaired));
}

#[test]
fn samples_without_a_value_are_counted() {
    let replicates = Bootstrap::default().run(3, |_| None);
    assert_eq!(replicates.undefined(), 1000);
    assert!(matches!(replicates.interval(0.95), Err(Error::TooFew { found: 0, .. })));
}
