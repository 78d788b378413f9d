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
                let part =
                    |name: &str| tuned_kernel(name).map_or_else(|| kernel::by_name(name), Ok);
                let blend = Blend::parse_with(name, part)?;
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

fn tuned_kernel(name: &str) -> Option<Arc<dyn Kernel>> {
    Some(match &*name.to_ascii_lowercase() {
        "soft" => Arc::new(Soft),
        "outline" => Arc::new(Outline),
        "remote" => Arc::new(Remote::default()),
        _ => return None,
    })
}
