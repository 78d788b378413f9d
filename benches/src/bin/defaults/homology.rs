//! Remote homology: an SVM finds each held-out family of scop153 again.

use anyhow::Result;
use protmetric::{
    Run, Sequence,
    classifier::{
        Error, Example, Training,
        benchmark::{Approach, Family, Splits},
    },
    eval::auc,
    fasta::{self, Record},
    io::open,
};
use protmetric_benches::data;

use crate::{heading, mean, row};

/// The families that had a part in choosing parameters.
const TUNING: &str = "2.";

fn read() -> Result<(Vec<Record>, Vec<Family>)> {
    let records = fasta::read_file(data("scop153/scop153.fasta")?)?;
    let ids: Vec<_> = records.iter().map(|record| &*record.id).collect();
    let families = Splits::read(open(data("scop153/splits.txt")?)?, &ids)?.families;
    Ok((records, families))
}

/// Classifiers trained on domains, on domains alone and between two unrelated ones. Only the
/// tuning families are used, with every fourth negative.
pub fn proteins(names: &[&str]) -> Result<()> {
    heading(&["Kernel", "Tested", "ROC", "Members called", "Others called"]);
    let (records, families) = read()?;
    let thin = |all: &[(usize, bool)]| -> Vec<(&Sequence, bool)> {
        let kept = all.iter().filter(|&&(position, is_member)| is_member || position % 4 == 0);
        kept.map(|&(position, is_member)| (&records[position].sequence, is_member)).collect()
    };
    for name in names {
        let mut figures = [(); 2].map(|()| [(); 3].map(|()| Vec::new()));
        for family in families.iter().filter(|family| family.name.starts_with(TUNING)) {
            let example = |(x, is_member)| {
                if is_member { Example::of("member", x) } else { Example::negative(x) }
            };
            let examples: Vec<_> = thin(&family.train).into_iter().map(example).collect();
            let model = Training::new(name.parse()?).fit(Run::new(), &examples);
            if let Err(Error::NotLearned { .. }) = model {
                let chance = figures.iter_mut().flat_map(|all| all.iter_mut().zip([0.5, 0.0, 0.0]));
                chance.for_each(|(all, figure)| all.push(figure));
                continue;
            }
            let model = model?;

            let (domains, labels): (Vec<_>, Vec<_>) = thin(&family.test).into_iter().unzip();
            let others: Vec<_> = domains.iter().zip(&labels).filter(|pair| !pair.1).collect();
            let other = |place: usize| others[place % others.len()].0;
            let flank = |(i, x)| format!("{}{x}{}", other(7 * i + 1), other(11 * i + 2)).parse();
            let flanked: Vec<Sequence> =
                domains.iter().enumerate().map(flank).collect::<Result<_, _>>()?;

            for (test, [rocs, found, wrong]) in
                [domains, flanked.iter().collect()].iter().zip(&mut figures)
            {
                let calls = model.predict_all(test)?.into_iter().flatten();
                let (scores, calls): (Vec<_>, Vec<_>) =
                    calls.map(|call| (call.score, call.is_member)).unzip();
                let called = |kind: bool| {
                    let calls = calls.iter().zip(&labels).filter(|pair| *pair.1 == kind);
                    calls.clone().filter(|pair| *pair.0).count() as f64 / calls.count() as f64
                };
                rocs.push(auc(&labels, &scores)?);
                found.push(called(true));
                wrong.push(called(false));
            }
        }
        for (tested, [rocs, found, wrong]) in ["alone", "flanked"].iter().zip(&figures) {
            row(
                &format!("`{name}`"),
                &[tested.to_string(), mean(rocs)?, mean(found)?, mean(wrong)?],
            );
        }
    }
    Ok(())
}

pub fn families(names: &[&str]) -> Result<()> {
    heading(&["Kernel", "ROC, all 54", "ROC50, all 54", "ROC, 36 held out", "ROC50, 36 held out"]);
    let (records, families) = read()?;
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
