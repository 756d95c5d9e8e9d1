//! Steps in plain words, with cells named as in `r1c2`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use super::contradiction::DeadEnd;
use super::{Action, Candidate, Step, Technique, unit};
use crate::error::Unit;
use crate::puzzle::cell_set::houses_of;

/// A cell, by its row and column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell(u8, u8);

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.0, self.1)
    }
}

impl Display for Candidate {
    /// As in `r1c2 is 5`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {}", cell(self), self.digit)
    }
}

fn cell(candidate: &Candidate) -> Cell {
    Cell(candidate.row, candidate.column)
}

/// As in `1, 2 and 3`.
fn listed(items: impl IntoIterator<Item: Display>, last_word: &str) -> String {
    let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    match items.split_last() {
        Some((last, most @ [_, ..])) => format!("{} {last_word} {last}", most.join(", ")),
        _ => items.concat(),
    }
}

impl Display for Action {
    /// As in `r1c2 is 5`, or `r4c1 and r4c8 are not 7`. Cells that lose the same digits go together.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let removed = match self {
            Self::Place(placed) => return placed.fmt(f),
            Self::Remove(removed) => removed,
        };
        let mut cells_by_digits = BTreeMap::<Vec<u8>, Vec<Cell>>::new();
        for of_one_cell in removed.chunk_by(|a, b| cell(a) == cell(b)) {
            let digits = of_one_cell.iter().map(|candidate| candidate.digit).collect();
            cells_by_digits.entry(digits).or_default().push(cell(&of_one_cell[0]));
        }
        let clause = |(digits, cells): (Vec<u8>, Vec<Cell>)| {
            let verb = if cells.len() == 1 { "is" } else { "are" };
            format!("{} {verb} not {}", listed(cells, "and"), listed(digits, "or"))
        };
        f.write_str(&Vec::from_iter(cells_by_digits.into_iter().map(clause)).join(", and "))
    }
}

impl Technique {
    fn title(self) -> &'static str {
        match self {
            Self::FullHouse => "Full house",
            Self::HiddenSingle => "Hidden single",
            Self::NakedSingle => "Naked single",
            Self::DirectPointing => "Direct pointing",
            Self::DirectHiddenPair => "Direct hidden pair",
            Self::DirectHiddenTriple => "Direct hidden triple",
            Self::Pointing => "Pointing",
            Self::Claiming => "Claiming",
            Self::NakedPair => "Naked pair",
            Self::XWing => "X-wing",
            Self::HiddenPair => "Hidden pair",
            Self::NakedTriple => "Naked triple",
            Self::Swordfish => "Swordfish",
            Self::HiddenTriple => "Hidden triple",
            Self::XyWing => "XY-wing",
            Self::XyzWing => "XYZ-wing",
            Self::Contradiction => "Contradiction",
            Self::Guess => "Guess",
        }
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.dead_end {
            Some(dead_end) => self.write_chain(dead_end, f),
            None => write!(f, "{}: {}, so {}.", self.technique.title(), self.reason(), self.action),
        }
    }
}

impl Step {
    /// The first candidate that it places or removes.
    fn target(&self) -> Candidate {
        match &self.action {
            Action::Place(placed) => *placed,
            Action::Remove(removed) => removed[0],
        }
    }

    fn cells(&self) -> BTreeSet<Cell> {
        self.because.iter().map(cell).collect()
    }

    fn reason(&self) -> String {
        use Technique::*;
        let Candidate { digit, .. } = self.target();
        let house = self.house.map(|house| house.to_string()).unwrap_or_default();
        let box_of = |candidate: Candidate| unit(houses_of(candidate.cell())[2]);
        let cells = || listed(self.cells(), "and");
        let digits =
            || listed(BTreeSet::from_iter(self.because.iter().map(|own| own.digit)), "and");
        let line = || match self.because[..] {
            [first, second, ..] if first.row == second.row => Unit::Row(first.row),
            _ => Unit::Column(self.because[0].column),
        };
        match self.technique {
            FullHouse => format!("{house} has one empty cell"),
            HiddenSingle => format!("in {house}, {digit} has one place left"),
            NakedSingle => format!("every other digit is ruled out of {}", cell(&self.target())),
            DirectPointing => format!(
                "in {house}, {digit} can only be in {}, which leaves it one place in {}",
                line(),
                box_of(self.target())
            ),
            DirectHiddenPair | DirectHiddenTriple => format!(
                "in {house}, {} can only be in {}, which leaves {digit} one place",
                digits(),
                cells()
            ),
            Pointing => format!("in {house}, {digit} can only be in {}", line()),
            Claiming => format!("in {house}, {digit} can only be in {}", box_of(self.because[0])),
            NakedPair | NakedTriple => format!("in {house}, {} must hold {}", cells(), digits()),
            HiddenPair | HiddenTriple => {
                format!("in {house}, {} can only be in {}", digits(), cells())
            }
            XWing | Swordfish => self.fish(),
            XyWing | XyzWing => self.wing(),
            Contradiction | Guess => {
                "no candidate fails by singles; take the solution's digit on trust".into()
            }
        }
    }

    fn fish(&self) -> String {
        let rows = BTreeSet::from_iter(self.because.iter().map(|own| own.row));
        let columns = BTreeSet::from_iter(self.because.iter().map(|own| own.column));
        let clears_rows = rows.contains(&self.target().row);
        let (rows, columns) = (
            format!("rows {}", listed(rows, "and")),
            format!("columns {}", listed(columns, "and")),
        );
        let (bases, crosses) = if clears_rows { (columns, rows) } else { (rows, columns) };
        format!("in {bases}, {} can only be in {crosses}", self.target().digit)
    }

    /// The pivot is the cell with three digits, or else the one without the digit that is removed.
    fn wing(&self) -> String {
        let removed = self.target().digit;
        let cells = || self.because.chunk_by(|a, b| cell(a) == cell(b));
        let has_it = |own: &&[Candidate]| own.iter().any(|candidate| candidate.digit == removed);
        let holders = listed(cells().filter(has_it).map(|own| cell(&own[0])), "or");
        let mut cells = Vec::from_iter(cells());
        cells.sort_by_key(|own| own.len() == 2 && has_it(own));
        let options = |own: &[Candidate]| {
            format!(
                "{} is {}",
                cell(&own[0]),
                listed(own.iter().map(|candidate| candidate.digit), "or")
            )
        };
        let [pivot, first, second] = [0, 1, 2].map(|index| options(cells[index]));
        format!("{pivot}, while {first} and {second}. Whichever it is, {holders} is {removed}")
    }

    fn write_chain(&self, dead_end: DeadEnd, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "If {}, then ", self.because[0])?;
        if self.because.len() > 1 {
            write!(f, "{}, and ", listed(&self.because[1..], "and"))?;
        }
        match dead_end {
            DeadEnd::NoDigit { cell: index } => {
                write!(f, "{} has no digit left", cell(&Candidate::new(index, 0)))?
            }
            DeadEnd::NoPlace { house, digit } => {
                write!(f, "{} has no place for {}", unit(house), digit + 1)?
            }
        }
        write!(f, ". So {}.", self.action)
    }
}
