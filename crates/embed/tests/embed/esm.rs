//! Vectors of residues and proteins, and their cosine, on a tiny random model.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use ndarray::{Axis, aview1};
use protmetric_alphabet::Sequence;
use protmetric_embed::{Error, Esm, tiny};
use protmetric_pairwise::{Compare, Progress, References, Run};

fn model(run: Run<'static>) -> Esm {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(folder.path(), 0).unwrap();
    Esm::watched(&format!("esm:{}", folder.path().display()), run).unwrap()
}

fn proteins() -> Vec<Sequence> {
    let long = "MSKGEELFTGVVPILVELDGDVNGHKFSVSGEG".repeat(40);
    ["W", "MQIFVKTLTGKTITLEVEPS", &long, "HEAGAWGHEE", &long[..70]]
        .map(|x| x.parse().unwrap())
        .into()
}

#[test]
fn a_vector_is_the_mean_of_its_residues_in_any_batch_and_on_any_threads() {
    let (esm, proteins) = (model(Run::new()), proteins());
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| esm.vectors(&proteins, Run::new())).unwrap()
    });
    assert_eq!(one, three);
    for (protein, row) in proteins.iter().zip(one.outer_iter()) {
        assert_eq!(aview1(&esm.vector(protein).unwrap()), row);
        let mean = esm.residues(protein).mean_axis(Axis(0)).unwrap();
        assert!((mean - row).iter().all(|difference| difference.abs() < 1e-4));
    }
}

#[test]
fn an_index_gives_the_scores_of_single_pairs() {
    let (esm, proteins) = (model(Run::new()), proteins());
    let references = References::new(&esm, &proteins[..2]).unwrap();
    let scorer = references.against(&proteins[3..]).unwrap();
    assert_eq!(scorer.score(1, 0), esm.between(&proteins[4], &proteins[0]).unwrap());
    assert_eq!(references.self_scores().unwrap(), [1.0, 1.0]);
}

#[test]
fn jobs_report_their_residues_and_can_be_cancelled() {
    static DONE: AtomicU64 = AtomicU64::new(0);
    static STOP: AtomicBool = AtomicBool::new(false);
    fn watch(now: Progress) {
        DONE.fetch_max(now.done, Relaxed);
    }
    let (esm, proteins) = (model(Run::new().on_progress(&watch).cancel_on(&STOP)), proteins());
    References::new(&esm, &proteins[..2]).unwrap();
    assert_eq!(DONE.load(Relaxed), 21);
    STOP.store(true, Relaxed);
    assert_eq!(
        References::new(&esm, &proteins).unwrap_err(),
        protmetric_pairwise::Error::Cancelled
    );
}

#[test]
fn a_sum_is_no_models_name() {
    assert!(
        !["esm+remote", "esm.8m+remote", "esm:weights+remote", "2*esm"]
            .into_iter()
            .any(Esm::is_name)
    );
}

#[test]
fn what_has_no_embedding_is_named() {
    let blanks = ["MKV", "XXX", ""].map(|text| text.parse::<Sequence>().unwrap());
    let error = model(Run::new()).vectors(&blanks, Run::new()).unwrap_err();
    assert!(matches!(error, Error::NoResidues { index: 1 }));
    assert!(matches!(Esm::named("esm.9m"), Err(Error::UnknownName(_))));
    assert!(
        Esm::is_name("ESM.8M")
            && Esm::is_name("facebook/esm2_t6_8M_UR50D")
            && !Esm::is_name("esmx")
    );
}
