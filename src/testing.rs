//! Seeded random inputs for the unit tests.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::board::grid::Grid;
use crate::puzzle::Puzzle;

pub(crate) struct TestRng(Xoshiro256PlusPlus);

impl TestRng {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    fn shuffled<const N: usize>(&mut self) -> [usize; N] {
        let mut items = std::array::from_fn(|item| item);
        (1..N).for_each(|last| items.swap(last, self.below(last + 1)));
        items
    }

    /// A random order of the nine rows or columns that keeps bands or stacks together.
    fn lines(&mut self) -> Vec<usize> {
        let groups = self.shuffled::<3>().into_iter();
        groups.flat_map(|group| self.shuffled::<3>().map(|line| 3 * group + line)).collect()
    }

    /// Any grid.
    pub(crate) fn grid(&mut self) -> Grid {
        let rank = u128::from(self.word()) << 8 | u128::from(self.word() >> 56);
        self.equivalent(&Grid::from_rank(rank).unwrap())
    }

    /// This many cells of a random grid. One may be changed to any other digit.
    pub(crate) fn puzzle(&mut self, clues: usize, has_wrong_clue: bool) -> Puzzle {
        let (mut cells, order) = (*self.grid().cells(), self.shuffled::<81>());
        if has_wrong_clue {
            cells[order[0]] = (cells[order[0]] + self.below(8) as u8) % 9 + 1;
        }
        order[clues..].iter().for_each(|&cell| cells[cell] = 0);
        Puzzle::try_from(cells).unwrap()
    }

    /// A random grid equivalent to this one.
    pub(crate) fn equivalent(&mut self, grid: &Grid) -> Grid {
        Grid::from_solved(self.transform(grid.cells()))
    }

    pub(crate) fn equivalent_puzzle(&mut self, puzzle: &Puzzle) -> Puzzle {
        Puzzle::try_from(self.transform(puzzle.cells())).unwrap()
    }

    fn transform(&mut self, cells: &[u8; 81]) -> [u8; 81] {
        let (row_step, column_step) = [(9, 1), (1, 9)][self.below(2)];
        let (rows, columns, labels) = (self.lines(), self.lines(), self.shuffled::<9>());
        std::array::from_fn(|cell| {
            match cells[row_step * rows[cell / 9] + column_step * columns[cell % 9]] {
                0 => 0,
                digit => labels[usize::from(digit) - 1] as u8 + 1,
            }
        })
    }
}

/// Grids with many automorphisms, where ties are the rule. The first has the most: 648.
pub(crate) fn symmetric_grids() -> [Grid; 4] {
    let from_rule = |digit: fn(usize, usize) -> usize| {
        Grid::from_solved(std::array::from_fn(|cell| digit(cell / 9, cell % 9) as u8 + 1))
    };
    [
        from_rule(|r, c| (r + c / 3) % 3 * 3 + (r / 3 + c) % 3),
        from_rule(|r, c| (3 * r + r / 3 + c) % 9),
        from_rule(|r, c| (r + c / 3 + r / 3) % 3 * 3 + (r / 3 + c + c / 3) % 3),
        Grid::SMALLEST,
    ]
}
