//! A measure of one's own, in a search, a tree with supports and a study.

use protmetric::{BoxedError, Compare, References, Run, Sequence, fasta};
use protmetric::{eval::Hierarchy, study::Study, trees::Builder};

/// How unlike two proteins' amino acid compositions are.
#[derive(Clone)]
struct Composition;

impl Compare<Sequence> for Composition {
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
        let share = |s: &Sequence, c: char| s.as_str().matches(c).count() as f64 / s.len() as f64;
        Ok(('A'..='Z').map(|c| (share(x, c) - share(y, c)).abs()).sum())
    }
}

fn main() -> Result<(), BoxedError> {
    let text = ">H4 histone\nMSGRGKGGKGLGKGGAKRHRKVLRDNIQGITKPAIRRLARRGGVKRISGLIYEE\n\
                >HHF1 histone\nMSGRGKGGKGLGKGGAKRHRKILRDNIQGITKPAIRRLARRGGVKRISGLIYEE\n\
                >UBB ubiquitin\nMQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGR\n\
                >UBI4 ubiquitin\nMQIFVKTLTGKTITLEVESSDTIDNVKSKIQDKEGIPPDQQRLIFAGKQLEDGR\n";
    let proteins = fasta::read(text.as_bytes())?;
    let names: Vec<_> = proteins.iter().map(|protein| &*protein.id).collect();

    let search = References::new(&Composition, &proteins[1..])?.against(&proteins[..1])?;
    assert_eq!(Run::new().nearest(&search, 1)?[0][0].column, 0);

    let builder = Builder::new(&Composition, &proteins, &names);
    let tree = builder.tree()?.with_support(&builder.replicates(Default::default())?)?;
    assert_eq!(tree.robinson_foulds(&"((H4,HHF1),(UBB,UBI4));".parse()?)?.distance(), 0);
    println!("{tree:.2}");

    let labels = Hierarchy::new(proteins.iter().filter_map(|protein| protein.label()));
    let verdict = Study::new(Run::new(), &proteins, &labels, None)?.judge_measure(&Composition)?;
    assert_eq!(verdict.mean_auc(), 1.0);
    Ok(())
}
