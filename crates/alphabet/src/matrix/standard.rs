use std::{fmt, str::FromStr, sync::OnceLock};

use super::{MatrixError, SubstitutionMatrix};

macro_rules! standard_matrices {
    ($($variant:ident $short:literal $file:literal,)*) => {
        /// The ten BLOSUM and PAM matrices that come with the crate, as distributed by NCBI.
        ///
        /// Each prints as a short name such as `b62` or `p250`, and parses from that or from its
        /// full name, in either case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum StandardMatrix {
            $(#[doc = concat!($file, ", `", $short, "`.")] $variant,)*
        }

        /// Each one's short name, full name and text.
        const SOURCES: [(&str, &str, &str); 10] =
            [$(($short, $file, include_str!(concat!("../../matrices/", $file))),)*];

        impl StandardMatrix {
            /// All ten.
            pub const ALL: [Self; 10] = [$(Self::$variant,)*];
        }
    };
}

standard_matrices! {
    Blosum40 "b40" "BLOSUM40",
    Blosum45 "b45" "BLOSUM45",
    Blosum62 "b62" "BLOSUM62",
    Blosum80 "b80" "BLOSUM80",
    Blosum100 "b100" "BLOSUM100",
    Pam40 "p40" "PAM40",
    Pam80 "p80" "PAM80",
    Pam120 "p120" "PAM120",
    Pam200 "p200" "PAM200",
    Pam250 "p250" "PAM250",
}

impl StandardMatrix {
    /// The matrix itself.
    pub fn matrix(self) -> &'static SubstitutionMatrix {
        static PARSED: [OnceLock<SubstitutionMatrix>; 10] = [const { OnceLock::new() }; 10];
        PARSED[self as usize].get_or_init(|| {
            let text = SOURCES[self as usize].2;
            SubstitutionMatrix::read(text.as_bytes()).expect("the bundled matrices are valid")
        })
    }
}

impl FromStr for StandardMatrix {
    type Err = MatrixError;

    fn from_str(name: &str) -> Result<Self, MatrixError> {
        let named = |(short, full, _): &(&str, &str, &str)| {
            short.eq_ignore_ascii_case(name) || full.eq_ignore_ascii_case(name)
        };
        let position = SOURCES.iter().position(named);
        position.map(|i| Self::ALL[i]).ok_or_else(|| MatrixError::UnknownName(name.into()))
    }
}

impl fmt::Display for StandardMatrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(SOURCES[*self as usize].0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_gives_its_own_table() {
        let tryptophan = [19.0, 15.0, 11.0, 16.0, 17.0, 13.0, 13.0, 12.0, 18.0, 17.0];
        for (standard, score) in StandardMatrix::ALL.into_iter().zip(tryptophan) {
            assert_eq!(standard.matrix().score(b'W', b'w'), Some(score), "{standard}");
            assert_eq!(standard.to_string().to_uppercase().parse().ok(), Some(standard));
        }
        assert_eq!("pam40".parse().ok(), Some(StandardMatrix::Pam40));
    }
}
