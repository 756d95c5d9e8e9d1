//! How every frame of one file is read. It is settled from a sample, and never changes.

use fearless_simd::dispatch;

use super::chunk::{Chunk, Frame, Remarks, name_extra};
use super::fields::{self, Fields, Slot};
use super::framing::Container;
use super::json::paths::Paths;
use super::record::{Place, Reading, Record};
use super::roles::Roles;
use super::shortcut::Shortcut;
use super::source::Options;
use super::text::table::Table;
use super::value::{Kind, Value, blanks};
use crate::board::grid::Cells;
use crate::error::{Error, GridError, Remedy};
use crate::platform::simd::best_level;

/// How a frame splits into fields.
pub(super) enum Syntax {
    Table(Table),
    Json(Paths),
}

pub(crate) struct Schema {
    syntax: Syntax,
    pub(crate) container: Container,
    roles: Roles,
    shortcut: Option<Shortcut>,
    /// Two if each puzzle is followed by its solution, in a frame of its own.
    pub(crate) frames_each: usize,
    /// If its boards stand alone, one whose puzzle or solution must not be among them.
    watched: Option<Cells>,
}

impl Syntax {
    #[inline]
    pub(super) fn split(&self, text: &[u8], fields: &mut Fields) -> Result<(), GridError> {
        match self {
            Self::Table(table) => table.split(text, fields),
            Self::Json(paths) => paths.split(text, fields),
        }
    }
}

impl Schema {
    pub(super) fn settle(
        (mut syntax, container): (Syntax, Container),
        sample: &Chunk,
        options: &Options,
    ) -> Result<Self, Error> {
        let sound = sample.frames.iter().filter(|frame| frame.fault.is_none());
        let texts = Vec::from_iter(sound.map(|frame| &sample.bytes[frame.bytes.clone()]));
        if let Syntax::Json(paths) = &mut syntax {
            texts.iter().for_each(|text| paths.learn(text));
        }
        let rows = fields::split_each(&texts, |text, fields| syntax.split(text, fields));
        let slots = match &syntax {
            Syntax::Table(table) => table.slots.clone(),
            Syntax::Json(Paths { names, .. }) => fields::find_slots(names, names.len(), &rows),
        };
        let roles = Roles::settle(slots, &rows, options)?;
        let shortcut = texts.iter().find_map(|text| Shortcut::like(text, &syntax, &roles));
        let schema = Self { syntax, container, roles, shortcut, frames_each: 1, watched: None };
        Ok(if schema.has_pairs() { schema } else { schema.with_pairing(sample) })
    }

    /// Frames pair up if most of the sample's pairs of boards are a puzzle and a full board.
    fn with_pairing(self, sample: &Chunk) -> Self {
        let boards = Vec::from_iter(sample.frames.iter().map(|frame| {
            let mut record = Record::new(frame.place, Err(GridError::Missing), None);
            let (fields, remarks) = &mut Default::default();
            self.read_frame(sample, frame, fields, &mut record, remarks).ok().and(record.board.ok())
        }));
        // In a file of boards, one that has lost a cell is no puzzle.
        let is_pair = |(puzzle, board): &(Cells, Cells)| {
            blanks(board) == 0 && (blanks(puzzle) > 1 || are_partners(puzzle, board))
        };
        let whole = boards.as_chunks().0.iter().filter_map(|[first, second]| first.zip(*second));
        if 2 * whole.clone().filter(is_pair).count() > whole.count() {
            Self { frames_each: 2, ..self }
        } else {
            let mut neighbours = boards.windows(2).filter_map(|two| two[0].zip(two[1]));
            let partner = neighbours.find(|(a, b)| are_partners(a, b)).map(|(first, _)| first);
            Self { watched: partner.or(*boards.first().unwrap_or(&None)), ..self }
        }
    }

    /// Whether each frame has a puzzle and a solution.
    pub(super) fn has_pairs(&self) -> bool {
        !self.roles.puzzle.is_empty() && !self.roles.solution.is_empty()
    }

    /// The names of the puzzle's field and of the solution's, where the file tells them apart.
    pub(super) fn role_names(&self) -> [Option<String>; 2] {
        if self.frames_each == 1 {
            self.roles.names()
        } else {
            ["", ""].map(|name| Some(name.into()))
        }
    }

    /// The names of the columns or keys.
    pub(crate) fn names(&self) -> &[String] {
        match &self.syntax {
            Syntax::Table(Table { names, .. }) | Syntax::Json(Paths { names, .. }) => names,
        }
    }

    /// How many more fields a row has than its table. It is negative for a short row.
    pub(crate) fn surplus_fields(&self, row: &[u8]) -> isize {
        if let Syntax::Table(table) = &self.syntax { table.surplus_fields(row) } else { 0 }
    }

    /// Reads the first frames into `records`, as long as the shortcut applies. Says how many.
    pub(super) fn read_by_shortcut(
        &self,
        bytes: &[u8],
        frames: &[Frame],
        records: &mut [Record],
    ) -> usize {
        let Some(shortcut) = self.shortcut.as_ref().filter(|_| self.frames_each == 1) else {
            return 0;
        };
        let mut count = 0;
        dispatch!(best_level(), _ => for (record, frame) in records.iter_mut().zip(frames) {
            // A frame with a fault has no text.
            if !shortcut.read(&bytes[frame.bytes.clone()], record) || self.is_watched_for(record) {
                break;
            }
            (record.start, record.row_lines) = (frame.place, frame.row_lines);
            count += 1;
        });
        count
    }

    #[inline(always)]
    fn is_watched_for(&self, record: &Record) -> bool {
        matches!((&self.watched, &record.board), (Some(watched), Ok(board)) if are_partners(watched, board))
    }

    /// Reads the record that the frames start with. An error refuses the whole file.
    pub(super) fn read(
        &self,
        chunk: &Chunk,
        frames: &[Frame],
        fields: &mut Fields,
        record: &mut Record,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        let start = frames[0].place;
        record.start = start;
        self.read_frame(chunk, &frames[0], fields, record, remarks)?;
        if self.is_watched_for(record) {
            let reason =
                format!("an earlier board and that at {start} are a puzzle and its solution");
            return Err(Error::Unreadable { reason, remedy: Some(Remedy::SeparateSolutions) });
        }
        if self.frames_each == 1 {
            return Ok(());
        }
        let mut second = Record::new(start, Err(GridError::MissingSolution), None);
        if let Some(frame) = frames.get(1) {
            self.read_frame(chunk, frame, fields, &mut second, remarks)?;
            let below =
                frame.place.line().zip(start.line()).map_or(0, |(last, first)| last - first);
            record.row_lines =
                frame.row_lines.map(|line| line.saturating_add(below.min(255) as u8));
        }
        record.solution = Some(second.board);
        // After a lost or an added frame, every later puzzle would be taken for a solution.
        if matches!((&record.board, &second.board), (Ok(a), Ok(b)) if blanks(a) == 0 && blanks(b) > 0)
        {
            let reason =
                format!("puzzles and solutions take turns, but are out of step by {start}");
            return Err(Error::unreadable(reason));
        }
        Ok(())
    }

    fn read_frame(
        &self,
        chunk: &Chunk,
        frame: &Frame,
        fields: &mut Fields,
        record: &mut Record,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        let text = &chunk.bytes[frame.bytes.clone()];
        record.row_lines = frame.row_lines;
        if let Some(fault) = frame.fault.or_else(|| self.syntax.split(text, fields).err()) {
            (record.board, record.solution) = (Err(fault), self.has_pairs().then_some(Err(fault)));
            return Ok(());
        }
        let Roles { puzzle, solution, .. } = &self.roles;
        let Record { board, solution: claim, start, .. } = record;
        read_agreed(if puzzle.is_empty() { solution } else { puzzle }, fields, *start, board)?;
        if self.has_pairs() {
            let claim = claim.get_or_insert(Err(GridError::Missing));
            read_agreed(solution, fields, *start, claim)?;
            match (board, claim) {
                (Err(fault @ GridError::Missing), Ok(_)) => *fault = GridError::MissingPuzzle,
                (Ok(_), Err(fault @ GridError::Missing)) => *fault = GridError::MissingSolution,
                _ => {}
            }
        }
        self.note_unread(fields, record, remarks)
    }

    /// Counts the boards in other fields, unless they are copies of the record's own.
    fn note_unread(
        &self,
        fields: &Fields,
        record: &Record,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        let known = self.roles.unread.iter().filter(|(slot, _)| slot.may_hold_a_board(fields));
        let known = known.map(|(slot, was_empty)| (&slot.name, slot.value(fields), *was_empty));
        let new = fields.new_names.iter().zip(self.names().len()..);
        let new = new.map(|(name, field)| (name, Value::of(fields.get(field)), true));
        for (name, Value { kind, reading }, was_empty) in known.chain(new) {
            let is_copy = reading == record.board || Some(reading) == record.solution;
            // Among the hashes or ids of a column, one may look like a piece of a board by chance.
            if kind != Kind::Cells || is_copy || reading.is_err() && !was_empty {
                continue;
            }
            if self.roles.has_doubts && !reading.is_ok_and(|cells| blanks(&cells) > 0) {
                let doubt = format!("holds a board at {}, and may be the solution", record.start);
                return Err(Error::about_columns(format!("{name:?} {doubt}")));
            }
            remarks.extras += 1;
            name_extra(&mut remarks.extra_fields, name, record.start);
        }
        Ok(())
    }
}

/// Reads the board that all the slots with one role hold.
#[inline]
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
    first.read(fields, reading);
    for rival in rivals {
        match (*reading, rival.value(fields).reading) {
            (Ok(cells), Ok(other)) if cells != other => {
                return Err(Error::about_columns(format!(
                    "{:?} and {:?} seem to hold the same thing, but differ at {start}",
                    first.name, rival.name
                )));
            }
            (Ok(_), Err(fault)) => *reading = Err(fault),
            _ => {}
        }
    }
    Ok(())
}

/// Whether one is a puzzle with clues, and the other a full board that has them all.
#[inline(always)]
fn are_partners(a: &Cells, b: &Cells) -> bool {
    // The first cells tell nearly all others apart.
    let (mut a_fits, mut b_fits) = (true, true);
    for cell in 0..32 {
        a_fits &= (a[cell] == b[cell]) | (a[cell] == 0);
        b_fits &= (a[cell] == b[cell]) | (b[cell] == 0);
    }
    (a_fits || b_fits)
        && matches!((blanks(a), blanks(b)), (0, 1..81) | (1..81, 0))
        && a.iter().zip(b).all(|(&a, &b)| a == b || a == 0 || b == 0)
}
