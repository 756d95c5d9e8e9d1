//! What the name of a column or a key says of its values.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Puzzle,
    Solution,
}

impl Role {
    /// A name has a role if its words name one and nothing else, so `solution_count` has none. In a
    /// JSON path the last part that says anything decides, as in `metadata.puzzle.cells`.
    pub(crate) fn of(path: &str) -> Option<Self> {
        for name in path.rsplit('.') {
            let mut role = None;
            for word in words(name).split_whitespace() {
                match word.strip_suffix('s').unwrap_or(word) {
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

/// In small letters, with a space for anything but a letter, and where a capital follows a small letter.
fn words(name: &str) -> String {
    let mut words = String::new();
    for (letter, before) in name.chars().zip([' '].into_iter().chain(name.chars())) {
        words.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        words.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    words
}

/// Whether it is a column that this crate writes, and that holds digits but never a record's boards.
pub(crate) fn is_derived(name: &str) -> bool {
    ["canonical", "order", "steps"].iter().any(|column| column.eq_ignore_ascii_case(name))
}

/// Whether it is what people call a model's answer, such as `prediction` or `model_output`.
pub(crate) fn is_models_answer(name: &str) -> bool {
    const NAMES: [&str; 7] =
        ["prediction", "predicted", "pred", "response", "completion", "output", "generated"];
    words(name)
        .split_whitespace()
        .any(|word| NAMES.contains(&word.strip_suffix('s').unwrap_or(word)))
}

/// A name such as `r2c7` or `cell_15` without its numbers.
pub(crate) fn stem(name: &str) -> String {
    name.replace(|symbol: char| symbol.is_ascii_digit(), "")
}

/// Those numbers.
pub(crate) fn numbers(name: &str) -> Vec<u32> {
    name.split(|symbol: char| !symbol.is_ascii_digit()).flat_map(str::parse).collect()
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
