//! Functional neighbours, from annotations built in code.

use protmetric::{
    Run,
    go::{Annotations, Aspect, Model, Ontology},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let obo = "[Term]\nid: F:root\n[Term]\nid: F:binding\nis_a: F:root\n\
               [Term]\nid: F:dna\nis_a: F:binding\n[Term]\nid: F:rna\nis_a: F:binding\n\
               [Term]\nid: F:kinase\nis_a: F:root\n";
    let mut annotations = Annotations::builder(&Ontology::read(obo.as_bytes())?);
    for (id, term) in [("histone", "F:dna"), ("src", "F:kinase"), ("hfq", "F:rna")] {
        annotations.add(id, [term]);
    }
    let annotations = annotations.finish();

    let model = Model::fit(&annotations, &Aspect::All, "blend".parse()?)?;
    let scorer = model.matrix_scorer(annotations.entities())?;
    let entities = scorer.rows().pick(annotations.entities());
    assert_eq!(entities[Run::new().nearest(&scorer, 1)?[0][0].column].id(), "hfq");
    Ok(())
}
