use std::ops::ControlFlow;

use ndarray::Array2;
use protmetric_alphabet::Sequence;
use protmetric_kword::{Vectoriser, Words};
use protmetric_pairwise::check_memory;
use sprs::CsVec;

use crate::{Error, expansion::check_weights, words::neighbourhood};

/// The mismatch tree (Leslie, Eskin, Cohen, Weston and Noble 2004): a trie of all the k-mers that
/// occur in some sequences with at most `m` mismatches.
///
/// A node is the start of a word, and holds the windows that begin within `m` mismatches of it. A
/// leaf is a whole word, and gives one coordinate of every sequence's feature vector Φ. Nodes exist
/// only while [`traverse`](Self::traverse) is below them.
///
/// The time is that of listing every neighbour of every window: 96 each for (5,1) on proteins,
/// 3,706 for (5,2). [`WordKernel`](crate::WordKernel) gives the same Gram matrix far sooner.
///
/// ```
/// use protmetric_alphabet::{Alphabet, Sequence};
/// use protmetric_kernel::MismatchTree;
/// use protmetric_kword::Words;
///
/// let words = Words::new(Alphabet::dna(), 2)?;
/// let tree = MismatchTree::new(&words, 1, &[Sequence::new("ACC")?, Sequence::new("GT")?])?;
/// let mut shared = Vec::new();
/// tree.traverse(|code, counts| {
///     if let [(_, x), (_, y)] = *counts {
///         shared.push((words.decode(code), x, y));
///     }
/// });
/// assert_eq!(shared, [("AT".into(), 1, 1), ("CT".into(), 1, 1), ("GC".into(), 2, 1)]);
/// assert_eq!(tree.gram()?[[0, 1]], 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MismatchTree {
    words: Words,
    mismatches: usize,
    sequences: usize,
    /// The distinct words of each sequence, in the order of the sequences.
    windows: Vec<Window>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Window {
    /// The code of the letters that no node has compared yet.
    rest: usize,
    sequence: usize,
    count: u32,
    /// The mismatches that it may still have.
    spare: u8,
}

impl MismatchTree {
    /// The tree of some sequences' k-mers, with up to `m` mismatches.
    ///
    /// # Errors
    ///
    /// If `m` is above the number of letters in a word, or a sequence is too long to count.
    pub fn new<S: AsRef<Sequence>>(
        words: &Words,
        m: usize,
        sequences: &[S],
    ) -> Result<Self, Error> {
        let k = words.pattern().k();
        if m > k {
            return Err(Error::TooManyMismatches { k, m });
        }
        let mut windows = Vec::new();
        for (sequence, letters) in sequences.iter().enumerate() {
            let window = |(rest, &count)| Window { rest, sequence, count, spare: m as u8 };
            windows.extend(words.count(letters.as_ref())?.iter().map(window));
        }
        Ok(Self { words: words.clone(), mismatches: m, sequences: sequences.len(), windows })
    }

    /// Walks the tree depth first. At each leaf, `visit` gets the k-mer's [code](Words::decode),
    /// and the position and number of near matches of each sequence that has any.
    pub fn traverse(&self, mut visit: impl FnMut(usize, &[(usize, u32)])) {
        let _ = self.try_traverse(|code, counts| {
            visit(code, counts);
            ControlFlow::<()>::Continue(())
        });
    }

    /// As [`traverse`](Self::traverse), but `visit` can stop the walk.
    pub fn try_traverse<B>(
        &self,
        mut visit: impl FnMut(usize, &[(usize, u32)]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let letters = self.words.alphabet().size();
        let mut levels = vec![vec![Vec::new(); letters]; self.words.pattern().k()];
        let mut counts = Vec::new();
        descend(0, &self.windows, &mut levels, &mut |code, windows| {
            let sequences = windows.chunk_by(|a, b| a.sequence == b.sequence);
            counts.clear();
            counts
                .extend(sequences.map(|own| (own[0].sequence, own.iter().map(|w| w.count).sum())));
            visit(code, &counts)
        })
    }

    /// The feature vector Φ of each sequence: for each k-mer, its number of matches with up to `m`
    /// mismatches.
    ///
    /// # Errors
    ///
    /// If the vectors might not fit in memory.
    pub fn features(&self) -> Result<Vec<CsVec<u32>>, Error> {
        self.check_room(self.sequences)?;
        let mut vectors = vec![CsVec::empty(self.words.space().dimension()); self.sequences];
        self.traverse(|code, counts| {
            counts.iter().for_each(|&(sequence, count)| vectors[sequence].append(code, count));
        });
        Ok(vectors)
    }

    /// The weight of each k-mer in a classifier with these support sequences: Σ weight ·
    /// Φ(sequence).
    ///
    /// Under a normalised kernel, divide each coefficient by √K(x,x) first.
    ///
    /// # Errors
    ///
    /// If there is not one finite weight for each sequence, or the vector might not fit in memory.
    pub fn word_weights(&self, weights: &[f64]) -> Result<CsVec<f64>, Error> {
        check_weights(self.sequences, weights)?;
        self.check_room(1)?;
        let mut vector = CsVec::empty(self.words.space().dimension());
        self.traverse(|code, counts| {
            vector.append(code, counts.iter().map(|&(i, n)| weights[i] * f64::from(n)).sum());
        });
        Ok(vector)
    }

    /// The raw Gram matrix, summed leaf by leaf.
    ///
    /// # Errors
    ///
    /// If it would not fit in memory.
    pub fn gram(&self) -> Result<Array2<u128>, Error> {
        check_memory((self.sequences as u128).pow(2) * size_of::<u128>() as u128)?;
        let mut gram = Array2::zeros((self.sequences, self.sequences));
        self.traverse(|_, counts| {
            for &(i, x) in counts {
                counts.iter().for_each(|&(j, y)| gram[[i, j]] += u128::from(x) * u128::from(y));
            }
        });
        Ok(gram)
    }

    fn check_room(&self, vectors: usize) -> Result<(), Error> {
        const BYTES_PER_WORD: u128 = 16;
        let reached = self.windows.len() as u128 * neighbourhood(&self.words, self.mismatches);
        let possible = vectors as u128 * self.words.space().dimension() as u128;
        check_memory(reached.min(possible).saturating_mul(BYTES_PER_WORD))?;
        Ok(())
    }
}

/// Deals the windows at the node `prefix` to its children. Each level keeps a list for each letter.
fn descend<B>(
    prefix: usize,
    windows: &[Window],
    levels: &mut [Vec<Vec<Window>>],
    leaf: &mut impl FnMut(usize, &[Window]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let [children, below @ ..] = levels else { return leaf(prefix, windows) };
    let letters = children.len();
    let place = letters.pow(below.len() as u32);
    for &window in windows {
        let (own, window) = (window.rest / place, Window { rest: window.rest % place, ..window });
        children[own].push(window);
        if let Some(spare) = window.spare.checked_sub(1) {
            let others = (0..letters).filter(|&letter| letter != own);
            others.for_each(|letter| children[letter].push(Window { spare, ..window }));
        }
    }
    for (letter, child) in children.iter_mut().enumerate().filter(|child| !child.1.is_empty()) {
        descend(prefix * letters + letter, child, below, leaf)?;
        child.clear();
    }
    ControlFlow::Continue(())
}
