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
            Digger::new(rng.word(), &Recipe { clues, symmetry, difficulty, ..Recipe::default() })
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

/// The definition, one dig and one whole search at a time. Gives every dig up to the goal.
fn climb_plainly(seed: u64, grid: &Grid, goal: u32) -> Vec<Puzzle> {
    let usual = dig_plainly(&Digger::new(seed, &Recipe::default()).unwrap(), grid).puzzle.unwrap();
    let hardness = |puzzle: &Puzzle| rate::hardness::of(puzzle, grid) as i32;
    let (mut digs, mut queue) = (vec![usual], vec![(hardness(&usual), usual)]);
    while hardness(&digs[digs.len() - 1]) < goal as i32 {
        let taken = queue.iter_mut().max_by_key(|(key, _)| *key).unwrap();
        let (key, mut puzzle) = *taken;
        taken.0 -= 1;

        let mut dice = Key::new(seed, grid).attempt_dice(digs.len() as u32);
        let (mut blanks, mut clues): (Vec<usize>, _) =
            (0..81).partition(|&cell| puzzle.0[cell] == 0);
        let added = [(); 2].map(|()| dice.draw(&mut blanks).unwrap());
        added.iter().for_each(|&cell| puzzle.0[cell] = grid.cells()[cell]);
        for cell in std::iter::from_fn(|| dice.draw(&mut clues)).chain(added) {
            let mut smaller = puzzle;
            smaller.0[cell] = 0;
            if smaller.count_solutions(2) == 1 {
                puzzle = smaller;
            }
        }
        if queue.iter().all(|&(_, queued)| queued != puzzle)
            && hardness(&puzzle) >= key - climb::SLACK
        {
            queue.push((hardness(&puzzle), puzzle));
        }
        digs.push(puzzle);
    }
    digs
}

#[test]
fn the_lanes_climb_as_the_plain_twin_does_and_the_goal_only_decides_where_they_stop() {
    let mut rng = TestRng::new(28);
    let (seed, grids) = (rng.word(), Vec::from_iter((0..12).map(|_| rng.grid())));
    let climbs = Vec::from_iter(grids.iter().map(|grid| climb_plainly(seed, grid, 90)));
    for goal in [1, 40, 70, 90] {
        let first_to_reach = |digs: &Vec<Puzzle>| {
            let number = digs.iter().position(|dig| dig.hardness() >= Some(goal)).unwrap();
            Dug { puzzle: Some(digs[number]), attempts: number as u32 + 1 }
        };
        let expected = Vec::from_iter(climbs.iter().map(first_to_reach));
        let mut digger =
            Digger::new(seed, &Recipe { min_hardness: Some(goal), ..Recipe::default() }).unwrap();
        for level in runnable_levels() {
            digger.level = level;
            assert_eq!(digger.dig(&grids), expected, "{goal}, {level:?}");
            assert_eq!(digger.dig(&grids[..1]), expected[..1]);
        }
    }
}

#[test]
fn a_climb_ends_after_its_most_digs() {
    let mut digger =
        Digger::unchecked(1, &Recipe { min_hardness: Some(500), ..Recipe::default() }, Vec::new());
    digger.most_attempts = 301;
    assert_eq!(digger.dig(&[Grid::SMALLEST]), [Dug { puzzle: None, attempts: 301 }]);
}
