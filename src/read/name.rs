//! What the name of a column or a key says of its values.

/// Columns that this crate writes, and that hold digits but are never a record's boards.
const DERIVED_COLUMNS: [&str; 3] = ["canonical", "order", "steps"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Puzzle,
    Solution,
}

impl Role {
    /// A name has a role if its words name one and nothing else, so `solution_count` has none. In a
    /// JSON path the last part that says anything decides, as in `metadata.puzzle.cells`.
    pub(super) fn of(path: &str) -> Option<Self> {
        for name in path.rsplit('.') {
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
            if role.is_some() {
                return role;
            }
        }
        None
    }
}

pub(super) fn is_derived(name: &str) -> bool {
    DERIVED_COLUMNS.iter().any(|column| column.eq_ignore_ascii_case(name))
}

/// A name without its numbers.
pub(super) fn stem(name: &str) -> String {
    name.replace(|symbol: char| symbol.is_ascii_digit(), "")
}

/// The numbers in a name such as `r2c7` or `cell_15`.
pub(super) fn numbers(name: &str) -> Vec<u32> {
    let runs = name.split(|symbol: char| !symbol.is_ascii_digit());
    runs.filter_map(|number| number.parse().ok()).collect()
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
                "solution,SOLUTIONS, Answer ,solvedGrid,puzzle_solution,solved puzzle,solutions.0",
            ),
            (
                Some(Role::Puzzle),
                "puzzle,Quizzes,quiz,questions,sudoku-puzzle,puzzle_string,meta.puzzle.cells",
            ),
            (
                None,
                "solution_count,num_solutions,puzzleId,is_solved,unsolved,board,,lösung,puzzle.id",
            ),
        ] {
            names.split(',').for_each(|name| assert_eq!(Role::of(name), role, "{name}"));
        }
    }
}
