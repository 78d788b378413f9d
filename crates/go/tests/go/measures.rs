//! Every route to a score against the definitions, on random ontologies.

use crate::common::Plain;
use proptest::{prelude::*, test_runner::RngSeed};
use protmetric_go::{
    Annotations, Aspect, Base, Batches, Entity, Error, Measure, Model, Ontology, Term,
};
use protmetric_pairwise::{Block, Compare, Cutoff, References, Run, Scorer, Selection};

const NAMES: [&str; 22] = [
    "blend",
    "lin.pooled",
    "diffusion.7",
    "lazy.2.mhd",
    "heat.0.5.hausdorff",
    "laplacian.cosine.similarity.direct.ic",
    "laplacian.ic",
    "lle.cosine",
    "lle.direct.min",
    "geodesic",
    "geodesic.avg",
    "resnik",
    "resnik.subgraph",
    "lin",
    "lin.max",
    "lin.avg",
    "jiang",
    "relevance.ic.mhd",
    "wang",
    "wang.hausdorff",
    "simgic",
    "simui",
];

/// Two namespaces of 30 terms, and entities that are annotated in both, one or neither.
fn annotations() -> impl Strategy<Value = Annotations> {
    let parents = prop::collection::vec(prop::collection::vec(0..1000_usize, 1..3), 60);
    let entities = prop::collection::vec(prop::collection::vec(0..60_usize, 0..5), 0..31);
    (parents, entities).prop_map(|(parents, entities)| {
        let mut obo = String::new();
        for (term, parents) in parents.iter().enumerate() {
            obo += &format!("[Term]\nid: X:{term}\nnamespace: n{}\n", term / 30);
            for up in parents
                .iter()
                .filter_map(|pick| Some(term / 30 * 30 + pick.checked_rem(term % 30)?))
            {
                obo += &format!("{} X:{up}\n", ["is_a:", "relationship: part_of"][up % 2]);
            }
        }
        let mut builder = Annotations::builder(&Ontology::read(obo.as_bytes()).unwrap());
        builder.add("both", ["X:29", "X:59"]);
        for (id, terms) in entities.iter().enumerate() {
            builder.add(&id.to_string(), terms.iter().map(|term| format!("X:{term}")));
        }
        builder.finish()
    })
}

fn close(a: Option<f64>, b: Option<f64>) -> bool {
    a.is_some() == b.is_some() && a.zip(b).is_none_or(|(a, b)| (a - b).abs() < 1e-7)
}

fn blocks_equal_single_scores(scorer: &dyn Scorer) -> bool {
    let (rows, columns) = (scorer.shape().rows(), scorer.shape().columns());
    let blocks = [(0, 0), (rows / 3, columns / 2)]
        .map(|(row, column)| Block { rows: row..rows, columns: column..columns });
    blocks.iter().filter(|block| block.area() > 0).all(|block| {
        let mut out = vec![f64::NAN; block.area()];
        scorer.filler().fill(block, &mut out);
        block
            .pairs()
            .zip(out)
            .all(|((i, j), score)| score.to_bits() == scorer.score(i, j).to_bits())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn entities_follow_the_definitions(annotations in annotations()) {
        for measure in NAMES.map(|name| name.parse().unwrap()) {
            let plain = ["n0", "n1"].map(|name| Plain::new(&annotations, name, measure));
            let scorer = Model::fit(&annotations, &Aspect::All, measure)?.matrix_scorer(annotations.entities())?;
            let kept = scorer.rows().pick(annotations.entities());
            let (sense, unrelated) = (measure.sense(), plain.each_ref().map(Plain::unrelated));
            let (power, shift) = if measure.base == Base::Blend { (4.0, 0.5) } else { (1.0, 0.0) };
            for (i, x) in kept.iter().enumerate() {
                for (j, y) in kept[..=i].iter().enumerate() {
                    let parts = plain.iter().zip(unrelated).filter_map(|(plain, unrelated)| {
                        let score = plain.entities(x, y).or((i != j).then_some(unrelated))?;
                        let score: f64 = std::cmp::min_by(score, unrelated, |&a, &b| sense.order(a, b));
                        Some(((score + shift).powf(power) * plain.weight(), plain.weight()))
                    });
                    let mean = parts.reduce(|a, b| (a.0 + b.0, a.1 + b.1)).map(|(sum, total)| (sum / total).powf(1.0 / power) - shift);
                    prop_assert!(close(scorer.value(i, j), mean), "{measure}: {i}, {j}");
                    prop_assert_eq!(scorer.score(i, j).to_bits(), scorer.score(j, i).to_bits());
                }
            }
        }
    }

    #[test]
    fn batches_give_the_same_bits_as_whole_tables(annotations in annotations()) {
        let (entities, run) = (annotations.entities(), Run::new());
        let many = || entities.iter().cycle().take(70);
        for name in ["blend", "lazy.2.mhd", "lin", "wang.hausdorff", "resnik.subgraph"] {
            let model = Model::fit(&annotations, &Aspect::All, name.parse()?)?;
            for whole in [Batches::all_pairs(&model, many())?, Batches::against(&model, many().skip(31), many())?] {
                let (rows, columns) = (whole.shape().rows(), whole.shape().columns());
                let pairs = Vec::from_iter((0..90).map(|at| (at * 7 % rows, at * at % columns)));
                let results = [whole.clone(), whole.memory(1)].map(|batches| {
                    let (mut hits, mut matrix, middle) = (Vec::new(), Vec::new(), batches.pairs(run, &pairs).unwrap());
                    for part in [0..rows, rows / 3..rows - 1] {
                        for cutoff in [Cutoff::Nearest(3), Cutoff::Within(middle[1]), Cutoff::NearestWithin(20, middle[2])] {
                            let keep = |row, found| {
                                hits.push((row, found));
                                Ok::<_, Error>(())
                            };
                            batches.stream_hits(run, part.clone(), cutoff, keep).unwrap();
                        }
                    }
                    batches.for_each_strip(run, rows / 2..rows, |strip, scorer| {
                        matrix.extend(Block { rows: strip, columns: 0..columns }.pairs().map(|(i, j)| scorer.score(i, j)));
                        Ok::<_, Error>(())
                    }).unwrap();
                    (middle, hits, matrix)
                });
                prop_assert_eq!(&results[0], &results[1], "{}", name);
            }
        }
    }

    /// A term at confidence ½ is there at half of all cut-offs, and one near 0 might as well be absent.
    #[test]
    fn confidences_weigh_terms(annotations in annotations(), terms in prop::array::uniform3(1..30_usize)) {
        let (ontology, [sure, doubtful, other]) = (annotations.ontology(), terms.map(|term| format!("X:{term}")));
        let with = |confidence: f64| {
            let table = format!("x\t{sure}\t0.8\nx\t{doubtful}\t{}\n", 0.8 * confidence);
            Annotations::read(table.as_bytes(), ontology).unwrap().entities()[0].clone()
        };
        let plain = |terms: &[&String]| Entity::new(ontology, "plain", terms).unwrap();
        let everything = Annotations::read(String::from_iter((1..30).map(|t| format!("{t}a X:{t}\n")) ).as_bytes(), ontology)?;
        for name in NAMES {
            let model = Model::fit(&everything, &"n0".into(), name.parse()?)?;
            let entities = [plain(&[&other]), plain(&[&sure]), with(1e-12), with(0.5), with(1.0), plain(&[&sure, &doubtful])];
            let scorer = model.matrix_scorer(&entities)?;
            prop_assert!(blocks_equal_single_scores(&scorer), "{name}");
            let [without, faint, half, equal, both] = [1, 2, 3, 4, 5].map(|at| scorer.score(0, at));
            prop_assert!(equal == both, "{name}");
            // Weights of 0 give way to any other.
            prop_assert!(name.contains(".ic") || (faint - without).abs() < 1e-7, "{name}");
            prop_assert!(!name.ends_with("max") || (half - without.midpoint(both)).abs() < 1e-12, "{name}");
        }
    }

    #[test]
    fn lacking_a_namespace_never_helps(annotations in annotations()) {
        let ontology = annotations.ontology();
        for name in NAMES {
            let model = Model::fit(&annotations, &Aspect::All, name.parse()?)?;
            let whole = model.matrix_scorer(annotations.entities())?;
            let kept = whole.rows().pick(annotations.entities());
            let stripped = kept.iter().map(|entity| {
                let terms = entity.terms().iter().filter(|&&term| ontology.namespace(term) == "n0");
                Entity::new(ontology, "stripped", terms.map(|&term| ontology.id(term)))
            });
            let stripped = stripped.collect::<Result<Vec<_>, _>>()?;
            let usable = Selection::usable(&model, &stripped);
            let less = References::new(&model, &kept)?.against(&usable.pick(&stripped))?;
            for (row, &entity) in usable.kept().iter().enumerate() {
                for other in (0..kept.len()).filter(|&other| other != entity) {
                    let order = whole.sense().order(whole.score(entity, other), less.score(row, other));
                    prop_assert!(order.is_le(), "{name}: {entity}, {other}");
                }
            }
        }
    }

    #[test]
    fn every_route_gives_the_same_bits(annotations in annotations(), all: bool) {
        let aspect = if all { Aspect::All } else { Aspect::from("n1") };
        for name in NAMES {
            let model = Model::fit(&annotations, &aspect, name.parse()?)?;
            let square = model.matrix_scorer(annotations.entities())?;
            let kept = square.rows().pick(annotations.entities());
            prop_assert!(blocks_equal_single_scores(&square), "{name}");
            for columns in [kept.len(), kept.len().div_ceil(4)] {
                let cross = References::new(&model, &kept[..columns])?.against(&kept)?;
                prop_assert!(blocks_equal_single_scores(&cross), "{name}");
                let block = Block { rows: 0..kept.len(), columns: 0..columns };
                prop_assert!(block.pairs().all(|(i, j)| cross.score(i, j) == square.score(i, j)));
                prop_assert_eq!(cross.self_scores()?.rows, square.self_scores()?.rows);
            }
            let last = kept.len() - 1;
            prop_assert_eq!(model.between(kept[last], kept[last / 2]).unwrap(), square.score(last, last / 2));
            let matrix = Run::new().matrix::<f64>(&References::new(&model, &kept)?.all_pairs()?)?;
            prop_assert_eq!(matrix, Run::new().matrix(&square)?);
        }
    }

    #[test]
    fn terms_follow_the_definitions(annotations in annotations()) {
        for measure in NAMES.map(|name| name.parse::<Measure>().unwrap()) {
            let model = Model::fit(&annotations, &Aspect::from("n0"), measure)?;
            let (plain, ontology) = (Plain::new(&annotations, "n0", measure), annotations.ontology());
            let scorer = model.term_scorer(ontology.terms())?;
            let terms = scorer.rows().pick(ontology.terms());
            prop_assert!(blocks_equal_single_scores(&scorer));
            for (i, j) in (Block { rows: 0..terms.len(), columns: 0..terms.len() }).pairs() {
                prop_assert!(close(scorer.value(i, j), Some(plain.terms(terms[i], terms[j]))), "{measure}");
                prop_assert_eq!(scorer.score(i, j).to_bits(), scorer.score(j, i).to_bits());
            }
        }
    }

    #[test]
    fn an_explanation_adds_up_to_the_score(annotations in annotations()) {
        let (x, ontology) = (&annotations.entities()[0], annotations.ontology());
        let y = &Entity::new(ontology, "new", ["X:28", "X:29", "X:17"])?;
        for name in ["diffusion.7", "lin"] {
            let model = Model::fit(&annotations, &Aspect::from("n0"), name.parse()?)?;
            let why = model.explain(x, y)?;
            let [only] = &why.namespaces[..] else { panic!("they share one namespace") };
            let mean = |matches: &[protmetric_go::Match]| matches.iter().map(|m| m.score).sum::<f64>() / matches.len() as f64;
            prop_assert!(close(why.score, Some((mean(&only.forward) + mean(&only.backward)) / 2.0)));
            let to_set = model.term_set_scorer(only.forward.iter().map(|m| m.term), [y])?;
            for (row, found) in only.forward.iter().enumerate() {
                prop_assert_eq!(to_set.value(row, 0), Some(found.score));
                prop_assert_eq!(model.term_score(found.term, found.best)?, Some(found.score));
            }
        }
    }
}

/// Two roots in one namespace, which only the unused X:9 joins, and a chain X:2, X:3, X:4.
fn small() -> (Ontology, Annotations) {
    let edges = [(2, 1), (3, 2), (4, 3), (5, 1), (7, 6), (9, 1), (9, 6)];
    let stanzas = edges.map(|(term, up)| format!("[Term]\nid: X:{term}\nis_a: X:{up}\n")).concat();
    let ontology =
        Ontology::read(format!("[Term]\nid: X:1\n[Term]\nid: X:6\n{stanzas}").as_bytes()).unwrap();
    let annotations = Annotations::read("a X:3\nb X:2 X:7\nc X:7\n".as_bytes(), &ontology).unwrap();
    (ontology, annotations)
}

#[test]
fn each_component_is_a_namespace() {
    let (ontology, annotations) = small();
    let model = Model::fit(&annotations, &Aspect::All, "geodesic".parse().unwrap()).unwrap();
    assert_eq!(model.graph().namespaces().len(), 2);
    let scorer = model.matrix_scorer(annotations.entities()).unwrap();
    let [u, v] = [3.0, 2.0].map(f64::cbrt);
    let mean = |a, b| Some((u * a + v * b) / (u + v));
    // A namespace that either lacks counts as its farthest pair, 5/6 and 1/2, unless both are one entity.
    assert!(
        close(scorer.value(0, 2), mean(5.0 / 6.0, 0.5))
            && close(scorer.value(1, 2), mean(5.0 / 6.0, 0.0))
    );
    assert_eq!((scorer.score(0, 0), scorer.pairs_without_value()), (0.0, 0));
    let terms = model.term_scorer(["X:2", "X:7"].map(|id| ontology.term(id).unwrap())).unwrap();
    assert_eq!((terms.value(0, 1), terms.pairs_without_value()), (None, 1));
    assert_eq!(Run::new().matrix::<f64>(&terms).unwrap().get(1, 0), Some(f64::INFINITY));
    assert_eq!(model.matrix_scorer([]).unwrap().shape().rows(), 0);
}

#[test]
fn terms_that_the_graph_lacks_count_as_their_nearest_ancestors() {
    let (ontology, annotations) = small();
    let model = Model::fit(&annotations, &Aspect::All, "diffusion.7".parse().unwrap()).unwrap();
    let new = Entity::new(&ontology, "new", ["X:4", "X:5"]).unwrap();
    let why = model.explain(&new, &annotations.entities()[0]).unwrap();
    let term = |id| -> Term { ontology.term(id).unwrap() };
    let known = Entity::new(&ontology, "known", ["X:3"]).unwrap();
    assert_eq!(why.score, model.score(&known, &annotations.entities()[0]).unwrap());
    assert_eq!(why.stand_ins, [(term("X:5"), vec![]), (term("X:4"), vec![term("X:3")])]);
    let lost = Entity::new(&ontology, "lost", ["X:5"]).unwrap();
    assert_eq!(model.matrix_scorer([&new, &lost]).unwrap().rows().left_out(), [1]);
}

#[test]
fn wang_and_simui_need_no_annotations() {
    let (ontology, annotations) = small();
    let none = Annotations::builder(&ontology).finish();
    let [s, t] = ["X:4", "X:5"].map(|id| ontology.term(id).unwrap());
    let [x, y] = ["X:4", "X:5"].map(|id| Entity::new(&ontology, id, [id]).unwrap());
    for (name, expected) in [("wang", (0.512 + 0.8) / (2.952 + 1.8)), ("simui", 0.2)] {
        for annotations in [&annotations, &none] {
            let model = Model::fit(annotations, &Aspect::All, name.parse().unwrap()).unwrap();
            assert!(close(model.term_score(s, t).unwrap(), Some(expected)), "{name}");
            assert!(close(model.score(&x, &y).unwrap(), Some(expected)), "{name}");
            let lin = Model::new(model.graph(), Base::Lin.into()).unwrap();
            assert_eq!(lin.term_score(s, t).unwrap(), None);
        }
    }
}

#[test]
fn only_an_equal_ontology_will_do() {
    let model = Model::fit(&small().1, &Aspect::All, Measure::default()).unwrap();
    assert!(model.matrix_scorer(small().1.entities()).is_ok());
    let other = Ontology::read("[Term]\nid: X:1\n".as_bytes()).unwrap();
    let foreign = Entity::new(&other, "foreign", ["X:1"]).unwrap();
    assert!(
        matches!(model.matrix_scorer([&foreign]), Err(Error::OtherOntology(id)) if id == "foreign")
    );
}

#[test]
fn names_print_as_they_parse() {
    for name in NAMES {
        assert_eq!(name.to_uppercase().parse::<Measure>().unwrap().to_string(), name);
    }
    let wrong = "line diffusion diffusion.0 lin.cosine geodesic.cosine simgic.max lin.min lle.max \
                 lin.max.avg lin.ic.max lin.direct.subgraph lin. max blend.max \
                 blend.ic lin.ic.rarity";
    wrong.split(' ').for_each(|name| assert!(name.parse::<Measure>().is_err(), "{name}"));
}

#[test]
fn the_default_is_defined_on_a_single_entity() {
    let annotations = Annotations::read("a X:3\n".as_bytes(), &small().0).unwrap();
    let model = Model::fit(&annotations, &Aspect::All, Measure::default()).unwrap();
    let only = &annotations.entities()[0];
    assert!(close(model.score(only, only).unwrap(), Some(0.5_f64.sqrt() / 2.0)));
}

#[test]
fn conditional_edges_lead_to_no_parent_and_are_reported() {
    let obo = r#"
        [Term]
        id: X:1
        name: two\Wwords
        [Term]
        id: X:2
        is_a: X:1 {source="gci_relation"} ! {gci_relation="part_of"}
        [Term]
        id: X:3
        is_a: X:1
        is_a: X:2 {gci_relation="part_of", gci_filler="NCBITaxon:7955"} ! only in fish
        relationship: part_of X:2 {source="x", gci_filler="NCBITaxon:7955"}
        relationship: part_of X:2 {cardinality="0"}
        [Term]
        id: X:4
        intersection_of: X:2
        intersection_of: part_of X:3"#;
    let ontology = Ontology::read(obo.as_bytes()).unwrap();
    let [root, two, three] = ["X:1", "X:2", "X:3"].map(|id| ontology.term(id).unwrap());
    assert!(ontology.parents(two).eq([root]) && ontology.parents(three).eq([root]));
    assert_eq!(ontology.name(root), "two words");
    let report = ontology.omitted().edges().unwrap();
    assert!(report.contains("3 conditional") && report.contains("2 only implied"), "{report}");
}
