//! For the mistakes that people make, the command to type instead.

use std::borrow::Cow;
use std::path::Path;

use clap::Command;
use clap::error::{ContextKind, ContextValue};
use sudoku_mill::Puzzle;

use crate::cli::NAME;

const FIRST_STEPS: &str = "\
say how many boards with --count, or give a command. For example:
  sudoku-mill -c 1M             a million boards in sudoku.txt
  sudoku-mill puzzles -c 10k    puzzles and solutions in puzzles.csv
  sudoku-mill verify FILE       check a file of either";

/// What is wrong with these arguments, if more is known than clap's error says.
pub fn on_usage(command: &Command, error: &clap::Error, arguments: &[String]) -> Option<String> {
    let Some((first, rest)) = arguments.split_first() else { return Some(FIRST_STEPS.into()) };
    if first == "rate" {
        let files = if rest.is_empty() { "FILE".into() } else { words(rest) };
        return Some(format!(
            "there is no command 'rate', but solve rates puzzles\n  tip: {NAME} solve {files} --columns puzzle,rating"
        ));
    }
    let Some(ContextValue::String(flag)) = error.get(ContextKind::InvalidArg) else { return None };
    if error.kind() != clap::error::ErrorKind::UnknownArgument
        || command.find_subcommand(first).is_some()
    {
        return None;
    }
    let has_flag = |other: &&Command| {
        other
            .get_arguments()
            .any(|own| own.get_long().is_some() && own.get_long() == flag.strip_prefix("--"))
    };
    let owner = command.get_subcommands().find(has_flag)?.get_name();
    Some(format!(
        "{flag} belongs to the command '{owner}'\n  tip: {NAME} {owner} {}",
        words(arguments)
    ))
}

/// For a file that is not there, and whose name is a board.
pub fn on_file(path: &Path, command: &str) -> Option<String> {
    let name = path.to_str().filter(|name| !path.exists() && name.parse::<Puzzle>().is_ok())?;
    Some(format!(
        "that is a board, not a file, so pipe it in: echo {} | {NAME} {command} -",
        quoted(name)
    ))
}

/// One word for a POSIX shell, whatever it holds.
pub fn quoted(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or_default()
}

fn words(arguments: &[String]) -> String {
    Vec::from_iter(arguments.iter().map(|word| quoted(word))).join(" ")
}
