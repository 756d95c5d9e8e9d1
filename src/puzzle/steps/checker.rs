//! Replays steps on plain sets of digits. It shares no code with the finder.
//!
//! Each step must follow from the board and its own `because`, with no search. The plain twin of the
//! rater says whether a lower technique applied.

use std::collections::BTreeSet;

use super::{Action, Candidate, Step, Technique};
use crate::board::grid::Grid;
use crate::error::Unit;
use crate::puzzle::Puzzle;
use crate::puzzle::rate::plain;

type Set = BTreeSet<usize>;

/// A cell from 0, and a digit from 1.
type Mark = (usize, usize);

#[derive(Clone)]
pub(super) struct Board {
    /// The digit of each cell, or 0.
    filled: [usize; 81],
    /// The digits that each empty cell may still hold.
    options: Vec<Set>,
}

fn mark(candidate: &Candidate) -> Mark {
    let (row, column) = (usize::from(candidate.row), usize::from(candidate.column));
    (9 * (row - 1) + column - 1, candidate.digit.into())
}

fn houses_of(cell: usize) -> [Unit; 3] {
    let (row, column) = (cell as u8 / 9, cell as u8 % 9);
    [Unit::Row(row + 1), Unit::Column(column + 1), Unit::Box(row / 3 * 3 + column / 3 + 1)]
}

fn all_houses() -> impl Iterator<Item = Unit> {
    (1..=9).flat_map(|number| [Unit::Row(number), Unit::Column(number), Unit::Box(number)])
}

fn cells_of(house: Unit) -> impl Iterator<Item = usize> {
    (0..81).filter(move |&cell| houses_of(cell).contains(&house))
}

fn sees(a: usize, b: usize) -> bool {
    a != b && houses_of(a).iter().any(|house| houses_of(b).contains(house))
}

impl Board {
    pub(super) fn of(puzzle: &Puzzle) -> Self {
        let mut board = Self { filled: [0; 81], options: vec![(1..=9).collect(); 81] };
        for (cell, &digit) in puzzle.cells().iter().enumerate() {
            if digit != 0 {
                board.place((cell, digit.into()));
            }
        }
        board
    }

    pub(super) fn is(&self, grid: &Grid) -> bool {
        self.filled == grid.cells().map(usize::from)
    }

    /// Panics unless the step is sound, and as low as any. Then it takes the step.
    pub(super) fn take(&mut self, step: &Step, solution: &Grid) {
        let lowest = plain::lowest_rule(&self.options).unwrap_or(45);
        assert_eq!(step.rating.tenths(), lowest, "{step:?}");
        let because = Vec::from_iter(step.because.iter().map(mark));
        match &step.action {
            Action::Place(placed) => {
                let placed = mark(placed);
                assert!(self.has(placed), "{step:?}");
                assert!(self.forces(step, &because, placed, solution), "{step:?}");
                self.place(placed);
            }
            Action::Remove(removed) => {
                let removed = BTreeSet::from_iter(removed.iter().map(mark));
                assert!(!removed.is_empty(), "{step:?}");
                assert_eq!(removed, self.ruled_out(step, &because), "{step:?}");
                removed.into_iter().for_each(|mark| self.remove(mark));
            }
        }
    }

    fn has(&self, (cell, digit): Mark) -> bool {
        self.options[cell].contains(&digit)
    }

    fn remove(&mut self, (cell, digit): Mark) {
        self.options[cell].remove(&digit);
    }

    fn place(&mut self, (cell, digit): Mark) {
        self.filled[cell] = digit;
        self.options[cell].clear();
        (0..81).filter(|&peer| sees(cell, peer)).for_each(|peer| self.remove((peer, digit)));
    }

    fn marks(&self, is_wanted: impl Fn(Mark) -> bool) -> BTreeSet<Mark> {
        let of_cell = |cell: usize| self.options[cell].iter().map(move |&digit| (cell, digit));
        (0..81).flat_map(of_cell).filter(|&mark| is_wanted(mark)).collect()
    }

    fn is_only_place(&self, (cell, digit): Mark, house: Unit) -> bool {
        cells_of(house).filter(|&other| self.has((other, digit))).eq([cell])
    }

    fn is_single(&self, (cell, digit): Mark) -> bool {
        self.options[cell] == Set::from([digit])
            || houses_of(cell).into_iter().any(|house| self.is_only_place((cell, digit), house))
    }

    fn is_dead_end(&self) -> bool {
        let has_no_digit = |cell: usize| self.filled[cell] == 0 && self.options[cell].is_empty();
        let lacks = |house, digit| {
            !cells_of(house).any(|cell| self.filled[cell] == digit || self.has((cell, digit)))
        };
        (0..81).any(has_no_digit)
            || all_houses().any(|house| (1..=9).any(|digit| lacks(house, digit)))
    }

    fn forces(&self, step: &Step, because: &[Mark], placed: Mark, solution: &Grid) -> bool {
        let (cell, digit) = placed;
        let house = || step.house.expect("one house shows it");
        let after_pattern = || {
            let mut after = self.clone();
            self.ruled_out(step, because).into_iter().for_each(|mark| after.remove(mark));
            after
        };
        match (step.technique, step.rating.tenths(), because) {
            (Technique::FullHouse, 10, []) => {
                cells_of(house()).filter(|&other| self.filled[other] == 0).eq([cell])
            }
            (Technique::HiddenSingle, tenths @ (12 | 15), []) => {
                matches!(house(), Unit::Box(_)) == (tenths == 12)
                    && self.is_only_place(placed, house())
            }
            (Technique::NakedSingle, 23, []) => self.options[cell].len() == 1,
            (Technique::DirectPointing, 17, _) => {
                after_pattern().is_only_place(placed, houses_of(cell)[2])
            }
            (Technique::DirectHiddenPair, 20, _) | (Technique::DirectHiddenTriple, 25, _) => {
                after_pattern().is_only_place(placed, house())
            }
            (Technique::Guess, 45, []) => {
                let counts = self.options.iter().map(Set::len).filter(|&count| count > 0);
                usize::from(solution.cells()[cell]) == digit
                    && counts.min() == Some(self.options[cell].len())
                    && !self.marks(|_| true).into_iter().any(|mark| self.fails_by_singles(mark))
            }
            _ => false,
        }
    }

    fn fails_by_singles(&self, assumed: Mark) -> bool {
        let (mut board, mut next) = (self.clone(), Some(assumed));
        while let Some(single) = next {
            board.place(single);
            next = board.marks(|_| true).into_iter().find(|&mark| board.is_single(mark));
        }
        board.is_dead_end()
    }

    /// What the step's pattern or chain rules out. It panics if that is not what the step names.
    fn ruled_out(&self, step: &Step, because: &[Mark]) -> BTreeSet<Mark> {
        use Technique::*;
        let pattern = Pattern {
            board: self,
            marks: because.iter().copied().collect(),
            cells: because.iter().map(|&(cell, _)| cell).collect(),
            digits: because.iter().map(|&(_, digit)| digit).collect(),
        };
        let house = || step.house.expect("one house shows it");
        match (step.technique, step.rating.tenths(), step.house) {
            (DirectPointing, 17, Some(Unit::Box(_))) | (Pointing, 26, Some(Unit::Box(_))) => {
                pattern.locked(house())
            }
            (Claiming, 28, Some(Unit::Row(_) | Unit::Column(_))) => pattern.locked(house()),
            (DirectHiddenPair, 20, _) | (HiddenPair, 34, _) => pattern.hidden_set(house(), 2),
            (DirectHiddenTriple, 25, _) | (HiddenTriple, 40, _) => pattern.hidden_set(house(), 3),
            (NakedPair, 30, _) => pattern.naked_set(house(), 2),
            (NakedTriple, 36, _) => pattern.naked_set(house(), 3),
            (XWing, 32, None) => pattern.fish(2),
            (Swordfish, 38, None) => pattern.fish(3),
            (XyWing, 42, None) => pattern.wing(2),
            (XyzWing, 44, None) => pattern.wing(3),
            (Contradiction, 45, None) => {
                assert!(self.is_refutation(because), "{step:?}");
                for spare in 1..because.len() {
                    let shorter = [&because[..spare], &because[spare + 1..]].concat();
                    assert!(!self.is_refutation(&shorter), "{step:?}");
                }
                BTreeSet::from([because[0]])
            }
            _ => panic!("{step:?}"),
        }
    }

    /// Whether an assumption, and the singles after it, lead to a dead end.
    fn is_refutation(&self, chain: &[Mark]) -> bool {
        let mut board = self.clone();
        for (index, &mark) in chain.iter().enumerate() {
            if !board.has(mark) || index > 0 && !board.is_single(mark) {
                return false;
            }
            board.place(mark);
        }
        board.is_dead_end()
    }
}

/// Each method checks that the marks are that pattern, and gives what it rules out.
struct Pattern<'a> {
    board: &'a Board,
    marks: BTreeSet<Mark>,
    cells: Set,
    digits: Set,
}

impl Pattern<'_> {
    fn is_all_its_digits_in(&self, is_inside: impl Fn(usize) -> bool) -> bool {
        let marks = |(cell, digit): Mark| is_inside(cell) && self.digits.contains(&digit);
        self.marks == self.board.marks(marks)
    }

    fn is_all_of_its_cells(&self) -> bool {
        self.marks == self.board.marks(|(cell, _)| self.cells.contains(&cell))
    }

    /// The marks of its digits in other cells that pass this test.
    fn digits_elsewhere(&self, is_cleared: impl Fn(usize) -> bool) -> BTreeSet<Mark> {
        self.board.marks(|(cell, digit)| {
            self.digits.contains(&digit) && !self.cells.contains(&cell) && is_cleared(cell)
        })
    }

    fn locked(&self, house: Unit) -> BTreeSet<Mark> {
        assert_eq!(self.digits.len(), 1);
        assert!(self.is_all_its_digits_in(|cell| houses_of(cell).contains(&house)));
        self.digits_elsewhere(|cell| self.cells.iter().all(|&own| sees(cell, own)))
    }

    fn hidden_set(&self, house: Unit, size: usize) -> BTreeSet<Mark> {
        assert_eq!([self.cells.len(), self.digits.len()], [size; 2]);
        assert!(self.is_all_its_digits_in(|cell| houses_of(cell).contains(&house)));
        self.board
            .marks(|(cell, digit)| self.cells.contains(&cell) && !self.digits.contains(&digit))
    }

    fn naked_set(&self, house: Unit, size: usize) -> BTreeSet<Mark> {
        assert_eq!([self.cells.len(), self.digits.len()], [size; 2]);
        assert!(self.is_all_of_its_cells() && self.cells.is_subset(&cells_of(house).collect()));
        self.digits_elsewhere(|cell| houses_of(cell).contains(&house))
    }

    fn fish(&self, size: usize) -> BTreeSet<Mark> {
        let rows = Set::from_iter(self.cells.iter().map(|cell| cell / 9));
        let columns = Set::from_iter(self.cells.iter().map(|cell| cell % 9));
        assert_eq!([self.digits.len(), rows.len(), columns.len()], [1, size, size]);
        let in_rows = |cell: usize| rows.contains(&(cell / 9));
        let in_columns = |cell: usize| columns.contains(&(cell % 9));
        assert!(self.is_all_its_digits_in(in_rows) || self.is_all_its_digits_in(in_columns));
        self.digits_elsewhere(|cell| in_rows(cell) || in_columns(cell))
    }

    /// However its three cells are filled, they have the digit that is ruled out.
    fn wing(&self, pivot_digits: usize) -> BTreeSet<Mark> {
        assert_eq!([self.cells.len(), self.digits.len()], [3, 3]);
        assert!(self.is_all_of_its_cells() && self.marks.len() == 4 + pivot_digits);
        let mut fillings = vec![Vec::<Mark>::new()];
        for &cell in &self.cells {
            let extended = |filling: &Vec<Mark>| {
                let is_free = |&&digit: &&usize| {
                    !filling.iter().any(|&(other, taken)| taken == digit && sees(cell, other))
                };
                let digits = self.board.options[cell].iter().filter(is_free);
                Vec::from_iter(digits.map(|&digit| [&filling[..], &[(cell, digit)]].concat()))
            };
            fillings = fillings.iter().flat_map(extended).collect();
        }
        self.board.marks(|(cell, digit)| {
            let clashes = |&(own, taken): &Mark| taken == digit && sees(cell, own);
            !self.cells.contains(&cell) && fillings.iter().all(|marks| marks.iter().any(clashes))
        })
    }
}
