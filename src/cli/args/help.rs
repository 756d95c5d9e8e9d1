//! Keeps `-h` to one screen of 80 columns. `--help` has the detail, and both come from one text.

use clap::{Arg, ArgAction, Command};

use super::options::headings;

const COLUMNS: usize = 80;

const TEMPLATE: &str =
    "{about-with-newline}{usage-heading} {usage}\n{before-help}{all-args}{after-help}";

/// Takes the headings from a command and all those below it, as `-h` has no room for them.
pub fn without_headings(command: Command) -> Command {
    command.mut_args(|flag| flag.help_heading(None)).mut_subcommands(without_headings)
}

/// For a command and all those below it.
pub fn shorten(command: Command) -> Command {
    let flag = |name, short, action, help| {
        Arg::new(name)
            .long(name)
            .short(short)
            .action(action)
            .help(help)
            .hide_short_help(true)
            .help_heading(headings::RUNNING)
    };
    let ending = short_ending(&command);
    let mut command =
        command.disable_help_flag(true).disable_version_flag(true).mut_args(list_values);
    if command.get_version().is_some() {
        command = command.arg(flag("version", 'V', ArgAction::Version, "Print the version"));
    }
    let command =
        command.arg(flag("help", 'h', ArgAction::Help, "Print help; -h prints a summary"));
    command
        .after_help(ending)
        .help_template(TEMPLATE)
        .max_term_width(COLUMNS)
        .mut_subcommands(shorten)
}

/// The first example, and the flags that are left out.
fn short_ending(command: &Command) -> String {
    let long = command.get_before_long_help().map(ToString::to_string).unwrap_or_default();
    let example = String::from_iter(long.lines().take(2).flat_map(|line| [line, "\n"]));
    let left_out = command
        .get_arguments()
        .filter(|flag| flag.is_hide_short_help_set())
        .filter_map(Arg::get_long);
    let left_out = String::from_iter(left_out.map(|name| format!(" --{name}")));
    format!("{example}More in --help{}{left_out}", if left_out.is_empty() { "." } else { ":" })
}

/// A flag that takes one of some names shows just those in `-h`, and explains them in `--help`.
fn list_values(flag: Arg) -> Arg {
    let values = flag.get_possible_values();
    let has_no_list = flag.is_hide_possible_values_set() || !flag.get_action().takes_values();
    if values.is_empty() || flag.is_positional() || has_no_list {
        return flag;
    }
    let explain = |value: &clap::builder::PossibleValue| {
        format!("\n- {}: {}", value.get_name(), value.get_help().cloned().unwrap_or_default())
    };
    let meaning = flag.get_long_help().or(flag.get_help()).cloned().unwrap_or_default();
    let long = format!("{meaning}\n{}", String::from_iter(values.iter().map(explain)));
    let names = Vec::from_iter(values.iter().map(|value| value.get_name()));
    let (most, last) = names.split_at(names.len() - 1);
    let short = format!("{} or {}", most.join(", "), last[0]);
    let flag = flag.hide_possible_values(true).long_help(long);
    if flag.get_value_delimiter().is_some() { flag } else { flag.help(short) }
}
