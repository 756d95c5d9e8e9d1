use super::*;
use crate::platform::simd::runnable_levels;
use crate::puzzle::candidates::Candidates;
use crate::puzzle::search::plain;
use crate::testing::TestRng;

/// The definition, one orbit and one whole search at a time.
fn dig_plainly(digger: &Digger, grid: &Grid) -> Dug {
    let key = Key::new(digger.seed, grid);
    let target = digger.target(key) as usize;
    let attempt = |number| {
        let (mut dice, mut untried, mut puzzle) =
            (key.attempt_dice(number), digger.orbits.clone(), Puzzle::from(*grid));
        while let Some(orbit) = dice.draw(&mut untried) {
            let mut smaller = puzzle;
            orbit.cells().iter().for_each(|&cell| smaller.0[usize::from(cell)] = 0);
            if smaller.clues() >= target && plain::solve(&Candidates::of(&smaller.0), 2).0 == 1 {
                puzzle = smaller;
            }
        }
        let has_level =
            digger.difficulty.is_none_or(|level| rate::rate(&puzzle).difficulty() == level);
        let is_wanted = (target == 0 || puzzle.clues() == target) && has_level;
        is_wanted.then_some(Dug { puzzle: Some(puzzle), attempts: number + 1 })
    };
    (0..).find_map(attempt).unwrap()
}

#[test]
fn the_lanes_dig_what_the_plain_twin_digs() {
    let mut rng = TestRng::new(22);
    for (clues, symmetry, difficulty) in [
        (None, Symmetry::None, None),
        (None, Symmetry::Rotate180, None),
        (None, Symmetry::Rotate90, Some(Difficulty::Medium)),
        (None, Symmetry::None, Some(Difficulty::Hard)),
        (Some(23..=25), Symmetry::None, None),
        (Some(30..=30), Symmetry::None, Some(Difficulty::Easy)),
        (Some(28..=33), Symmetry::Mirror, None),
        (Some(28..=80), Symmetry::Flip, None),
        (Some(32..=80), Symmetry::Rotate90, None),
    ] {
        let digger =
            Digger::new(rng.word(), &Recipe { clues, symmetry, difficulty, min_hardness: None })
                .unwrap();
        let grids = Vec::from_iter((0..20).map(|_| rng.grid()));
        let expected = Vec::from_iter(grids.iter().map(|grid| dig_plainly(&digger, grid)));
        let mut digger = digger;
        for level in runnable_levels() {
            digger.level = level;
            assert_eq!(digger.dig(&grids), expected, "{symmetry:?}, {level:?}");
            assert_eq!(digger.dig(&grids[..1]), expected[..1]);
        }
    }
}
