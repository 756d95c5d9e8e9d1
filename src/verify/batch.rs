//! A chunk of one input on its way through a check.

use super::answers::Answer;
use super::bias::Tally;
use super::board_store::ClueCells;
use super::report::Scores;
use crate::board::grid::Grid;
use crate::board::rules;
use crate::convert::solved::{Solved, SolvedRecord};
use crate::error::{Error, GridError};
use crate::fault::Fault;
use crate::parallel::dedup::Position;
use crate::platform::memory;
use crate::puzzle::Puzzle;
use crate::puzzle::solve::Pick;
use crate::read::{self, Chunk, Place, Record, Remarks};

/// The most records in a batch, and the distance between the first positions of two.
pub(super) const BATCH_ENTRIES: usize = 2048;

/// About the most memory that a batch takes on its way through.
pub(super) const BATCH_BYTES: u64 = BATCH_ENTRIES as u64 * 384;

#[derive(Default)]
pub(super) struct Batch {
    pub(super) chunk: Chunk,
    /// Records that were given in memory, in place of the chunk's.
    pub(super) given: Vec<Record>,
    /// If the solutions have an input of their own, the answer to each record, as far as there are any.
    pub(super) answers: Option<Vec<Answer>>,
    pub(super) remarks: Remarks,
    /// The position of the first solved board.
    pub(super) first: Position,
    pub(super) found: Findings,
    pub(super) repeats: Vec<Position>,
    pub(super) tally: Option<Tally>,
    /// For a reference: where it has which of the classes that are being looked for.
    pub(super) hits: Vec<(u32, Place)>,
}

/// What the records of a batch are, each by itself.
#[derive(Default)]
pub(super) struct Findings {
    /// The board or the solution of each sound one, and where it starts.
    pub(super) grids: Vec<Grid>,
    pub(super) starts: Vec<Place>,
    /// Which cells of each are clues. It is empty if the batch has no puzzles.
    pub(super) clues: Vec<ClueCells>,
    /// How many others there are, and the first of their faults, each with its record's start.
    pub(super) invalid: u64,
    pub(super) faults: Vec<(Place, Fault)>,
    /// Of those, the puzzles where a board belongs, and the full boards where a puzzle does.
    pub(super) unchecked_puzzles: u64,
    pub(super) full_boards: u64,
    pub(super) score: Scores,
    /// The first record whose answer has another id.
    pub(super) other_id: Option<Fault>,
}

/// What a board that stands alone must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lone {
    Solved,
    Puzzle,
    /// Either will do, as only its solution is wanted.
    Either,
}

impl Batch {
    /// Reads the records, and judges each by itself.
    pub(super) fn examine(&mut self, lone: Lone, solved: &mut Solved) -> Result<(), Error> {
        let Self { chunk, given, answers, found, .. } = self;
        found.clear();
        memory::reserve(&mut found.grids, chunk.len() + given.len())?;
        let has_solutions = chunk.has_solutions() || answers.is_some();
        if lone == Lone::Solved && !has_solutions {
            given.iter().for_each(|record| found.add_board(record, chunk));
            self.remarks = chunk.parse(|record| found.add_board(record, chunk));
            return Ok(());
        }
        solved.reset(chunk.len() + given.len());
        let mut answer_records = answers.iter().flatten().map(|answer| &answer.record);
        let mut push = |record: &Record| {
            if answers.is_some() {
                let answer = answer_records
                    .next()
                    .map_or(Err(GridError::MissingSolution), Record::last_board);
                solved.push(&Record::new(record.start, record.board, Some(answer)));
            } else if lone == Lone::Either
                && let Some(grid) = evident_solution(record)
            {
                found.add_grid(grid, record.start);
            } else {
                solved.push(record);
            }
        };
        given.iter().for_each(&mut push);
        self.remarks = chunk.parse(push);
        found.other_id =
            answers.as_ref().and_then(|answers| other_id(chunk, &self.remarks, answers));
        solved.solve(2, Pick::Any);
        for (index, record) in solved.iter().enumerate() {
            let Err(error) = found.add_puzzle(&record, lone) else { continue };
            // An answer that is no solved board is at fault in its own input.
            let answer = answers.as_ref().and_then(|answers| answers.get(index));
            match answer.filter(|answer| {
                record.proper().is_ok() && read::solved(answer.record.last_board()).is_err()
            }) {
                Some(answer) => found.add_fault(record.start, || Fault::Invalid {
                    at: answer.locate(answer.record.place_of(error)),
                    start: answer.record.start,
                    error,
                }),
                None => found.add_fault(record.start, || Fault::Invalid {
                    at: chunk.locate(record.start),
                    start: record.start,
                    error,
                }),
            }
        }
        Ok(())
    }
}

fn other_id(chunk: &Chunk, remarks: &Remarks, answers: &[Answer]) -> Option<Fault> {
    remarks.ids.iter().zip(answers).enumerate().find_map(|(index, (id, answer))| {
        let (id, other) = id.as_ref().zip(answer.id.as_ref()).filter(|(id, other)| id != other)?;
        Some(Fault::OtherId {
            puzzle: (chunk.locate(chunk.place_of(index)), id.clone()),
            solution: (answer.locate(answer.record.start), other.clone()),
        })
    })
}

/// A record's full board, if that has all the clues of any puzzle beside it.
fn evident_solution(record: &Record) -> Option<Grid> {
    let (puzzle, cells) = (
        record.board.as_ref().ok()?,
        record.solution.as_ref().unwrap_or(&record.board).as_ref().ok()?,
    );
    let fits = |fits, (&clue, &cell)| fits & ((clue == 0) | (clue == cell));
    (puzzle.iter().zip(cells).fold(true, fits) && rules::is_solved(cells))
        .then(|| Grid::from_solved(*cells))
}

impl Findings {
    fn clear(&mut self) {
        self.grids.clear();
        self.starts.clear();
        self.clues.clear();
        self.faults.clear();
        (self.invalid, self.unchecked_puzzles, self.full_boards) = (0, 0, 0);
        self.score = Scores::default();
    }

    #[inline]
    fn add_grid(&mut self, grid: Grid, start: Place) {
        self.grids.push(grid);
        self.starts.push(start);
    }

    fn add_fault(&mut self, start: Place, fault: impl FnOnce() -> Fault) {
        self.invalid += 1;
        self.faults.extend((self.faults.len() < Fault::KEPT).then(|| (start, fault())));
    }

    #[inline(always)]
    fn add_board(&mut self, record: &Record, chunk: &Chunk) {
        if let Ok(cells) = &record.board
            && rules::is_solved(cells)
        {
            self.add_grid(Grid::from_solved(*cells), record.start);
        } else {
            self.add_faulty_board(record, chunk);
        }
    }

    #[cold]
    fn add_faulty_board(&mut self, record: &Record, chunk: &Chunk) {
        if let Err(error) = read::solved(record.board) {
            self.unchecked_puzzles += u64::from(record.board.is_ok_and(|cells| cells.contains(&0)));
            self.add_fault(record.start, || Fault::Invalid {
                at: chunk.locate(record.place_of(error)),
                start: record.start,
                error,
            });
        }
    }

    #[inline]
    fn add_puzzle(&mut self, record: &SolvedRecord, lone: Lone) -> Result<(), GridError> {
        let is_correct = self.score.add(record);
        let (puzzle, solution) = record.proper()?;
        match (record.answer, lone) {
            (Some(_), _) if !is_correct => record.wrong_answer().map_or(Ok(()), Err)?,
            (None, Lone::Puzzle) if *puzzle == Puzzle::from(*solution) => {
                self.full_boards += 1;
                return Err(GridError::NoBlank);
            }
            (None, Lone::Solved) => _ = Grid::try_from(*puzzle.cells())?,
            _ => {}
        }
        self.clues.push(ClueCells::of(puzzle));
        self.add_grid(*solution, record.start);
        Ok(())
    }
}
