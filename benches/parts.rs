//! Each part of a run on one thread, beside its plain twin and the peer crates.

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use sudoku::Sudoku;
use sudoku_mill::internals::{self, BATCH_BOARDS, Candidates};
use sudoku_mill::{Distinct, Format, Generator, Grid, Method, Reader};

/// A group whose every iteration handles this many boards.
fn group<'a>(c: &'a mut Criterion, name: &str, boards: usize) -> BenchmarkGroup<'a, WallTime> {
    let mut group = c.benchmark_group(name);
    group.throughput(Throughput::Elements(boards as u64)).sample_size(20);
    group
}

fn grids(count: usize) -> Vec<Grid> {
    Generator::new(0).count(count as u64).grids().unwrap()
}

fn search(c: &mut Criterion) {
    let (mut group, mut batch) = (group(c, "search", BATCH_BOARDS), grids(BATCH_BOARDS));
    for (name, method) in [("backtrack", Method::Backtrack), ("uniform", Method::Uniform)] {
        // New positions every time, so that no table stays in cache unfairly.
        let (candidates, mut firsts) = (Candidates::new(method, 0), (0..).step_by(BATCH_BOARDS));
        group.bench_function(name, |b| {
            b.iter(|| candidates.fill(firsts.next().unwrap(), black_box(&mut batch)));
        });
        group.bench_function(format!("{name}, plain"), |b| {
            b.iter(|| {
                let positions = firsts.next().unwrap()..;
                positions.take(BATCH_BOARDS).for_each(|at| _ = black_box(candidates.plain(at)));
            });
        });
    }
    group.bench_function("rumenx-sudoku", |b| {
        b.iter(|| {
            (0..BATCH_BOARDS).for_each(|_| _ = black_box(rumenx_sudoku::Board::new().solve()))
        });
    });
    group.bench_function("sudoku", |b| {
        b.iter(|| (0..BATCH_BOARDS).for_each(|_| _ = black_box(Sudoku::generate_solved())));
    });
}

fn dedup(c: &mut Criterion) {
    let grids = grids(1_000_000);
    let mut group = group(c, "dedup", grids.len());
    for distinct in [Distinct::Exact, Distinct::Symmetry] {
        group.bench_function(format!("{distinct:?}"), |b| {
            b.iter(|| internals::count_repeats(distinct, &grids))
        });
    }
    group.bench_function("DashSet of grids", |b| {
        b.iter(|| {
            let set = dashmap::DashSet::with_capacity(grids.len());
            grids.iter().filter(|&&grid| !set.insert(grid)).count()
        });
    });
}

fn format(c: &mut Criterion) {
    let (mut group, batch, mut bytes) =
        (group(c, "format", BATCH_BOARDS), grids(BATCH_BOARDS), vec![]);
    for format in [Format::Grid, Format::Line, Format::Csv, Format::Npy] {
        group.bench_function(format!("{format:?}"), |b| {
            b.iter(|| internals::encode(format, &batch, black_box(&mut bytes)));
        });
    }
}

fn minlex(c: &mut Criterion) {
    let (mut group, batch) = (group(c, "minlex", BATCH_BOARDS), grids(BATCH_BOARDS));
    group.bench_function("sudoku-mill", |b| b.iter(|| batch.iter().map(Grid::minlex).min()));
    let batch = Vec::from_iter(batch.iter().map(|grid| Sudoku::from_bytes(*grid.cells()).unwrap()));
    group.bench_function("sudoku", |b| {
        b.iter(|| batch.iter().for_each(|sudoku| _ = black_box(sudoku.canonicalized())));
    });
}

fn read(c: &mut Criterion) {
    const BOARDS: usize = 20_000;
    let (mut group, mut own) = (group(c, "read", BOARDS), Vec::new());
    internals::encode(Format::Grid, &grids(BOARDS), &mut own);
    let own = String::from_utf8(own).unwrap();
    let trailing_spaces = own.replace('\n', " \n");
    for (name, text) in [("own layout", own), ("trailing spaces", trailing_spaces)] {
        group.bench_function(name, |b| {
            b.iter(|| Reader::new(text.as_bytes()).map(black_box).count())
        });
    }
}

criterion_group!(parts, search, dedup, format, minlex, read);
criterion_main!(parts);
