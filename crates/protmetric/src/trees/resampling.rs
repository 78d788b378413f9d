use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{Method, Sequence};

/// No method counts a window that holds this letter, so it keeps blocks apart.
const BREAK: u8 = b'X';
/// A short sequence takes shorter blocks, or every draw would be the whole of it.
const FEWEST_BLOCKS: usize = 4;

/// A bootstrap that needs no alignment: each sequence is drawn again from blocks of its own
/// windows, which start anywhere and run round its end (the circular block bootstrap).
///
/// Neighbouring windows share letters and so are no separate evidence. Drawing them singly gives
/// high support to wrong splits, and drawing letters destroys the words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resampling {
    /// How many trees to build; 100 by default.
    pub replicates: usize,
    /// The same seed draws the same blocks.
    pub seed: u64,
    /// The windows in a block; 20 by default, and at most a quarter of a sequence's.
    pub block: usize,
}

impl Default for Resampling {
    fn default() -> Self {
        Self { replicates: 100, seed: 0, block: 20 }
    }
}

impl Resampling {
    /// The sequences of one replicate, with their positions. They are shuffled, or every replicate
    /// would break ties alike, and give full support to splits that nothing speaks for.
    pub(super) fn draw(
        self,
        replicate: usize,
        method: &Method,
        span: usize,
        sequences: &[&Sequence],
    ) -> Vec<(usize, Sequence)> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(replicate as u64);
        let draw = |&sequence: &&Sequence| {
            // A draw from mostly unknown letters can miss every word.
            let mut draws = (0..64).map(|_| self.blocks(sequence.as_bytes(), span, &mut random));
            draws.find(|drawn| is_usable(method, drawn)).unwrap_or_else(|| sequence.clone())
        };
        let mut drawn: Vec<_> = sequences.iter().map(draw).enumerate().collect();
        drawn.shuffle(&mut random);
        drawn
    }

    /// As many windows as the residues have.
    fn blocks(self, residues: &[u8], span: usize, random: &mut ChaCha8Rng) -> Sequence {
        let windows = (residues.len() + 1).saturating_sub(span);
        let block = self.block.min(windows.div_ceil(FEWEST_BLOCKS)).max(1);
        let mut drawn = Vec::with_capacity(2 * residues.len());
        for done in (0..windows).step_by(block) {
            let start = random.random_range(0..windows as u64) as usize;
            let end = start + block.min(windows - done);
            for run in [start..end.min(windows), 0..end.saturating_sub(windows)] {
                if !run.is_empty() {
                    drawn.extend_from_slice(&residues[run.start..run.end + span - 1]);
                    drawn.push(BREAK);
                }
            }
        }
        Sequence::new(drawn).expect("residues stay residues")
    }
}

/// The residues in a method's window: the fewest that it can use.
pub(super) fn span(method: &Method, sequences: &[&Sequence]) -> usize {
    let longest = sequences.iter().map(|sequence| sequence.len()).max().unwrap_or(0);
    let suffices = |&span: &usize| {
        let mut starts = (0..longest).step_by(longest.div_ceil(8));
        starts.any(|start| {
            let mut pieces = sequences.iter().filter_map(|s| s.region(start..start + span));
            pieces.any(|piece| is_usable(method, &piece))
        })
    };
    (1..=longest).find(suffices).unwrap_or(1)
}

fn is_usable(method: &Method, sequence: &Sequence) -> bool {
    method.usable(&[sequence]).left_out().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_holds_as_many_windows_and_each_is_equally_likely() {
        let (method, sequence) =
            ("cos.xx-x".parse().unwrap(), "ACDEFGHIKLMNPQRSTVWY".parse().unwrap());
        assert_eq!(span(&method, &[&sequence]), 4);
        let mut times = [0; 17];
        for replicate in 0..1000 {
            let drawn = Resampling::default().draw(replicate, &method, 4, &[&sequence]);
            let windows =
                drawn[0].1.as_bytes().windows(4).filter(|window| !window.contains(&BREAK));
            let place = |window| sequence.as_bytes().windows(4).position(|own| own == window);
            windows.for_each(|window| times[place(window).unwrap()] += 1);
        }
        assert_eq!(times.iter().sum::<usize>(), 17_000);
        assert!(times.iter().all(|times| (900..1100).contains(times)), "{times:?}");
    }
}
