//! What the name of a column, or a key, says that its values are.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Puzzle,
    Solution,
}

/// No name with a role is longer.
const LONGEST_NAME: usize = 40;

impl Role {
    /// A name has a role if its words name one and say nothing else, as `solution_count` does.
    pub(super) fn of(name: &str) -> Option<Self> {
        if name.len() > LONGEST_NAME {
            return None;
        }
        let mut role = None;
        for word in words(name) {
            let mut lower = [0; LONGEST_NAME];
            let lower = &mut lower[..word.len()];
            lower.copy_from_slice(word.as_bytes());
            lower.make_ascii_lowercase();
            match lower.strip_suffix(b"s").unwrap_or(lower) {
                b"solution" | b"solved" | b"answer" => role = Some(Self::Solution),
                // In `solved_puzzle`, the first word counts.
                b"puzzle" | b"quiz" | b"quizze" | b"question" => role = role.or(Some(Self::Puzzle)),
                b"" | b"sudoku" | b"board" | b"grid" | b"cell" | b"string" | b"str" | b"text" => {}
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
