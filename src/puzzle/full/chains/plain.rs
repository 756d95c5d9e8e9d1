//! The plain twin of the search for branches, up to level 0. Each fact keeps the set of all that it rests on.

use std::collections::{BTreeSet, VecDeque};

use super::bonus;
use super::spread::Mode;
use crate::board::digits::{ALL, members};
use crate::puzzle::cell_set::{HOUSE_CELLS, cells_in};
use crate::puzzle::full::Deduction;
use crate::puzzle::full::pencil::{Pencil, houses_in_order};

type Candidate = (usize, usize);
type Fact = (Candidate, bool);

/// The facts in their order, each with all that it rests on, and the size of any clash.
#[derive(Default)]
struct Spread {
    known: Vec<(Fact, BTreeSet<Fact>)>,
    clash: Option<usize>,
}

impl Spread {
    fn basis(&self, fact: Fact) -> Option<&BTreeSet<Fact>> {
        self.known.iter().find(|(known, _)| *known == fact).map(|(_, basis)| basis)
    }
}

/// The candidates of a cell, and then the digit's places in its box, row and column.
fn groups(pencil: &Pencil, (cell, digit): Candidate) -> Vec<Vec<Candidate>> {
    let in_house = |house: usize| {
        let cells = HOUSE_CELLS[house].iter().map(|&cell| (usize::from(cell), digit));
        cells.filter(|&(cell, _)| pencil.digits[cell] >> digit & 1 == 1).collect()
    };
    let in_cell = members(pencil.digits[cell]).map(|digit| (cell, digit)).collect();
    [in_cell].into_iter().chain(houses_in_order(cell).map(in_house)).collect()
}

fn spread(pencil: &Pencil, mode: Mode, assumed: Fact) -> Spread {
    let mut spread = Spread { known: vec![(assumed, [assumed].into())], clash: None };
    let (mut queues, mut deleted) = ([VecDeque::new(), VecDeque::new()], Vec::new());
    queues[usize::from(assumed.1)].push_back(assumed);
    while let Some(fact @ (own, is_on)) = queues[1].pop_front().or_else(|| queues[0].pop_front()) {
        for group in groups(pencil, own).into_iter().skip(usize::from(mode == Mode::Nishio)) {
            let others = Vec::from_iter(
                group.iter().filter(|&&other| other != own && !deleted.contains(&other)),
            );
            for &&other in others.iter().filter(|_| is_on || others.len() == 1) {
                let gone =
                    group.iter().filter(|&&member| member != other).map(|&member| (member, false));
                let parents = if is_on { vec![fact] } else { gone.collect() };
                let new = (other, !is_on);
                let basis = BTreeSet::from_iter(
                    parents
                        .iter()
                        .flat_map(|&parent| spread.basis(parent).unwrap())
                        .copied()
                        .chain([new]),
                );
                if let Some(opposite) = spread.basis((other, is_on)) {
                    return Spread { clash: Some(basis.len() + opposite.len()), ..spread };
                } else if spread.basis(new).is_none() {
                    spread.known.push((new, basis));
                    queues[usize::from(new.1)].push_back(new);
                }
            }
        }
        deleted.extend((!is_on && mode != Mode::Static).then_some(own));
    }
    spread
}

pub(in crate::puzzle::full) fn best(pencil: &Pencil, mode: Mode) -> Option<Deduction> {
    // Each step's size, the rank of its kind, and its conclusion.
    let mut steps: Vec<(usize, u8, Fact)> = Vec::new();
    let common = |kind: u8, assumptions: Vec<Fact>| {
        let spreads =
            Vec::from_iter(assumptions.into_iter().map(|fact| spread(pencil, mode, fact)));
        let mut facts = Vec::from_iter(spreads[0].known.iter().map(|&(fact, _)| fact));
        facts.sort_by_key(|&(_, is_on)| !is_on);
        let size = |fact| {
            spreads.iter().map(|spread| Some(spread.basis(fact)?.len())).sum::<Option<usize>>()
        };
        Vec::from_iter(facts.into_iter().filter_map(|fact| Some((size(fact)?, kind, fact))))
    };
    let all_on =
        |group: &[Candidate]| Vec::from_iter(group.iter().map(|&candidate| (candidate, true)));
    for cell in cells_in(pencil.empty) {
        let own = groups(pencil, (cell, 0)).remove(0);
        if mode == Mode::Static && own.len() == 2 {
            continue;
        }
        for &candidate in &own {
            for is_on in [true, false].into_iter().filter(|_| mode != Mode::Static) {
                steps.extend(
                    spread(pencil, mode, (candidate, is_on))
                        .clash
                        .map(|size| (size, 3, (candidate, !is_on))),
                );
            }
            if mode == Mode::Dynamic(0) && own.len() >= 3 {
                steps.extend(common(0, vec![(candidate, true), (candidate, false)]));
            }
            for house in groups(pencil, candidate)[1..]
                .iter()
                .filter(|house| mode != Mode::Nishio && house[0] == candidate)
            {
                steps.extend(common(2, all_on(house)));
            }
        }
        if mode != Mode::Nishio {
            steps.extend(common(1, all_on(&own)));
        }
    }
    let (size, _, ((cell, digit), is_on)) =
        steps.into_iter().min_by_key(|&(size, kind, _)| (size, kind))?;
    let digits = if is_on { ALL ^ 1 << digit } else { 1 << digit };
    Deduction::new(mode.base() + bonus(size as u32), pencil, [(digits, 1 << cell)])
}
