//! Holds every route to independent values, and to the literal definition.

mod expected;
mod plain;
mod requests;

use protmetric_alphabet::Sequence;
use protmetric_kernel::KernelSum;
use protmetric_pairwise::{Matrix, Run};

fn raw(name: &str) -> KernelSum {
    name.parse::<KernelSum>().unwrap().raw()
}

fn gram(kernel_sum: &KernelSum, sequences: &[Sequence]) -> Matrix {
    Run::new().matrix(&kernel_sum.prepare(sequences).unwrap().all_pairs().unwrap()).unwrap()
}

fn sequences<S: AsRef<[u8]>>(texts: impl IntoIterator<Item = S>) -> Vec<Sequence> {
    texts.into_iter().map(|text| Sequence::new(text).unwrap()).collect()
}
