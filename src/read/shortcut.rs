//! The fast twin of splitting a frame and reading its fields, for frames that hold boards alone.

use std::ops::Range;

use memchr::memmem;

use super::fields::Fields;
use super::record::Record;
use super::roles::Roles;
use super::schema::Syntax;
use super::value::{self, room_in};

pub(super) enum Shortcut {
    /// 81 digits, with commas between them.
    Spread,
    /// A frame that differs from one of the sample only in the cells of its packed boards.
    Packed {
        length: usize,
        /// Where the boards start.
        board: usize,
        solution: Option<usize>,
        /// Every other byte, and its place.
        rest: Vec<(usize, u8)>,
    },
}

impl Shortcut {
    /// The shortcut for frames like this one, if there is any.
    pub(super) fn like(text: &[u8], syntax: &Syntax, roles: &Roles) -> Option<Self> {
        let Roles { puzzle, solution, unread, .. } = roles;
        let mut fields = Fields::default();
        syntax.split(text, &mut fields).ok()?;
        if puzzle.len() > 1 || solution.len() > 1 || unread.len() + fields.new_names.len() > 0 {
            return None;
        }
        let slots = Vec::from_iter(puzzle.iter().chain(solution));
        if let ([slot], Syntax::Table(_), 161) = (&slots[..], syntax, text.len()) {
            let is_spread = slot.fields.iter().copied().eq(0..81) && text[1] == b',';
            return is_spread.then_some(Self::Spread);
        }
        let find = |columns: &[usize]| {
            let cells = fields.get(columns[0]);
            let is_packed = columns.len() == 1 && value::decode_packed(cells, &mut [0; 81]);
            let start = memmem::find(text, cells).filter(|_| is_packed)?;
            // Only a string of JSON is still valid with any other cells.
            let is_text = matches!(syntax, Syntax::Table(_)) || text[..start].ends_with(b"\"");
            (is_text && memmem::rfind(text, cells) == Some(start)).then_some(start..start + 81)
        };
        let boards: Vec<Range<usize>> =
            slots.iter().map(|slot| find(&slot.fields)).collect::<Option<_>>()?;
        let is_rest = |(place, _): &(usize, u8)| !boards.iter().any(|cells| cells.contains(place));
        Some(Self::Packed {
            length: text.len(),
            board: boards.first()?.start,
            solution: boards.get(1).map(|cells| cells.start),
            rest: text.iter().copied().enumerate().filter(is_rest).collect(),
        })
    }

    /// Says whether it applies. If not, it may have spoiled the record's boards.
    #[inline(always)]
    pub(super) fn read(&self, text: &[u8], record: &mut Record) -> bool {
        let cells = room_in(&mut record.board);
        match self {
            Self::Spread if text.len() == 161 => {
                let [first @ .., last] = cells;
                *last = text[160].wrapping_sub(b'0');
                value::decode_spread(text, &[b','; 80], first) && *last <= 9
            }
            Self::Packed { length, board, solution, rest } if text.len() == *length => {
                let mut applies = rest.iter().all(|&(place, byte)| text[place] == byte);
                applies &= value::decode_packed(&text[*board..][..81], cells);
                if let Some(start) = *solution {
                    applies &= value::decode_packed(&text[start..][..81], record.solution_room());
                }
                applies
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::fields::find_slots;
    use crate::read::json::paths::Paths;
    use crate::read::record::Place;
    use crate::read::source::Options;
    use crate::read::text::table::Table;
    use crate::testing::TestRng;

    #[test]
    fn a_shortcut_reads_what_splitting_does() {
        let (mut rng, mut taken) = (TestRng::new(32), 0);
        for trial in 0..5_000 {
            let mut frame = || {
                let [puzzle, board] = [30, 81].map(|clues| rng.puzzle(clues, false));
                match trial % 5 {
                    0 => (1, puzzle.to_string()),
                    1 => (2, format!("{puzzle},{board}")),
                    2 => (2, format!("\"{board}\", {puzzle}")),
                    3 => (81, puzzle.cells().map(|cell| cell.to_string()).join(",")),
                    _ => (0, format!(r#"{{"puzzle":"{puzzle}","solution":"{board}"}}"#)),
                }
            };
            let ((width, model), mut text) = (frame(), frame().1.into_bytes());
            let (model, mut paths, mut fields) =
                (model.as_bytes(), Paths::default(), Fields::default());
            paths.learn(model);
            let (names, syntax) = match width {
                0 => (paths.names.clone(), Syntax::Json(paths)),
                _ => (vec![String::new(); width], Syntax::Table(Table::packed(&vec![""; width]))),
            };
            syntax.split(model, &mut fields).unwrap();
            let sample = [fields.clone()];
            let slots = find_slots(&names, names.len(), &sample);
            let roles = Roles::settle(slots, &sample, &Options::default()).unwrap();
            let shortcut = Shortcut::like(model, &syntax, &roles).unwrap();

            let (at, mut record) =
                (rng.below(text.len()), Record::new(Place::Line(1), Ok([0; 81]), None));
            text[at] = b"0123456789.,\" x"[rng.below(15)];
            if shortcut.read(&text, &mut record) {
                syntax.split(&text, &mut fields).unwrap();
                let slots = roles.puzzle.iter().chain(&roles.solution);
                let plain = slots.map(|slot| slot.value(&fields).reading);
                assert!(plain.eq([record.board].into_iter().chain(record.solution)));
                taken += 1;
            }
        }
        assert!(taken > 2_500, "{taken}");
    }
}
