use std::collections::HashSet;

use super::checker::Board;
use super::*;
use crate::generate::generator::Generator;
use crate::generate::puzzles::PuzzleGenerator;
use crate::puzzle::rate::Difficulty;
use crate::spelling::Spelled;

/// Arto Inkala's puzzle of 2012, which is too hard for chains of singles.
const NEEDS_A_GUESS: &str =
    "800000000003600000070090200050007000000045700000100030001000068008500010090000400";

/// Gives the steps, once the checker has followed them to the solution.
fn checked_steps(puzzle: &Puzzle) -> Vec<Step> {
    let (solution, mut board) = (puzzle.solve().unwrap(), Board::of(puzzle));
    let steps = Vec::from_iter(puzzle.steps());
    steps.iter().for_each(|step| board.take(step, &solution));
    assert!(board.is(&solution), "{puzzle}");
    assert_eq!(steps.iter().map(|step| step.rating).max(), puzzle.rating(), "{puzzle}");
    steps
}

fn known_ratings() -> impl Iterator<Item = Puzzle> {
    let lines = include_str!("../../../tests/puzzles/rated.txt").lines();
    lines.map(|line| line[..81].parse().unwrap())
}

#[test]
fn the_checker_follows_puzzles_of_every_rating_and_sees_every_technique() {
    let puzzles = known_ratings().step_by(3).chain([NEEDS_A_GUESS.parse().unwrap()]);
    let steps = puzzles.flat_map(|puzzle| checked_steps(&puzzle));
    let seen = HashSet::<Technique>::from_iter(steps.map(|step| step.technique));
    assert_eq!(seen, Technique::ALL.iter().copied().collect());
}

#[test]
fn seeded_puzzles_of_every_level_need_no_guess() {
    let dug = |count| PuzzleGenerator::new(Generator::new(30).count(count));
    let levels = Difficulty::ALL.iter().map(|&level| dug(20).difficulty(level));
    for generator in levels.chain([dug(4).min_hardness(80)]) {
        for dug in generator.puzzles().unwrap() {
            let steps = checked_steps(&dug.puzzle);
            assert!(steps.iter().all(|step| step.technique != Technique::Guess), "{}", dug.puzzle);
        }
    }
}

/// Set `SUDOKU_MILL_PUZZLES` to a file with a puzzle on each line to try that too.
#[test]
#[ignore = "it takes a minute"]
fn the_checker_follows_the_hard_lists() {
    let own = std::env::var_os("SUDOKU_MILL_PUZZLES").map(std::fs::read_to_string);
    let own = own.transpose().unwrap().unwrap_or_default();
    let known = include_str!("../../../tests/puzzles/hardness.txt").lines().step_by(6);
    for line in known.chain(own.lines()) {
        assert!(!checked_steps(&line[..81].parse().unwrap()).is_empty());
    }
}

#[test]
#[should_panic(expected = "Pointing")]
fn the_checker_refuses_a_step_that_removes_too_little() {
    for puzzle in known_ratings() {
        let (solution, mut board) = (puzzle.solve().unwrap(), Board::of(&puzzle));
        if puzzle.rating() == Some(Rating::from_tenths(26)) {
            for mut step in puzzle.steps() {
                if let Action::Remove(removed) = &mut step.action {
                    removed.pop();
                }
                board.take(&step, &solution);
            }
        }
    }
}

#[test]
fn only_a_puzzle_with_one_solution_and_a_blank_has_steps() {
    let mut clashing = *Grid::SMALLEST.cells();
    clashing[..3].copy_from_slice(&[2, 2, 0]);
    for cells in [[0; 81], clashing, *Grid::SMALLEST.cells()] {
        assert_eq!(Puzzle::try_from(cells).unwrap().steps().next(), None);
    }
}

#[test]
fn each_technique_has_its_words() {
    let mut firsts = Vec::<Step>::new();
    for step in known_ratings().chain(NEEDS_A_GUESS.parse()).flat_map(|puzzle| puzzle.steps()) {
        if firsts.iter().all(|first| first.technique != step.technique) {
            firsts.push(step);
        }
    }
    firsts.sort_by_key(|step| step.rating);
    let text = String::from_iter(firsts.iter().map(|step| format!("{step}\n")));
    assert_eq!(text, include_str!("../../../tests/puzzles/words.txt"));
}
