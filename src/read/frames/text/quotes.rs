//! Finds where a row of a table ends, when a quoted field may go on over several lines.
//!
//! A stray quote, or two ditto marks, look like such a field, and would swallow the rows below them.
//! So a line within quotes that is a row of its own refuses the file.

use crate::error::Error;
use crate::read::cells::tokens;
use crate::read::cells::value::{Kind, Value};
use crate::read::frames::input::{Input, LONGEST_RECORD, LineSpan};

/// Files that were joined each keep their byte order mark.
pub(super) fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text)
}

/// Brings the next row to hand, and says how many lines it has: more than one if a quoted field goes on.
pub(super) fn peek_row(
    input: &mut Input,
    separator: Option<u8>,
) -> Result<Option<(LineSpan, u64)>, Error> {
    let Some(mut span) = input.peek_line(0)? else { return Ok(None) };
    let (line, first_end, mut start, mut lines) = (input.line, span.text, 0, 1);
    while let Some(separator) = separator
        && ends_in_quotes(separator, without_mark(&input.at_hand()[start..span.text]), lines > 1)
    {
        let Some(next) = input.peek_line(span.whole)? else {
            refuse!("a quote on line {line} is never closed");
        };
        (start, span, lines) = (span.whole, next, lines + 1);
        let text = input.at_hand();
        if span.whole > LONGEST_RECORD {
            refuse!("a quote on line {line} starts a row longer than 16 MiB");
        } else if is_swallowed(separator, &text[..first_end], &text[start..span.text]) {
            refuse!("a quote on line {line} swallows the rows below it");
        }
    }
    Ok(Some((span, lines)))
}

/// Whether a quoted field is open after this line of a row, given whether one was before it.
fn ends_in_quotes(separator: u8, line: &[u8], mut is_open: bool) -> bool {
    let mut closed_at = None;
    for quote in memchr::memchr_iter(b'"', line) {
        // A quote opens a field at its start, or as the second of a doubled quote.
        let may_open = quote == 0 || line[quote - 1] == separator || closed_at == Some(quote);
        (is_open, closed_at) = (!is_open && may_open, is_open.then_some(quote + 1));
    }
    is_open
}

/// Whether a line that starts within quotes is a row of its own, like the `first` line of its row.
fn is_swallowed(separator: u8, first: &[u8], line: &[u8]) -> bool {
    let has_quote = line.contains(&b'"');
    if !has_quote && (line.len() < tokens::LONG_RUN || !line.contains(&separator)) {
        return false;
    }
    let (separator, line) = (char::from(separator), tokens::text(line));
    // A quote that should close the field opens another.
    if has_quote
        && let Some((_, after)) = line.replace("\"\"", "").split_once('"')
        && !after.is_empty()
        && !after.starts_with(separator)
    {
        return true;
    }
    if line.bytes().filter(|&byte| tokens::is_cell(byte.into())).count() < tokens::LONG_RUN {
        return false;
    }
    let first = tokens::text(first);
    let [above, below] = [&first, &line].map(|text| Vec::from_iter(text.split(separator)));
    let is_as_wide = above.len() == below.len();
    if !tokens::holds_many_cells(&first) {
        let is_packed = |field: &&str| tokens::is_long(field) && tokens::split(field).len() == 1;
        return !has_quote && below.iter().any(is_packed);
    }
    // A model's answer may repeat its puzzle, or give the solution, at the start of a line.
    let are_alike = |(above, below): (&&str, &&str)| {
        let [above, below] = [above, below].map(|field| Value::of(field.trim_matches('"')));
        let is_damaged = above.kind == Kind::Damaged || below.kind == Kind::Damaged;
        above.has_cells()
            && below.has_cells()
            && (above.kind == below.kind || is_damaged && is_as_wide)
            && (above.reading != below.reading || is_as_wide)
    };
    let is_spread = is_as_wide && above.len() >= 9 && tokens::holds_many_cells(&line);
    is_spread || above.len() > 1 && below.len() > 1 && above.iter().zip(&below).any(are_alike)
}
