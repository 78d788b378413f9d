//! Protein sequences, full and reduced amino-acid alphabets, and substitution matrices.
//!
//! A [`Sequence`] keeps every letter that it was given. An [`Alphabet`] says which letters
//! are known and which count as one, so the same sequence gives k-mers in any alphabet.
//!
//! ```
//! use protmetric_alphabet::{Alphabet, Sequence, StandardMatrix, StarSets};
//!
//! let sequence: Sequence = "mkv-LX*".parse()?;
//! assert_eq!(sequence.as_str(), "MKVLX");
//! assert_eq!(Alphabet::murphy10().encode(&sequence).to_string(), "LKLL?");
//!
//! let stars = StarSets::new(StandardMatrix::Blosum62.matrix(), &Alphabet::protein())?;
//! assert_eq!(stars.letters_like('S').as_deref(), Some("ANST"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alphabet;
mod encoded;
mod matrix;
mod sequence;
mod star;

pub use alphabet::{Alphabet, AlphabetError, NotDna};
pub use encoded::Encoded;
pub use matrix::{MatrixError, StandardMatrix, SubstitutionMatrix};
pub use sequence::{InvalidResidue, Sequence, SequenceBuilder};
pub use star::StarSets;
