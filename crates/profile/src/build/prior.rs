//! Turns counts into probabilities, for the relatives that a few members do not show.
//!
//! A small network gives the pseudocounts. It sees a column and an outline of its neighbours, and
//! was trained by `benches/profile_prior.py` to tell what remote relatives have there.

use std::{array::from_fn, sync::LazyLock};

use super::counts::Counts;
use crate::{
    model::{Node, Transitions},
    residues::{
        AMINO_ACIDS, BACKGROUND, LETTERS, Shares, entropy, information, mixture, normalised,
    },
};

/// The neighbours on each side that the network sees, and the numbers that outline each.
const REACH: usize = 4;
const OUTLINE: usize = 7;
const INPUTS: usize = 2 + 2 * AMINO_ACIDS + (2 * REACH + 1) * OUTLINE;
const HIDDEN: usize = 48;
/// The odds of the amino acids, and of the three steps from a match state.
const OUTPUTS: usize = AMINO_ACIDS + 3;

/// A profile with fewer bits than this is sharpened, or no member could be significant.
const LEAST_BITS: f32 = 45.0;
/// Beyond this mean entropy of a column, in nats, the network's profile is so flat that it misses the
/// members themselves. Their own amino acids then take a growing share of it, up to the second.
const DIVERSE: f32 = 1.6;
const MOST_OBSERVED: f32 = 0.4;
/// The relatives that the network saw were found by a search, which misses those with many gaps.
const MORE_GAPS: f32 = 2.5;
/// The pseudocounts for the steps from a match state, in all.
const OPENING: f32 = 3.0;
/// The pseudocounts for closing a gap, and for extending it.
const EXTENDING: [f32; 2] = [0.8, 1.2];

pub(super) fn nodes(counts: &[Counts]) -> Vec<Node> {
    let sum = |of: fn(&Counts) -> f32| counts.iter().map(of).sum::<f32>();
    let diversity = sum(|x| x.present() * entropy(&x.shares())) / sum(Counts::present);
    let observed = (diversity - DIVERSE).clamp(0.0, MOST_OBSERVED);
    let beyond = [[0.0; OUTLINE]; REACH];
    let outlines = [&beyond[..], &Vec::from_iter(counts.iter().map(outline)), &beyond].concat();

    let node = |(counts, around): (&Counts, &[[f32; OUTLINE]])| {
        let (shares, around) = (counts.shares(), around.as_flattened());
        let odds =
            network(&[&[1.0][..], &shares, &shares.map(f32::sqrt), &[diversity], around].concat());
        let [.., onward, insert, delete] = odds;
        let steps = normalised([onward, MORE_GAPS * insert, MORE_GAPS * delete]);
        // The members count as many as there are amino acids in a typical column.
        let (seen, members) = (counts.next, diversity.exp());
        let gap = |seen: [f32; 2]| normalised(from_fn(|to| members * seen[to] + EXTENDING[to]));
        let next = Transitions {
            matched: normalised(from_fn(|to| members * seen.matched[to] + OPENING * steps[to])),
            inserted: gap(seen.inserted),
            deleted: gap(seen.deleted),
        };
        let expected: Shares = normalised(from_fn(|a| odds[a]));
        let emissions = mixture([(1.0 - observed, &expected), (observed, &counts.letters)]);
        Node { emissions, next }
    };
    let mut nodes: Vec<_> = counts.iter().zip(outlines.windows(2 * REACH + 1)).map(node).collect();
    // Members that are alike stand for a narrow family, and diverse ones for a wide one.
    sharpen(&mut nodes, (1.4 - 0.27 * diversity).clamp(0.9, 1.15));
    nodes
}

fn outline(counts: &Counts) -> [f32; OUTLINE] {
    let (shares, [_, insert, delete]) = (counts.shares(), counts.next.matched.map(f32::sqrt));
    let of = |class: &[u8]| {
        LETTERS.iter().zip(shares).filter(|x| class.contains(x.0)).map(|x| x.1).sum()
    };
    [of(b"CFILMVWY"), of(b"G"), of(b"P"), entropy(&shares), counts.present(), insert, delete]
}

/// One rectified hidden layer. The outputs see the inputs and that.
fn network(inputs: &[f32]) -> [f32; OUTPUTS] {
    /// For each input of each layer, its weight in each of the layer's units.
    static WEIGHTS: LazyLock<Vec<f32>> = LazyLock::new(|| {
        let numbers = include_str!("prior.txt").split_ascii_whitespace();
        numbers.map(|number| number.parse().expect("it is built in")).collect()
    });
    let (first, second) = WEIGHTS.split_at(INPUTS * HIDDEN);
    let hidden = layer::<HIDDEN>(first.as_chunks().0, inputs).map(|sum| sum.max(0.0));
    layer(second.as_chunks().0, &[inputs, &hidden].concat()).map(f32::exp)
}

fn layer<const N: usize>(weights: &[[f32; N]], inputs: &[f32]) -> [f32; N] {
    let mut sums = [0.0; N];
    for (weights, input) in weights.iter().zip(inputs).filter(|pair| *pair.1 != 0.0) {
        sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * input);
    }
    sums
}

/// Multiplies all scores, by `least` or by as much up to 2 as gives the profile [`LEAST_BITS`].
fn sharpen(nodes: &mut [Node], least: f32) {
    let times = |shares: &Shares, factor: f32| {
        normalised(from_fn(|a| BACKGROUND[a] * (shares[a] / BACKGROUND[a]).powf(factor)))
    };
    let bits =
        |factor| nodes.iter().map(|x| information(&times(&x.emissions, factor))).sum::<f32>();
    let mut factors = (0..).map(|step| least + step as f32 / 20.0).take_while(|&x| x < 2.0);
    let factor = factors.find(|&factor| bits(factor) >= LEAST_BITS).unwrap_or(2.0);
    nodes.iter_mut().for_each(|node| node.emissions = times(&node.emissions, factor));
}
