//! Profile HMMs in the remote homology benchmark.

use std::fmt;

use protmetric_classify::benchmark::{Accuracy, Error, Family};
use protmetric_dense::Measure;
use protmetric_io::fasta::Record;
use protmetric_pairwise::{BoxedError, References, Run};
use protmetric_profile::{Alignment, Iteration, Profile};
use protmetric_svm::{Gram, Svm};
use rayon::prelude::*;

/// A family gains at most so many homologues, since every kernel scores them against everything.
const MOST_HOMOLOGUES: usize = 50;
/// A larger kernel matrix is computed on demand.
const MATRIX_BYTES: usize = 1 << 28;

/// A contestant that starts from a profile of each family's training positives.
///
/// It prints as `profile` or `fisher`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ProfileApproach {
    /// The profile's bit score, which needs no negatives.
    Alone,
    /// SVM-Fisher: an SVM on the cosine of [Fisher scores](Profile::fisher_scores).
    Fisher(Svm),
}

impl ProfileApproach {
    /// Trains and tests on each family, on the threads of the current pool.
    ///
    /// # Errors
    ///
    /// If a family lacks a kind of example or lists a record that there is not, or a fit fails.
    pub fn evaluate(
        self,
        records: &[Record],
        families: &[Family],
        run: Run<'_>,
    ) -> Result<Vec<Accuracy>, Error> {
        let accuracy = |family: &Family| {
            family.check(records.len())?;
            let scores =
                self.scores(records, family, run).map_err(|cause| failure(family, cause))?;
            Accuracy::new(family, &scores)
        };
        families.par_iter().map(accuracy).collect::<Vec<_>>().into_iter().collect()
    }

    fn scores(
        self,
        records: &[Record],
        family: &Family,
        run: Run<'_>,
    ) -> Result<Vec<f64>, BoxedError> {
        let profile = Profile::new(&family.name, &positives(records, family, run)?);
        let [train, test] = [&family.train, &family.test]
            .map(|all| Vec::from_iter(all.iter().map(|x| &records[x.0])));
        let Self::Fisher(svm) = self else { return Ok(profile.scores(&test)?) };
        let known = References::new(&Measure::Cosine, &profile.fisher_scores(&train)?)?;
        let examples = Vec::from_iter(family.train.iter().map(|x| x.1).enumerate());
        let gram = Gram::new(Run::new(), known.all_pairs()?, MATRIX_BYTES)?;
        let model = svm.fit(&gram.kernel(), &examples)?;
        let rows = Vec::from_iter(0..test.len());
        Ok(model.decision_values(&known.against(&profile.fisher_scores(&test)?)?, &rows)?)
    }
}

impl fmt::Display for ProfileApproach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Alone { "profile" } else { "fisher" })
    }
}

/// The domains of a database that an iterated search finds from each family's training positives:
/// the 50 most diverse, labelled for [`add_homologues`](protmetric_classify::benchmark::Splits::add_homologues).
///
/// # Errors
///
/// As for [`ProfileApproach::evaluate`].
pub fn find_homologues(
    records: &[Record],
    families: &[Family],
    database: &[Record],
    run: Run<'_>,
) -> Result<Vec<Record>, Error> {
    let mut found = Vec::new();
    for family in families {
        family.check(records.len())?;
        let search = || {
            let mut alignment = positives(records, family, run)?;
            alignment.add_homologues(database, &Iteration::default(), run)?;
            Ok(alignment.homologues(MOST_HOMOLOGUES))
        };
        let homologues = search().map_err(|cause| failure(family, cause))?;
        found.extend(
            homologues.into_iter().map(|x| Record { description: family.name.clone(), ..x }),
        );
    }
    Ok(found)
}

fn positives(records: &[Record], family: &Family, run: Run<'_>) -> Result<Alignment, BoxedError> {
    let members: Vec<_> = family.training_positives().map(|at| records[at].clone()).collect();
    Ok(Alignment::new(&members, run)?)
}

fn failure(family: &Family, cause: BoxedError) -> Error {
    Error::Fit { family: family.name.clone(), cause }
}
