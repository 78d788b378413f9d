//! Ontologies: what is read has no cycle, and each term is found by its id.
#![no_main]

use protmetric::go::Ontology;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(ontology) = Ontology::read(bytes) else { return };
    for term in ontology.terms() {
        assert_eq!(ontology.term(ontology.id(term)).unwrap(), term);
        assert!(!ontology.subgraph(ontology.parents(term)).contains(&term));
    }
});
