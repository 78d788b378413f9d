use std::{fmt, str::FromStr, sync::LazyLock};

use foldhash::HashMap;

use crate::Error;

const CODES: [&str; 26] = [
    "IEA", "ND", "EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP",
    "IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC",
];

/// The code that each ECO term stands for, by the term's number.
static ECO: LazyLock<HashMap<u32, Evidence>> = LazyLock::new(|| {
    let mut codes = HashMap::default();
    for line in include_str!("eco.txt").lines() {
        let mut words = line.split(' ');
        let Some(code) = words.next().and_then(Evidence::find) else { continue };
        for range in words {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let [first, last] = [first, last].map(|n| n.parse().expect("eco.txt holds numbers"));
            codes.extend((first..=last).map(|number| (number, code)));
        }
    }
    codes
});

/// A GO evidence code, such as `IDA` or `IEA`. It parses from the code or from an ECO id that stands for it.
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
    /// `IEA`: inferred from electronic annotation, which all of a prediction tool's output counts as.
    pub const ELECTRONIC: Self = Self(0);
    /// `ND`: no biological data.
    pub const NO_DATA: Self = Self(1);

    /// `EXP`, `IDA`, `IPI`, `IMP`, `IGI`, `IEP` and their high-throughput forms.
    pub fn experimental() -> Vec<Self> {
        (2..=12).map(Self).collect()
    }

    pub(super) fn find(text: &str) -> Option<Self> {
        match text.strip_prefix("ECO:") {
            Some(number) => ECO.get(&number.parse().ok()?).copied(),
            None => {
                Some(Self(CODES.iter().position(|code| code.eq_ignore_ascii_case(text))? as u8))
            }
        }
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
        f.write_str(CODES[usize::from(self.0)])
    }
}

impl fmt::Debug for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A filter on the evidence codes of annotations.
///
/// Under any but `All`, an annotation with an unrecognised code is dropped and reported.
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
