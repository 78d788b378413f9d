//! Your own vectors train a classifier, which is saved and loaded again.

use protmetric::{
    BoxedError, Run,
    classifier::{Classifier, Example, Training},
    dense::{Measure, Vector},
};

/// The shares of hydrophobic and of charged residues. An embedding would do as well.
fn features(peptide: &str) -> Result<Vector, BoxedError> {
    let count = |kind: &str| peptide.chars().filter(|&letter| kind.contains(letter)).count();
    Ok(Vector::new(["AFILMVW", "DEKR"].map(|kind| count(kind) as f64 / peptide.len() as f64))?)
}

fn main() -> Result<(), BoxedError> {
    let read = |all: &str| all.split(' ').map(features).collect::<Result<Vec<_>, _>>();
    let spans = read("LLVIAGLLFAW ILGVVALTSFMI AVLFMIGKLLV VVIGSLAWLLFA FLLAIGVILLSAM GIALVLLWFV")?;
    let loops = read("DEKGSPRNEQA KRSEDTGNPEKL QEDPKSARGTD SKEEGDRTPNAK NDGKPESRQETVD TKDESGRPNL")?;
    let members = spans.iter().map(|vector| Example::of("membrane", vector));
    let examples: Vec<_> = members.chain(loops.iter().map(Example::negative)).collect();

    let training = Training::with_measure(Measure::radial_for(&examples));
    training.fit(Run::new(), &examples)?.save("membrane.json")?;

    let classifier = Classifier::load_vectors("membrane.json")?;
    for (peptide, expected) in [("WLIVGALLAFVM", Some("membrane")), ("EKSDPRGQENTK", None)] {
        let found = classifier.predict(&features(peptide)?)?.ok_or("no score")?;
        println!("{peptide}: {:?}, p = {:.1e}", found.called(), found.p_value);
        assert_eq!(found.called(), expected);
    }
    Ok(())
}
