use protmetric_pairwise::{Run, Scorer, adapt};

use crate::error::{Error, first_not_finite};
use crate::kernel::similarity;

/// A trained SVM. Its decision value is f(x) = Σ coefficientᵢ · K(x, supportᵢ) + bias, above 0 for positives.
///
/// With few positives that zero calls almost nothing. Set a threshold from
/// [held-out values](crate::Svm::cross_validate) instead.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(crate) support: Vec<usize>,
    pub(crate) coefficients: Vec<f64>,
    pub(crate) bias: f64,
    pub(crate) objective: f64,
    pub(crate) steps: u64,
}

impl Model {
    /// The positions of the support vectors in the kernel, ascending.
    pub fn support(&self) -> &[usize] {
        &self.support
    }

    /// yᵢαᵢ for each support vector: above 0 for a positive, and below for a negative.
    pub fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    /// The constant term; libsvm's −ρ.
    pub fn bias(&self) -> f64 {
        self.bias
    }

    /// The dual objective that was minimised, ½ αᵀQα − Σα.
    pub fn objective(&self) -> f64 {
        self.objective
    }

    /// The number of iterations that the solver took.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The decision values of the listed rows of a scorer whose columns are the items of the training kernel:
    /// that kernel itself, or new queries against its items.
    ///
    /// # Errors
    ///
    /// If the scorer gives distances, lacks a row or a support vector, or a value is not finite.
    pub fn decision_values(&self, kernel: &dyn Scorer, rows: &[usize]) -> Result<Vec<f64>, Error> {
        decide(std::slice::from_ref(self), kernel, rows)
    }
}

/// Every model's value for the first row, then for the next. Shared support vectors are scored once.
pub(crate) fn decide(
    models: &[Model],
    kernel: &dyn Scorer,
    rows: &[usize],
) -> Result<Vec<f64>, Error> {
    similarity(kernel)?;
    let mut columns: Vec<_> = models.iter().flat_map(Model::support).copied().collect();
    columns.sort_unstable();
    columns.dedup();
    let place = |item: &usize| columns.partition_point(|column| column < item);
    let places: Vec<Vec<_>> =
        models.iter().map(|m| m.support.iter().map(place).collect()).collect();

    let expand = |row: usize, scores: &[f64]| {
        if let Some((at, value)) = first_not_finite(scores) {
            return Err(Error::Kernel { row: rows[row], column: columns[at], value });
        }
        let value = |(model, places): (&Model, &Vec<usize>)| {
            let terms = places.iter().zip(&model.coefficients).map(|(&at, c)| c * scores[at]);
            Some(terms.sum::<f64>() + model.bias).filter(|f| f.is_finite()).ok_or(Error::Overflow)
        };
        models.iter().zip(&places).map(value).collect::<Result<Vec<_>, _>>()
    };
    let section = adapt::cross_section(kernel, rows.to_vec(), columns.clone())?;
    let mut values = Vec::with_capacity(rows.len() * models.len());
    Run::new()
        .stream(&section, 0..rows.len(), expand, |_, row| row.map(|row| values.extend(row)))?;
    Ok(values)
}
