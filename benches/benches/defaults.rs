//! The default measures on the samples: one pair, and all pairs at several sizes.
#![allow(missing_docs, reason = "criterion's macros make a public function")]

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use protmetric::{Method, Run, fasta};
use protmetric_benches::sample;

const NAMES: [&str; 6] = ["segment", "divergence", "soft", "outline", "fold", "remote"];

fn defaults(criterion: &mut Criterion) {
    let records = fasta::read_file(sample("families.fasta")).unwrap();
    for name in NAMES {
        let (mut group, method) =
            (criterion.benchmark_group(name), name.parse::<Method>().unwrap());
        group.sample_size(10);
        group.bench_function("one pair", |bench| {
            bench.iter(|| method.between(black_box(&records[0].sequence), &records[1].sequence));
        });
        for count in [10, 200] {
            let proteins: Vec<_> = records.iter().cycle().take(count).collect();
            group.bench_function(BenchmarkId::new("all pairs", count), |bench| {
                bench.iter(|| Run::new().matrix::<f64>(&method.all_pairs(&proteins).unwrap()));
            });
        }
    }
}

criterion_group!(benches, defaults);
criterion_main!(benches);
