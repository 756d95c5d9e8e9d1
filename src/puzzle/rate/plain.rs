//! The plain twin of the fast rater. It reads like the table, and makes one move at a time.

use std::collections::BTreeSet;

use super::Rating;
use crate::board::grid::Grid;
use crate::puzzle::Puzzle;

type Set = BTreeSet<usize>;

#[derive(Clone, Copy)]
enum Move {
    Place { cell: usize, digit: usize },
    Remove { cell: usize, digit: usize },
}

type Rule = fn(&Board) -> Vec<Move>;

const RULES: [(u8, Rule); 17] = [
    (10, Board::last_cell),
    (12, |board| board.hidden_single(boxes())),
    (15, |board| board.hidden_single(lines())),
    (17, Board::direct_pointing),
    (20, |board| board.direct_hidden_set(2)),
    (23, Board::naked_single),
    (25, |board| board.direct_hidden_set(3)),
    (26, |board| board.locked(boxes(), lines())),
    (28, |board| board.locked(lines(), boxes())),
    (30, |board| board.naked_set(2)),
    (32, |board| board.fish(2)),
    (34, |board| board.hidden_set(2)),
    (36, |board| board.naked_set(3)),
    (38, |board| board.fish(3)),
    (40, |board| board.hidden_set(3)),
    (42, |board| board.wing(2)),
    (44, |board| board.wing(3)),
];

/// Panics if any move that a rule offers goes against the solution.
pub(super) fn rate(puzzle: &Puzzle, solution: &Grid) -> Rating {
    let mut board = Board::of(puzzle);
    let is_sound = |offered: &Move| match *offered {
        Move::Place { cell, digit } => usize::from(solution.cells()[cell]) == digit,
        Move::Remove { cell, digit } => usize::from(solution.cells()[cell]) != digit,
    };
    let mut allowed = 0;
    while board.0.iter().any(|digits| !digits.is_empty()) {
        // The highest rule goes first, unlike in the fast rater, as the order must not matter.
        match RULES[..allowed]
            .iter()
            .rev()
            .map(|(_, rule)| rule(&board))
            .find(|moves| !moves.is_empty())
        {
            Some(moves) => {
                assert!(moves.iter().all(is_sound), "{puzzle}");
                board.make(moves[0]);
            }
            None if allowed == RULES.len() => return Rating::HIGHEST,
            None => allowed += 1,
        }
    }
    RULES[..allowed].last().map_or(Rating::NO_BLANKS, |&(step, _)| Rating(step))
}

/// The tenths of the lowest rule that has a move, given the digits that each cell may hold.
pub(in crate::puzzle) fn lowest_rule(options: &[Set]) -> Option<u8> {
    let board = Board(options.into());
    RULES.iter().find(|(_, rule)| !rule(&board).is_empty()).map(|&(tenths, _)| tenths)
}

/// The plain twin of [`super::hardness::of`].
pub(super) fn hardness(puzzle: &Puzzle, solution: &Grid) -> u32 {
    let mut board = Board::of(puzzle);
    while let Some(moves) =
        RULES.iter().map(|(_, rule)| rule(&board)).find(|moves| !moves.is_empty())
    {
        board.make(moves[0]);
    }
    let filled = |cell: usize| usize::from(solution.cells()[cell]);
    let start: Options = std::array::from_fn(|cell| {
        std::array::from_fn(|digit| {
            digit + 1 == filled(cell) || board.0[cell].contains(&(digit + 1))
        })
    });
    let candidates = (0..81).flat_map(|cell| board.0[cell].iter().map(move |&digit| (cell, digit)));
    let wrong = candidates.filter(|&(cell, digit)| digit != filled(cell));
    wrong.filter(|&(cell, digit)| !is_refuted(start, cell, digit - 1)).count() as u32
}

/// For each cell, whether it may hold each digit. A filled cell may hold just its own.
type Options = [[bool; 9]; 81];

fn is_refuted(mut options: Options, cell: usize, digit: usize) -> bool {
    let only = |digit| std::array::from_fn(|other| other == digit);
    options[cell] = only(digit);
    loop {
        let before = options;
        for (house, digit) in
            HOUSES.iter().flat_map(|house| (0..9).map(move |digit| (house, digit)))
        {
            let places = Vec::from_iter(house.iter().copied().filter(|&cell| options[cell][digit]));
            match places[..] {
                [] => return true,
                [hidden_single] => options[hidden_single] = only(digit),
                _ => {}
            }
            // A naked single clears its peers. So do two or three places, of all that see them all.
            let single = places.iter().find(|&&cell| options[cell] == only(digit));
            let sources = single.map_or(&places[..], std::slice::from_ref);
            for other in (0..81).filter(|&other| sources.iter().all(|&cell| sees(cell, other))) {
                options[other][digit] = false;
            }
        }
        if options == before {
            return options.contains(&[false; 9]);
        }
    }
}

fn houses_by(number: fn(usize) -> usize) -> Vec<Set> {
    (0..9).map(|house| (0..81).filter(|&cell| number(cell) == house).collect()).collect()
}

static HOUSES: std::sync::LazyLock<Vec<Set>> = std::sync::LazyLock::new(|| {
    [
        houses_by(|cell| cell / 9),
        houses_by(|cell| cell % 9),
        houses_by(|cell| cell / 27 * 3 + cell % 9 / 3),
    ]
    .concat()
});

fn lines() -> &'static [Set] {
    &HOUSES[..18]
}

fn boxes() -> &'static [Set] {
    &HOUSES[18..]
}

fn sees(a: usize, b: usize) -> bool {
    a != b && (a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3))
}

/// Every choice of `size` named sets, none empty, with just `size` members between them. Gives the
/// names and the members.
fn subsets(sets: impl Iterator<Item = (usize, Set)>, size: usize) -> Vec<(Set, Set)> {
    let mut choices = vec![(Set::new(), Set::new())];
    for (name, set) in sets.filter(|(_, set)| !set.is_empty()) {
        let with_it =
            choices.iter().map(|(names, members)| (names | &Set::from([name]), members | &set));
        choices.extend(Vec::from_iter(with_it.filter(|(_, members)| members.len() <= size)));
    }
    choices.retain(|(names, members)| names.len() == size && members.len() == size);
    choices
}

/// The digits that each cell may still hold. A filled cell has none.
struct Board(Vec<Set>);

impl Board {
    fn of(puzzle: &Puzzle) -> Self {
        let mut board = Self(vec![(1..=9).collect(); 81]);
        for (cell, &digit) in puzzle.cells().iter().enumerate().filter(|(_, digit)| **digit != 0) {
            board.make(Move::Place { cell, digit: digit.into() });
        }
        board
    }

    fn make(&mut self, chosen: Move) {
        match chosen {
            Move::Remove { cell, digit } => drop(self.0[cell].remove(&digit)),
            Move::Place { cell, digit } => {
                self.0[cell].clear();
                (0..81)
                    .filter(|&peer| sees(cell, peer))
                    .for_each(|peer| _ = self.0[peer].remove(&digit));
            }
        }
    }

    fn places(&self, digit: usize, cells: &Set) -> Set {
        cells.iter().copied().filter(|&cell| self.0[cell].contains(&digit)).collect()
    }

    /// Places the digit if these cells have just one place for it.
    fn only_place(&self, digit: usize, cells: &Set) -> Option<Move> {
        let places = self.places(digit, cells);
        places.first().filter(|_| places.len() == 1).map(|&cell| Move::Place { cell, digit })
    }

    fn removals(&self, digits: &Set, cells: &Set) -> Vec<Move> {
        let of_digit = |&digit| {
            self.places(digit, cells).into_iter().map(move |cell| Move::Remove { cell, digit })
        };
        digits.iter().flat_map(of_digit).collect()
    }

    fn last_cell(&self) -> Vec<Move> {
        let is_nearly_full =
            |house: &&Set| house.iter().filter(|&&cell| !self.0[cell].is_empty()).count() == 1;
        self.hidden_single(&Vec::from_iter(HOUSES.iter().filter(is_nearly_full).cloned()))
    }

    fn hidden_single(&self, houses: &[Set]) -> Vec<Move> {
        houses
            .iter()
            .flat_map(|house| (1..=9).filter_map(|digit| self.only_place(digit, house)))
            .collect()
    }

    fn naked_single(&self) -> Vec<Move> {
        let singles = (0..81).filter(|&cell| self.0[cell].len() == 1);
        singles
            .flat_map(|cell| self.0[cell].iter().map(move |&digit| Move::Place { cell, digit }))
            .collect()
    }

    /// Each digit whose places in one of the first houses all lie in one of the second.
    fn locks<'a>(&self, first: &'a [Set], second: &'a [Set]) -> Vec<(usize, &'a Set, &'a Set)> {
        let mut locks = Vec::new();
        for (digit, house) in
            (1..=9).flat_map(|digit| first.iter().map(move |house| (digit, house)))
        {
            let places = self.places(digit, house);
            let others =
                second.iter().filter(|other| !places.is_empty() && places.is_subset(other));
            locks.extend(others.map(|other| (digit, house, other)));
        }
        locks
    }

    fn direct_pointing(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        for (digit, square, line) in self.locks(boxes(), lines()) {
            let others =
                boxes().iter().filter(|&other| other != square && !other.is_disjoint(line));
            moves.extend(others.filter_map(|other| self.only_place(digit, &(other - line))));
        }
        moves
    }

    fn locked(&self, first: &[Set], second: &[Set]) -> Vec<Move> {
        let locks = self.locks(first, second).into_iter();
        locks
            .flat_map(|(digit, house, other)| self.removals(&[digit].into(), &(other - house)))
            .collect()
    }

    /// Each house with this many digits that have just as many places: the digits, and the places.
    fn hidden_sets(&self, size: usize) -> impl Iterator<Item = (&Set, Set, Set)> {
        HOUSES.iter().flat_map(move |house| {
            let sets = subsets((1..=9).map(|digit| (digit, self.places(digit, house))), size);
            sets.into_iter().map(move |(digits, cells)| (house, digits, cells))
        })
    }

    fn direct_hidden_set(&self, size: usize) -> Vec<Move> {
        let outside = self.hidden_sets(size).map(|(house, _, cells)| house - &cells);
        self.hidden_single(&Vec::from_iter(outside))
    }

    fn hidden_set(&self, size: usize) -> Vec<Move> {
        let all = Set::from_iter(1..=9);
        self.hidden_sets(size)
            .flat_map(|(_, digits, cells)| self.removals(&(&all - &digits), &cells))
            .collect()
    }

    fn naked_set(&self, size: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        for house in HOUSES.iter() {
            for (cells, digits) in
                subsets(house.iter().map(|&cell| (cell, self.0[cell].clone())), size)
            {
                moves.extend(self.removals(&digits, &(house - &cells)));
            }
        }
        moves
    }

    fn fish(&self, size: usize) -> Vec<Move> {
        type Line = fn(usize) -> usize;
        let (row, column): (Line, Line) = (|cell| cell / 9, |cell| cell % 9);
        let mut moves = Vec::new();
        for (digit, (base, cross)) in
            (1..=9).flat_map(|digit| [(digit, (row, column)), (digit, (column, row))])
        {
            let places = self.places(digit, &(0..81).collect());
            let crosses = |line| {
                places.iter().filter(|&&cell| base(cell) == line).map(|&cell| cross(cell)).collect()
            };
            for (bases, crosses) in subsets((0..9).map(|line| (line, crosses(line))), size) {
                let others = (0..81)
                    .filter(|&cell| crosses.contains(&cross(cell)) && !bases.contains(&base(cell)));
                moves.extend(self.removals(&[digit].into(), &others.collect()));
            }
        }
        moves
    }

    /// The pivot holds x and y, and z too if it has three digits. It sees an xz and a yz.
    fn wing(&self, pivot_digits: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        for pivot in (0..81).filter(|&cell| self.0[cell].len() == pivot_digits) {
            let pincers =
                || (0..81).filter(move |&cell| self.0[cell].len() == 2 && sees(pivot, cell));
            for (a, b) in pincers().flat_map(|a| pincers().map(move |b| (a, b))) {
                let (z, xy) = (&self.0[a] & &self.0[b], &self.0[a] ^ &self.0[b]);
                if z.len() == 1 && &self.0[pivot] - &z == xy {
                    let sees_all = |&cell: &usize| {
                        sees(cell, a) && sees(cell, b) && (pivot_digits == 2 || sees(cell, pivot))
                    };
                    moves.extend(self.removals(&z, &(0..81).filter(sees_all).collect()));
                }
            }
        }
        moves
    }
}
