//! Whole runs of a million boards, in memory: no process to start and no disk.

use std::io;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sudoku_mill::{Distinct, Format, Generator, Method, Verifier};

const BOARDS: u64 = 1_000_000;

fn pipeline(c: &mut Criterion) {
    let mut group = c.benchmark_group("pipeline");
    group.throughput(Throughput::Elements(BOARDS)).sample_size(10);
    let default = Generator::new(0).count(BOARDS).threads(2);
    for (name, generator) in [
        ("default", default),
        ("uniform", default.method(Method::Uniform)),
        ("symmetry", default.distinct(Distinct::Symmetry)),
        ("csv", default.format(Format::Csv)),
        ("npy", default.format(Format::Npy)),
    ] {
        group.bench_function(name, |b| b.iter(|| generator.write(io::sink()).unwrap()));
    }

    let mut file = Vec::new();
    default.write(&mut file).unwrap();
    group.bench_function("verify", |b| {
        b.iter(|| Verifier::new().threads(2).verify([("", Ok(&file[..]))]).unwrap());
    });
}

criterion_group!(whole, pipeline);
criterion_main!(whole);
