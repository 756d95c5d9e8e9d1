//! The name of a column or a key, and what it says of its values.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Puzzle,
    Solution,
}

/// It is held in place, as every field carries one. A longer name is cut short.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Name {
    pub(super) role: Option<Role>,
    length: u8,
    bytes: [u8; 30],
}

impl Name {
    pub(super) fn of(text: &str) -> Self {
        let mut name = Self { role: Role::of(text), ..Self::default() };
        let kept = &text.as_bytes()[..text.len().min(name.bytes.len())];
        name.bytes[..kept.len()].copy_from_slice(kept);
        Self { length: kept.len() as u8, ..name }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub(super) fn text(&self) -> &str {
        self.bytes[..self.length.into()].utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }
}

/// A name without its numbers.
pub(super) fn stem(name: &str) -> String {
    name.replace(|symbol: char| symbol.is_ascii_digit(), "")
}

/// Each column by itself, except that 81 in a row with one stem hold a board together. Those come
/// in the order of their numbers, as in `r2c7` or `cell_15`.
pub(super) fn group_columns(names: &[&str]) -> Vec<Vec<usize>> {
    let numbers = |&column: &usize| {
        let digits = names[column].split(|symbol: char| !symbol.is_ascii_digit());
        Vec::from_iter(digits.filter_map(|number| number.parse::<u32>().ok()))
    };
    let columns = Vec::from_iter(0..names.len());
    let are_alike = |&a: &usize, &b: &usize| {
        !names[a].is_empty() && !names[b].is_empty() && stem(names[a]) == stem(names[b])
    };
    let runs = columns.chunk_by(are_alike);
    let groups = runs.flat_map(|run| run.chunks(if run.len() % 81 == 0 { 81 } else { 1 }));
    let mut groups = Vec::from_iter(groups.map(Vec::from));
    groups.iter_mut().for_each(|group| group.sort_by_cached_key(numbers));
    groups
}

impl Role {
    pub(super) fn other(self) -> Self {
        if self == Self::Puzzle { Self::Solution } else { Self::Puzzle }
    }

    /// A name has a role if its words name one and say nothing else, as `solution_count` does.
    fn of(name: &str) -> Option<Self> {
        let mut role = None;
        for word in words(name).map(str::to_ascii_lowercase) {
            match word.strip_suffix('s').unwrap_or(&word) {
                "solution" | "solved" | "answer" => role = Some(Self::Solution),
                // In `solved_puzzle`, the first word counts.
                "puzzle" | "quiz" | "quizze" | "question" => role = role.or(Some(Self::Puzzle)),
                "" | "sudoku" | "board" | "grid" | "cell" | "string" | "str" | "text" => {}
                _ => return None,
            }
        }
        role
    }
}

/// Splits at anything but a letter, and where a capital follows a small letter.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|symbol: char| !symbol.is_alphabetic()).flat_map(|run| {
        let is_break = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        let (first, second) =
            run.split_at(run.as_bytes().windows(2).position(is_break).map_or(0, |at| at + 1));
        [first, second]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_plurals_and_words_for_a_board_do_not_matter() {
        for (role, names) in [
            (
                Some(Role::Solution),
                "solution,SOLUTIONS, Answer ,solvedGrid,puzzle_solution,solved puzzle",
            ),
            (Some(Role::Puzzle), "puzzle,Quizzes,quiz,questions,sudoku-puzzle,puzzle_string"),
            (None, "solution_count,num_solutions,puzzleId,is_solved,unsolved,board,,lösung"),
        ] {
            names.split(',').for_each(|name| assert_eq!(Role::of(name), role, "{name}"));
        }
    }
}
