//! The weight of every k-mer in one table, for long runs of prediction.

use foldhash::HashMap;
use protmetric_pairwise::Pages;

use super::subset::Subset;

/// Adds to the weights of `whole` words those of their parts, in order, if there is memory.
pub(super) fn join(
    whole: &Subset,
    weights: &HashMap<usize, f64>,
    parts: &[(&Subset, &[f64])],
) -> Option<Pages<f64>> {
    let mut joined = Pages::zeros(whole.words() as u128).ok()?;
    let (table, size) = (&mut joined[..], usize::from(whole.letters));
    weights.iter().for_each(|(&code, weight)| table[code] += weight);

    // A block has all the words that differ only in their last two letters.
    let (mut letters, start) = (vec![0; whole.span], whole.span - 2);
    for (mut block, words) in table.chunks_exact_mut(size * size).enumerate() {
        for letter in letters[..start].iter_mut().rev() {
            (*letter, block) = (block % size, block / size);
        }
        for (subset, weights) in parts {
            let first = subset.places.iter().fold(0, |code, &at| code * size + letters[at]);
            let [has_row, has_column] = [start, start + 1].map(|at| subset.places.contains(&at));
            let stride = usize::from(has_row) * if has_column { size } else { 1 };
            for (row, words) in words.chunks_exact_mut(size).enumerate() {
                let weights = &weights[first + row * stride..];
                match has_column {
                    true => words.iter_mut().zip(weights).for_each(|(word, part)| *word += part),
                    false => words.iter_mut().for_each(|word| *word += weights[0]),
                }
            }
        }
    }
    Some(joined)
}
