use std::{fmt, str::FromStr, sync::Arc};

use protmetric_alphabet::{Alphabet, AlphabetError, MatrixError, StandardMatrix};
use protmetric_kword::{Pattern, SequenceSpace, Vectoriser, Words};

use crate::{Comparison, Error, Measure, measures};

macro_rules! statistics {
    ($($variant:ident $name:literal $function:ident,)*) => {
        /// The name of one of the built-in [`measures`], such as `cos`.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Statistic {
            $(#[doc = concat!("[`", $name, "`](measures::", stringify!($function), ").")] $variant,)*
            /// [`kld`](measures::kullback_leibler). Its pseudocount is 1, or given as in `kld-0.5`.
            KullbackLeibler(Option<f64>),
            /// [`w`](measures::w_metric). Its matrix is BLOSUM62, or given as in `w-p250`.
            W(Option<StandardMatrix>),
        }

        impl Statistic {
            /// All of them, with their default parameters.
            pub const ALL: &[Self] = &[$(Self::$variant,)* Self::KullbackLeibler(None), Self::W(None)];

            /// The measure of this name.
            ///
            /// # Errors
            ///
            /// If a pseudocount is out of range.
            pub fn measure(self) -> Result<Arc<dyn Measure>, Error> {
                Ok(match self {
                    $(Self::$variant => Arc::new(measures::$function()),)*
                    Self::KullbackLeibler(alpha) => measures::kullback_leibler(alpha.unwrap_or(1.0))?,
                    Self::W(matrix) => {
                        let matrix = matrix.unwrap_or(StandardMatrix::Blosum62).matrix();
                        Arc::new(measures::w_metric(matrix.clone()))
                    }
                })
            }
        }

        impl fmt::Display for Statistic {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$variant => f.write_str($name),)*
                    Self::KullbackLeibler(None) => f.write_str("kld"),
                    Self::KullbackLeibler(Some(alpha)) => write!(f, "kld-{alpha}"),
                    Self::W(None) => f.write_str("w"),
                    Self::W(Some(matrix)) => write!(f, "w-{matrix}"),
                }
            }
        }
    };
}

statistics! {
    Euclidean "ed" euclidean,
    Cosine "cos" cosine,
    StandardisedEuclidean "se" standardised_euclidean,
    S1 "s1" s1,
    S2 "s2" s2,
    Gre "gre" gre,
    JensenShannon "js" jensen_shannon,
    Gsm "gsm" gsm,
    Gdis "gdis" gdis,
    Manhattan "manhattan" manhattan,
    Chebyshev "chebyshev" chebyshev,
    Canberra "canberra" canberra,
    BrayCurtis "braycurtis" bray_curtis,
    Google "google" google,
    Pearson "pearson" pearson,
    Hamming "hamming" hamming,
    Jaccard "jaccard" jaccard,
    Dice "dice" dice,
}

impl FromStr for Statistic {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let lower = name.to_ascii_lowercase();
        let found = match lower.split_once('-') {
            Some(("w", matrix)) => Some(Self::W(Some(matrix.parse()?))),
            Some(("kld", alpha)) => {
                alpha.parse().ok().map(|alpha| Self::KullbackLeibler(Some(alpha)))
            }
            _ => Self::ALL.iter().copied().find(|statistic| statistic.to_string() == lower),
        };
        found.ok_or_else(|| {
            let all: Vec<_> = Self::ALL.iter().map(Self::to_string).collect();
            Error::Name { name: name.into(), cause: format!("they are {}", all.join(", ")) }
        })
    }
}

/// The parsed name of a k-mer measure, such as `cos.3` or `gsm.3.b40`.
///
/// It is `MEASURE.K`, then `.MATRIX` for sequence space, then `.ALPHABET` unless that is protein.
///
/// `K` may be a pattern of spaced words. Letter case is free.
///
/// ```
/// use protmetric_distance::Name;
///
/// for name in ["gsm.3.b40", "w-p250.2", "kld-0.5.3", "cos.xx-x", "js.6.murphy10", "ed.8.dna"] {
///     assert_eq!(name.to_uppercase().parse::<Name>()?.to_string(), name);
/// }
/// # Ok::<(), protmetric_distance::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    /// The measure.
    pub statistic: Statistic,
    /// The k-mers' length, or their spaced pattern.
    pub pattern: Pattern,
    /// The substitution matrix of the sequence space, or `None` for plain k-mers.
    pub matrix: Option<StandardMatrix>,
    /// The alphabet.
    pub alphabet: Alphabet,
}

impl Name {
    /// The k-mers that it counts, before any expansion to sequence space.
    ///
    /// # Errors
    ///
    /// If the words are too long for the alphabet.
    pub fn words(&self) -> Result<Words, Error> {
        Ok(Words::spaced(self.alphabet, self.pattern)?)
    }

    /// The comparison that it names.
    ///
    /// # Errors
    ///
    /// If the words are too long, a pseudocount is out of range, or the matrix does not suit the
    /// alphabet.
    pub fn comparison(&self) -> Result<Comparison, Error> {
        let vectoriser: Arc<dyn Vectoriser> = match self.matrix {
            Some(matrix) => Arc::new(SequenceSpace::new(self.words()?, matrix.matrix())?),
            None => Arc::new(self.words()?),
        };
        Ok(Comparison { vectoriser, measure: self.statistic.measure()? })
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let invalid = |cause: String| Error::Name { name: name.into(), cause };
        let mut parts: Vec<_> = name.trim().split('.').collect();

        // The point of a pseudocount such as 0.5 is no separator.
        let decimal =
            parts[0].contains('-') && parts.get(2).is_some_and(|k| k.parse::<Pattern>().is_ok());
        let statistic =
            parts.drain(..=usize::from(decimal)).collect::<Vec<_>>().join(".").parse()?;

        let mut parts = parts.into_iter().peekable();
        let pattern = parts
            .next()
            .ok_or_else(|| invalid(format!("it lacks a word length, as in {statistic}.3")))?;
        let matrix = parts.peek().and_then(|part| part.parse().ok()).inspect(|_| _ = parts.next());
        let alphabet = parts.next().map_or(Ok(Alphabet::protein()), |part| {
            part.parse().map_err(|error: AlphabetError| match matrix {
                Some(_) => invalid(error.to_string()),
                None => invalid(format!("{}; {error}", MatrixError::UnknownName(part.into()))),
            })
        })?;
        match parts.next() {
            None => Ok(Self { statistic, pattern: pattern.parse()?, matrix, alphabet }),
            Some(extra) => Err(invalid(format!("{extra:?} follows MEASURE.K.MATRIX.ALPHABET"))),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.statistic, self.pattern)?;
        if let Some(matrix) = self.matrix {
            write!(f, ".{matrix}")?;
        }
        if self.alphabet != Alphabet::protein() {
            write!(f, ".{}", self.alphabet)?;
        }
        Ok(())
    }
}
