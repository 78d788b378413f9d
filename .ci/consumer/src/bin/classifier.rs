//! A saved classifier, used from several threads.

use protmetric::{
    Run, Sequence,
    classifier::{Classifier, Example, Training},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let parse = |texts: [&str; 4]| texts.iter().map(Sequence::new).collect::<Result<Vec<_>, _>>();
    let members = parse(["MKGPSGSGKSTLL", "EIGPSGSGKTTFA", "VVGPNGSGKSTMI", "ALGESGSGKSSLW"])?;
    let others = parse(["DEEHWRNCYQAPL", "MNRYFHDCAIWEQ", "QWCHAYDRMPENV", "FYHIDMWACRQEN"])?;
    let positives = members.iter().map(|member| Example::of("P-loop", member));
    let examples: Vec<_> = positives.chain(others.iter().map(Example::negative)).collect();
    Training::default().fit(Run::new(), &examples)?.save("p-loop.json")?;

    let classifier = Classifier::load("p-loop.json")?;
    std::thread::scope(|scope| {
        for (sequences, expected) in [(&members, Some("P-loop")), (&others, None)] {
            let call = |sequence| classifier.predict(sequence).unwrap()?.called();
            scope.spawn(move || assert!(sequences.iter().all(|x| call(x) == expected)));
        }
    });
    Ok(())
}
