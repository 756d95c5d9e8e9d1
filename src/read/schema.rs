//! How every frame of one file is read. It is settled from a sample, and never changes.

use fearless_simd::dispatch;

use super::{Chunk, Fields, Form, Frame, Options, Record, Remarks, tokens};
use super::{json::Paths, roles::Roles, slots::find_slots, stencil::Stencil, value::blanks};
use crate::board::grid::Cells;
use crate::error::{Error, GridError, Remedy};
use crate::platform::simd::best_level;

pub(crate) struct Schema {
    pub(crate) form: Form,
    /// The names of the columns or keys.
    pub(crate) names: Vec<String>,
    paths: Paths,
    roles: Roles,
    pub(super) stencil: Option<Stencil>,
    /// Two if each puzzle is followed by its solution, in a frame of its own.
    pub(crate) frames_each: usize,
    /// If its boards stand alone, one whose puzzle or solution must not be among them.
    watched: Option<Cells>,
}

impl Schema {
    /// `start` is the text that the sample was framed from.
    pub(super) fn settle(
        form: Form,
        sample: &Chunk,
        start: &[u8],
        options: &Options,
    ) -> Result<Self, Error> {
        let sound = sample.frames.iter().filter(|frame| frame.fault.is_none());
        let texts = Vec::from_iter(sound.map(|frame| tokens::text(sample.text(frame))));
        let (names, paths) = match &form {
            Form::Table(table) => (table.names.clone(), Paths::default()),
            Form::Array { has_pairs: true } => {
                (vec!["puzzle".into(), "solution".into()], Paths::default())
            }
            Form::Blocks | Form::Array { .. } => (vec![String::new()], Paths::default()),
            _ => super::json::learn_paths(&texts),
        };
        let rows = Vec::from_iter(texts.iter().flat_map(|text| split(&form, &paths, text)));
        let slots = match &form {
            Form::Table(table) => table.slots.clone(),
            _ => find_slots(&names, names.len(), &rows),
        };
        let roles = Roles::settle(slots, &rows, options)?;
        let mut schema =
            Self { form, names, paths, roles, stencil: None, frames_each: 1, watched: None };
        let records = Vec::from_iter(sample.frames.iter().map(|frame| {
            let mut record = Record::MISSING;
            let result = schema.read_frame(sample, frame, &mut record, &mut Remarks::default());
            result.map_or(Record::MISSING, |()| record)
        }));
        if schema.roles.are_plain() {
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

    /// Whether each frame has a puzzle and a solution.
    pub(super) fn has_pairs(&self) -> bool {
        self.roles.has_pairs()
    }

    /// The names of the puzzle's field and of the solution's. They are empty if those take turns.
    pub(super) fn role_names(&self) -> [Option<String>; 2] {
        if self.frames_each == 1 { self.roles.names() } else { [Some("".into()), Some("".into())] }
    }

    /// Reads the frames into records, up to any that refuses the whole file. Says how many there are.
    pub(super) fn read(
        &self,
        chunk: &Chunk,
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
        chunk: &Chunk,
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
            return Err(Error::Unreadable { reason, remedy: Some(Remedy::SeparateSolutions) });
        }
        Ok(())
    }

    #[inline(always)]
    fn read_frame(
        &self,
        chunk: &Chunk,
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
        let text = tokens::text(chunk.text(frame));
        match frame.fault.map_or_else(|| split(&self.form, &self.paths, &text), Err) {
            Ok(fields) => self.roles.read(&fields, record, &mut remarks.summary)?,
            Err(fault) => {
                record.board = Err(fault);
                record.solution = self.has_pairs().then_some(Err(fault));
            }
        }
        Ok(())
    }
}

fn split<'a>(form: &Form, paths: &Paths, text: &'a str) -> Result<Fields<'a>, GridError> {
    match form {
        Form::Table(table) => table.split(text),
        Form::Array { has_pairs: true } => Ok(Fields::of([&text[..81], &text[81..]])),
        Form::Blocks | Form::Array { .. } => Ok(Fields::of([text])),
        _ => super::json::split(paths, text),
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
