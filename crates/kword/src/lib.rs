//! Counts k-mers: turns sequences into sparse vectors.
//!
//! Following Dai and Wang, the API calls a k-mer a *word*. A *window* is a stretch of a sequence
//! that holds one, and a word's *code* is its index in the vector.
//!
//! | [`Vectoriser`] | Counts | Time and memory |
//! |---|---|---|
//! | [`Words::new`] | Each window of k letters | The windows |
//! | [`Words::spaced`] | The letters at chosen places of each window | The windows |
//! | [`SequenceSpace`] | Every word that resembles a window (Dai and Wang 2008) | About 3ᵏ times that |
//!
//! [`CountMatrix`] gives the counts of many sequences as one matrix, with its words.
//!
//! A window that holds an unknown letter is skipped. Nothing is ever sized by the 20ᵏ possible
//! words, so k may go up to 14 for proteins and 31 for DNA.
//!
//! ```
//! use protmetric_alphabet::Alphabet;
//! use protmetric_kword::{Vectoriser, Words};
//!
//! let words = Words::new(Alphabet::protein(), 3)?;
//! let x = words.vectorise(&"MKVLAAGMKV".parse()?)?;
//! let y = words.vectorise(&"GMKVXLAA".parse()?)?;
//! let shared: Vec<_> = x.shared(&y)?.map(|(code, x, y)| (words.decode(code), x, y)).collect();
//! assert_eq!(shared, [("GMK".into(), 1, 1), ("LAA".into(), 1, 1), ("MKV".into(), 2, 1)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod counts;
mod error;
mod matrix;
mod pattern;
mod sequence_space;
mod space;
mod tally;
mod vectoriser;
mod words;

pub use counts::Counts;
pub use error::Error;
pub use matrix::CountMatrix;
pub use pattern::Pattern;
pub use sequence_space::SequenceSpace;
pub use space::Space;
pub use tally::tally;
pub use vectoriser::Vectoriser;
pub use words::Words;
