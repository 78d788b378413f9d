//! Newick as users bring it.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use protmetric_phylo::{
    NewickError, Tree,
    newick::{self, Problem},
};

#[test]
fn untidy_text_equals_clean_text() {
    let clean: Tree = "((a:0.1,b:0.2)95:0.3,c:-0.4);".parse().unwrap();
    for text in [
        "\u{feff}((a:0.1,b:0.2)95:0.3,c:-0.4);",
        "\r\n(\r\n\t( a : 0.1 ,\r\n b:0.2 ) 95 :0.3,\r\n\r\nc:-0.4) ;\r\n\r\n",
        "[&R] ((a[&&NHX:S=x]:0.1,b:[rate [1, 2]]0.2)95[it's]:0.3,c:-0.4); [end]",
        "(('a':1e-1,'b':+.2)95.0:3E-01,c:-0.40)",
    ] {
        assert_eq!(text.parse::<Tree>().unwrap(), clean, "{text}");
    }
}

#[test]
fn text_survives_a_round_trip() {
    for text in [
        "a;",
        "((a));",
        "(1,2,(3,4)0.95)root:0;",
        "(a:1e-300,b:0.30000000000000004,c:2.5e20);",
        "((a,b)'95',(c,d)95/100,(e,f)Fungi[&support=80]:1);",
        "(sp|P12345|X,'a:b','c,d','(e)','[f]','g h','i''j','''','k;','α');",
    ] {
        assert_eq!(text.parse::<Tree>().unwrap().to_string(), text);
    }
}

#[test]
fn underscores_are_kept_and_quoted() {
    let tree: Tree = "(a_b,'a b');".parse().unwrap();
    assert!(tree.leaves().eq([(1, "a_b"), (2, "a b")]));
    assert_eq!(tree.to_string(), "('a_b','a b');");
}

#[test]
fn a_precision_rounds_lengths_and_supports() {
    let tree: Tree = "((a:0.126,b:-0.001)66.666:2,c);".parse().unwrap();
    assert_eq!(format!("{tree:.2}"), "((a:0.13,b:0)66.67:2,c);");
}

#[test]
fn a_stream_may_hold_several_trees() {
    assert_eq!(newick::read_all(&b"(a,b);\n(a,b);\n(b,a);\n"[..]).unwrap().len(), 3);
    assert!(matches!(newick::read_all(&b"(\xff,b);"[..]), Err(NewickError::Io(_))));
}

#[test]
fn errors_give_the_place_and_the_cause() {
    for (text, place, expected) in [
        (" \n", (2, 1), Problem::Empty),
        (">P1 kinase\nMKV\n", (1, 1), Problem::OtherFormat(">P1 kinase".into())),
        ("#NEXUS\nbegin trees;", (1, 1), Problem::OtherFormat("#NEXUS".into())),
        ("((a,b),\n(c,", (2, 4), Problem::CutOff(2)),
        ("((a,b);", (1, 7), Problem::CutOff(1)),
        ("(a,b));", (1, 6), Problem::Unopened(')')),
        ("(a,'b);", (1, 4), Problem::Unclosed('\'')),
        ("(a,b[);", (1, 5), Problem::Unclosed('[')),
        ("(é coli,b);", (1, 4), Problem::Unexpected('c')),
        ("(a:NaN,b);", (1, 4), Problem::BadLength("NaN".into())),
        ("(a:,b);", (1, 4), Problem::BadLength(String::new())),
        ("(a,,b);", (1, 4), Problem::UnnamedLeaf),
        ("(a,\n('a',b));", (2, 2), Problem::DuplicateLeaf("a".into())),
        ("(a,b);\n(a,b);", (2, 1), Problem::SecondTree),
    ] {
        let Err(NewickError::Syntax { line, column, problem }) = text.parse::<Tree>() else {
            panic!("{text} was not refused");
        };
        assert_eq!(((line, column), problem), (place, expected), "{text}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_name_survives(name in "[ -~\n\té]{1,8}") {
        let quoted = name.replace('\'', "''");
        let tree: Tree = format!("('{quoted}',longer-name)'{quoted}';").parse()?;
        let again: Tree = tree.to_string().parse()?;
        prop_assert!(again.nodes()[..2].iter().all(|node| node.name.as_ref() == Some(&name)));
    }

    #[test]
    fn any_text_is_refused_or_survives(text in r"\([()\[\],:;' ab1é]{0,8}\);") {
        if let Ok(tree) = text.parse::<Tree>() {
            prop_assert_eq!(tree.to_string().parse::<Tree>()?, tree);
        }
    }
}
