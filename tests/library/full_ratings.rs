//! Ratings on the whole scale, against Sudoku Explainer's own, and puzzles that are dug for them.

use sha2::{Digest, Sha256};
use sudoku_mill::{
    Augmenter, Column, Difficulty, Generator, Method, Puzzle, PuzzleFormat, PuzzleGenerator,
    PuzzleLayout, Rating, Solver, Symmetry,
};

/// Puzzles in canonical form, each with the rating that Explainer 1.2.1 gave it.
const RATED: &str = include_str!("../puzzles/full-ratings.txt");

fn rated() -> impl Iterator<Item = (Puzzle, Rating)> {
    let pairs = RATED.lines().map(|line| line.split_once(' ').unwrap());
    pairs.map(|(puzzle, rating)| (puzzle.parse().unwrap(), rating.parse().unwrap()))
}

fn between(first: &str, last: &str) -> std::ops::RangeInclusive<Rating> {
    first.parse().unwrap()..=last.parse().unwrap()
}

fn only_the_rating() -> PuzzleLayout {
    PuzzleLayout::new(PuzzleFormat::Csv).columns([Column::FullRating]).header(false)
}

#[test]
fn every_rating_is_explainers_at_any_thread_count() {
    let puzzles = String::from_iter(rated().map(|(puzzle, _)| format!("{puzzle}\n")));
    let mut written = Vec::new();
    let solver = Solver::new().threads(3).layout(only_the_rating());
    solver.solve([("rated", Ok(puzzles.as_bytes()))], &mut written).unwrap();
    assert!(
        String::from_utf8(written)
            .unwrap()
            .lines()
            .eq(rated().map(|(_, rating)| rating.to_string()))
    );
}

#[test]
fn every_disguise_has_the_rating_of_its_source() {
    for (puzzle, rating) in rated().step_by(25) {
        let (source, mut copies) = (puzzle.to_string(), Vec::new());
        let columns = only_the_rating().columns([Column::Puzzle, Column::FullRating]);
        let augmenter = Augmenter::new(1).copies(3).layout(columns);
        augmenter.augment([("source", Ok(source.as_bytes()))], &mut copies).unwrap();
        for (copy, written) in
            str::from_utf8(&copies).unwrap().lines().filter_map(|row| row.split_once(','))
        {
            assert_eq!(copy.parse::<Puzzle>().unwrap().full_rating(), Some(rating));
            assert_eq!(written, rating.to_string());
        }
    }
}

#[test]
fn below_the_top_of_the_short_scale_the_two_ratings_are_equal() {
    for dug in PuzzleGenerator::new(Generator::new(41).count(300)).puzzles().unwrap() {
        assert_eq!(
            dug.puzzle.full_rating().map(|full| full.min("4.5".parse().unwrap())),
            dug.puzzle.rating()
        );
    }
}

#[test]
#[ignore = "it is slow, and left to CI"]
fn forty_thousand_ratings_are_those_of_two_other_raters() {
    let boards = Generator::new(1).count(40_000).method(Method::Uniform);
    let mut written = Vec::new();
    let generator = PuzzleGenerator::new(boards).difficulty(Difficulty::Expert);
    generator.layout(only_the_rating()).write(&mut written).unwrap();
    let digest =
        String::from_iter(Sha256::digest(written)[..8].iter().map(|byte| format!("{byte:02x}")));
    assert_eq!(digest, "025971af25de533c");
}

#[test]
fn every_board_gives_a_puzzle_in_the_range() {
    let boards = Generator::new(41).count(6);
    let base = PuzzleGenerator::new(boards);
    for (generator, range) in [
        (base.clone(), between("3.2", "3.2")),
        (base.clone(), between("4.5", "4.5")),
        (base.clone(), between("8.5", "11.9")),
        (base.clone().clues(28..=34).symmetry(Symmetry::Rotate180), between("4.4", "6.6")),
        (base.clone().clues(50..=80), between("1.0", "1.2")),
    ] {
        let puzzles = generator.rating(range.clone()).puzzles().unwrap();
        assert!(puzzles.iter().map(|dug| dug.solution).eq(boards.grids().unwrap()));
        assert!(puzzles.iter().all(|dug| range.contains(&dug.puzzle.full_rating().unwrap())));
    }
}

#[test]
fn a_range_that_is_out_of_reach_is_refused_with_one_that_is_not() {
    let base = PuzzleGenerator::new(Generator::new(41));
    for (generator, (first, last), nearest) in [
        (base.clone(), ("9.1", "11.9"), ("9.0", "11.9")),
        (base.clone(), ("3.1", "3.1"), ("3.0", "3.0")),
        (base.clone().clues(30..=36), ("8.5", "9.0"), ("7.2", "9.0")),
        (base.clone().clues(40..=80), ("1.5", "1.5"), ("1.0", "1.5")),
    ] {
        let message =
            generator.clone().rating(between(first, last)).check().unwrap_err().to_string();
        assert!(
            message.ends_with(nearest.1) && message.contains(&format!("works is {}", nearest.0)),
            "{message}"
        );
        generator.rating(between(nearest.0, nearest.1)).check().unwrap();
    }
}
