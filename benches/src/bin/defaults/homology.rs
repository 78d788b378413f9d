//! Remote homology: an SVM finds each held-out family of scop153 again.

use anyhow::Result;
use protmetric::{
    Run,
    classifier::homology::{Approach, Splits},
    fasta,
    io::open,
};
use protmetric_benches::data;

use crate::{heading, mean, row};

/// The families that had a part in choosing parameters.
const TUNING: &str = "2.";

pub fn families(names: &[&str]) -> Result<()> {
    heading(&["Kernel", "ROC, all 54", "ROC50, all 54", "ROC, 36 held out", "ROC50, 36 held out"]);
    let records = fasta::read_file(data("scop153/scop153.fasta")?)?;
    let ids: Vec<_> = records.iter().map(|record| &*record.id).collect();
    let families = Splits::read(open(data("scop153/splits.txt")?)?, &ids)?.families;
    for name in names {
        let all = name.parse::<Approach>()?.prepare(Run::new(), &records)?.evaluate(&families)?;
        let mut cells = Vec::new();
        for with_tuning in [true, false] {
            let kept = families
                .iter()
                .zip(&all)
                .filter(|(f, _)| with_tuning || !f.name.starts_with(TUNING));
            let (roc, roc50): (Vec<_>, Vec<_>) =
                kept.map(|(_, found)| (found.roc, found.roc50)).unzip();
            cells.extend([mean(&roc)?, mean(&roc50)?]);
        }
        row(&format!("`{name}`"), &cells);
    }
    Ok(())
}
