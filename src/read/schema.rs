//! How every frame of one file is read. It is settled from a sample, and never changes.

use super::chunk::{Chunk, Frame, Remarks};
use super::fields::{self, Fields, Slot};
use super::framing::{Container, SAMPLE_FRAMES};
use super::json::paths::Paths;
use super::name::Role;
use super::record::{Place, Reading, Record};
use super::roles::{self, Roles};
use super::source::Options;
use super::text::dialect::Table;
use super::value::{self, Kind, Value, has_blank};
use crate::board::grid::Cells;
use crate::error::{Error, GridError, Remedy};

/// A field shorter than this holds no board, and no rounded one.
const SHORTEST_BOARD: usize = 8;

/// How a frame splits into fields.
pub(super) enum Syntax {
    Table(Table),
    Json(Paths),
    /// The framing has decoded it: 81 cells, then the lines on which its nine rows stand.
    Block,
    /// The same for a row of an array: 81 cells, or 162 with a solution.
    Array,
}

/// The spellings that this crate writes, which need no splitting.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shortcut {
    None,
    Packed,
    PackedPair,
    Spread,
}

pub(crate) struct Schema {
    syntax: Syntax,
    pub(crate) container: Container,
    slots: Vec<Slot>,
    roles: Roles,
    /// Two if each puzzle is followed by its solution, in a frame of its own.
    pub(crate) frames_each: usize,
    /// The file's first board, if its boards stand alone.
    first_board: Option<Cells>,
    shortcut: Shortcut,
}

impl Schema {
    pub(super) fn settle(
        mut syntax: Syntax,
        container: Container,
        chunk: &Chunk,
        options: &Options,
    ) -> Result<Self, Error> {
        let frames = &chunk.frames[..chunk.frames.len().min(SAMPLE_FRAMES)];
        let texts = frames.iter().filter(|frame| frame.fault.is_none());
        let texts = texts.map(|frame| &chunk.bytes[frame.bytes.clone()]);
        let (slots, rows) = syntax.survey(texts);
        let roles = Roles::settle(&slots, &Vec::from_iter(&rows), options)?;
        let (frames_each, first_board, shortcut) = (1, None, Shortcut::None);
        let mut schema =
            Self { syntax, container, slots, roles, frames_each, first_board, shortcut };
        schema.settle_pairing(&chunk.bytes, frames);
        schema.shortcut = schema.find_shortcut();
        Ok(schema)
    }

    /// Frames pair up if most of the sample's pairs are a puzzle and a full board.
    fn settle_pairing(&mut self, bytes: &[u8], frames: &[Frame]) {
        let (mut fields, mut remarks) = (Fields::default(), Remarks::default());
        let mut read = |frame: &Frame| {
            let mut record = Record::new(frame.place, Err(GridError::Missing), None);
            let _ = self.read_frame(bytes, frame, &mut fields, &mut record, &mut remarks);
            record
        };
        let records = Vec::from_iter(frames.iter().map(&mut read));
        let is_named =
            self.lone_slots().iter().any(|&slot| Role::of(&self.slots[slot].name).is_some());
        if records.iter().any(|record| record.solution.is_some())
            || is_named && self.slots.len() > 1
        {
            return;
        }
        let is_pair = |pair: &&[Record]| match (pair[0].board, pair.get(1).map(|next| next.board)) {
            (Ok(puzzle), Some(Ok(board))) => has_blank(&puzzle) && !has_blank(&board),
            _ => false,
        };
        let is_puzzle = |pair: &&[Record]| {
            pair.len() == 2 && pair[1].board.is_ok_and(|cells| has_blank(&cells))
        };
        let (pairs, lone) = (
            records.chunks(2).filter(is_pair).count(),
            records.chunks(2).filter(is_puzzle).count(),
        );
        // In a file of boards, one that has lost a cell is no puzzle.
        let has_puzzles = records.iter().any(|record| {
            record.board.is_ok_and(|cells| cells.iter().filter(|&&cell| cell == 0).count() > 1)
        });
        let completes = records
            .chunks(2)
            .filter(is_pair)
            .any(|pair| are_partners(&pair[0].board, &pair[1].board));
        if 2 * pairs >= records.len() / 2 && pairs > lone && (has_puzzles || completes) {
            self.frames_each = 2;
        } else {
            self.first_board = records.first().and_then(|record| record.board.ok());
        }
    }

    fn find_shortcut(&self) -> Shortcut {
        let Syntax::Table(table) = &self.syntax else { return Shortcut::None };
        let fields = |slots: &[usize]| {
            Vec::from_iter(slots.iter().flat_map(|&slot| self.slots[slot].fields.clone()))
        };
        let read = [fields(&self.roles.puzzle), fields(&self.roles.solution)].concat();
        match (table.width, table.separator()) {
            _ if !read.iter().copied().eq(0..table.width) => Shortcut::None,
            (1, _) => Shortcut::Packed,
            (2, Some(b',')) if self.has_pairs() => Shortcut::PackedPair,
            (81, Some(b',')) if self.slots.len() == 1 => Shortcut::Spread,
            _ => Shortcut::None,
        }
    }

    fn has_pairs(&self) -> bool {
        !self.roles.puzzle.is_empty() && !self.roles.solution.is_empty()
    }

    /// Whether any of these frames gives a record with a solution.
    pub(super) fn has_solutions(&self, frames: &[Frame]) -> bool {
        let has_two_planes = || frames.iter().any(|frame| frame.bytes.len() > 81);
        self.has_pairs()
            || self.frames_each == 2
            || matches!(self.syntax, Syntax::Array) && has_two_planes()
    }

    fn lone_slots(&self) -> &[usize] {
        if self.roles.puzzle.is_empty() { &self.roles.solution } else { &self.roles.puzzle }
    }

    /// The names of the puzzle's field and of the solution's, where the file tells them apart.
    pub(super) fn role_names(&self) -> [Option<String>; 2] {
        let name = |slots: &[usize]| {
            let name = &self.slots[*slots.first()?].name;
            (self.slots.len() > 1 || Role::of(name).is_some()).then(|| name.clone())
        };
        match self.frames_each {
            1 => [name(&self.roles.puzzle), name(&self.roles.solution)],
            _ => [Some(String::new()), Some(String::new())],
        }
    }

    /// The names of the columns or keys.
    pub(crate) fn names(&self) -> &[String] {
        match &self.syntax {
            Syntax::Table(table) => &table.names,
            Syntax::Json(paths) => &paths.names,
            Syntax::Block | Syntax::Array => &[],
        }
    }

    /// How many more fields a row has than its table. It is negative for a short row.
    pub(crate) fn surplus_fields(&self, row: &[u8]) -> isize {
        let Syntax::Table(table) = &self.syntax else { return 0 };
        table.surplus_fields(row)
    }

    /// Reads one record's frames. An error refuses the whole file.
    #[inline]
    pub(super) fn read(
        &self,
        bytes: &[u8],
        frames: &[Frame],
        fields: &mut Fields,
        record: &mut Record,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        self.read_frame(bytes, &frames[0], fields, record, remarks)?;
        if self.frames_each == 1 {
            let Some(first) = self.first_board else { return Ok(()) };
            return if are_partners(&Ok(first), &record.board) {
                Err(apart(record.start))
            } else {
                Ok(())
            };
        }
        record.solution = Some(Err(GridError::MissingSolution));
        let Some(frame) = frames.get(1) else { return Ok(()) };
        let mut second = Record::new(frame.place, Err(GridError::Missing), None);
        self.read_frame(bytes, frame, fields, &mut second, remarks)?;
        let below =
            frame.place.line().zip(record.start.line()).map_or(0, |(last, first)| last - first);
        record.row_lines = second.row_lines.map(|line| line.saturating_add(below.min(255) as u8));
        record.solution = Some(second.board);
        // After a lost or an added frame, every later puzzle would be taken for a solution.
        match (&record.board, &second.board) {
            (Ok(first), Ok(next)) if !has_blank(first) && has_blank(next) => {
                Err(Error::unreadable(format!(
                    "puzzles and solutions take turns, but they are out of step by {}",
                    record.start
                )))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn read_frame(
        &self,
        bytes: &[u8],
        frame: &Frame,
        fields: &mut Fields,
        record: &mut Record,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        let text = &bytes[frame.bytes.clone()];
        let split = match (&self.syntax, frame.fault) {
            (Syntax::Block | Syntax::Array, fault) => {
                let (boards, rest) = text.as_chunks::<81>();
                record.board = fault.map_or_else(|| Ok(boards[0]), Err);
                record.solution = boards.get(1).map(|&cells| Ok(cells));
                record.row_lines = rest.try_into().unwrap_or_default();
                return Ok(());
            }
            (_, Some(fault)) => Err(fault),
            _ if self.take_shortcut(text, record) => return Ok(()),
            (Syntax::Table(table), _) => table.split(text, fields),
            (Syntax::Json(paths), _) => paths.split(text, fields),
        };
        match split {
            Ok(()) => self.read_fields(fields, record, remarks),
            Err(fault) => {
                record.board = Err(fault);
                record.solution = self.has_pairs().then_some(Err(fault));
                Ok(())
            }
        }
    }

    /// The fast twin of splitting a frame and reading its fields. Says whether it applies.
    #[inline]
    fn take_shortcut(&self, text: &[u8], record: &mut Record) -> bool {
        let (mut board, mut solution) = ([0; 81], [0; 81]);
        let packed = |at: usize, cells: &mut Cells| {
            text[at..].first_chunk().is_some_and(|text| value::decode_packed(text, cells))
        };
        let applies = match (self.shortcut, text.len()) {
            (Shortcut::Packed, 81) => packed(0, &mut board),
            (Shortcut::PackedPair, 163) => {
                text[81] == b',' && packed(0, &mut board) && packed(82, &mut solution)
            }
            (Shortcut::Spread, 161) => {
                board[80] = text[160].wrapping_sub(b'0');
                let cells = board.first_chunk_mut().expect("a board has 80 cells and one more");
                value::decode_spread(text, &[b','; 80], cells) && board[80] <= 9
            }
            _ => false,
        };
        if applies {
            record.board = Ok(board);
            record.solution = (self.shortcut == Shortcut::PackedPair).then_some(Ok(solution));
        }
        applies
    }

    fn read_fields(
        &self,
        fields: &Fields,
        record: &mut Record,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        record.board = self.agreed(self.lone_slots(), fields, record.start)?;
        if self.has_pairs() {
            let solution = self.agreed(&self.roles.solution, fields, record.start)?;
            let is_missing = |reading: &Reading| matches!(reading, Err(GridError::Missing));
            match (is_missing(&record.board), is_missing(&solution)) {
                (true, false) => record.board = Err(GridError::MissingPuzzle),
                (false, true) => record.solution = Some(Err(GridError::MissingSolution)),
                _ => {}
            }
            record.solution.get_or_insert(solution);
        }
        for &(slot, was_empty) in &self.roles.unread {
            let slot = &self.slots[slot];
            if slot.fields.len() > 1 || fields.get(slot.fields[0]).len() >= SHORTEST_BOARD {
                self.note_unread(&slot.name, slot.value(fields), was_empty, record, remarks)?;
            }
        }
        for (name, field) in fields.new_names.iter().zip(fields.len() - fields.new_names.len()..) {
            self.note_unread(name, Value::of(fields.get(field)), true, record, remarks)?;
        }
        Ok(())
    }

    /// The board that all the slots with one role hold.
    #[inline]
    fn agreed(&self, slots: &[usize], fields: &Fields, place: Place) -> Result<Reading, Error> {
        let Some((&first, rivals)) = slots.split_first() else {
            return Ok(Err(GridError::Missing));
        };
        let reading = self.slots[first].value(fields).reading;
        for &rival in rivals {
            match self.slots[rival].value(fields).reading {
                Err(fault) => return Ok(Err(fault)),
                other if reading.is_ok() && other != reading => {
                    let (first, rival) = (&self.slots[first].name, &self.slots[rival].name);
                    let reason = format!(
                        "{first:?} and {rival:?} seem to hold the same thing, but differ at {place}"
                    );
                    return Err(Error::Unreadable { reason, remedy: Some(Remedy::NameColumns) });
                }
                _ => {}
            }
        }
        Ok(reading)
    }

    fn note_unread(
        &self,
        name: &str,
        value: Value,
        was_empty: bool,
        record: &Record,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        let is_copy = value.reading == record.board || Some(value.reading) == record.solution;
        // Among the hashes or ids of a column, one may look like a piece of a board by chance.
        if value.kind != Kind::Cells || is_copy || value.reading.is_err() && !was_empty {
            return Ok(());
        }
        if self.roles.has_doubts && !value.reading.is_ok_and(|cells| has_blank(&cells)) {
            return Err(roles::doubt(name, format!("holds a board at {}", record.start)));
        }
        remarks.note_extra(name, record.start);
        Ok(())
    }
}

impl Syntax {
    /// The slots, and the fields of each frame of the sample that can be split.
    fn survey<'a>(
        &mut self,
        texts: impl Iterator<Item = &'a [u8]> + Clone,
    ) -> (Vec<Slot>, Vec<Fields>) {
        match self {
            Self::Table(table) => {
                let split = |text| {
                    let mut fields = Fields::default();
                    table.split(text, &mut fields).ok().map(|()| fields)
                };
                (table.slots.clone(), texts.filter_map(split).collect())
            }
            Self::Json(paths) => {
                let rows = paths.learn(texts);
                (fields::find_slots(&paths.names, paths.names.len(), &Vec::from_iter(&rows)), rows)
            }
            Self::Block | Self::Array => Default::default(),
        }
    }
}

/// Whether one is a puzzle, and the other a full board that has all its clues.
#[inline]
fn are_partners(a: &Reading, b: &Reading) -> bool {
    let (Ok(a), Ok(b)) = (a, b) else { return false };
    let agree = |(&a, &b): (&u8, &u8)| a == b || a == 0 || b == 0;
    let has_clues = |cells: &Cells| *cells != [0; 81];
    a.iter().zip(b).all(agree) && has_blank(a) != has_blank(b) && has_clues(a) && has_clues(b)
}

fn apart(place: Place) -> Error {
    let reason = format!(
        "its first board and the one at {place} are a puzzle and its solution, but a solution must \
         stand beside its puzzle or right after it"
    );
    Error::Unreadable { reason, remedy: Some(Remedy::SeparateSolutions) }
}
