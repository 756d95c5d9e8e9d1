//! Numbers as people type them and like to read them.

use std::ops::RangeInclusive;
use std::str::FromStr;

use sudoku_mill::internals::SUFFIXES;
pub use sudoku_mill::internals::{parse_count as count, spelled_span};
use sudoku_mill::{Location, MAX_THREADS, Rating};

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A parser of plain whole numbers in a range.
pub fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Clone + std::fmt::Display,
{
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            format!("expected a whole number from {} to {}", range.start(), range.end())
        })
    }
}

/// A parser of `N` or `A-B`, in a range.
pub fn span<T>(
    range: RangeInclusive<T>,
) -> impl Fn(&str) -> Result<RangeInclusive<T>, String> + Clone
where
    T: FromStr + PartialOrd + Clone + std::fmt::Display,
{
    let number = within(range);
    move |text| {
        let is_other_mark =
            |mark| matches!(mark, '.' | '=' | ':' | ',' | '–' | '—' | '~' | ' ' | 't' | 'o');
        let ends = Vec::from_iter(text.split(is_other_mark).filter(|end| !end.is_empty()));
        if let [first, last] = ends[..]
            && is_digits(first)
            && is_digits(last)
            && !text.contains(&format!("{first}.{last}"))
        {
            return Err(format!("a range has a - between its ends: {first}-{last}"));
        }
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let end =
            |text| number(text).map_err(|expected| expected + ", or two with a - between them");
        let span = end(first)?..=end(last)?;
        if span.is_empty() {
            Err(format!("a range starts with its smaller end: {last}-{first}"))
        } else {
            Ok(span)
        }
    }
}

/// A number of clues, or a range. The library says which are possible, however far off they are.
pub fn clues(text: &str) -> Result<RangeInclusive<u8>, String> {
    let clues =
        span(0..=u64::MAX)(text).map_err(|problem| match problem.starts_with("expected") {
            true => "expected a number of clues such as 30, or a range such as 25-35".into(),
            false => problem,
        })?;
    let narrow = |&clues: &u64| u8::try_from(clues).unwrap_or(u8::MAX);
    Ok(narrow(clues.start())..=narrow(clues.end()))
}

/// A full rating, or a range. The library says which can be reached.
pub fn ratings(text: &str) -> Result<RangeInclusive<Rating>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(first), Ok(last)) => {
            Err(format!("a range starts with its smaller end: {last}-{first}"))
        }
        _ => Err("expected a rating such as 3.2, or a range such as 8.5-11.9".into()),
    }
}

pub fn threads(text: &str) -> Result<usize, String> {
    within(1..=MAX_THREADS)(text)
}

/// `1 board` or `2 boards`.
pub fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// `1,000,000`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// The end of a summary, about the lines of text that held no board.
pub fn passed_over(lines: u64, first: Option<&Location>) -> String {
    let remark =
        |first| format!("; ignored {} of other text, the first at {first}", counted(lines, "line"));
    first.map(remark).unwrap_or_default()
}

/// The same about the records whose own solutions are wrong.
pub fn wrong_solutions(count: u64) -> String {
    if count == 0 {
        String::new()
    } else {
        format!("; {} in the input", counted(count, "wrong solution"))
    }
}

/// A rate, roughly: `950`, `12.3k` or `16.5M`.
pub fn rough(number: f64) -> String {
    let scaled = SUFFIXES.map(|(suffix, exponent)| (number / 10_f64.powi(exponent as i32), suffix));
    match scaled.into_iter().rfind(|(scaled, _)| *scaled >= 1.0) {
        Some((scaled, suffix)) => format!("{scaled:.1}{suffix}"),
        None => format!("{number:.0}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_are_rounded_for_reading() {
        assert_eq!([0.0, 950.2, 12_340.0, 16.5e6].map(rough), ["0", "950", "12.3k", "16.5M"]);
    }
}
