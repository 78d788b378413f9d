use std::{fmt, str::FromStr};

use crate::Error;

/// Each GO evidence code with the numbers of the ECO terms that stand for it.
const CODES: [(&str, &[u32]); 26] = [
    ("IEA", &[501, 7669, 203, 249, 256, 265, 322, 323, 363, 364, 366, 7322]),
    ("ND", &[307]),
    ("EXP", &[269]),
    ("IDA", &[314]),
    ("IPI", &[353]),
    ("IMP", &[315]),
    ("IGI", &[316]),
    ("IEP", &[270]),
    ("HTP", &[6056]),
    ("HDA", &[7005]),
    ("HMP", &[7001]),
    ("HGI", &[7003]),
    ("HEP", &[7007]),
    ("IBA", &[318]),
    ("IBD", &[319]),
    ("IKR", &[320]),
    ("IRD", &[321]),
    ("ISS", &[250, 31]),
    ("ISO", &[266]),
    ("ISA", &[247]),
    ("ISM", &[255]),
    ("IGC", &[317, 354]),
    ("RCA", &[245]),
    ("TAS", &[304]),
    ("NAS", &[303]),
    ("IC", &[305]),
];

/// A GO evidence code. It parses from the code or from an ECO id that stands for it.
///
/// ```
/// use protmetric_go::Evidence;
///
/// assert_eq!("ECO:0000314".parse::<Evidence>()?.to_string(), "IDA");
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Evidence(u8);

impl Evidence {
    /// `IEA`: inferred from electronic annotation, as all that prediction tools write is.
    pub const ELECTRONIC: Self = Self(0);
    /// `ND`: no biological data.
    pub const NO_DATA: Self = Self(1);

    /// `EXP`, `IDA`, `IPI`, `IMP`, `IGI`, `IEP` and their high-throughput forms.
    pub fn experimental() -> Vec<Self> {
        (2..=12).map(Self).collect()
    }

    pub(super) fn find(text: &str) -> Option<Self> {
        let position = match text.strip_prefix("ECO:").and_then(|number| number.parse().ok()) {
            Some(number) => CODES.iter().position(|(_, numbers)| numbers.contains(&number)),
            None => CODES.iter().position(|(code, _)| code.eq_ignore_ascii_case(text)),
        };
        position.map(|position| Self(position as u8))
    }
}

impl FromStr for Evidence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::find(text.trim()).ok_or_else(|| Error::UnknownEvidence(text.into()))
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(CODES[usize::from(self.0)].0)
    }
}

impl fmt::Debug for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Which evidence to keep.
///
/// Under any but `All`, evidence that cannot be told as a GO code is dropped and reported.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum EvidenceFilter {
    /// Everything.
    #[default]
    All,
    /// These codes alone.
    Only(Vec<Evidence>),
    /// All but these codes. Annotations that state no evidence are kept.
    Except(Vec<Evidence>),
}

impl EvidenceFilter {
    pub(super) fn keeps(&self, evidence: Option<Evidence>) -> bool {
        let among = |codes: &[Evidence]| evidence.is_some_and(|code| codes.contains(&code));
        match self {
            Self::All => true,
            Self::Only(codes) => among(codes),
            Self::Except(codes) => !among(codes),
        }
    }
}
