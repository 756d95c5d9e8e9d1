//! The fast rater's rules beyond singles.
//!
//! Each reads the marks as they were laid out, and applies every instance that it finds. That is
//! sound, as a deduction stays true when others have been made. No single is left at that point.

use super::fast::Marks;
use crate::board::digits::{Digits, members};
use crate::puzzle::cell_set::{
    CellSet, HOUSE_CELLS, HOUSES, PEERS, cells_in, houses_of, place_in_box,
};

/// Some of the nine cells of a house, or of nine digits or lines.
type Nine = u16;

const ROWS: usize = 0;
const COLUMNS: usize = 9;
const BOXES: usize = 18;

/// Not every CPU counts bits in one step.
static SIZES: [u8; 512] = {
    let (mut sizes, mut set) = ([0; 512], 0);
    while set < 512 {
        sizes[set] = set.count_ones() as u8;
        set += 1;
    }
    sizes
};

fn size(set: Nine) -> usize {
    SIZES[usize::from(set) % 512].into()
}

/// The marks, house by house and cell by cell.
pub(super) struct Houses {
    marks: Marks,
    /// For each house and digit.
    places: [[Nine; 9]; 27],
    digits: [Digits; 81],
}

impl Houses {
    pub(super) fn of(marks: &Marks) -> Self {
        let mut houses = Self { marks: *marks, places: [[0; 9]; 27], digits: [0; 81] };
        for (digit, &places) in marks.places.iter().enumerate() {
            for cell in cells_in(places) {
                let [row, column, square] = houses_of(cell);
                houses.places[row][digit] |= 1 << (column - COLUMNS);
                houses.places[column][digit] |= 1 << row;
                houses.places[square][digit] |= 1 << place_in_box(cell);
                houses.digits[cell] |= 1 << digit;
            }
        }
        houses
    }

    /// Visits each digit whose places in one of these houses all lie in one other house too. Gives
    /// the digit, the first house and the second.
    #[inline(always)]
    fn each_locked(
        &self,
        houses: std::ops::Range<usize>,
        mut visit: impl FnMut(usize, usize, usize),
    ) {
        for house in houses {
            // Three cells side by side, or in a box one above the other.
            let is_aligned = |places: Nine| {
                let is_within = |cells: Nine| places & !cells == 0;
                let is_across = is_within(0o007) | is_within(0o070) | is_within(0o700);
                let is_down = is_within(0o111) | is_within(0o222) | is_within(0o444);
                (places != 0) & (is_across | is_down & (house >= BOXES))
            };
            for digit in members(those(&self.places[house], is_aligned)) {
                let places = self.places[house][digit];
                let first = HOUSE_CELLS[house][places.trailing_zeros() as usize];
                for other in houses_of(first.into()) {
                    if other != house
                        && self.marks.places[digit] & HOUSES[house] & !HOUSES[other] == 0
                    {
                        visit(digit, house, other);
                    }
                }
            }
        }
    }

    pub(super) fn direct_pointing(&self, marks: &mut Marks) {
        self.each_locked(BOXES..27, |digit, square, line| {
            for third in [0, 3, 6] {
                let [.., other] = houses_of(HOUSE_CELLS[line][third].into());
                let off_the_line = self.marks.places[digit] & HOUSES[other] & !HOUSES[line];
                if other != square && off_the_line != 0 && off_the_line & (off_the_line - 1) == 0 {
                    marks.place(off_the_line, digit);
                }
            }
        });
    }

    pub(super) fn pointing(&self, marks: &mut Marks) {
        self.each_locked(BOXES..27, |digit, square, line| {
            marks.places[digit] &= HOUSES[square] | !HOUSES[line]
        });
    }

    pub(super) fn claiming(&self, marks: &mut Marks) {
        self.each_locked(ROWS..BOXES, |digit, line, square| {
            marks.places[digit] &= HOUSES[line] | !HOUSES[square]
        });
    }

    pub(super) fn direct_hidden_set<const N: usize>(&self, marks: &mut Marks) {
        for (house, places) in self.places.iter().enumerate() {
            each_subset::<N>(places, |_, taken| {
                for digit in members(those(places, |places| size(places & !taken) == 1)) {
                    marks.place(cells_of(house, places[digit] & !taken), digit);
                }
            });
        }
    }

    pub(super) fn hidden_set<const N: usize>(&self, marks: &mut Marks) {
        for (house, places) in self.places.iter().enumerate() {
            each_subset::<N>(places, |digits, taken| {
                remove(marks, !digits, cells_of(house, taken))
            });
        }
    }

    pub(super) fn naked_set<const N: usize>(&self, marks: &mut Marks) {
        for (house, cells) in HOUSE_CELLS.iter().enumerate() {
            let digits = cells.map(|cell| self.digits[usize::from(cell)]);
            each_subset::<N>(&digits, |own, digits| {
                remove(marks, digits, HOUSES[house] ^ cells_of(house, own))
            });
        }
    }

    /// An X-wing or a swordfish.
    pub(super) fn fish<const N: usize>(&self, marks: &mut Marks) {
        let lines = |first: usize, which: Nine| {
            members(which).fold(0, |cells, line| cells | HOUSES[first + line])
        };
        for (digit, places) in marks.places.iter_mut().enumerate() {
            for (base, cross) in [(ROWS, COLUMNS), (COLUMNS, ROWS)] {
                let sets = std::array::from_fn(|line| self.places[base + line][digit]);
                each_subset::<N>(&sets, |bases, crosses| {
                    *places &= lines(base, bases) | !lines(cross, crosses)
                });
            }
        }
    }

    /// An XY-wing or an XYZ-wing, whose pivot has `N` digits.
    pub(super) fn wing<const N: usize>(&self, marks: &mut Marks) {
        let with_size = |digits| {
            cells_in(self.marks.empty).filter(move |&cell| size(self.digits[cell]) == digits)
        };
        let pairs: CellSet = with_size(2).fold(0, |pairs, cell| pairs | 1 << cell);
        for pivot in with_size(N) {
            let pincers = pairs & PEERS[pivot];
            for first in cells_in(pincers) {
                for second in cells_in(pincers & ((1 << first) - 1)) {
                    let (a, b) = (self.digits[first], self.digits[second]);
                    let (needed, seen) =
                        if N == 2 { (a ^ b, CellSet::MAX) } else { (a | b, PEERS[pivot]) };
                    if needed == self.digits[pivot] {
                        remove(marks, a & b, PEERS[first] & PEERS[second] & seen);
                    }
                }
            }
        }
    }
}

fn cells_of(house: usize, places: Nine) -> CellSet {
    members(places).fold(0, |cells, place| cells | 1 << HOUSE_CELLS[house][place])
}

fn remove(marks: &mut Marks, digits: Digits, cells: CellSet) {
    members(digits & crate::board::digits::ALL).for_each(|digit| marks.places[digit] &= !cells);
}

/// Which of nine sets pass a test. It has no branch to mispredict.
#[inline(always)]
fn those(sets: &[Nine; 9], test: impl Fn(Nine) -> bool) -> Nine {
    (0..9).fold(0, |passing, set| passing | Nine::from(test(sets[set])) << set)
}

/// Visits every two or three of the sets, none empty, that have just as many members between them.
/// Gives which they are, and those members.
#[inline(always)]
fn each_subset<const N: usize>(sets: &[Nine; 9], mut visit: impl FnMut(Nine, Nine)) {
    let small = those(sets, |set| (2..=N).contains(&size(set)));
    let before = |set: usize| members(small & ((1 << set) - 1));
    if size(small) < N {
        return;
    }
    for first in members(small) {
        for second in before(first).filter(|&second| size(sets[first] | sets[second]) <= N) {
            let (chosen, union) = (1 << first | 1 << second, sets[first] | sets[second]);
            if N == 2 {
                visit(chosen, union);
                continue;
            }
            for third in before(second).filter(|&third| size(union | sets[third]) == N) {
                visit(chosen | 1 << third, union | sets[third]);
            }
        }
    }
}
