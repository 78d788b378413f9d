//! Aligners, trees and evaluation on the samples.
#![allow(missing_docs, reason = "criterion's macros make a public function")]

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use protmetric::{
    Method, Run,
    align::Aligner,
    assign::{Search, Settings},
    eval,
    fasta::{self, Record},
    pairwise::{Sense, Shape, from_fn},
    phylo::NeighborJoining,
    trees::{Builder, Resampling},
};
use protmetric_benches::sample;

fn records(name: &str) -> Vec<Record> {
    fasta::read_file(sample(name)).unwrap()
}

/// A number from 0 to 1 that looks random.
fn scatter(number: usize) -> f64 {
    ((number as f64).sin() * 1e6).rem_euclid(1.0)
}

fn aligners(criterion: &mut Criterion) {
    let (mut group, human) = (criterion.benchmark_group("align"), records("human.fasta"));
    group.sample_size(10);
    for name in ["sw.b62", "nw.b62", "identity.b62", "la.b62"] {
        let aligner: Aligner = name.parse().unwrap();
        group.bench_function(BenchmarkId::new(name, "one pair"), |bench| {
            bench.iter(|| aligner.score(black_box(&human[0].sequence), &human[1].sequence));
        });
        let scorer = aligner.all_pairs(&human).unwrap();
        for count in [10, 100] {
            let listed: Vec<_> = (1..=count).map(|column| (0, column)).collect();
            group.bench_function(BenchmarkId::new(name, format!("{count} listed")), |bench| {
                bench.iter(|| Run::new().pairs(&scorer, &listed));
            });
        }
        group.bench_function(BenchmarkId::new(name, "all pairs of 64"), |bench| {
            bench.iter(|| Run::new().matrix::<f64>(&aligner.all_pairs(&human[..64]).unwrap()));
        });
    }
    let search = Search::new(&human, Settings::default()).unwrap();
    group.bench_function("search, one query", |bench| {
        bench.iter(|| search.matches(Run::new(), &human[..1]))
    });
}

fn trees(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tree");
    group.sample_size(10);
    for leaves in [10, 100, 1000] {
        let names: Vec<_> = (0..leaves).map(|leaf| leaf.to_string()).collect();
        let distances =
            from_fn(Shape::Symmetric(leaves), Sense::Distance, |i, j| 1.0 + scatter(i * j + i + j));
        let matrix = Run::new().matrix::<f64>(&distances).unwrap();
        group.bench_function(BenchmarkId::new("join", leaves), |bench| {
            bench.iter(|| NeighborJoining::new().build(&matrix, &names));
        });
    }
    let (smc, method) = (records("smc.fasta"), "gdis.4".parse::<Method>().unwrap());
    let names: Vec<_> = smc.iter().map(|record| &*record.id).collect();
    group.bench_function("100 replicates", |bench| {
        bench.iter(|| Builder::new(&method, &smc, &names).replicates(Resampling::default()));
    });
}

fn areas(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("auc");
    for count in [100, 10_000, 1_000_000] {
        let (labels, scores): (Vec<_>, Vec<_>) =
            (0..count).map(|i| (i % 10 == 0, scatter(i))).unzip();
        group.bench_function(count.to_string(), |bench| {
            bench.iter(|| eval::auc(&labels, black_box(&scores)))
        });
    }
}

criterion_group!(benches, aligners, trees, areas);
criterion_main!(benches);
