use fearless_simd::Level;
use protmetric_pairwise::Run;

use crate::{Annotations, Aspect, Model, Ontology};

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let stanza = |n: usize| format!("[Term]\nid: X:{n}\nis_a: X:{}\nis_a: X:{}\n", n / 2, n / 3);
    let obo = "[Term]\nid: X:0\n".to_owned() + &(1..90).map(stanza).collect::<String>();
    let mut builder = Annotations::builder(&Ontology::read(obo.as_bytes()).unwrap());
    for n in 0..40 {
        builder.add(&n.to_string(), [n + 1, n * 7 % 90, n * n % 90].map(|t| format!("X:{t}")));
    }
    let annotations = builder.finish();
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)].iter().flatten(),
    );
    for name in "blend lle lazy.2.hausdorff lin.ic relevance.avg wang.max simgic".split(' ') {
        let mut model = Model::fit(&annotations, &Aspect::All, name.parse().unwrap()).unwrap();
        let mut under = |level| {
            model.level = level;
            Run::new().matrix::<f64>(&model.matrix_scorer(annotations.entities()).unwrap()).unwrap()
        };
        let portable = under(Level::baseline());
        levels.iter().for_each(|&level| assert_eq!(under(level), portable, "{name}, {level:?}"));
    }
}
