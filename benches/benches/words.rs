//! Word measures on the samples: reading, one pair, and all pairs at several sizes.
#![allow(missing_docs, reason = "criterion's macros make a public function")]

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use protmetric::{Method, Run, Sequence, fasta};
use protmetric_benches::sample;

const NAMES: [&str; 8] =
    ["cos.2", "cos.4", "cos.12", "js.2", "js.3", "gdis.4", "cos.3.b62", "gsm.3.b40"];

/// Overlapping pieces of human proteins, 300 residues each.
fn proteins(count: usize) -> Vec<Sequence> {
    let records = fasta::read_file(sample("human.fasta")).unwrap();
    let all: String = records.iter().map(|record| record.sequence.as_str()).collect();
    let step = (all.len() - 300) / count;
    (0..count).map(|i| all[i * step..][..300].parse().unwrap()).collect()
}

fn reading(criterion: &mut Criterion) {
    let bytes = std::fs::read(sample("human.fasta")).unwrap();
    let mut group = criterion.benchmark_group("read");
    group.throughput(Throughput::Bytes(bytes.len() as u64));
    group.bench_function("fasta", |bench| bench.iter(|| fasta::read(black_box(&bytes[..]))));
}

fn one_pair(criterion: &mut Criterion) {
    let (mut group, two) = (criterion.benchmark_group("one pair"), proteins(2));
    for name in NAMES {
        let method: Method = name.parse().unwrap();
        group.bench_function(name, |bench| {
            bench.iter(|| method.between(black_box(&two[0]), &two[1]))
        });
    }
}

fn all_pairs(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("all pairs");
    group.sample_size(10);
    for count in [10, 100, 1000] {
        let proteins = proteins(count);
        for name in NAMES {
            let method: Method = name.parse().unwrap();
            group.bench_function(BenchmarkId::new(name, count), |bench| {
                bench.iter(|| Run::new().matrix::<f64>(&method.all_pairs(&proteins).unwrap()));
            });
        }
    }
}

criterion_group!(benches, reading, one_pair, all_pairs);
criterion_main!(benches);
