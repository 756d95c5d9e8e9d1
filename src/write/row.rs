//! All that is known about one puzzle when it is written, and the measuring that finds it out.

use std::io::Write;

use super::formats::LineEnd;
use super::steps_json;
use crate::board::grid::Grid;
use crate::puzzle::rate::{self, Rating, hardness};
use crate::puzzle::steps::{Action, Steps};
use crate::puzzle::{Puzzle, full};

/// Something that a column needs, and that not every run has or wants to pay for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    Rating,
    FullRating,
    Hardness,
    Canonical,
    Order,
    Steps,
    /// The record that a copy was made from.
    Original,
    /// The answer beside a record's puzzle.
    Score,
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) id: Option<u64>,
    /// For a copy, the place in the input of the record that it was made from.
    pub(crate) original: Option<u64>,
    pub(crate) puzzle: Option<&'a Puzzle>,
    pub(crate) solution: Option<&'a Grid>,
    pub(crate) solution_count: Option<u64>,
    pub(crate) score: Option<Score>,
    pub(crate) facts: &'a Facts,
}

/// How good one answer is.
#[derive(Clone, Copy)]
pub(crate) struct Score {
    pub(crate) is_correct: bool,
    pub(crate) blanks_right: u8,
}

/// What takes time to find out about a puzzle with one solution, and so is found on a worker.
#[derive(Default)]
pub(crate) struct Facts {
    pub(crate) measures: Measures,
    /// `None` unless a column needs it, so that other runs do not pay for its size.
    pub(super) details: Option<Box<Details>>,
}

/// The facts that all disguises of a puzzle share, and that are therefore found once for all its copies.
#[derive(Clone, Copy, Default)]
pub(crate) struct Measures {
    pub(crate) rating: Option<Rating>,
    pub(crate) full_rating: Option<Rating>,
    pub(crate) hardness: Option<u32>,
}

pub(super) struct Details {
    pub(super) canonical: Option<Puzzle>,
    /// 0 for a clue, and for each blank its turn among those that the steps fill.
    pub(super) order: [u8; 81],
    /// As JSON, or as numbered lines of words.
    pub(super) steps: Vec<u8>,
}

/// Finds the facts that some columns need. In each call, `solution` must be the puzzle's only one.
pub(crate) struct Meter {
    /// A bit for each [`Measure`].
    wanted: u32,
    /// If the steps are wanted in words, how their lines end.
    in_words: Option<LineEnd>,
}

impl Meter {
    pub(super) fn new(wanted: impl Iterator<Item = Measure>, in_words: Option<LineEnd>) -> Self {
        Self { wanted: wanted.fold(0, |bits, measure| bits | 1 << measure as u32), in_words }
    }

    #[inline]
    pub(crate) fn wants(&self, measure: Measure) -> bool {
        self.wanted >> measure as u32 & 1 == 1
    }

    #[inline]
    pub(crate) fn facts(&self, puzzle: &Puzzle, solution: &Grid) -> Facts {
        self.with_details(self.measure(puzzle, solution), puzzle, solution)
    }

    #[inline]
    pub(crate) fn measure(&self, puzzle: &Puzzle, solution: &Grid) -> Measures {
        let rating = self.wants(Measure::Rating).then(|| rate::rate(puzzle));
        let is_solved = rating.is_some_and(|rating| rating < Rating::HIGHEST);
        let hardness = || if is_solved { 0 } else { hardness::of(puzzle, solution) };
        let full_rating = rating
            .filter(|_| self.wants(Measure::FullRating))
            .map(|rating| full::of(puzzle, solution, rating));
        Measures { rating, full_rating, hardness: self.wants(Measure::Hardness).then(hardness) }
    }

    /// Adds the other facts to measures that are known.
    #[inline]
    pub(crate) fn with_details(
        &self,
        measures: Measures,
        puzzle: &Puzzle,
        solution: &Grid,
    ) -> Facts {
        let has_details =
            [Measure::Canonical, Measure::Order, Measure::Steps].map(|it| self.wants(it));
        Facts {
            measures,
            details: has_details.contains(&true).then(|| self.details(puzzle, solution)),
        }
    }

    fn details(&self, puzzle: &Puzzle, solution: &Grid) -> Box<Details> {
        let canonical = self.wants(Measure::Canonical).then(|| puzzle.canonical_with(solution));
        let mut details = Box::new(Details { canonical, order: [0; 81], steps: Vec::new() });
        if self.wants(Measure::Order) || self.wants(Measure::Steps) {
            self.explain(Steps::of(puzzle, solution), &mut details);
        }
        details
    }

    fn explain(&self, steps: Steps, Details { order, steps: text, .. }: &mut Details) {
        let is_json = self.wants(Measure::Steps) && self.in_words.is_none();
        if is_json {
            text.reserve(6 << 10);
            text.push(b'[');
        }
        let mut filled = 0;
        for (number, step) in (1..).zip(steps) {
            if let Action::Place(placed) = step.action {
                filled += 1;
                order[placed.cell()] = filled;
            }
            if let Some(line_end) = self.in_words {
                let _ = write!(text, "{number}. {step}");
                line_end.add(text);
            } else if is_json {
                text.extend((number > 1).then_some(b','));
                steps_json::add_json(&step, text);
            }
        }
        text.extend(is_json.then_some(b']'));
    }
}

impl Facts {
    pub(crate) const NONE: &Self = &Self {
        measures: Measures { rating: None, full_rating: None, hardness: None },
        details: None,
    };
}

impl<'a> Row<'a> {
    /// For a record that could not be read.
    pub(crate) const UNKNOWN: Self = Self {
        id: None,
        original: None,
        puzzle: None,
        solution: None,
        solution_count: None,
        score: None,
        facts: Facts::NONE,
    };

    /// For a puzzle with exactly one solution.
    #[inline]
    pub(crate) fn solved(
        id: u64,
        puzzle: &'a Puzzle,
        solution: &'a Grid,
        facts: &'a Facts,
    ) -> Self {
        let (puzzle, solution) = (Some(puzzle), Some(solution));
        Self { id: Some(id), puzzle, solution, solution_count: Some(1), facts, ..Self::UNKNOWN }
    }
}
