//! Values from an independent implementation, on the sample annotations.

use protmetric_go::{Annotations, Aspect, Measure, Model, Ontology};
use protmetric_io::read_file;
use protmetric_pairwise::{Run, Sense};

#[test]
fn every_expected_value() {
    let data = |name: &str| format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"));
    let ontology = read_file(data("terms.obo.gz"), Ontology::read).unwrap();
    let annotations =
        read_file(data("human.gaf.gz"), |gaf| Annotations::read(gaf, &ontology)).unwrap();
    let rows = read_file(data("function.tsv"), protmetric_io::table::read).unwrap();
    assert_eq!(rows.len(), 71);
    for rows in rows[1..].chunk_by(|a, b| a.cells().next() == b.cells().next()) {
        let measure: Measure = rows[0].cell(0).unwrap().parse().unwrap();
        let model = Model::fit(&annotations, &Aspect::from("F"), measure).unwrap();
        let scorer = model.matrix_scorer(annotations.entities()).unwrap();
        let matrix = Run::new().matrix::<f64>(&scorer).unwrap();
        let tolerance = if measure.sense() == Sense::Distance { 1e-7 } else { 1e-9 };
        for row in rows {
            let pair =
                [1, 2].map(|column| annotations.position(row.cell(column).unwrap()).unwrap());
            let [x, y] = pair.map(|at| &annotations.entities()[at]);
            let (score, expected) = (model.score(x, y).unwrap().unwrap(), row.number(3).unwrap());
            assert!((score - expected).abs() < tolerance, "{row:?} gave {score}");
            assert!(expected != 0.0 || score == 0.0);
            let [i, j] = pair.map(|at| scorer.rows().position_of(at).unwrap());
            assert_eq!(matrix.get(i, j), Some(score));
        }
    }
}
