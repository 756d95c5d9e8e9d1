//! What `verify --json` prints.

use serde::Serialize;
use sudoku_mill::{Fault, Location, Report, Stats};

use super::Args;
use super::delivery::Mismatch;
use crate::cli::messages::findings;

#[derive(Serialize)]
pub struct Verdict<'a> {
    ok: bool,
    boards: u64,
    invalid: u64,
    duplicates: u64,
    unreadable: u64,
    ignored: u64,
    extras: u64,
    distinct: String,
    expected_boards: Option<u64>,
    faults: Vec<FaultEntry<'a>>,
    #[serde(flatten)]
    bias: Option<Bias>,
    #[serde(flatten)]
    score: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    leaks: Option<u64>,
}

#[derive(Serialize)]
struct Score {
    solved: u64,
    blanks: u64,
    blanks_right: u64,
    answers_in_prose: u64,
    unanswered: u64,
}

#[derive(Serialize)]
struct FaultEntry<'a> {
    #[serde(flatten)]
    at: Option<Spot<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first: Option<Spot<'a>>,
    kind: &'a str,
    message: String,
}

#[derive(Serialize)]
struct Spot<'a> {
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<u64>,
}

/// Each is null if no board is valid.
#[derive(Serialize)]
struct Bias {
    class_distance: Option<f64>,
    expected_class_distance: Option<f64>,
    rectangles: Option<f64>,
    expected_rectangles: Option<f64>,
    rectangles_standard_error: Option<f64>,
    uniform: Option<bool>,
}

impl<'a> Verdict<'a> {
    pub fn new(args: &Args, report: &'a Report, mismatches: &'a [Mismatch], ok: bool) -> Self {
        let Report { boards, invalid, duplicates, unreadable, ignored, extras, .. } = *report;
        let Report { solved, blanks, blanks_right, answers_in_prose, unanswered, .. } = *report;
        let of_delivery = mismatches.iter().map(|Mismatch { kind, file, message }| FaultEntry {
            at: Some(Spot { file, line: None, index: None }),
            first: None,
            kind,
            message: message.clone(),
        });
        Self {
            ok,
            boards,
            invalid,
            duplicates,
            unreadable,
            ignored,
            extras,
            distinct: args.distinct.unwrap_or_default().to_string(),
            expected_boards: args.count,
            faults: report.faults.iter().map(FaultEntry::new).chain(of_delivery).collect(),
            bias: args.stats.then(|| Bias::new(report.stats)),
            score: report.has_score().then_some(Score {
                solved,
                blanks,
                blanks_right,
                answers_in_prose,
                unanswered,
            }),
            leaks: (!args.against.is_empty()).then_some(report.leaks),
        }
    }
}

impl<'a> FaultEntry<'a> {
    fn new(fault: &'a Fault) -> Self {
        let whole = |file| Some(Spot { file, line: None, index: None });
        let (kind, at, first) = match fault {
            Fault::Repeat { at, first, .. } => {
                ("duplicate", Some(Spot::new(at)), Some(Spot::new(first)))
            }
            Fault::Leak { at, first, .. } => ("leak", Some(Spot::new(at)), Some(Spot::new(first))),
            Fault::Unreadable { name, .. } => ("unreadable", whole(name), None),
            Fault::Empty { name, .. } => ("empty", whole(name), None),
            Fault::Unmatched { solutions, .. } => ("unmatched", whole(&solutions.name), None),
            Fault::OtherId { solution: (at, _), .. } => ("unmatched", Some(Spot::new(at)), None),
            _ => ("invalid", fault.location().map(Spot::new), None),
        };
        Self { at, first, kind, message: findings::message(fault) }
    }
}

impl<'a> Spot<'a> {
    fn new(Location { name, place, .. }: &'a Location) -> Self {
        Self { file: name, line: place.line(), index: place.index() }
    }
}

impl Bias {
    fn new(stats: Option<Stats>) -> Self {
        Self {
            class_distance: stats.map(|stats| stats.class_distance),
            expected_class_distance: stats.map(|stats| stats.expected_class_distance),
            rectangles: stats.map(|stats| stats.rectangles),
            expected_rectangles: stats.map(|stats| stats.expected_rectangles),
            rectangles_standard_error: stats.map(|stats| stats.rectangles_standard_error),
            uniform: stats.and_then(|stats| stats.uniform),
        }
    }
}
