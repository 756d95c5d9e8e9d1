//! Numbers as people type them and like to read them.

use std::ops::RangeInclusive;
use std::str::FromStr;

use sudoku_mill::{Location, MAX_BOARDS, MAX_THREADS};

const SUFFIXES: [(char, u32); 4] = [('k', 3), ('M', 6), ('G', 9), ('T', 12)];

/// A number of boards: `1000000`, `1_000_000`, `1,000,000`, `1e6`, `1M` or `0.5M`, read exactly.
pub fn count(text: &str) -> Result<u64, &'static str> {
    const NOT_A_NUMBER: &str = "expected a number such as 1000000, 1_000_000, 1e6, 10k or 1M";
    const TOO_LARGE: &str = "too large: the most is 10^18";
    if text.strip_prefix('-').is_some_and(|rest| count(rest) != Err(NOT_A_NUMBER)) {
        return Err("it cannot be negative");
    }
    let (mantissa, exponent) = split_exponent(text).ok_or(NOT_A_NUMBER)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    // In much of the world 1.000 is a thousand, so a point is only taken before an exponent.
    let is_ambiguous = exponent == 0 && mantissa.contains('.');
    if !is_grouped(whole) || !is_digits(fraction) {
        return Err(NOT_A_NUMBER);
    }
    let fraction = fraction.trim_end_matches('0');
    let zeros = exponent.checked_sub(fraction.len() as u32).filter(|_| !is_ambiguous);
    let zeros = zeros.ok_or("it must be a whole number")?;
    let digits = whole.replace([',', '_'], "") + fraction;
    let number = digits.parse::<u64>().ok().and_then(|n| n.checked_mul(10_u64.checked_pow(zeros)?));
    number.filter(|&number| number <= MAX_BOARDS).ok_or(TOO_LARGE)
}

fn split_exponent(text: &str) -> Option<(&str, u32)> {
    for (suffix, exponent) in SUFFIXES {
        if let Some(mantissa) = text.strip_suffix(|last: char| last.eq_ignore_ascii_case(&suffix)) {
            return Some((mantissa, exponent));
        }
    }
    match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => Some((mantissa, exponent.parse().ok()?)),
        None => Some((text, 0)),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Commas must mark thousands, so that 1,5 is not taken for 15.
fn is_grouped(text: &str) -> bool {
    match text.split_once(',') {
        Some((first, rest)) => {
            let is_thousand = |group: &str| group.len() == 3 && is_digits(group);
            first.len() <= 3 && is_digits(first) && rest.split(',').all(is_thousand)
        }
        None => text.split('_').all(is_digits),
    }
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

/// As its flag takes it.
pub fn spelled_span(span: &RangeInclusive<u8>) -> String {
    if span.start() == span.end() {
        span.start().to_string()
    } else {
        format!("{}-{}", span.start(), span.end())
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
    fn every_spelling_of_a_count_is_exact() {
        for text in ["1000000", "1_000_000", "1,000,000", "1e6", "1E+6", "1M", "1000k", "0.001G"] {
            assert_eq!(count(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(count("0"), Ok(0));
        assert_eq!(count("2.50K"), Ok(2_500));
        assert_eq!(count("9.99999999999999999e17"), Ok(MAX_BOARDS - 1));
        assert_eq!(count("1e18"), Ok(MAX_BOARDS));
    }

    #[test]
    fn each_kind_of_bad_count_has_its_cause() {
        let cases: [(&str, &[&str]); 4] = [
            (
                "expected a number",
                &["", "abc", "k", "1,5", "1,0000", "1__0", "1e", "1e-3", "1kk", "é", "-"],
            ),
            ("negative", &["-100", "-1M", "-1.5"]),
            ("whole number", &["1.5", "1.000", "1.2345k"]),
            ("too large", &["1000000000000000001", "99999999999999999999999", "1e19", "1e4000"]),
        ];
        for (cause, texts) in cases {
            for text in texts {
                assert!(count(text).unwrap_err().contains(cause), "{text}: {:?}", count(text));
            }
        }
    }

    #[test]
    fn rates_are_rounded_for_reading() {
        assert_eq!([0.0, 950.2, 12_340.0, 16.5e6].map(rough), ["0", "950", "12.3k", "16.5M"]);
    }
}
