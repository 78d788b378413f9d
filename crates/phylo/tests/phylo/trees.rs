//! Rooting, pruning, comparing and summarising, against splits written out as sets of names.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::{config, paths, random_tree};
use proptest::{collection::vec, prelude::*};
use protmetric_phylo::{Error, Tree, newick};

type Side = BTreeSet<String>;

fn tree(text: &str) -> Tree {
    text.parse().unwrap()
}

fn clade(tree: &Tree, node: usize) -> Side {
    let below = node..=node + tree.nodes()[node].descendants;
    tree.leaves().filter(|(leaf, _)| below.contains(leaf)).map(|(_, name)| name.into()).collect()
}

/// Each informative split, as the side without `t0`, and its support.
fn splits(tree: &Tree) -> BTreeMap<Side, Option<f64>> {
    let all = clade(tree, 0);
    let split = |node: usize| {
        let side = clade(tree, node);
        (if side.contains("t0") { &all - &side } else { side }, tree.nodes()[node].support)
    };
    let splits = (0..tree.nodes().len()).map(split);
    splits.filter(|(side, _)| side.len() > 1 && side.len() + 1 < all.len()).collect()
}

fn percent(side: &Side, trees: &[Tree]) -> f64 {
    100.0 * trees.iter().filter(|tree| splits(tree).contains_key(side)).count() as f64
        / trees.len() as f64
}

/// Trees on the same few leaves, with repeats, so that many splits are shared.
fn forest() -> impl Strategy<Value = Vec<Tree>> {
    let trees = (1..9_usize).prop_flat_map(|leaves| vec(random_tree(leaves..leaves + 1, 3), 3));
    (trees, vec(0..3_usize, 2..8))
        .prop_map(|(trees, picks)| picks.iter().map(|&i| trees[i].clone()).collect())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn robinson_foulds_counts_the_splits(trees in forest()) {
        let (a, b) = (splits(&trees[0]), splits(&trees[1]));
        let shared = a.keys().filter(|side| b.contains_key(*side)).count();
        let found = trees[0].robinson_foulds(&trees[1])?;
        prop_assert_eq!([found.shared, found.only_first, found.only_second], [shared, a.len() - shared, b.len() - shared]);
    }

    #[test]
    fn support_is_the_share_of_trees(trees in forest()) {
        for (side, support) in splits(&trees[0].with_support(&trees[1..])?) {
            prop_assert_eq!(support, Some(percent(&side, &trees[1..])));
        }
    }

    #[test]
    fn the_consensus_holds_just_the_majority_splits(trees in forest()) {
        let all = trees.iter().flat_map(splits).map(|(side, _)| (side.clone(), Some(percent(&side, &trees))));
        let consensus = Tree::majority_consensus(&trees)?;
        prop_assert_eq!(splits(&consensus), all.filter(|(_, support)| *support > Some(50.0)).collect());
        prop_assert_eq!(clade(&consensus, 0), clade(&trees[0], 0));
    }

    #[test]
    fn the_consensus_of_one_rooted_two_ways_keeps_its_paths(tree in random_tree(1..12, 3)) {
        let consensus = Tree::majority_consensus(&[tree.rooted_at_midpoint()?, tree.clone()])?;
        prop_assert_eq!(paths(&consensus), paths(&tree));
    }

    #[test]
    fn rooting_keeps_paths_splits_and_supports(trees in forest(), node: prop::sample::Index) {
        let tree = trees[0].with_support(&trees)?;
        let mut rootings = vec![tree.unrooted(), tree.rooted_at_midpoint()?];
        if tree.nodes().len() > 1 {
            let outgroup = clade(&tree, 1 + node.index(tree.nodes().len() - 1));
            let rooted = tree.rooted_at_outgroup(&Vec::from_iter(&outgroup))?;
            prop_assert_eq!(rooted.children(0).count(), 2);
            prop_assert!(rooted.children(0).any(|child| clade(&rooted, child) == outgroup));
            rootings.push(rooted);
        }
        for rooted in rootings {
            prop_assert_eq!(paths(&rooted), paths(&tree));
            prop_assert_eq!(splits(&rooted), splits(&tree));
            prop_assert_eq!(rooted.to_string().parse::<Tree>()?, rooted);
        }
    }

    #[test]
    fn no_leaf_is_farther_from_the_midpoint_than_half_the_longest_path(tree in random_tree(2..30, 4)) {
        let rooted = tree.rooted_at_midpoint()?;
        let mut depths = Vec::new();
        for node in rooted.nodes() {
            depths.push(node.parent.map_or(0.0, |parent| depths[parent] + node.length.unwrap()));
        }
        let longest = paths(&tree).1.into_iter().flatten().fold(0.0, f64::max);
        prop_assert_eq!(depths.into_iter().fold(0.0, f64::max), longest / 2.0);
    }

    #[test]
    fn pruning_keeps_the_paths_between_the_rest(tree in random_tree(2..10, 3), last in 0..9_usize) {
        let pruned = tree.pruned(|name| name <= format!("t{last}").as_str())?;
        let expected = paths(&tree).1.into_iter().take(last + 1).map(|row| row.into_iter().take(last + 1).collect());
        prop_assert_eq!(paths(&pruned).1, expected.collect::<Vec<Vec<_>>>());
        prop_assert!((0..pruned.nodes().len()).all(|node| pruned.children(node).count() != 1));
    }
}

#[test]
fn the_midpoint_is_defined_for_zero_and_negative_branches() {
    let rooted = |text| tree(text).rooted_at_midpoint().unwrap().to_string();
    assert_eq!(rooted("(a:0,b:0,c:0);"), "((b:0,c:0):0,a:0);");
    assert_eq!(rooted("(a:-1,b:2,c:4);"), "((a:-1,b:2):1,c:3);");
}

#[test]
fn what_cannot_be_done_is_named() {
    let quartet = tree("((a:1,b:1):1,c,d:1);");
    let message = |result: Result<Tree, Error>| result.unwrap_err().to_string();
    assert!(message(quartet.rooted_at_midpoint()).contains(r#"towards "c""#));
    assert!(message(quartet.rooted_at_outgroup(&["z"])).contains(r#"no leaf named "z""#));
    for outgroup in [&["a", "c"][..], &["a", "b", "c", "d"], &[]] {
        assert!(message(quartet.rooted_at_outgroup(outgroup)).starts_with("no branch separates"));
    }
    assert!(matches!(quartet.pruned(|_| false), Err(Error::NoLeaves)));
    assert!(matches!(quartet.with_support(&[]), Err(Error::NoTrees)));
    assert!(matches!(Tree::majority_consensus(&[]), Err(Error::NoTrees)));
    for (other, expected) in
        [("(b,c,d);", r#"1 are in only one, such as "a""#), ("(a,b,c,z);", "2 are")]
    {
        assert!(quartet.robinson_foulds(&tree(other)).unwrap_err().to_string().contains(expected));
        assert!(
            message(Tree::majority_consensus(&[quartet.clone(), tree(other)])).contains(expected)
        );
    }
}

#[test]
fn a_ladder_100_000_deep_needs_no_stack() {
    let rungs: String = (1..=100_000).map(|leaf| format!(",t{leaf}:1):1")).collect();
    let text = format!("{}t0:1{rungs};", "(".repeat(100_000));
    let ladder = newick::read(text.as_bytes()).unwrap();
    assert_eq!(ladder.to_string(), text);

    let rooted =
        [ladder.rooted_at_midpoint().unwrap(), ladder.rooted_at_outgroup(&["t0"]).unwrap()];
    let consensus = Tree::majority_consensus(&rooted).unwrap();
    let difference = ladder.with_support(&rooted).unwrap().robinson_foulds(&consensus).unwrap();
    assert_eq!((difference.shared, difference.distance()), (99_998, 0));
}
