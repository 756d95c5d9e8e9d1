//! What a check found.

use super::bias::Stats;
use crate::convert::solved::SolvedRecord;
use crate::fault::Fault;
use crate::read::{InputSummary, Location, Summaries};

/// What a [`Verifier`](crate::Verifier) found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The records, valid or not, except those of references.
    pub boards: u64,
    /// The records that are incomplete or break a rule.
    pub invalid: u64,
    /// The valid boards that repeat an earlier one.
    pub duplicates: u64,
    /// The valid records whose solution a [reference](crate::Source::reference) has.
    pub leaks: u64,
    /// The records that should have an answer to their puzzle.
    pub answers: u64,
    /// How many of those answers are a solved grid that keeps the clues. This and the next two are the
    /// score, and are all 0 unless it [has one](Report::has_score).
    pub solved: u64,
    /// The blank cells in those of their puzzles that have any solution.
    pub blanks: u64,
    /// How many of those the answers fill rightly. An answer that cannot be read fills none, and nor does
    /// a wrong answer to a puzzle with several solutions.
    pub blanks_right: u64,
    /// The answers that were found in prose.
    pub answers_in_prose: u64,
    /// The records with no board at all where an answer belongs.
    pub unanswered: u64,
    /// The inputs that could not be read to their end.
    pub unreadable: u64,
    /// The lines of text that were passed over, such as titles. They are no fault.
    pub ignored: u64,
    /// Where the first one is.
    pub first_ignored: Option<Location>,
    /// The puzzles that stood alone where solved boards belong. They are among the invalid.
    pub unchecked_puzzles: u64,
    /// The boards that were neither a puzzle nor a solution, and were not checked. They are no fault.
    pub extras: u64,
    /// What was read from each input.
    pub inputs: Vec<InputSummary>,
    /// In a check of puzzles, the names of the inputs that held only full boards.
    pub without_puzzles: Vec<String>,
    /// The first 20 faults in records, and every fault of a whole input, in the order of the input.
    pub faults: Vec<Fault>,
    /// The bias of the valid boards, if it was asked for and there are any.
    pub stats: Option<Stats>,
}

impl Report {
    /// Whether there is no fault. Bias is not one.
    pub fn is_ok(&self) -> bool {
        self.faults.is_empty()
    }

    /// Whether there were answers, and puzzles to score them by. There is no score if an input could not
    /// be read to its end, or if the answers in an input of their own do not line up with the puzzles.
    pub fn has_score(&self) -> bool {
        self.blanks > 0
    }

    /// Adds what was read from some more inputs, and drops a score that they show to be wrong.
    pub(super) fn add_inputs(&mut self, summaries: Summaries) {
        let (ignored, first_ignored) = summaries.ignored();
        self.ignored += ignored;
        self.first_ignored = self.first_ignored.take().or(first_ignored);
        for input in summaries.finished {
            self.extras += input.extras;
            self.answers_in_prose += input.answers_in_prose;
            self.unanswered += input.unanswered;
            self.inputs.push(input);
        }
        let is_out_of_step =
            |fault: &Fault| matches!(fault, Fault::Unmatched { .. } | Fault::OtherId { .. });
        if self.unreadable > 0 || self.blanks == 0 || self.faults.iter().any(is_out_of_step) {
            (self.solved, self.blanks, self.blanks_right) = (0, 0, 0);
        }
    }
}

/// The sum of some records' scores. The fields are those of a [`Report`].
#[derive(Clone, Copy, Default)]
pub(super) struct Scores {
    pub(super) answers: u64,
    pub(super) solved: u64,
    pub(super) blanks: u64,
    pub(super) blanks_right: u64,
}

impl Scores {
    /// Says whether the record has a correct answer.
    #[inline]
    pub(super) fn add(&mut self, record: &SolvedRecord) -> bool {
        self.answers += u64::from(record.answer.is_some());
        let Some((score, (puzzle, found))) = record.score().zip(record.puzzle.ok()) else {
            return false;
        };
        self.solved += u64::from(score.is_correct);
        self.blanks_right += u64::from(score.blanks_right);
        self.blanks += match (score.is_correct, found.count) {
            (true, _) => score.blanks_right.into(),
            (false, 0) => 0,
            (false, _) => 81 - puzzle.clues() as u64,
        };
        score.is_correct
    }

    pub(super) fn merge(&mut self, more: Self) {
        self.answers += more.answers;
        self.solved += more.solved;
        self.blanks += more.blanks;
        self.blanks_right += more.blanks_right;
    }
}
