//! Settles which slots hold the puzzle and the solution, and reads a record from them. The caller's
//! word counts first, then a slot's name, and then what most of the sample has in it.

use super::framer::{NO_BOARDS, SAMPLE_FRAMES};
use super::{Fields, InputSummary, Kind, Options, Place, Reading, Record, Slot, Value, value};
use crate::error::{Error, GridError};

/// A field shorter than this holds no board, and no rounded one.
const SHORTEST_BOARD: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Puzzle,
    Solution,
}

/// Several slots with one role must agree in every record.
pub(super) struct Roles {
    puzzle: Vec<Slot>,
    solution: Vec<Slot>,
    /// The others, each with whether the sample had nothing in it.
    unread: Vec<(Slot, bool)>,
    /// Whether an unread field that turns out to hold a full board may be the solution.
    has_doubts: bool,
}

/// A slot that has no role yet, and what the sample has in it.
struct Census {
    slot: Slot,
    values: Vec<Value>,
}

impl Role {
    /// A name has a role if its words name one and nothing else, so `solution_count` has none. In a
    /// JSON path the last part that says anything decides, as in `metadata.puzzle.cells`.
    pub(super) fn of(path: &str) -> Option<Self> {
        for name in path.rsplit('.') {
            let mut role = None;
            for word in words(name).split_whitespace() {
                match word.strip_suffix('s').unwrap_or(word) {
                    "solution" | "solved" | "answer" => role = Some(Self::Solution),
                    // In `solved_puzzle`, the first word counts.
                    "puzzle" | "quiz" | "quizze" | "question" => role = role.or(Some(Self::Puzzle)),
                    "" | "sudoku" | "board" | "grid" | "cell" | "string" | "str" | "text" => {}
                    _ => return None,
                }
            }
            if role.is_some() {
                return role;
            }
        }
        None
    }
}

/// In small letters, with a space for anything but a letter, and where a capital follows a small letter.
fn words(name: &str) -> String {
    let mut words = String::new();
    for (letter, before) in name.chars().zip([' '].into_iter().chain(name.chars())) {
        words.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        words.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    words
}

/// Whether it is a column that this crate writes, and that holds digits but never a record's boards.
pub(super) fn is_derived(name: &str) -> bool {
    ["canonical", "order", "steps"].iter().any(|column| column.eq_ignore_ascii_case(name))
}

impl Census {
    fn of(slot: Slot, sample: &[Fields]) -> Self {
        let mut values = Vec::from_iter(sample.iter().map(|row| slot.value(row)));
        // Digits that end a file's only record may be all that is left of a board. But one digit may as
        // well be a count or a flag, under a name such as `solutions` or `solved`.
        if let ([row], [Value { kind: kind @ Kind::Number, reading }]) = (sample, &mut values[..])
            && slot.columns == [row.len() - 1]
            && let Err(GridError::Length { cells }) = *reading
            && (cells > 1 || slot.name.eq_ignore_ascii_case("solution"))
        {
            *kind = Kind::Text;
        }
        Self { slot, values }
    }

    fn count(&self, kinds: &[Kind]) -> usize {
        self.values.iter().filter(|value| kinds.contains(&value.kind)).count()
    }

    fn boards(&self) -> usize {
        self.count(&[Kind::Puzzle, Kind::Solution])
    }

    /// The strength of its claim to a role. A plain name binds, unless it stands for a count or a flag.
    fn claim(&self, role: Role) -> usize {
        let (boards, count) = (self.boards(), |kind| self.count(&[kind]));
        let (claimed, strength) = match Role::of(&self.slot.name) {
            Some(named) if boards + count(Kind::Damaged) > 0 => (named, 4 * SAMPLE_FRAMES),
            Some(named) if count(Kind::Number) <= count(Kind::Text) => (named, 2 * SAMPLE_FRAMES),
            _ if 2 * count(Kind::Puzzle) > boards => (Role::Puzzle, boards),
            _ => (Role::Solution, boards),
        };
        if claimed == role { strength } else { 0 }
    }
}

/// Takes the slot with this name, or a board below that path, or the slot with a column of that number.
fn take_chosen(free: &mut Vec<Census>, name: &str) -> Option<Slot> {
    let find = |is_it: &dyn Fn(&Census) -> bool| free.iter().position(is_it);
    let index = find(&|own| own.slot.name == name)
        .or(find(&|own| own.slot.name.eq_ignore_ascii_case(name.trim())))
        .or(find(&|own| own.slot.name.starts_with(&format!("{name}.")) && own.boards() > 0))
        .or(find(&|own| own.slot.columns.iter().any(|column| name.parse() == Ok(column + 1))))?;
    Some(free.remove(index).slot)
}

impl Roles {
    pub(super) fn settle(
        slots: Vec<Slot>,
        sample: &[Fields],
        options: &Options,
    ) -> Result<Self, Error> {
        let names = Vec::from_iter(slots.iter().take(40).map(|slot| format!("{:?}", slot.name)));
        let mut free = Vec::from_iter(slots.into_iter().map(|slot| Census::of(slot, sample)));
        let mut chosen = |setting: &'static [&str; 1], name: &Option<String>| {
            let Some(name) = name else { return Ok(Vec::new()) };
            let slot = take_chosen(&mut free, name);
            if slot.is_none() && !names.is_empty() && !options.is_reference {
                let problem = format!("is taken, or is not among its fields: {}", names.join(", "));
                return Err(Error::setting(setting, format!("{} {name:?} {problem}", setting[0])));
            }
            Ok(Vec::from_iter(slot))
        };
        let mut puzzle = chosen(&["puzzle_column"], &options.puzzle_column)?;
        let mut solution = chosen(&["solution_column"], &options.solution_column)?;
        let is_chosen = !puzzle.is_empty() || !solution.is_empty();
        free.retain(|census| !is_derived(&census.slot.name));
        for (role, holders) in [(Role::Puzzle, &mut puzzle), (Role::Solution, &mut solution)] {
            let strongest = free.iter().map(|census| census.claim(role)).max().unwrap_or(0);
            let is_strong = |census: &Census| 2 * census.claim(role) > strongest;
            // Once the caller has chosen a field, rivals for the solution are left unread.
            let has_rivals = free.iter().filter(|census| is_strong(census)).count() > 1;
            if holders.is_empty() && !(is_chosen && role == Role::Solution && has_rivals) {
                holders.extend(free.extract_if(.., |own| is_strong(own)).map(|own| own.slot));
            }
        }
        if puzzle.is_empty() && solution.is_empty() && !sample.is_empty() {
            // With nothing better, a slot of damaged boards gives the faults that name the cause.
            let Some(index) = free.iter().position(|own| own.count(&[Kind::Damaged]) > 0) else {
                refuse!("{NO_BOARDS}: no field of its first records holds 81 cells, or 9 x 9");
            };
            let Census { slot, values } = free.remove(index);
            if values.iter().any(|value| value.reading == Err(GridError::SeveralBoards)) {
                refuse!("{NO_BOARDS}: {:?} holds several in one field", slot.name);
            }
            solution.push(slot);
        } else if names.len() == 1 {
            solution.extend(free.pop().map(|only| only.slot));
        }
        let (has_doubts, mut unread) = (solution.is_empty() && !is_chosen, Vec::new());
        for census in free {
            let is_damaged =
                census.count(&[Kind::Damaged]) > census.count(&[Kind::Number, Kind::Text]);
            if has_doubts && census.boards() == 0 && is_damaged {
                let doubt = "holds runs of cells that are no whole boards, and may be the solution";
                return Err(Error::about_columns(format!("{:?} {doubt}", census.slot.name)));
            }
            let was_empty = census.count(&[Kind::Empty]) == sample.len();
            unread.push((census.slot, was_empty));
        }
        Ok(Self { puzzle, solution, unread, has_doubts })
    }

    pub(super) fn has_pairs(&self) -> bool {
        !self.puzzle.is_empty() && !self.solution.is_empty()
    }

    /// Whether each slot is the only one with its role, and has its cells in their order.
    pub(super) fn are_plain(&self) -> bool {
        let is_plain =
            |slots: &[Slot]| slots.len() <= 1 && slots.iter().all(|slot| slot.columns.is_sorted());
        self.unread.is_empty() && is_plain(&self.puzzle) && is_plain(&self.solution)
    }

    /// The names of the puzzle's field and of the solution's, unless the file has just one without.
    pub(super) fn names(&self) -> [Option<String>; 2] {
        let is_alone = self.puzzle.len() + self.solution.len() + self.unread.len() == 1;
        [&self.puzzle, &self.solution].map(|slots| {
            Some(slots.first()?.name.clone()).filter(|name| !is_alone || Role::of(name).is_some())
        })
    }

    /// Reads a record's boards. An error refuses the whole file.
    pub(super) fn read(
        &self,
        fields: &Fields,
        record: &mut Record,
        summary: &mut InputSummary,
    ) -> Result<(), Error> {
        let (start, Record { board, solution, .. }) = (record.start, &mut *record);
        let first = if self.puzzle.is_empty() { &self.solution } else { &self.puzzle };
        read_agreed(first, fields, start, board)?;
        if self.has_pairs() {
            let solution = solution.get_or_insert(Err(GridError::Missing));
            read_agreed(&self.solution, fields, start, solution)?;
            match (board, solution) {
                (Err(fault @ GridError::Missing), Ok(_)) => *fault = GridError::MissingPuzzle,
                (Ok(_), Err(fault @ GridError::Missing)) => *fault = GridError::MissingSolution,
                _ => {}
            }
        }
        self.note_unread(fields, record, summary)
    }

    /// Counts the boards in other fields, unless they are copies of the record's own.
    fn note_unread(
        &self,
        fields: &Fields,
        record: &Record,
        summary: &mut InputSummary,
    ) -> Result<(), Error> {
        let is_long = |slot: &Slot| {
            slot.columns.len() > 1 || fields.get(slot.columns[0]).len() >= SHORTEST_BOARD
        };
        let known = self.unread.iter().filter(|(slot, _)| is_long(slot));
        let known = known.map(|(slot, was_empty)| (&slot.name, slot.value(fields), *was_empty));
        let unknown = fields.unknown.iter().map(|(name, text)| (name, Value::of(text), true));
        for (name, value @ Value { kind, reading }, was_empty) in known.chain(unknown) {
            let is_copy = reading == record.board || Some(reading) == record.solution;
            // Among the hashes or ids of a column, one may look like a piece of a board by chance.
            if !value.has_cells() || is_copy || kind == Kind::Damaged && !was_empty {
                continue;
            }
            if self.has_doubts && kind != Kind::Puzzle {
                let doubt = format!("holds a board at {}, and may be the solution", record.start);
                return Err(Error::about_columns(format!("{name:?} {doubt}")));
            }
            summary.extras += 1;
            summary.name_extra(name, record.start);
        }
        Ok(())
    }
}

/// Reads the board that all the slots with one role hold.
fn read_agreed(
    slots: &[Slot],
    fields: &Fields,
    start: Place,
    reading: &mut Reading,
) -> Result<(), Error> {
    let Some((first, rivals)) = slots.split_first() else {
        *reading = Err(GridError::Missing);
        return Ok(());
    };
    if !matches!(first.columns[..], [only] if value::decode(fields.get(only), value::room_in(reading)))
    {
        *reading = first.value(fields).reading;
    }
    for rival in rivals {
        let other = rival.value(fields).reading;
        if reading.is_ok() && other.is_ok() && *reading != other {
            let doubt = format!("seem to hold the same thing, but differ at {start}");
            return Err(Error::about_columns(format!(
                "{:?} and {:?} {doubt}",
                first.name, rival.name
            )));
        }
        *reading = reading.and(other);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_plurals_and_words_for_a_board_do_not_matter() {
        for (role, names) in [
            (
                Some(Role::Solution),
                "solution,SOLUTIONS, Answer ,solvedGrid,puzzle_solution,solved puzzle,solutions.0",
            ),
            (
                Some(Role::Puzzle),
                "puzzle,Quizzes,quiz,questions,sudoku-puzzle,puzzle_string,meta.puzzle.cells",
            ),
            (
                None,
                "solution_count,num_solutions,puzzleId,is_solved,unsolved,board,,lösung,puzzle.id",
            ),
        ] {
            names.split(',').for_each(|name| assert_eq!(Role::of(name), role, "{name}"));
        }
    }
}
