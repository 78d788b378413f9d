//! From names to methods.

use std::{str::FromStr, sync::Arc};

use super::{Kind, Method, MethodError};
use crate::{
    align,
    distance::{self, Statistic},
    homology::{self, Divergence, Outline, Remote, Soft},
    kernel::{self, Blend, Kernel},
};

impl FromStr for Method {
    type Err = MethodError;

    fn from_str(name: &str) -> Result<Self, MethodError> {
        let name = name.trim();
        let lower = name.to_ascii_lowercase();
        let family = lower.split(['.', '-']).next().unwrap_or_default();
        let is_kernel = kernel::FAMILIES.contains(&family) || tuned_kernel(name).is_some();
        Ok(match (&*lower, family) {
            ("segment", _) => Self::new(lower, Kind::Segment),
            ("divergence", _) => Self::new(lower, Kind::Divergence(Divergence::default())),
            ("fold", _) => Self::new(lower, Kind::Kernel(homology::fold())),
            _ if is_kernel || name.contains(['+', '*']) => {
                let blend = sum_of_kernels(name)?;
                Self::new(blend.to_string(), Kind::Kernel(blend))
            }
            (_, "sw" | "nw" | "identity" | "la") => {
                let name: align::Method = name.parse()?;
                Self::new(name.to_string(), Kind::Alignment(name.aligner()))
            }
            _ if family.parse::<Statistic>().is_ok() => {
                let name: distance::Name = name.parse()?;
                Self::new(name.to_string(), Kind::Words(name.comparison()?))
            }
            _ => return Err(MethodError::UnknownName(name.into())),
        })
    }
}

fn sum_of_kernels(name: &str) -> Result<Blend, kernel::Error> {
    // `fold` is a sum itself, so its parts share its weight.
    let spell_out = |term: &str| {
        let (weight, name) = term.split_once('*').unwrap_or(("1", term));
        match weight.trim().parse::<f64>() {
            Ok(weight) if name.trim().eq_ignore_ascii_case("fold") => (homology::fold().parts())
                .map(|(share, kernel)| format!("{}*{}", weight * share, kernel.name()))
                .collect(),
            _ => vec![term.to_owned()],
        }
    };
    let terms: Vec<_> = name.split('+').flat_map(spell_out).collect();
    Blend::parse_with(&terms.join("+"), |name| {
        tuned_kernel(name).map_or_else(|| kernel::by_name(name), Ok)
    })
}

fn tuned_kernel(name: &str) -> Option<Arc<dyn Kernel>> {
    Some(match &*name.to_ascii_lowercase() {
        "soft" => Arc::new(Soft),
        "outline" => Arc::new(Outline),
        "remote" => Arc::new(Remote::default()),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tuned_measures_go_by_name_and_say_whether_they_align() {
        let aligned = ["segment", "remote", "soft+remote", "la.b62"];
        for name in
            aligned.into_iter().chain(["divergence", "fold", "soft", "2*outline+spectrum.2"])
        {
            let method: Method = name.to_uppercase().parse().unwrap();
            assert_eq!(method.to_string(), name);
            assert_eq!(method.without_alignment().is_none(), aligned.contains(&name));
        }
        assert!(matches!("segment.3".parse::<Method>(), Err(MethodError::UnknownName(_))));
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
