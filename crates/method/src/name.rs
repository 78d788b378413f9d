//! From names to methods.

use std::{str::FromStr, sync::Arc};

use protmetric_align::{self as align, Aligner};
use protmetric_alphabet::SubstitutionMatrix;
use protmetric_distance::{self as distance, Comparison, Statistic};
use protmetric_homology::{self as homology, Divergence, Segment};
use protmetric_kernel as kernel;
use protmetric_kword::SequenceSpace;
use protmetric_pairwise::Run;

use crate::{Method, MethodError, mixture};

impl FromStr for Method {
    type Err = MethodError;

    fn from_str(name: &str) -> Result<Self, MethodError> {
        Self::watched(name, Run::new())
    }
}

impl Method {
    /// Parses a name. `run` watches, and can cancel, whatever a language model in it downloads and
    /// embeds, which takes far longer than the scoring that a collector's run sees.
    ///
    /// # Errors
    ///
    /// If it is no measure's name, or a model's weights cannot be had.
    pub fn watched(name: &str, run: Run<'static>) -> Result<Self, MethodError> {
        let name = name.trim();
        #[cfg(feature = "embed")]
        if protmetric_embed::Esm::is_name(name) {
            let model = protmetric_embed::Esm::watched(name, run)?;
            return Ok(Self::new(protmetric_pairwise::Compare::name(&model), model));
        }
        let lower = name.to_ascii_lowercase();
        let family = lower.split(['.', '-']).next().unwrap_or_default();
        let is_kernel =
            kernel::FAMILIES.contains(&family) || homology::kernel_by_name(name).is_ok();
        let method = match (&*lower, family) {
            ("segment", _) => Self::new(lower, Segment),
            ("divergence", _) => Self::new(lower, Divergence::default()),
            ("fold", _) => Self::new(lower, homology::fold()),
            _ if name.contains(['+', '*']) && homology::kernel_by_name(name).is_err() => {
                return mixture::parse(name, run);
            }
            _ if is_kernel => {
                let kernel_sum = homology::kernel_by_name(name)?;
                Self::new(kernel_sum.to_string(), kernel_sum)
            }
            (_, "sw" | "nw" | "identity" | "la") => {
                let name: align::Name = name.parse()?;
                Self::new(name.to_string(), name.aligner())
            }
            _ if family.parse::<Statistic>().is_ok() => {
                let name: distance::Name = name.parse()?;
                Self::new(name.to_string(), name.comparison()?)
            }
            _ => return Err(MethodError::UnknownName(name.into())),
        };
        Ok(Self { is_parsed: true, ..method })
    }

    /// Replaces the substitution matrix that its name has, and adds `*` to the name.
    ///
    /// # Errors
    ///
    /// If it was not parsed from a name with a matrix, or this matrix does not suit it.
    pub fn with_matrix(self, matrix: &SubstitutionMatrix) -> Result<Self, MethodError> {
        let starred = format!("{self}*");
        Ok(match (self.name.parse::<distance::Name>(), self.name.parse::<align::Name>()) {
            _ if !self.is_parsed => return Err(MethodError::NoMatrix(self.name)),
            (Ok(name), _) if name.matrix.is_some() => {
                let space = SequenceSpace::new(name.words()?, matrix);
                let vectoriser = Arc::new(space.map_err(distance::Error::from)?);
                Self::new(starred, Comparison { vectoriser, measure: name.statistic.measure()? })
            }
            (Ok(name @ distance::Name { statistic: Statistic::W(_), .. }), _) => {
                let measure = distance::measures::w_metric(matrix.clone());
                Self::new(starred, Comparison::new(name.words()?, measure))
            }
            (_, Ok(name)) => Self::new(starred, Aligner::new(name.mode(), matrix, name.gaps())?),
            _ => return Err(MethodError::NoMatrix(self.name)),
        })
    }
}

#[cfg(test)]
mod tests {
    use protmetric_alphabet::StandardMatrix::*;
    use protmetric_pairwise::Compare;

    use super::*;

    #[test]
    fn names_print_as_they_parse_and_measures_know_their_reach() {
        let unbounded = ["segment", "remote", "soft+spectrum.2", "la.b62", "divergence", "fold"];
        let local =
            [("cos.xx-x", Some(4)), ("gsm.3.b40", Some(3)), ("2*gappy.1.4+spectrum.2", Some(6))];
        for (name, reach) in unbounded.map(|name| (name, None)).into_iter().chain(local) {
            let method: Method = name.to_uppercase().parse().unwrap();
            assert_eq!((&*method.name(), method.properties().reach), (name, reach));
        }
        assert!(matches!("segment.3".parse::<Method>(), Err(MethodError::UnknownName(_))));
    }

    #[test]
    fn only_methods_with_the_same_scores_are_equal() {
        let parse = |name: &str| name.parse::<Method>().unwrap();
        assert_eq!(parse("sw.b62"), parse("SW.B62"));
        assert_ne!(parse("spectrum.2"), parse("spectrum.2").raw().unwrap());
        assert_ne!(parse("segment"), Method::new("segment", Divergence::default()));
        let [a, b] = [Blosum45, Blosum80].map(|m| parse("sw.b62").with_matrix(m.matrix()).unwrap());
        assert!(a != b && a == a.clone());
    }

    #[test]
    fn any_measures_of_one_sense_have_a_weighted_mean() {
        let pair = ["MKVLAAGIVGLLLAQ", "MKILAAGLVGLILAEHH"].map(|text| text.parse().unwrap());
        let parse = |name: &str| name.parse::<Method>().unwrap();
        let value = |name| parse(name).between(&pair[0], &pair[1]).unwrap();
        let mean = parse("3 * SW.b62 + segment");
        assert_eq!((&*mean.name(), mean.properties().is_kernel), ("3*sw.b62+segment", false));
        let found = mean.all_pairs(&pair).unwrap().score(0, 1);
        assert_eq!(
            [found, value("3*sw.b62+segment")],
            [0.75 * value("sw.b62") + 0.25 * value("segment"); 2]
        );
        assert!(matches!("cos.3+segment".parse::<Method>(), Err(MethodError::MixedSenses(_))));
        assert!(
            ["0*segment+soft", "segment+", "1*2*segment"]
                .iter()
                .all(|x| x.parse::<Method>().is_err())
        );
    }

    #[test]
    fn fold_is_a_kernel_in_sums_too() {
        let pair = ["MKVLAAGIVGLLLAQ", "MKILAAGLVGLILAEHH"].map(|text| text.parse().unwrap());
        let value =
            |name: &str| name.parse::<Method>().unwrap().between(&pair[0], &pair[1]).unwrap();
        assert_eq!(value("fold"), value("16*soft+outline"));
        assert!(
            (value("fold+spectrum.2") - (value("fold") + value("spectrum.2")) / 2.0).abs() < 1e-12
        );
    }
}
