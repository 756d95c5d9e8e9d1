//! What the puzzle generator promises. The `sudoku` crate is the judge of uniqueness.

use sha2::{Digest, Sha256};
use sudoku_mill::{
    Blank, Column, Difficulty, Distinct, Error, Generator, Method, Puzzle, PuzzleFormat,
    PuzzleGenerator, PuzzleLayout, SolvedPuzzle, Symmetry,
};

const LEVELS: [Difficulty; 4] =
    [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard, Difficulty::Expert];

/// Each symmetry, its fewest clues, and where it takes a row and a column.
type Image = fn(usize, usize) -> (usize, usize);
const SYMMETRIES: [(Symmetry, u8, Image); 5] = [
    (Symmetry::None, 21, |row, column| (row, column)),
    (Symmetry::Rotate180, 26, |row, column| (8 - row, 8 - column)),
    (Symmetry::Rotate90, 32, |row, column| (column, 8 - row)),
    (Symmetry::Mirror, 28, |row, column| (row, 8 - column)),
    (Symmetry::Flip, 28, |row, column| (8 - row, column)),
];

fn puzzles(seed: u64, count: u64) -> PuzzleGenerator {
    PuzzleGenerator::new(Generator::new(seed).count(count))
}

fn bytes(generator: &PuzzleGenerator) -> Vec<u8> {
    let mut bytes = Vec::new();
    assert_eq!(generator.write(&mut bytes).unwrap().bytes, bytes.len() as u64);
    assert!(generator.least_output_len().unwrap() <= bytes.len() as u128);
    bytes
}

fn only_solution(cells: [u8; 81]) -> Option<[u8; 81]> {
    sudoku::Sudoku::from_bytes(cells).unwrap().solution().map(|solution| solution.to_bytes())
}

fn orbit(image: Image, cell: usize) -> impl Iterator<Item = usize> {
    let turns = std::iter::successors(Some((cell / 9, cell % 9)), move |&(row, column)| {
        Some(image(row, column))
    });
    turns.take(4).map(|(row, column)| 9 * row + column)
}

#[track_caller]
fn assert_proper(SolvedPuzzle { puzzle, solution, .. }: &SolvedPuzzle, image: Image) {
    let cells = *puzzle.cells();
    assert_eq!(only_solution(cells), Some(*solution.cells()), "{puzzle}");
    assert!(
        (0..81)
            .all(|cell| orbit(image, cell).all(|other| (cells[other] == 0) == (cells[cell] == 0))),
        "{puzzle}"
    );
}

/// These digests are a promise to users. A change that alters one needs a new option.
#[test]
fn seeded_puzzles_never_change() {
    let base = puzzles(42, 1_000);
    let with = |layout| base.clone().layout(layout);
    let [csv, jsonl, line, grid, npy] = [
        PuzzleFormat::Csv,
        PuzzleFormat::Jsonl,
        PuzzleFormat::Line,
        PuzzleFormat::Grid,
        PuzzleFormat::Npy,
    ]
    .map(PuzzleLayout::new);
    let columns = [Column::Id, Column::Clues, Column::Rating, Column::Difficulty, Column::Puzzle];
    let golden = [
        (base.clone(), "a3358b3c0d6a7464"),
        (with(csv.clone().blank(Blank::Zero).header(false)), "91be27a8c83d5487"),
        (with(csv.columns(columns)), "0e93450a346877cc"),
        (with(jsonl.columns(columns)), "675ca92b25b2f7ca"),
        (with(line), "63dd7bacd79b14f1"),
        (with(grid), "c0ef395de82d3236"),
        (with(npy), "02a74a5bc32d5e54"),
        (base.clone().clues(34..=34), "8db53ed4e77e6ce1"),
        (base.clone().clues(24..=80), "3ae556a5a8d41134"),
        (base.clone().symmetry(Symmetry::Rotate180), "a99639710b34e9c2"),
        (base.clone().symmetry(Symmetry::Rotate90).clues(32..=45), "6857bfaf4ce8f3ca"),
        (base.clone().symmetry(Symmetry::Mirror).clues(28..=35), "15e581e8848a9706"),
        (base.clone().symmetry(Symmetry::Flip), "753b860103da2271"),
        (puzzles(42, 200).difficulty(Difficulty::Easy), "102cec7e2d86b179"),
        (base.clone().difficulty(Difficulty::Medium), "83965ac0550a290b"),
        (base.clone().difficulty(Difficulty::Hard), "e2adf1cf3f176a29"),
        (base.clone().difficulty(Difficulty::Expert), "d1be797f73b54455"),
        (
            PuzzleGenerator::new(
                Generator::new(u64::MAX).method(Method::Uniform).skip(10_u64.pow(17)).count(100),
            ),
            "894daec13b3e8108",
        ),
    ];
    let digest = |bytes: Vec<u8>| {
        String::from_iter(Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")))
    };
    assert_eq!(
        golden.each_ref().map(|(generator, _)| digest(bytes(generator))),
        golden.map(|(_, digest)| digest)
    );
}

#[test]
fn the_solutions_are_the_main_jobs_boards_at_any_thread_count_and_in_any_part() {
    for method in [Method::Backtrack, Method::Uniform] {
        // Repeats lie among the skipped boards, and among the others.
        let boards = Generator::new(4)
            .method(method)
            .distinct(Distinct::Symmetry)
            .skip(200_000)
            .count(100_000);
        let quick = |boards| PuzzleGenerator::new(boards).clues(70..=75);
        let all = quick(boards).puzzles().unwrap();
        assert!(all.iter().map(|dug| dug.solution).eq(boards.grids().unwrap()));
        let summary = quick(boards).write(std::io::sink()).unwrap();
        assert!((1..summary.dropped).contains(&summary.dropped_among_skipped));
        assert!(quick(boards.skip(299_000).count(1_000)).puzzles().unwrap() == all[99_000..]);
    }
    let with_threads = |threads| {
        PuzzleGenerator::new(Generator::new(5).count(500).threads(threads)).clues(23..=26)
    };
    let expected = with_threads(1).puzzles().unwrap();
    for threads in [2, 7, 64] {
        assert!(with_threads(threads).iter().map(Result::unwrap).eq(expected.iter().copied()));
    }
}

#[test]
fn by_default_puzzles_are_unique_and_minimal_with_each_symmetry() {
    for (symmetry, _, image) in SYMMETRIES {
        for dug in puzzles(6, 300).symmetry(symmetry).puzzles().unwrap() {
            assert_proper(&dug, image);
            for clue in (0..81).filter(|&cell| dug.puzzle.cells()[cell] != 0) {
                let mut smaller = *dug.puzzle.cells();
                orbit(image, clue).for_each(|cell| smaller[cell] = 0);
                assert_eq!(only_solution(smaller), None, "{}", dug.puzzle);
            }
        }
    }
}

#[test]
fn every_possible_count_of_clues_is_met_and_any_other_is_refused() {
    for (symmetry, fewest, image) in SYMMETRIES {
        for clues in 0..=82 {
            let is_possible =
                (fewest..=80).contains(&clues) && (symmetry != Symmetry::Rotate90 || clues % 4 < 2);
            match puzzles(7, 5).symmetry(symmetry).clues(clues..=clues).puzzles() {
                Ok(all) => {
                    all.iter().for_each(|dug| assert_proper(dug, image));
                    assert!(
                        is_possible
                            && all.iter().all(|dug| dug.puzzle.clues() == usize::from(clues))
                    );
                }
                Err(error) => {
                    assert!(
                        !is_possible && matches!(error, Error::InvalidSetting { .. }),
                        "{error}"
                    );
                    assert!(error.to_string().contains(&format!("from {fewest} to 80")), "{error}");
                    assert_eq!(error.to_string().contains("exists"), clues < 17);
                }
            }
        }
    }
}

#[test]
fn the_worst_known_grids_give_their_puzzles_at_the_bounds() {
    for board in [9_049, 225_210, 623_992, 700_955] {
        let generator = PuzzleGenerator::new(Generator::new(9).skip(board));
        for (symmetry, fewest, image) in SYMMETRIES {
            let generator = generator.clone().symmetry(symmetry);
            assert_proper(&generator.clone().clues(fewest..=fewest).puzzles().unwrap()[0], image);
            LEVELS.iter().for_each(|&level| {
                assert_proper(&generator.clone().difficulty(level).puzzles().unwrap()[0], image)
            });
        }
    }
}

#[test]
fn each_level_is_met_for_minimal_puzzles_and_from_24_to_36_clues() {
    for (level, clues) in LEVELS.into_iter().flat_map(|level| {
        [None, Some(24..=24), Some(24..=36), Some(36..=36)].map(|clues| (level, clues))
    }) {
        for dug in puzzles(8, 30).difficulty(level).clues(clues.clone()).puzzles().unwrap() {
            assert_eq!(dug.puzzle.rating().unwrap().difficulty(), level);
            assert!(clues.as_ref().is_none_or(|clues| clues.contains(&(dug.puzzle.clues() as u8))));
        }
    }
}

/// Fails if any count is over five standard deviations from their mean.
#[track_caller]
fn assert_even(counts: &[usize]) {
    let mean = counts.iter().sum::<usize>() as f64 / counts.len() as f64;
    assert!(
        counts.iter().all(|&count| (count as f64 - mean).abs() < 5.0 * mean.sqrt()),
        "{counts:?}"
    );
}

#[test]
fn no_cell_digit_or_count_in_a_range_is_favoured() {
    let tally = |all: &[SolvedPuzzle], test: &dyn Fn(&Puzzle) -> usize| {
        all.iter().map(|dug| test(&dug.puzzle)).sum()
    };
    let minimal = puzzles(9, 20_000).puzzles().unwrap();
    assert_even(&Vec::from_iter(
        (0..81).map(|cell| tally(&minimal, &|puzzle| usize::from(puzzle.cells()[cell] != 0))),
    ));
    assert_even(&Vec::from_iter((1..=9).map(|digit| {
        tally(&minimal, &|puzzle| puzzle.cells().iter().filter(|&&cell| cell == digit).count())
    })));

    for (symmetry, range, possible) in [
        (Symmetry::None, 23..=27, [23, 24, 25, 26, 27]),
        (Symmetry::Rotate90, 34..=44, [36, 37, 40, 41, 44]),
    ] {
        let all = puzzles(10, 3_000).symmetry(symmetry).clues(range).puzzles().unwrap();
        let counts =
            possible.map(|clues| tally(&all, &|puzzle| usize::from(puzzle.clues() == clues)));
        assert_even(&counts);
        assert_eq!(counts.iter().sum::<usize>(), 3_000);
    }
}

#[test]
fn hard_puzzles_are_minimal_and_their_solutions_are_the_boards_at_any_thread_count() {
    let usual = puzzles(11, 60).puzzles().unwrap();
    for goal in [1, 30, 100] {
        let hard =
            |boards: Generator| PuzzleGenerator::new(boards).min_hardness(goal).puzzles().unwrap();
        let boards = Generator::new(11).count(60);
        let all = hard(boards.threads(1));
        assert!(hard(boards.threads(7)) == all && hard(boards.skip(50).count(10)) == all[50..]);
        for (dug, usual) in all.iter().zip(&usual) {
            assert_proper(dug, SYMMETRIES[0].2);
            assert!(dug.solution == usual.solution && dug.puzzle.hardness() >= Some(goal));
            assert_eq!(dug == usual, usual.puzzle.hardness() >= Some(goal));
            for clue in (0..81).filter(|&cell| dug.puzzle.cells()[cell] != 0) {
                let mut smaller = *dug.puzzle.cells();
                smaller[clue] = 0;
                assert_eq!(only_solution(smaller), None, "{}", dug.puzzle);
            }
        }
    }
}
