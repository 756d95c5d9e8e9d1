//! Tells the user what was found in the inputs: their faults, and what was read from each.

use sudoku_mill::{Error, Fault, InputSummary, Remedy};

use super::say;
use crate::cli::args::numbers::{counted, grouped};

/// The inputs that get a line of their own, unless they have something to be wary of.
const SHOWN_INPUTS: usize = 5;

/// Shows the faults that a report has kept, and says how many more it counted in records.
pub fn show_faults(faults: &[Fault], in_records: u64) {
    faults.iter().map(message).for_each(say);
    let shown = faults.iter().filter(|fault| fault.location().is_some()).count();
    if let unshown @ 1.. = in_records - shown as u64 {
        say(format_args!("... and {}", counted(unshown, "more fault")));
    }
}

/// A fault in words, with the flag that would settle it.
pub fn message(fault: &Fault) -> String {
    match fault {
        Fault::Repeat { only_solution: true, .. } => {
            format!("{fault} (--shared-solutions allows that)")
        }
        Fault::Empty { .. } => format!("{fault} (--count 0 says that this is meant)"),
        Fault::Unreadable { error, .. } => match advice_on(error) {
            Some(advice) => format!("{fault}; {advice}"),
            None => fault.to_string(),
        },
        _ => fault.to_string(),
    }
}

pub fn advice_on(error: &Error) -> Option<&'static str> {
    match error {
        Error::Unreadable { remedy: Some(Remedy::NameColumns), .. } => {
            Some("say which field is which with --puzzle-column or --solution-column")
        }
        Error::Unreadable { remedy: Some(Remedy::SeparateSolutions), .. } => {
            Some("put the solutions in a file of their own, and check them with verify --solutions")
        }
        _ => None,
    }
}

/// Says what was read from the first inputs. One with boards that were not read is always shown.
pub fn show_summaries(inputs: &[InputSummary], is_quiet: bool) {
    let mut unshown = 0;
    for (number, input) in inputs.iter().enumerate() {
        if number < SHOWN_INPUTS && !is_quiet || input.extras > 0 {
            say(summary(input))
        } else {
            unshown += 1
        }
    }
    if unshown > 0 && !is_quiet {
        say(format_args!("... and {}", counted(unshown, "more file")));
    }
}

fn summary(input: &InputSummary) -> String {
    let plural = if input.records == 1 { "" } else { "s" };
    let mut line = format!("{}: {} record{plural}", input.name, grouped(input.records));
    let roles = [("puzzle", &input.puzzle_field), ("solution", &input.solution_field)];
    let named =
        roles.iter().filter_map(|(role, name)| Some(format!("{role} {:?}", name.as_ref()?)));
    if input.puzzle_field.as_deref() == Some("") {
        line += " (each a puzzle, and then its solution)";
    } else if let named @ [_, ..] = &Vec::from_iter(named)[..] {
        line += &format!(" ({})", named.join(", "));
    }
    if input.answers_in_prose + input.unanswered > 0 {
        let (in_prose, unanswered) =
            (counted(input.answers_in_prose, "answer"), counted(input.unanswered, "record"));
        line += &format!("; {in_prose} found in prose, {unanswered} with none");
    }
    if let [(name, place), others @ ..] = &input.extra_fields[..] {
        line += &format!(
            "; {} not checked, the first {name:?} at {place}",
            counted(input.extras, "extra board")
        );
        line.extend(others.iter().map(|(name, _)| format!(", and {name:?}")));
    }
    line
}
