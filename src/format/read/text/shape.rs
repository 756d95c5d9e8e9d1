//! What a file's one-line records look like, so that one without its board is not taken for a title.

/// What may stand between the fields of a record.
const SEPARATORS: [char; 4] = [':', '\t', ';', ','];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape {
    /// The commonest separator, and how many there are.
    separator: Option<(char, usize)>,
    /// The letters that the line starts with, as in `Board 7: ...`.
    label: String,
}

impl Shape {
    /// Of a line that has a board.
    pub(super) fn of(text: &str) -> Self {
        let counts =
            SEPARATORS.map(|separator| (separator, text.trim().matches(separator).count()));
        let separator =
            counts.into_iter().max_by_key(|&(_, count)| count).filter(|&(_, count)| count > 0);
        Self { separator, label: label(text).into() }
    }

    /// Of a line that has nothing but digits and so many commas.
    pub(super) fn of_commas(count: usize) -> Self {
        Self { separator: (count > 0).then_some((',', count)), label: String::new() }
    }

    /// Whether a line with no board, after one of this shape, is a record too.
    pub(super) fn fits(&self, text: &str) -> bool {
        let Some((separator, usual)) = self.separator else { return false };
        let count = text.matches(separator).count();
        count > 0 && label(text) == self.label || count >= usual && separator != ':'
    }

    /// The same before the first board, where a line that starts with a word is a title or a header.
    pub(super) fn fits_first(&self, text: &str) -> bool {
        let starts_with_a_number =
            text.trim_start_matches(['"', '#']).starts_with(|first: char| first.is_ascii_digit());
        self.separator.is_some_and(|(separator, usual)| {
            let is_as_wide = separator != ':' && text.matches(separator).count() == usual;
            is_as_wide
                && (starts_with_a_number || usual >= 80 && !text.contains(char::is_alphabetic))
        })
    }
}

/// The letters that a line starts with.
pub(super) fn label(text: &str) -> &str {
    let text = text.trim_start();
    &text[..text.find(|symbol: char| !symbol.is_alphabetic()).unwrap_or(text.len())]
}
