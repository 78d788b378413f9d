//! The published 8M model against `transformers`. `benches/esm.py reference` writes the values.

use ndarray::{Array1, Axis};
use protmetric_embed::Network;

#[test]
#[ignore = "downloads 31 MB of weights"]
fn the_8m_model_has_a_cosine_of_0_999_with_transformers() {
    let network = Network::named("esm.8m", 6).unwrap();
    for line in include_str!("transformers.tsv").trim_end().split('\n') {
        let [protein, layer, means] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("{line}")
        };
        let expected = Array1::from_iter(means.split(' ').map(|x| x.parse::<f32>().unwrap()));
        let states = network.hidden_states(&protein.parse().unwrap());
        let found = states.index_axis(Axis(0), layer.parse().unwrap()).mean_axis(Axis(0)).unwrap();
        // Within this distance, the cosine is over 0.999 and the lengths agree too.
        assert!((found - &expected).pow2().sum() < 0.002 * expected.dot(&expected), "{protein}");
    }
}
