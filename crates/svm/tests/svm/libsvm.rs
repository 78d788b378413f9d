//! `libsvm.tsv` has the decision values of libsvm, in scikit-learn 1.9.1 at a tolerance of 1e-9,
//! after training on the first 60 of its random points. libsvm keeps the kernel in single precision.

use protmetric_svm::{ClassWeights, Svm};

use crate::{on_demand, scorer};

#[test]
fn objective_and_decision_values_agree() {
    let numbers = |line: &str| line.split('\t').map(|cell| cell.parse().unwrap()).collect();
    let rows: Vec<Vec<f64>> = include_str!("libsvm.tsv").lines().skip(1).map(numbers).collect();
    let points: Vec<_> = rows.iter().map(|row| [row[0], row[1]]).collect();
    let examples: Vec<_> = rows[..60].iter().map(|row| row[2] == 1.0).enumerate().collect();
    let scorer = scorer(&points, 0);
    for (column, c, weights, objective) in [
        (3, 1.0, ClassWeights::Equal, -24.003_162_638_5),
        (4, 30.0, ClassWeights::Equal, -332.951_586_988_1),
        (5, 0.5, ClassWeights::Balanced, -15.780_462_693_7),
    ] {
        let svm = Svm { c, weights, tolerance: 1e-9, ..Svm::default() };
        let model = svm.fit(&on_demand(&scorer), &examples).unwrap();
        assert!((model.objective() / objective - 1.0).abs() < 1e-9, "{}", model.objective());
        let values = model.decision_values(&scorer, &Vec::from_iter(0..80)).unwrap();
        for (row, value) in rows.iter().zip(values) {
            assert!((row[column] - value).abs() < 1e-5 * c.max(1.0), "{row:?} {value}");
        }
    }
}
