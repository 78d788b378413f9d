//! Kernels on the samples: one pair, a Gram matrix, training, and scoring with a model.
#![allow(missing_docs, reason = "criterion's macros make a public function")]

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use protmetric::{
    Run,
    classifier::{Example, Training},
    fasta::{self, Record},
    kernel::KernelSum,
};
use protmetric_benches::sample;

const NAMES: [&str; 5] =
    ["spectrum.3", "mismatch.5.1", "mismatch.5.2", "mismatch.6.2", "gappy.1.4"];

fn read(name: &str) -> Vec<Record> {
    fasta::read_file(sample(name)).unwrap()
}

fn values(criterion: &mut Criterion) {
    let (mut group, human) = (criterion.benchmark_group("kernel"), read("human.fasta"));
    group.sample_size(10);
    for name in NAMES {
        let kernel_sum: KernelSum = name.parse().unwrap();
        group.bench_function(BenchmarkId::new(name, "one pair"), |bench| {
            bench.iter(|| kernel_sum.between(black_box(&human[0].sequence), &human[1].sequence));
        });
        for count in [10, 250] {
            let gram = || kernel_sum.prepare(&human[..count]).unwrap().all_pairs().unwrap();
            group.bench_function(BenchmarkId::new(name, count), |bench| {
                bench.iter(|| Run::new().matrix::<f64>(&gram()));
            });
        }
    }
}

fn classifying(criterion: &mut Criterion) {
    let (families, human) = (read("families.fasta"), read("human.fasta"));
    let (members, others) = families.split_at(8);
    let members = members.iter().map(|record| Example::of("family", &record.sequence));
    let examples: Vec<_> =
        members.chain(others.iter().map(|r| Example::negative(&r.sequence))).collect();
    let mut group = criterion.benchmark_group("classifier");
    group.sample_size(10);
    for name in NAMES {
        let fit = || Training::new(name.parse().unwrap()).fit(Run::new(), &examples).unwrap();
        let residues = |all: &[Record]| all.iter().map(|r| r.sequence.len() as u64).sum();
        group.throughput(Throughput::Elements(residues(&families)));
        group.bench_function(BenchmarkId::new("train", name), |bench| bench.iter(fit));
        let classifier = fit();
        group.throughput(Throughput::Elements(residues(&human)));
        group.bench_function(BenchmarkId::new("predict", name), |bench| {
            bench.iter(|| classifier.predict_all(&human));
        });
    }
}

criterion_group!(benches, values, classifying);
criterion_main!(benches);
