//! `tests/puzzles/rated.txt` and `hardness.txt` were made for this project. On each, two programs
//! written apart from this one agree.

use std::collections::BTreeSet;

use super::*;
use crate::board::grid::Grid;
use crate::platform::simd::runnable_levels;
use crate::puzzle::dig::{Digger, Recipe};
use crate::testing::TestRng;

fn known() -> impl Iterator<Item = (Puzzle, &'static str)> {
    let lines = include_str!("../../../tests/puzzles/rated.txt").lines();
    lines.map(|line| (line[..81].parse().unwrap(), &line[82..]))
}

/// Minimal puzzles and fuller ones, with their solutions.
fn dug(rng: &mut TestRng, count: usize) -> Vec<(Puzzle, Grid)> {
    let mut all = Vec::new();
    for (clues, count) in [(None, count), (Some(24..=60), count / 3)] {
        let grids = Vec::from_iter((0..count).map(|_| rng.grid()));
        let dug =
            Digger::new(rng.word(), &Recipe { clues, ..Recipe::default() }).unwrap().dig(&grids);
        all.extend(dug.iter().map(|dug| dug.puzzle.unwrap()).zip(grids));
    }
    all
}

#[test]
fn the_known_ratings_are_met() {
    assert_eq!(known().count(), 555);
    for (puzzle, rating) in known() {
        assert_eq!(puzzle.rating().unwrap().to_string(), rating, "{puzzle}");
    }
    assert_eq!(Puzzle::from(Grid::SMALLEST).rating(), Some(Rating(0)));
    assert_eq!(Puzzle([0; 81]).rating(), None);
}

#[test]
fn the_fast_rater_equals_the_plain_one_whose_moves_are_all_sound() {
    let known = known().step_by(5).map(|(puzzle, _)| (puzzle, puzzle.solve().unwrap()));
    let mut seen = BTreeSet::new();
    for (puzzle, solution) in known.chain(dug(&mut TestRng::new(23), 300)) {
        assert_eq!(rate(&puzzle), plain::rate(&puzzle, &solution), "{puzzle}");
        seen.insert(rate(&puzzle));
    }
    assert!(seen.len() >= 17, "nearly every step must occur: {seen:?}");
}

#[test]
fn no_symmetry_changes_a_rating_and_the_test_of_a_level_agrees_with_it() {
    let mut rng = TestRng::new(24);
    for (puzzle, _) in dug(&mut rng, 6_000) {
        let rating = rate(&puzzle);
        assert_eq!(rate(&rng.equivalent_puzzle(&puzzle)), rating, "{puzzle}");
        for level in [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard, Difficulty::Expert] {
            assert_eq!(is_at(&puzzle, level), rating.difficulty() == level, "{puzzle}");
        }
    }
}

#[test]
fn each_level_has_its_ratings() {
    let levels = [0, 12, 15, 23, 25, 44, 45].map(|tenths| Rating(tenths).difficulty().to_string());
    assert_eq!(levels, ["easy", "easy", "medium", "medium", "hard", "hard", "expert"]);
}

fn known_hardness() -> impl Iterator<Item = (Puzzle, u32)> {
    let lines = include_str!("../../../tests/puzzles/hardness.txt").lines();
    lines.map(|line| (line[..81].parse().unwrap(), line[82..].parse().unwrap()))
}

#[test]
fn the_known_hardness_is_met_under_any_symmetry() {
    let mut rng = TestRng::new(26);
    assert_eq!(known_hardness().count(), 300);
    for (puzzle, hardness) in known_hardness() {
        assert_eq!(puzzle.hardness(), Some(hardness), "{puzzle}");
        (0..10).for_each(|_| {
            assert_eq!(rng.equivalent_puzzle(&puzzle).hardness(), Some(hardness), "{puzzle}")
        });
    }
    assert_eq!(
        [Puzzle::from(Grid::SMALLEST), Puzzle([0; 81])].map(|puzzle| puzzle.hardness()),
        [Some(0), None]
    );
}

#[test]
fn the_lanes_measure_the_hardness_that_the_plain_twin_does_at_any_floor() {
    let known = known_hardness().step_by(10).map(|(puzzle, _)| (puzzle, puzzle.solve().unwrap()));
    let mut hard = 0;
    for (puzzle, solution) in known.chain(dug(&mut TestRng::new(27), 300)) {
        let expected = plain::hardness(&puzzle, &solution);
        assert!(expected == 0 || rate(&puzzle) == Rating::HIGHEST, "{puzzle}");
        for (level, floor) in runnable_levels()
            .into_iter()
            .flat_map(|level| [0, expected, expected + 1].map(|floor| (level, floor)))
        {
            let measured = hardness::at_least(floor, level, &puzzle, &solution);
            assert_eq!(measured, (expected >= floor).then_some(expected), "{puzzle}, {level:?}");
        }
        hard += u32::from(expected > 0);
    }
    assert!(hard > 80, "{hard}");
}
