//! Functional measures on the samples: reading, one pair, and all pairs at several sizes.
#![allow(missing_docs, reason = "criterion's macros make a public function")]

use std::{fs, hint::black_box};

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use protmetric::{
    Run,
    go::{Annotations, Aspect, Model, Ontology},
    io::read_file,
};
use protmetric_benches::sample;

const NAMES: [&str; 8] =
    ["blend", "diffusion.7", "laplacian", "lle", "geodesic", "lin", "wang", "simgic"];

fn annotations() -> Annotations {
    let ontology = read_file(sample("go-function.obo"), Ontology::read).unwrap();
    read_file(sample("human.gaf"), |text| Annotations::read(text, &ontology)).unwrap()
}

fn models(annotations: &Annotations) -> [(&'static str, Model); NAMES.len()] {
    NAMES.map(|name| (name, Model::fit(annotations, &Aspect::All, name.parse().unwrap()).unwrap()))
}

fn reading(criterion: &mut Criterion) {
    let [obo, gaf] = ["go-function.obo", "human.gaf"].map(|name| fs::read(sample(name)).unwrap());
    let ontology = Ontology::read(&obo[..]).unwrap();
    let mut group = criterion.benchmark_group("read");
    group.throughput(Throughput::Bytes(obo.len() as u64));
    group.bench_function("obo", |bench| bench.iter(|| Ontology::read(black_box(&obo[..]))));
    group.throughput(Throughput::Bytes(gaf.len() as u64));
    group.bench_function("gaf", |bench| {
        bench.iter(|| Annotations::read(black_box(&gaf[..]), &ontology));
    });
}

fn one_pair(criterion: &mut Criterion) {
    let (mut group, annotations) =
        (criterion.benchmark_group("one pair by function"), annotations());
    let entities = annotations.entities();
    for (name, model) in models(&annotations) {
        group.bench_function(name, |bench| {
            bench.iter(|| model.score(black_box(&entities[0]), &entities[1]));
        });
    }
}

fn all_pairs(criterion: &mut Criterion) {
    let (mut group, annotations) =
        (criterion.benchmark_group("all pairs by function"), annotations());
    group.sample_size(10);
    for (name, model) in models(&annotations) {
        for count in [10, 100, 1000] {
            let entities = || annotations.entities().iter().cycle().take(count);
            group.bench_function(BenchmarkId::new(name, count), |bench| {
                bench.iter(|| Run::new().matrix::<f64>(&model.matrix_scorer(entities()).unwrap()));
            });
        }
    }
}

criterion_group!(benches, reading, one_pair, all_pairs);
criterion_main!(benches);
