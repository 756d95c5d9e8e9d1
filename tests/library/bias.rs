//! How random the boards are. Every sample is seeded, so no test fails by chance.

use sudoku_mill::{Format, Generator, Grid, Method, Stats, Verifier};

const METHODS: [Method; 2] = [Method::Backtrack, Method::Uniform];

fn stats(generator: Generator) -> Stats {
    let mut file = Vec::new();
    generator.format(Format::Npy).write(&mut file).unwrap();
    let report = Verifier::new().stats(true).verify([("", Ok(&file[..]))]).unwrap();
    assert!(report.is_ok());
    report.stats.unwrap()
}

/// Fails if any count is over five standard deviations from `trials` times `chance`.
fn assert_near(counts: impl IntoIterator<Item = usize>, trials: usize, chance: f64) {
    let (mean, variance) = (trials as f64 * chance, trials as f64 * chance * (1.0 - chance));
    for count in counts {
        assert!((count as f64 - mean).abs() <= 5.0 * variance.sqrt(), "{count} is far from {mean}");
    }
}

#[test]
fn the_backtracker_is_nearly_uniform_and_the_test_sees_the_rest() {
    let stats = stats(Generator::new(1).count(1_000_000));
    assert!(stats.class_distance <= 0.025 && stats.rectangles >= 11.05, "{stats:?}");
    assert_eq!(stats.uniform, Some(false));
}

#[test]
fn uniform_boards_pass_with_or_without_a_first_digit() {
    for first_digit in [None, Some(4)] {
        let stats = stats(
            Generator::new(2).method(Method::Uniform).first_digit(first_digit).count(1_000_000),
        );
        assert_eq!(stats.uniform, Some(true));
        assert!((stats.rectangles - 11.58).abs() < 0.015, "{stats:?}");
        assert!((stats.expected_rectangles - 11.58).abs() < 0.005, "{stats:?}");
    }
}

#[test]
fn the_expected_distance_is_that_of_uniform_samples_and_small_ones_get_no_verdict() {
    for (count, verdict) in [(100, None), (999, None), (1_000, Some(true)), (20_000, Some(true))] {
        let samples =
            (0..20).map(|seed| stats(Generator::new(seed).method(Method::Uniform).count(count)));
        let ratios = samples.map(|stats| {
            assert_eq!(stats.uniform, verdict);
            stats.class_distance / stats.expected_class_distance
        });
        let mean = ratios.sum::<f64>() / 20.0;
        assert!((0.9..1.1).contains(&mean), "{count} boards: {mean}");
    }
}

#[test]
fn no_cell_favours_a_digit() {
    for method in METHODS {
        let grids = Generator::new(3).method(method).count(300_000).grids().unwrap();
        let mut counts = [[0; 9]; 81];
        for (cell, &digit) in grids.iter().flat_map(|grid| grid.cells().iter().enumerate()) {
            counts[cell][usize::from(digit) - 1] += 1;
        }
        assert_near(counts.into_iter().flatten(), grids.len(), 1.0 / 9.0);
    }
}

#[test]
fn no_pair_of_cells_is_favoured_by_position() {
    for method in METHODS {
        let grids = Generator::new(4).method(method).count(100_000).grids().unwrap();
        let column_of = |cell: usize| Vec::from_iter(grids.iter().map(|grid| grid.cells()[cell]));
        let cells: Vec<Vec<u8>> = (0..81).map(column_of).collect();
        for (a, b) in (0..81).flat_map(|a| (a + 1..81).map(move |b| (a, b))) {
            // By symmetry, a digit is as likely in one free cell of another box as in the next.
            let chance = match (a / 27 == b / 27, a % 9 / 3 == b % 9 / 3) {
                _ if a / 9 == b / 9 || a % 9 == b % 9 => 0.0,
                (true, true) => 0.0,
                (true, false) | (false, true) => 1.0 / 6.0,
                (false, false) => 1.0 / 9.0,
            };
            let equal = cells[a].iter().zip(&cells[b]).filter(|(a, b)| a == b).count();
            assert_near([equal], grids.len(), chance);
        }
    }
}

#[test]
fn consecutive_boards_agree_in_nine_cells() {
    let agreement =
        |pair: &[Grid]| pair[0].cells().iter().zip(pair[1].cells()).filter(|(a, b)| a == b).count();
    for method in METHODS {
        let grids = Generator::new(5).method(method).count(300_001).grids().unwrap();
        let mean = grids.windows(2).map(agreement).sum::<usize>() as f64 / 300_000.0;
        assert!((mean - 9.0).abs() < 0.025, "{method:?}: {mean}");
    }
}
