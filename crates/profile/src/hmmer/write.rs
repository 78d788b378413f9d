use std::io::{self, Write};

use super::{STATISTICS, TRANSITIONS};
use crate::{
    Profile,
    model::{CUTOFFS, Statistics, Transitions},
    residues::{BACKGROUND, LETTERS},
};

impl Profile {
    /// Writes it in HMMER3's text format. Several may follow each other in one file.
    ///
    /// Insert states get the background's probabilities, which is how every search scores them.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let about = &self.about;
        writeln!(out, "HMMER3/f [protmetric {}]", env!("CARGO_PKG_VERSION"))?;
        writeln!(out, "NAME  {}", about.name)?;
        for (tag, text) in [("ACC", &about.accession), ("DESC", &about.description)] {
            text.iter().try_for_each(|text| writeln!(out, "{tag:5} {text}"))?;
        }
        writeln!(out, "LENG  {}\nALPH  amino", self.states())?;
        writeln!(out, "RF    no\nMM    no\nCONS  yes\nCS    no\nMAP   no")?;
        about.members.iter().try_for_each(|count| writeln!(out, "NSEQ  {count}"))?;
        for (tag, cutoff) in CUTOFFS.iter().zip(about.cutoffs) {
            cutoff.iter().try_for_each(|[a, b]| writeln!(out, "{tag:5} {a:.2} {b:.2}"))?;
        }
        let Statistics { ungapped, viterbi, forward } = self.statistics;
        for (kind, tail) in STATISTICS.iter().zip([ungapped, viterbi, forward]) {
            writeln!(out, "STATS LOCAL {kind:8} {:8.4} {:8.5}", tail.location, tail.lambda)?;
        }

        let letters = LETTERS.map(|letter| format!("{:>9}", char::from(letter))).concat();
        writeln!(out, "HMM  {letters}")?;
        writeln!(out, "{:7}{}", "", TRANSITIONS.map(|name| format!("{name:>9}")).concat())?;
        writeln!(out, "  COMPO {}", costs(&self.composition()))?;
        let inserts = costs(&BACKGROUND);
        let rest = |next: &Transitions| {
            let all = [&next.matched[..], &next.inserted, &next.deleted].concat();
            format!("{:8}{inserts}\n{:8}{}", "", "", costs(&all))
        };
        writeln!(out, "{}", rest(&self.start))?;
        for ((number, node), letter) in (1..).zip(&self.nodes).zip(self.consensus().chars()) {
            writeln!(out, "{number:7} {}      - {letter} - - -", costs(&node.emissions))?;
            writeln!(out, "{}", rest(&node.next))?;
        }
        writeln!(out, "//")
    }
}

fn costs(probabilities: &[f32]) -> String {
    let cost =
        |&p: &f32| if p > 0.0 { format!(" {:8.5}", p.ln().abs()) } else { "        *".into() };
    probabilities.iter().map(cost).collect()
}
