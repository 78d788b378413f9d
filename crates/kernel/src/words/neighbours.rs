//! The counting behind the mismatch kernel (Kuksa, Huang and Pavlovic 2008).
//!
//! Nothing here overflows: words have at most 2⁶⁴ codes, and callers bound the number of subsets.

use protmetric_kword::Words;

/// The binomial coefficient.
pub(super) fn choose(n: usize, k: usize) -> i128 {
    (0..k).fold(1, |product, i| product * (n as i128 - i as i128) / (i as i128 + 1))
}

/// How many words are within `m` mismatches of one.
pub(crate) fn neighbourhood(words: &Words, m: usize) -> u128 {
    let (others, k) = (words.alphabet().size() as i128 - 1, words.pattern().k());
    (0..=m).map(|d| (choose(k, d) * others.pow(d as u32)).unsigned_abs()).sum()
}

/// For each Hamming distance up to 2m, how many words are within `m` of both of two such words.
pub(super) fn shared_neighbours(letters: usize, k: usize, m: usize) -> Vec<i128> {
    let power = |base: usize, exponent: usize| (base as i128).pow(exponent as u32);
    let at_distance = |d: usize| {
        let mut count = 0;
        // A neighbour leaves both words at `t` places where they agree. Where they differ, it
        // follows the first at `a` places, the second at `b`, and neither at the rest.
        for t in 0..=m.min(k - d) {
            for (a, b) in (0..=d).flat_map(|a| (0..=d - a).map(move |b| (a, b))) {
                if t + d - a.min(b) <= m {
                    let differing = choose(d, a) * choose(d - a, b) * power(letters - 2, d - a - b);
                    count += choose(k - d, t) * power(letters - 1, t) * differing;
                }
            }
        }
        count
    };
    (0..=k.min(2 * m)).map(at_distance).collect()
}

/// For each number of places left out, what a match at all the other places adds to the kernel.
///
/// Two words at distance d match in C(k − d, e − d) of the subsets that leave out e places.
pub(super) fn subset_weights(letters: usize, k: usize, m: usize) -> Vec<i128> {
    let mut weights = shared_neighbours(letters, k, m);
    for d in (0..weights.len()).rev() {
        let wider = (d + 1..weights.len()).map(|e| choose(k - d, e - d) * weights[e]);
        weights[d] -= wider.sum::<i128>();
    }
    weights
}

/// Every way to keep `size` of some places, in order.
pub(super) fn subsets(places: &[usize], size: usize) -> Vec<Vec<usize>> {
    match places {
        _ if size == 0 => vec![Vec::new()],
        [rest @ .., last] if places.len() >= size => {
            let with =
                subsets(rest, size - 1).into_iter().map(|kept| [&kept[..], &[*last]].concat());
            subsets(rest, size).into_iter().chain(with).collect()
        }
        _ => Vec::new(),
    }
}
