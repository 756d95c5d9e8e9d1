//! No call may run the jobs of a Rayon pool that it is called from: they may want a lock that the
//! caller holds. The tests count such jobs, so that a fault is a failure and not a hang.

use std::cell::Cell;
use std::io;

use rayon::prelude::*;
use sudoku_mill::{Distinct, Generator, Grid, Method, PuzzleGenerator, Solver, Verifier};

thread_local!(static IS_IN_A_CALL: Cell<bool> = Cell::default());

fn assert_runs_no_other_job(call: impl Fn(u64) + Sync) {
    for threads in [1, 2, 8] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let is_nested = |&seed: &u64| {
            let was_in_a_call = IS_IN_A_CALL.replace(true);
            call(seed);
            IS_IN_A_CALL.set(was_in_a_call);
            was_in_a_call
        };
        assert_eq!(pool.install(|| (0..40_u64).into_par_iter().filter(is_nested).count()), 0);
    }
}

#[test]
fn making_boards() {
    assert_runs_no_other_job(|seed| {
        let generator = Generator::new(seed).count(5_000);
        generator.write(io::sink()).unwrap();
        generator
            .distinct(Distinct::Symmetry)
            .write(sudoku_mill::Output::from(io::sink()).progress(|_| {}))
            .unwrap();
        generator.method(Method::Uniform).grids().unwrap();
        generator.iter().next().unwrap().unwrap();
    });
}

#[test]
fn numbering_and_checking_boards() {
    assert_runs_no_other_job(|seed| {
        let text = Grid::from_rank(seed.into()).unwrap().minlex().to_string();
        Verifier::new().stats(true).verify([("", Ok(text.as_bytes()))]).unwrap();
    });
}

#[test]
fn digging_and_solving_puzzles() {
    assert_runs_no_other_job(|seed| {
        let (generator, mut text) =
            (PuzzleGenerator::new(Generator::new(seed).count(20)), Vec::new());
        generator.write(&mut text).unwrap();
        generator.puzzles().unwrap()[0].puzzle.rating().unwrap();
        generator.iter().next().unwrap().unwrap();
        Solver::new().solve([("", Ok(&text[..]))], io::sink()).unwrap();
        Verifier::new().puzzles(true).verify([("", Ok(&text[..]))]).unwrap();
    });
}
