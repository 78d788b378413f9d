use std::{str::FromStr, sync::Arc};

use protmetric_alphabet::{Alphabet, AlphabetError, StandardMatrix};
use protmetric_kword::{SequenceSpace, Words};

use crate::{CountKernel, Error, Kernel, KernelSum, WordKernel};

/// The kinds of kernel that [`by_name`] knows: the part of a name before its first dot.
pub const FAMILIES: &[&str] = &["spectrum", "mismatch", "gappy", "spaced"];

/// Parses a kernel's name, in any letter case.
///
/// | Name | Kernel |
/// |---|---|
/// | `spectrum.K` | [`WordKernel::spectrum`] |
/// | `spectrum.K.MATRIX` | The [`CountKernel`] of a [`SequenceSpace`] |
/// | `mismatch.K.M` | [`WordKernel::mismatch`] |
/// | `gappy.K.GAP` | [`WordKernel::gappy_pair`] |
/// | `spaced.xx-x,x-xx` | [`WordKernel::spaced`] |
///
/// An alphabet other than protein follows, as in `mismatch.8.1.dna`.
///
/// # Errors
///
/// If it is no such name, or its parameters are out of range.
pub fn by_name(name: &str) -> Result<Arc<dyn Kernel>, Error> {
    let invalid = |cause: String| Error::Name { name: name.into(), cause };
    let number = |text: &str| {
        text.parse::<usize>().map_err(|_| invalid(format!("{text:?} is not a whole number")))
    };
    let alphabet = |rest: &[&str]| match rest {
        [] => Ok(Alphabet::protein()),
        [name] => name.parse().map_err(|error: AlphabetError| invalid(error.to_string())),
        [_, extra, ..] => Err(invalid(format!("{extra:?} follows the alphabet"))),
    };
    let lower = name.trim().to_ascii_lowercase();
    Ok(match lower.split('.').collect::<Vec<_>>().as_slice() {
        ["spectrum", k, matrix] if let Ok(matrix) = matrix.parse::<StandardMatrix>() => {
            let k = number(k)?;
            let space = SequenceSpace::new(Words::new(Alphabet::protein(), k)?, matrix.matrix())?;
            Arc::new(CountKernel::new(format!("spectrum.{k}.{matrix}"), space))
        }
        ["spectrum", k, rest @ ..] => Arc::new(WordKernel::spectrum(alphabet(rest)?, number(k)?)?),
        ["mismatch", k, m, rest @ ..] => {
            Arc::new(WordKernel::mismatch(alphabet(rest)?, number(k)?, number(m)?)?)
        }
        ["gappy", k, gap, rest @ ..] => {
            Arc::new(WordKernel::gappy_pair(alphabet(rest)?, number(k)?, number(gap)?)?)
        }
        ["spaced", patterns, rest @ ..] => {
            let patterns = patterns.split(',').map(str::parse).collect::<Result<Vec<_>, _>>()?;
            Arc::new(WordKernel::spaced(alphabet(rest)?, &patterns)?)
        }
        _ => {
            let names = "spectrum.3, mismatch.5.1, gappy.1.4 or spaced.xx-x,x-xx";
            return Err(invalid(format!("give one such as {names}")));
        }
    })
}

impl KernelSum {
    /// Parses a weighted sum such as `2*a+b`, and calls `kernel` on each name in it. So kernels of
    /// your own can stand beside those of [`by_name`].
    ///
    /// # Errors
    ///
    /// If a weight is not a number above 0, or `kernel` fails.
    pub fn parse_with(
        name: &str,
        kernel: impl Fn(&str) -> Result<Arc<dyn Kernel>, Error>,
    ) -> Result<Self, Error> {
        let parts = name.split('+').map(|term| {
            let (weight, name) = term.split_once('*').unwrap_or(("1", term));
            Ok((weight.trim().parse().map_err(|_| Error::Weights)?, kernel(name.trim())?))
        });
        Self::weighted(parts.collect::<Result<_, Error>>()?)
    }
}

impl FromStr for KernelSum {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::parse_with(name, by_name)
    }
}
