//! Finds the next step. The rater's own rules find the patterns, and this keeps the first of them.

use super::{Action, Candidate, Step, Technique, contradiction};
use crate::board::digits::{Digits, members};
use crate::board::grid::Grid;
use crate::puzzle::cell_set::{CellSet, HOUSES, cells_in, houses_of};
use crate::puzzle::rate::Rating;
use crate::puzzle::rate::fast::{Marks, alone_in_boxes, alone_in_lines, cells_in_just};
use crate::puzzle::rate::ladder::{FULL_HOUSE, NAKED_SINGLE, Rung, SINGLE_IN_BOX, SINGLE_IN_LINE};
use crate::puzzle::rate::patterns::{Moves, Stuck, Witness};

const BEYOND_THE_RULES: u8 = Rating::HIGHEST.tenths();

/// Keeps the first of the moves that it is offered, in the order of the tie-break.
struct First {
    marks: Marks,
    best: Option<(Vec<Candidate>, Action, Option<usize>)>,
}

/// A full house or a hidden single.
#[inline]
pub(super) fn single(marks: &Marks, solution: &Grid) -> Option<Step> {
    let step = |technique, tenths, cells: CellSet, houses: std::ops::Range<usize>| {
        let placed = solved_at(cells_in(cells).next()?, solution);
        let open = match technique {
            Technique::FullHouse => marks.empty,
            _ => marks.places[placed.digit_index()],
        };
        let shows_it = |&house: &usize| (open & HOUSES[house]).is_power_of_two();
        let house = houses_of(placed.cell())[houses].iter().copied().find(shows_it);
        Some(Step::new(technique, tenths, Action::Place(placed), house))
    };
    let hidden = |alone: fn(CellSet) -> CellSet| {
        marks
            .places
            .iter()
            .filter(|&&places| places != 0)
            .fold(0, |cells, &places| cells | alone(places))
    };
    step(
        Technique::FullHouse,
        FULL_HOUSE,
        alone_in_boxes(marks.empty) | alone_in_lines(marks.empty),
        0..3,
    )
    .or_else(|| step(Technique::HiddenSingle, SINGLE_IN_BOX, hidden(alone_in_boxes), 2..3))
    .or_else(|| step(Technique::HiddenSingle, SINGLE_IN_LINE, hidden(alone_in_lines), 0..2))
}

#[inline(never)]
pub(super) fn beyond_hidden_singles(marks: &Marks, solution: &Grid) -> Step {
    let stuck = Stuck::at(*marks);
    let pattern = |&Rung { technique, tenths, find }: &Rung<First>| {
        let mut first = First { marks: *marks, best: None };
        find(&stuck, &mut first);
        let (because, action, house) = first.best?;
        Some(Step { because, ..Step::new(technique, tenths, action, house) })
    };
    let place = |technique, tenths, cell| {
        Step::new(technique, tenths, Action::Place(solved_at(cell, solution)), None)
    };
    let naked_single = || cells_in(cells_in_just(1, marks.places)).next();
    let refutation = || {
        let (because, dead_end) = contradiction::shortest(marks, solution)?;
        let action = Action::Remove(vec![because[0]]);
        let step = Step::new(Technique::Contradiction, BEYOND_THE_RULES, action, None);
        Some(Step { because, dead_end: Some(dead_end), ..step })
    };
    let guess = || {
        let digits =
            |&cell: &usize| marks.places.iter().filter(|&places| places >> cell & 1 == 1).count();
        let cell = cells_in(marks.empty).min_by_key(digits).expect("the board has a blank");
        place(Technique::Guess, BEYOND_THE_RULES, cell)
    };
    (Rung::BELOW_NAKED_SINGLE.iter().find_map(pattern))
        .or_else(|| naked_single().map(|cell| place(Technique::NakedSingle, NAKED_SINGLE, cell)))
        .or_else(|| Rung::ABOVE_NAKED_SINGLE.iter().find_map(pattern))
        .or_else(refutation)
        .unwrap_or_else(guess)
}

fn solved_at(cell: usize, solution: &Grid) -> Candidate {
    Candidate::new(cell, usize::from(solution.cells()[cell] - 1))
}

/// Pointing and claiming. The rater applies all of them at once, so this finds the houses behind
/// each candidate that it would remove.
fn locked(stuck: &Stuck, first: &mut First, rule: fn(&Stuck, &mut Marks), is_from_box: bool) {
    let mut after = stuck.marks;
    rule(stuck, &mut after);
    for (digit, (&places, left)) in stuck.marks.places.iter().zip(after.places).enumerate() {
        for [row, column, square] in cells_in(places ^ left).map(houses_of) {
            let (cleared, sources) =
                if is_from_box { (&[row, column][..], 18..27) } else { (&[square][..], 0..18) };
            for (&cleared, source) in
                cleared.iter().flat_map(|house| sources.clone().map(move |source| (house, source)))
            {
                let cells = places & HOUSES[source];
                if cells != 0 && cells & !HOUSES[cleared] == 0 {
                    let witness = Witness { digits: 1 << digit, cells, house: Some(source) };
                    first.remove(1 << digit, HOUSES[cleared] & !HOUSES[source], witness);
                }
            }
        }
    }
}

impl First {
    /// Those of these digits in these cells that are left, in order.
    fn candidates(&self, digits: Digits, cells: CellSet) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for digit in members(digits) {
            let places = cells_in(self.marks.places[digit] & cells);
            candidates.extend(places.map(|cell| Candidate::new(cell, digit)));
        }
        candidates.sort_unstable();
        candidates
    }

    fn offer(&mut self, action: Action, Witness { digits, cells, house }: Witness) {
        let offered = (self.candidates(digits, cells), action, house);
        if self.best.as_ref().is_none_or(|best| offered < *best) {
            self.best = Some(offered);
        }
    }
}

impl Moves for First {
    fn pointing(stuck: &Stuck, first: &mut Self) {
        locked(stuck, first, Stuck::pointing, true);
    }

    fn claiming(stuck: &Stuck, first: &mut Self) {
        locked(stuck, first, Stuck::claiming, false);
    }

    fn place(&mut self, cell: CellSet, digit: usize, witness: Witness) {
        self.offer(Action::Place(Candidate::new(cell.trailing_zeros() as usize, digit)), witness);
    }

    fn remove(&mut self, digits: Digits, cells: CellSet, witness: Witness) {
        let removed = self.candidates(digits, cells);
        if !removed.is_empty() {
            self.offer(Action::Remove(removed), witness);
        }
    }
}
