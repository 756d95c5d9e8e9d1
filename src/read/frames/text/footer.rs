//! Tells the text below a file's last record, such as `Made with an app` or a closing tag, from a
//! record that has lost its board.

use super::rows::RowKind;
use super::table;
use super::table::Table;
use crate::error::Error;
use crate::read::cells::tokens;
use crate::read::fields::name;
use crate::read::frames::input::{Input, LONGEST_LINE};

/// What is known of the lines ahead, so that each is looked at only once.
#[derive(Default)]
pub(super) struct Footer {
    /// A record is known to follow all that lies before this place in the input.
    next_record: u64,
    has_started: bool,
}

impl Footer {
    /// Whether no record is left from the next line on. A footer is at most 1 MiB long.
    pub(super) fn is_next(
        &mut self,
        input: &mut Input,
        table: &Table,
        mut follows_a_gap: bool,
    ) -> Result<bool, Error> {
        let mut start = 0;
        while !self.has_started && input.taken >= self.next_record {
            let Some(span) = input.peek_line(start)? else {
                self.has_started = true;
                break;
            };
            let line = tokens::text(&input.at_hand()[start..span.text]);
            let is_text = match RowKind::of(&line, table) {
                RowKind::Content => is_text(&line, table, follows_a_gap, span.whole > span.text),
                _ => {
                    follows_a_gap = true;
                    true
                }
            };
            start = span.whole;
            if !is_text || start > LONGEST_LINE {
                self.next_record = input.taken + start as u64;
            }
        }
        Ok(self.has_started)
    }
}

/// Whether a line is words for people, and nothing that a record could have become.
fn is_text(line: &str, table: &Table, follows_a_gap: bool, has_line_end: bool) -> bool {
    let tokens = tokens::split(line);
    let is_piece = |token: &&str| tokens::cells_in(token) >= 9 && !tokens::is_date(token);
    let bare = line.trim().trim_matches('"');
    if !tokens.iter().any(|token| tokens::is_word(token))
        || tokens.iter().any(is_piece)
        || tokens::holds_many_cells(line)
        || tokens::is_garbled(line)
        || tokens::means_nothing(bare)
        || table.has_answers && !follows_a_gap
        // A spreadsheet's error, or a record of JSON.
        || line.trim_start_matches(tokens::is_padding).starts_with(['#', '{', '[', '"']) && table.separator.is_none()
    {
        return false;
    }
    let fields = table::split(table.separator, line);
    let is_labelled = table.label.as_ref().is_some_and(|label| *label == name::stem(fields.get(0)));
    if is_labelled || bare.starts_with("</") {
        return !is_labelled;
    }
    let is_table = table.separator.is_some() || table.header.is_some();
    if follows_a_gap && (fields.filled_len() == 1 || table.separator.is_none()) {
        return true;
    }
    let fits = is_table && (fields.len() == table.width || table.width == 1);
    let may_be_cut =
        !has_line_end && !follows_a_gap && table.width > 1 && !table.starts_with_a_board;
    !fits && !may_be_cut
}
