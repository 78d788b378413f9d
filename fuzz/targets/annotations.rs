//! Annotations in any format, slims and lists of terms: what is read can be compared, with no NaN.
#![no_main]

use std::sync::LazyLock;

use protmetric::{
    Run,
    go::{Annotations, Aspect, Domain, Model, Ontology, Slim, TermList},
};

static ONTOLOGY: LazyLock<Ontology> = LazyLock::new(|| {
    Ontology::read(&include_bytes!("../../examples/data/go-function.obo")[..]).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Domain::read(bytes);
    let _ = Slim::read(bytes, &ONTOLOGY);
    if let Ok(list) = TermList::read(bytes, &ONTOLOGY) {
        assert!(list.weights().iter().all(|weight| weight.is_finite()));
    }
    let Ok(annotations) = Annotations::read(bytes, &ONTOLOGY) else { return };
    let name = ["lin", "laplacian", "blend", "simgic"][bytes.len() % 4];
    let Ok(model) = Model::fit(&annotations, &Aspect::All, name.parse().unwrap()) else { return };
    if let Ok(scorer) = model.matrix_scorer(annotations.entities()) {
        Run::new().matrix::<f64>(&scorer).unwrap();
    }
});
