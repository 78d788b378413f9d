//! Real files. The counts come from a separate implementation, by regular expressions.

use std::collections::BTreeSet;

use protmetric_go::{Annotations, Aspect, Domain, Entity, Measure, Model, Ontology};
use protmetric_io::read_file;
use protmetric_pairwise::{Run, Scorer};

const GO_2019: &str = "go/go-basic.2019-10-07.obo.gz";
const GO_2026: &str = "go/go-basic.2026-03-25.obo.gz";
const PHENOTYPES: &str = "go-formats/hp.obo.gz";
const E_COLI: &str = "go/E_coli_K12.interproscan.tsv.gz";

fn data(path: &str) -> String {
    let folder = std::env::var("PROTMETRIC_DATA");
    format!("{}/{path}", folder.expect("PROTMETRIC_DATA must name the folder of benchmark data"))
}

fn ontology(path: &str) -> Ontology {
    read_file(data(path), Ontology::read).unwrap()
}

fn annotations(path: &str, ontology: &Ontology) -> Annotations {
    read_file(data(path), |text| Annotations::read(text, ontology)).unwrap()
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn every_ontology_has_its_terms_and_edges() {
    // Current terms, obsolete terms, edges.
    for (path, expected) in [
        (GO_2019, [44733, 2642, 82705]),
        (GO_2026, [38560, 9731, 64830]),
        (PHENOTYPES, [19034, 450, 23392]),
        ("go-formats/goslim_generic.obo.gz", [149, 0, 187]),
        ("go-formats/so.obo.gz", [2404, 211, 2694]),
    ] {
        let ontology = ontology(path);
        let edges = ontology.terms().map(|term| ontology.parents(term).len()).sum();
        assert_eq!(
            [ontology.terms().len(), ontology.omitted().obsolete_terms, edges],
            expected,
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn every_file_of_annotations_is_accounted_for_and_can_be_scored() {
    let (go, phenotypes) = (ontology(GO_2026), ontology(PHENOTYPES));
    // Annotations read and kept, entities, and distinct pairs of an entity and a term.
    for (path, expected) in [
        ("go/goa_human.gaf.gz", [475402, 464275, 19739, 266197]),
        ("go/goa_yeast.gaf.gz", [90456, 83856, 6048, 49212]),
        ("go/pfam2go.gz", [10095, 9994, 5226, 9991]),
        (E_COLI, [17293, 16406, 4100, 8346]),
        ("go-formats/bsubtilis.emapper.annotations.gz", [54212, 42684, 3954, 36101]),
        ("go-formats/genes_to_phenotype.txt.gz", [316589, 316589, 5132, 259012]),
        ("go-formats/goa_human.SURF1_FBN1.gaf", [156, 152, 2, 44]),
        ("go-formats/goa_yeast-2.0.gaf", [300, 259, 228, 215]),
        ("go-formats/goa_yeast.gpa", [300, 48, 89, 48]),
        ("go-formats/mgi.gpad", [231, 225, 30, 136]),
        ("go-formats/qualifiers-2.2.gaf", [9, 7, 6, 5]),
        ("go-formats/uniprot-2.2-noheader.gaf", [232, 231, 92, 148]),
    ] {
        let read = annotations(path, if path.contains("phenotype") { &phenotypes } else { &go });
        let (report, entities) = (read.report(), read.entities());
        let terms = entities.iter().map(|entity| entity.terms().len()).sum();
        assert_eq!([report.read, report.kept, entities.len(), terms], expected, "{path}");
        let dropped = [
            report.negated,
            report.no_data,
            report.roots,
            report.unknown.total(),
            report.obsolete.total(),
        ];
        assert_eq!(report.kept + dropped.iter().sum::<usize>(), report.read, "{path}");

        let model = Model::fit(&read, &Aspect::All, Measure::default()).unwrap();
        let scorer = model
            .matrix_scorer(entities.iter().filter(|e| !e.terms().is_empty()).take(20))
            .unwrap();
        assert!(scorer.rows().left_out().is_empty());
        assert!(scorer.value(0, 0).is_some_and(|own| own > 0.0 && own <= 1.0), "{path}");
    }
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn convergent_synthetases_are_near_and_the_papers_threshold_is_wide() {
    let domains = read_file(data(E_COLI), Domain::read).unwrap();
    let pfam = domains.iter().filter(|domain| domain.analysis == "Pfam");
    let families =
        annotations(E_COLI, &ontology(GO_2019)).pool(pfam.map(|d| (&d.protein, &d.signature)));
    let model = Model::fit(&families, &"F".into(), "diffusion.7".parse().unwrap()).unwrap();
    let [class_one, class_two] = ["PF09334", "PF01409"].map(|id| families.get(id).unwrap());
    let distance = model.score(class_one, class_two).unwrap().unwrap();
    assert!((0.003..0.005).contains(&distance), "{distance}");

    let scorer = model.matrix_scorer(families.entities()).unwrap();
    let (linked, n) = (Run::new().within(&scorer, 0.23).unwrap().nnz(), scorer.shape().rows());
    let share = linked as f64 / (n * (n - 1) / 2) as f64;
    assert!((0.35..0.45).contains(&share), "{share}");
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn few_genes_are_nearest_to_one_that_has_only_a_location() {
    let ontology = ontology(GO_2019);
    let yeast = annotations("go/goa_yeast.gaf.gz", &ontology);
    let namespaces = |entity: &Entity| -> BTreeSet<&str> {
        entity.terms().iter().map(|&term| ontology.namespace(term)).collect()
    };
    let names =
        "blend resnik lin jiang relevance wang simgic simui diffusion.7 laplacian lle geodesic";
    for name in names.split(' ') {
        let model = Model::fit(&yeast, &Aspect::All, name.parse().unwrap()).unwrap();
        let scorer = model.matrix_scorer(yeast.entities()).unwrap();
        let known: Vec<_> =
            scorer.rows().pick(yeast.entities()).into_iter().map(namespaces).collect();
        let nearest = Run::new().nearest(&scorer, 1).unwrap();
        let whole: Vec<_> = (0..known.len()).filter(|&gene| known[gene].len() == 3).collect();
        let is_misled =
            |&&gene: &&usize| known[nearest[gene][0].column].iter().eq(&["cellular_component"]);
        let misled = whole.iter().filter(is_misled).count();
        assert!(100 * misled < whole.len(), "{name}: {misled} of {}", whole.len());

        let score =
            |x, y| model.score(yeast.get(x).unwrap(), yeast.get(y).unwrap()).unwrap().unwrap();
        for (gene, partner) in [("URA3", "URA5"), ("LEU2", "LEU1"), ("HIS4", "HIS3")] {
            let order = scorer.sense().order(score(gene, partner), score(gene, "YDL022C-A"));
            assert!(order.is_lt(), "{name}: {gene}");
        }
    }
}
