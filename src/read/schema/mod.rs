//! How every frame of one file is read. It is settled from a sample, and never changes.
//!
//! A [`census`] of each slot decides the [`roles`]. Where all records are spelled alike, a [`stencil`]
//! reads them quickly. What reading shows beside the records goes into a [`summary`].

mod census;
mod roles;
pub(crate) mod stencil;
pub(crate) mod summary;

use fearless_simd::dispatch;

use self::roles::Roles;
use self::stencil::Stencil;
use self::summary::Remarks;
use super::cells::record::Record;
use super::cells::value::blanks;
use super::cells::{prose, tokens};
use super::fields::Choices;
use super::fields::slots::{Fields, Slot, find_slots};
use super::frames::frame::{Frame, Frames};
use super::frames::json::Paths;
use super::frames::{Form, json};
use crate::board::grid::Cells;
use crate::error::{Error, GridError, Remedy};
use crate::platform::simd::best_level;

pub(crate) struct Schema {
    pub(crate) form: Form,
    /// The names of the columns or keys.
    pub(crate) names: Vec<String>,
    paths: Paths,
    roles: Roles,
    pub(crate) stencil: Option<Stencil>,
    /// Two if each puzzle is followed by its solution, in a frame of its own.
    pub(crate) frames_each: usize,
    /// In a file with one board to a record, an early one. If its own puzzle or solution turns up later,
    /// the file has puzzles and solutions far apart, and is refused.
    watched: Option<Cells>,
    /// Whether a record that cannot be split into fields is still searched for an answer.
    is_answers: bool,
    /// For Parquet, the slots of a record's boards, if nothing else in it needs a look.
    #[cfg(feature = "parquet")]
    only_boards: Option<(Slot, Option<Slot>)>,
}

impl Schema {
    /// `start` is the text that the sample was framed from.
    pub(crate) fn settle(
        form: Form,
        sample: &Frames,
        start: &[u8],
        choices: &Choices,
    ) -> Result<Self, Error> {
        let sound = sample.frames.iter().filter(|frame| frame.fault.is_none());
        let texts = Vec::from_iter(sound.clone().map(|frame| tokens::text(sample.text(frame))));
        let (names, paths) = match &form {
            Form::Table(table) => (table.names.clone(), Paths::default()),
            Form::Array { has_pairs: true } => {
                (vec!["puzzle".into(), "solution".into()], Paths::default())
            }
            Form::Blocks | Form::Array { .. } => (vec![String::new()], Paths::default()),
            #[cfg(feature = "parquet")]
            Form::Parquet(file) => (file.names(), Paths::default()),
            _ => json::learn_paths(&texts),
        };
        let rows =
            sound.zip(&texts).flat_map(|(frame, text)| split(&form, &paths, sample, frame, text));
        let rows = Vec::from_iter(rows);
        let slots = match &form {
            Form::Table(table) => table.slots.clone(),
            _ => find_slots(&names, names.len(), &rows),
        };
        let roles = Roles::settle(slots, &rows, choices)?;
        let mut schema = Self {
            #[cfg(feature = "parquet")]
            only_boards: roles.only_boards(),
            form,
            names,
            paths,
            roles,
            stencil: None,
            frames_each: 1,
            watched: None,
            is_answers: choices.purpose.is_answers,
        };
        let mut remarks = Remarks::default();
        let records = Vec::from_iter(sample.frames.iter().map(|frame| {
            let mut record = Record::MISSING;
            let result = schema.read_frame(sample, frame, &mut record, &mut remarks);
            result.map_or(Record::MISSING, |()| record)
        }));
        if schema.roles.are_plain() && remarks.summary.answers_in_prose == 0 {
            schema.stencil = Stencil::find(&schema.form, sample, &records, start);
        }
        if !schema.has_pairs() {
            schema.find_pairs(&Vec::from_iter(records.iter().map(|record| record.board.ok())));
        }
        Ok(schema)
    }

    /// Frames pair up if most of the sample's pairs of boards are a puzzle and a full board.
    fn find_pairs(&mut self, boards: &[Option<Cells>]) {
        // In a file of boards, one that has lost a cell is no puzzle.
        let is_pair =
            |(a, b): &(Cells, Cells)| blanks(b) == 0 && (blanks(a) > 1 || are_partners(a, b));
        let neighbours = boards.windows(2).map(|two| two[0].zip(two[1]));
        let pairs = neighbours.clone().step_by(2).flatten();
        if 2 * pairs.clone().filter(is_pair).count() > pairs.count() {
            self.frames_each = 2;
        } else {
            let partners = neighbours.flatten().find(|(a, b)| are_partners(a, b));
            self.watched = partners.map(|(first, _)| first).or(*boards.first().unwrap_or(&None));
        }
    }

    /// The slots that reading a record looks at.
    pub(crate) fn needed_slots(&self) -> Vec<&Slot> {
        self.roles.needed()
    }

    /// Whether each frame has a puzzle and a solution.
    pub(crate) fn has_pairs(&self) -> bool {
        self.roles.has_pairs()
    }

    /// The names of the puzzle's field and of the solution's. They are empty if puzzles and solutions take turns.
    pub(crate) fn role_names(&self) -> [Option<String>; 2] {
        if self.frames_each == 1 { self.roles.names() } else { [Some("".into()), Some("".into())] }
    }

    /// Reads the frames into records, up to any that refuses the whole file. Says how many there are.
    pub(crate) fn read(
        &self,
        chunk: &Frames,
        frames: &[Frame],
        records: &mut [Record],
        remarks: &mut Remarks,
    ) -> usize {
        let mut count = 0;
        dispatch!(best_level(), _ => for (record, frames) in records.iter_mut().zip(frames.chunks(self.frames_each)) {
            if let Err(refusal) = self.read_record(chunk, frames, record, remarks) {
                remarks.refusal = Some(refusal);
                break;
            }
            count += 1;
        });
        count
    }

    #[inline(always)]
    fn read_record(
        &self,
        chunk: &Frames,
        frames: &[Frame],
        record: &mut Record,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        self.read_frame(chunk, &frames[0], record, remarks)?;
        if self.frames_each == 2 {
            let mut solution = Record::new(record.start, Err(GridError::MissingSolution), None);
            if let Some(frame) = frames.get(1) {
                self.read_frame(chunk, frame, &mut solution, remarks)?;
            }
            return record.add_solution(&solution);
        }
        if let (Some(watched), Ok(board)) = (&self.watched, &record.board)
            && are_partners(watched, board)
        {
            let place = record.start;
            let reason =
                format!("an earlier board and that at {place} are a puzzle and its solution");
            return Err(Error::with_remedy(reason, Remedy::SeparateSolutions));
        }
        Ok(())
    }

    #[inline(always)]
    fn read_frame(
        &self,
        chunk: &Frames,
        frame: &Frame,
        record: &mut Record,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        (record.start, record.row_lines) = (frame.place, frame.row_lines);
        if let Some(stencil) = &self.stencil
            && stencil.read(chunk.text(frame), frame.fits, record)
        {
            return Ok(());
        }
        #[cfg(feature = "parquet")]
        if let Some((rows, (board, solution))) = chunk.rows.as_ref().zip(self.only_boards.as_ref())
            && rows.read(board, frame.bytes.start, &mut record.board)
            && solution.as_ref().is_none_or(|slot| {
                rows.read(
                    slot,
                    frame.bytes.start,
                    record.solution.get_or_insert(Err(GridError::Missing)),
                )
            })
        {
            return Ok(());
        }
        self.read_fields(chunk, frame, record, remarks)?;
        remarks.summary.unanswered +=
            u64::from(self.roles.has_answers && record.last_board().is_err());
        Ok(())
    }

    /// The plain twin of the quick ways above.
    fn read_fields(
        &self,
        chunk: &Frames,
        frame: &Frame,
        record: &mut Record,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        let text = tokens::text(chunk.text(frame));
        let fields =
            frame.fault.map_or_else(|| split(&self.form, &self.paths, chunk, frame, &text), Err);
        if let Some(column) = self.roles.id.filter(|_| self.frames_each == 1) {
            let id = fields.as_ref().ok().map(|fields| fields.get(column));
            remarks.ids.push(id.filter(|id| !id.is_empty()).map(String::from));
        }
        match fields {
            Ok(fields) => return self.roles.read(&fields, record, &mut remarks.summary),
            Err(fault) => {
                record.board = Err(fault);
                record.solution = self.has_pairs().then_some(Err(fault));
            }
        }
        // Among bare boards, one answer may be a sentence.
        let is_bare = matches!(&self.form, Form::Table(table) if table.width == 1);
        if let Some(board) =
            (self.is_answers && is_bare).then(|| prose::last_board(&text)).flatten()
        {
            record.board = Ok(board);
            remarks.summary.answers_in_prose += 1;
        }
        Ok(())
    }
}

#[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
fn split<'a>(
    form: &Form,
    paths: &Paths,
    chunk: &'a Frames,
    frame: &Frame,
    text: &'a str,
) -> Result<Fields<'a>, GridError> {
    match form {
        Form::Table(table) => table.split(text),
        Form::Array { has_pairs: true } => Ok(Fields::of([&text[..81], &text[81..]])),
        Form::Blocks | Form::Array { .. } => Ok(Fields::of([text])),
        #[cfg(feature = "parquet")]
        Form::Parquet(_) => {
            Ok(chunk.rows.as_ref().expect("its frames have rows").fields(frame.bytes.start))
        }
        _ => json::split(paths, text),
    }
}

/// Whether one is a puzzle with clues, and the other a full board that has them all.
#[inline(always)]
fn are_partners(a: &Cells, b: &Cells) -> bool {
    let agree = |all, (&a, &b): (&u8, &u8)| all & ((a == b) | (a == 0) | (b == 0));
    // The first cells tell nearly all others apart.
    a[..32].iter().zip(b).fold(true, agree)
        && a.iter().zip(b).fold(true, agree)
        && matches!((blanks(a), blanks(b)), (0, 1..81) | (1..81, 0))
}
