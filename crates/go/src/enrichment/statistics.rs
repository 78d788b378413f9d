//! The hypergeometric test, in logarithms, and the false discovery rate.

/// Draws of `drawn` entities, without replacement, from a population.
#[derive(Clone, Debug)]
pub(super) struct Hypergeometric {
    /// ln k! up to the population's size.
    factorials: Vec<f64>,
}

impl Hypergeometric {
    pub fn new(population: usize) -> Self {
        // Kahan's sum: a p-value is a small difference of these large numbers.
        let (mut sum, mut lost) = (0.0_f64, 0.0);
        let next = |k: usize| {
            let step = (k.max(1) as f64).ln() - lost;
            let total = sum + step;
            (lost, sum) = ((total - sum) - step, total);
            total
        };
        Self { factorials: (0..=population).map(next).collect() }
    }

    /// The logarithm of the chance that a draw holds `count` or more of the `marked` entities. If
    /// `two_sided`, that of any count which is no likelier, as in Fisher's exact test.
    pub fn ln_p(&self, count: usize, drawn: usize, marked: usize, two_sided: bool) -> f64 {
        let (factorials, all) = (&self.factorials, self.factorials.len() - 1);
        let ways = |n: usize, k: usize| factorials[n] - factorials[k] - factorials[n - k];
        let ln_chance = |k| ways(marked, k) + ways(all - marked, drawn - k) - ways(all, drawn);
        let possible = (drawn + marked).saturating_sub(all)..=drawn.min(marked);
        let own = ln_chance(count);
        let is_extreme =
            |&k: &usize| if two_sided { ln_chance(k) <= own + 1e-9 } else { k >= count };
        if possible.clone().all(|k| is_extreme(&k)) {
            return 0.0;
        }
        let extreme = possible.filter(is_extreme).map(ln_chance);
        let largest = extreme.clone().fold(own, f64::max);
        let counted = extreme.filter(|&chance| chance > largest - 45.0);
        (largest + counted.map(|chance| (chance - largest).exp()).sum::<f64>().ln()).min(0.0)
    }
}

/// The Benjamini-Hochberg q-value of each of some p-values, which ascend.
pub(super) fn false_discovery_rates(sorted: &[f64]) -> Vec<f64> {
    let (mut rates, mut least) = (sorted.to_vec(), 1.0_f64);
    for (rank, rate) in rates.iter_mut().enumerate().rev() {
        least = least.min(*rate * sorted.len() as f64 / (rank + 1) as f64);
        *rate = least;
    }
    rates
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tails_equal_counting_all_draws() {
        let (all, test) = (11, Hypergeometric::new(11));
        for (drawn, marked) in (0..=all).flat_map(|drawn| (0..=all).map(move |m| (drawn, m))) {
            let mut ways = [0.0; 12];
            for draw in (0..1_u32 << all).filter(|draw| draw.count_ones() as usize == drawn) {
                ways[(draw % (1 << marked)).count_ones() as usize] += 1.0;
            }
            for count in (0..=all).filter(|&count| ways[count] > 0.0) {
                let above: f64 = ways[count..].iter().sum();
                let rarer: f64 = ways.iter().filter(|&&other| other <= ways[count]).sum();
                for (two_sided, tail) in [(false, above), (true, rarer)] {
                    let found = test.ln_p(count, drawn, marked, two_sided).exp();
                    assert!((found - tail / ways.iter().sum::<f64>()).abs() < 1e-13);
                }
            }
        }
    }

    #[test]
    fn a_rate_never_exceeds_that_of_a_larger_p_value() {
        assert_eq!(false_discovery_rates(&[0.125, 0.25, 0.28125, 0.5]), [0.375, 0.375, 0.375, 0.5]);
    }
}
