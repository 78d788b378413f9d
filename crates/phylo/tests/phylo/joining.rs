//! Neighbor joining through the public interface.

use crate::common::{config, paths, random_tree};
use proptest::prelude::*;
use protmetric_pairwise::{Sense, Shape, from_fn};
use protmetric_phylo::{Error, NeighborJoining, Tree};

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

fn join(shape: Shape, distance: impl Fn(usize, usize) -> f64 + Send + Sync) -> Result<Tree, Error> {
    NeighborJoining::new().build(&from_fn(shape, Sense::Distance, distance), &NAMES[..shape.rows()])
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn additive_distances_give_back_their_tree(tree in random_tree(2..60, 2)) {
        let (names, distances) = paths(&tree);
        let scorer = from_fn(Shape::Symmetric(names.len()), Sense::Distance, |i, j| distances[i][j]);
        let built = NeighborJoining::new().build(&scorer, &names)?;
        prop_assert_eq!(built.robinson_foulds(&tree)?.distance(), 0);
        prop_assert_eq!(paths(&built).1, distances.clone());
    }
}

#[test]
fn one_two_and_three_items_have_trees() {
    let tree = |items| join(Shape::Symmetric(items), |_, _| 3.0).unwrap().to_string();
    assert_eq!([1, 2, 3].map(tree), ["a;", "(a:1.5,b:1.5);", "(a:1.5,b:1.5,c:1.5);"]);
}

#[test]
fn identical_items_join_in_input_order() {
    let tree = join(Shape::Symmetric(5), |_, _| 0.0).unwrap();
    assert_eq!(tree.to_string(), "(d:0,e:0,(c:0,(a:0,b:0):0):0);");
}

#[test]
fn a_directed_scorer_gives_the_mean_of_both_directions() {
    let forward = |i: usize, j: usize| ((i * 7 + j * j * 3) % 11) as f64;
    let mean = |i, j| (forward(i, j) + forward(j, i)) / 2.0;
    assert_eq!(
        join(Shape::Directed(6), forward).unwrap(),
        join(Shape::Symmetric(6), mean).unwrap()
    );
}

#[test]
fn an_unusable_distance_is_named() {
    for (value, shown) in [(f64::NAN, "NaN"), (f64::INFINITY, "inf"), (-1e300, "-1e300")] {
        let error = join(Shape::Symmetric(4), |i, j| if i * j == 3 { value } else { 1.0 });
        let expected = format!(r#"the distance between "b" and "d" is {shown};"#);
        assert!(error.unwrap_err().to_string().starts_with(&expected));
    }
}

#[test]
fn unfit_scorers_and_names_are_refused() {
    let build = |shape, sense, names: &[&str]| {
        NeighborJoining::new().build(&from_fn(shape, sense, |_, _| 1.0), names).unwrap_err()
    };
    let named = |names: &[&str]| build(Shape::Symmetric(names.len()), Sense::Distance, names);
    assert!(matches!(named(&[]), Error::NoLeaves));
    assert!(matches!(named(&["a", ""]), Error::EmptyName { position: 1 }));
    assert_eq!(named(&["a", "b", "a"]).to_string(), r#"items 1 and 3 are both named "a""#);

    assert!(matches!(build(Shape::Symmetric(6), Sense::Similarity, &NAMES), Error::Similarity));
    for shape in [Shape::Symmetric(5), Shape::Cross { rows: 6, columns: 6 }] {
        assert!(matches!(build(shape, Sense::Distance, &NAMES), Error::WrongShape { .. }));
    }
}
