//! Counts as people type them, for flags and for the parts of a split.

/// The most that skip plus count may be.
pub const MAX_BOARDS: u64 = 10_u64.pow(18);

/// Each suffix, and its power of ten.
pub const SUFFIXES: [(char, u32); 4] = [('k', 3), ('M', 6), ('G', 9), ('T', 12)];

/// A number of boards: `1000000`, `1_000_000`, `1,000,000`, `1e6`, `1M` or `0.5M`, read exactly.
pub fn parse_count(text: &str) -> Result<u64, &'static str> {
    const NOT_A_NUMBER: &str = "expected a number such as 1000000, 1_000_000, 1e6, 10k or 1M";
    const TOO_LARGE: &str = "too large: the most is 10^18";
    if text.strip_prefix('-').is_some_and(|rest| parse_count(rest) != Err(NOT_A_NUMBER)) {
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

/// A range as people type it: `25-30`, or `25` if that is all.
pub fn spelled_span<T: std::fmt::Display + PartialEq>(
    span: &std::ops::RangeInclusive<T>,
) -> String {
    let (first, last) = (span.start(), span.end());
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

#[cfg(test)]
mod tests {
    use super::{MAX_BOARDS, parse_count as count};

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
}
