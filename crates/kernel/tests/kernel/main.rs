//! Holds every route to independent values, and to the literal definition.

mod expected;
mod plain;
mod requests;

use protmetric_alphabet::Sequence;
use protmetric_kernel::Blend;
use protmetric_pairwise::{Matrix, Run};

fn raw(name: &str) -> Blend {
    name.parse::<Blend>().unwrap().raw()
}

fn gram(blend: &Blend, sequences: &[Sequence]) -> Matrix {
    Run::new().matrix(&blend.prepare(sequences).unwrap().all_pairs().unwrap()).unwrap()
}

fn sequences<S: AsRef<[u8]>>(texts: impl IntoIterator<Item = S>) -> Vec<Sequence> {
    texts.into_iter().map(|text| Sequence::new(text).unwrap()).collect()
}
