//! Counts each puzzle's solutions, and finds the smallest of several.
//!
//! A search in reading order finds the smallest first, but may get lost. Then it is worked out from
//! a known solution instead: cell by cell, any solution with a lower digit there replaces it.

use fearless_simd::{Level, dispatch};

use super::Puzzle;
use super::candidates::Candidates;
use super::cell_set::{PEERS, cells_in};
use super::search::{self, Driver, MOST_LANES, Search};
use crate::board::grid::{Cells, Grid};

/// What solving a puzzle showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solutions {
    /// How many there are, up to the limit that was set.
    pub count: u64,
    /// The smallest, read as an 81-digit number.
    pub smallest: Option<Grid>,
}

/// Whether [`Solutions::smallest`] must be that, or may be any solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pick {
    Smallest,
    Any,
}

/// `limit` is at least 2.
pub(crate) fn solve_all(
    level: Level,
    puzzles: &[Puzzle],
    limit: u64,
    pick: Pick,
) -> Vec<Solutions> {
    let results = vec![Solutions { count: 0, smallest: None }; puzzles.len()];
    // Cells become candidates, and come back, in loops of their own: there the CPU overlaps them.
    let mut states = Vec::with_capacity(puzzles.len());
    dispatch!(level, simd => for puzzle in puzzles {
        states.push(Candidates::of_with(simd, puzzle.cells()));
    });
    let mut solving =
        Solving { puzzles, states, limit, pick, results, started: 0, tasks: [None; MOST_LANES] };
    search::run(level, &mut solving);
    dispatch!(level, simd => for (state, result) in solving.states.iter().zip(&mut solving.results) {
        if result.count == 1 {
            result.smallest = Some(Grid::from_solved(state.cells_with(simd)));
        }
    });
    solving.results
}

/// What a lane's search is for.
#[derive(Clone, Copy)]
enum Task {
    Count,
    FindSmallest,
    /// The known solution is the smallest before this cell. Is there a lower digit for it?
    Lower(usize),
}

struct Solving<'a> {
    puzzles: &'a [Puzzle],
    /// Each puzzle's start, and then its solution if it has just one.
    states: Vec<Candidates>,
    limit: u64,
    pick: Pick,
    results: Vec<Solutions>,
    started: usize,
    /// Each lane's puzzle and task.
    tasks: [Option<(usize, Task)>; MOST_LANES],
}

impl Driver for Solving<'_> {
    #[inline(always)]
    fn next(&mut self, lane: usize, search: &mut Search) -> bool {
        match self.tasks[lane] {
            Some((index, Task::Count)) if search.count == 1 => {
                self.states[index] = search.solution;
                self.results[index].count = 1;
            }
            Some((index, task)) => {
                if let Some(sequel) = self.go_on(index, task, search) {
                    self.tasks[lane] = Some((index, sequel));
                    return true;
                }
            }
            None => {}
        }
        let Some(start) = self.states.get(self.started) else { return false };
        search.start = *start;
        search.limit = self.limit;
        search.is_ordered = false;
        self.tasks[lane] = Some((self.started, Task::Count));
        self.started += 1;
        true
    }
}

impl Solving<'_> {
    /// Takes in a search's result, and sets up the puzzle's next if it needs one.
    fn go_on(&mut self, index: usize, task: Task, search: &mut Search) -> Option<Task> {
        let result = &mut self.results[index];
        if search.count > 0 {
            result.smallest = Some(Grid::from_solved(search.solution.cells()));
        }
        let first_cell = match task {
            Task::Count => {
                result.count = search.count;
                search.limit = 1;
                search.is_ordered = true;
                return (result.count > 1 && self.pick == Pick::Smallest)
                    .then_some(Task::FindSmallest);
            }
            Task::FindSmallest if search.count > 0 => return None,
            Task::FindSmallest => 0,
            Task::Lower(cell) => cell + usize::from(search.count == 0),
        };
        let (cell, start) =
            next_to_lower(self.puzzles[index].cells(), result.smallest?.cells(), first_cell)?;
        search.start = start;
        search.is_ordered = false;
        Some(Task::Lower(cell))
    }
}

/// The first cell, from `first` on, where a lower digit than the known one clashes with nothing
/// fixed. Gives the search for a solution that has such a digit there, and is the same before.
fn next_to_lower(clues: &Cells, known: &Cells, first: usize) -> Option<(usize, Candidates)> {
    let mut fixed = *clues;
    fixed[..first].copy_from_slice(&known[..first]);
    for cell in (first..81).filter(|&cell| clues[cell] == 0) {
        if (1..known[cell]).any(|digit| cells_in(PEERS[cell]).all(|peer| fixed[peer] != digit)) {
            let mut start = Candidates::of(&fixed);
            (usize::from(known[cell]) - 1..9).for_each(|digit| start.forbid(cell, digit));
            return Some((cell, start));
        }
        fixed[cell] = known[cell];
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::simd::runnable_levels;
    use crate::puzzle::search::plain;
    use crate::testing::TestRng;

    /// By the definition: each cell in turn gets the lowest digit that leaves a solution.
    fn plainly(puzzle: &Puzzle, limit: u64) -> Solutions {
        let count = |cells: &Cells, limit| plain::solve(&Candidates::of(cells), limit).0;
        let mut cells = *puzzle.cells();
        let smallest = (count(&cells, 1) > 0).then(|| {
            for cell in (0..81).filter(|&cell| puzzle.cells()[cell] == 0) {
                cells[cell] = 1;
                while cells_in(PEERS[cell]).any(|peer| cells[peer] == cells[cell])
                    || count(&cells, 1) == 0
                {
                    cells[cell] += 1;
                }
            }
            Grid::try_from(cells).unwrap()
        });
        Solutions { count: count(puzzle.cells(), limit), smallest }
    }

    #[test]
    fn every_vector_level_equals_the_plain_twin_and_the_sudoku_crate() {
        let mut rng = TestRng::new(20);
        let random =
            (0..=81).chain(15..36).flat_map(|clues| [(clues, false), (clues, true)].repeat(3));
        let mut puzzles =
            Vec::from_iter(random.map(|(clues, is_wrong)| rng.puzzle(clues, is_wrong)));
        let oracle = |puzzle: &Puzzle| {
            sudoku::Sudoku::from_bytes(*puzzle.cells()).unwrap().solutions_count_up_to(50) as u64
        };
        let counts = Vec::from_iter(puzzles.iter().map(oracle));
        let traps = include_str!("../../tests/puzzles/traps.txt").lines();
        puzzles.extend(traps.map(|line| line[..81].parse::<Puzzle>().unwrap()));
        puzzles.push(Grid::SMALLEST.to_string().replace('2', "8").parse().unwrap());

        let expected = Vec::from_iter(puzzles.iter().map(|puzzle| plainly(puzzle, 50)));
        assert!(expected.iter().zip(counts).all(|(plain, count)| plain.count == count));
        assert!(
            [0, 1, 2, 50].iter().all(|&count| expected.iter().any(|plain| plain.count == count))
        );
        for level in runnable_levels() {
            let results = solve_all(level, &puzzles, 50, Pick::Smallest);
            for ((puzzle, result), expected) in puzzles.iter().zip(results).zip(&expected) {
                assert_eq!(&result, expected, "{puzzle}, {level:?}");
            }
        }
    }

    #[test]
    fn no_symmetry_changes_the_count() {
        let mut rng = TestRng::new(21);
        let puzzles =
            Vec::from_iter((0..5_000).map(|trial| rng.puzzle(20 + trial % 25, trial % 4 == 0)));
        let counts = |puzzles: &[Puzzle]| {
            Vec::from_iter(Puzzle::solve_all(puzzles, 20).iter().map(|result| result.count))
        };
        let equivalents =
            Vec::from_iter(puzzles.iter().map(|puzzle| rng.equivalent_puzzle(puzzle)));
        assert_eq!(counts(&puzzles), counts(&equivalents));
    }
}
