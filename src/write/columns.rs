//! Every column, each defined once: its name, its help, its type, what must be measured for it, and
//! its value for a row. What is not known for a row is `None`.

use super::row::{Measure, Row};
use super::value::{Field, Type, Value};
use crate::spelling::{Spelled, spell};

macro_rules! columns {
    ($(
        $(#[$doc:meta])*
        $column:ident {
            name: $name:literal,
            help: $help:literal,
            type: $type:ident,
            needs: [$($measure:ident),*],
            value: |$row:ident| $value:expr,
        }
    )+) => {
        /// One thing that a table or JSON can say about a puzzle. What is not known is empty or null.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Column {
            $($(#[$doc])* $column),+
        }

        spell!(Column { $($column = $name => $help),+ });

        impl Column {
            /// Its name in a header, and its key in JSON.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$column => $name),+ }
            }

            pub(super) fn field(self) -> Field {
                let value_type = match self { $(Self::$column => Type::$type),+ };
                Field { name: self.name(), value_type }
            }

            pub(super) fn needs(self) -> &'static [Measure] {
                match self { $(Self::$column => &[$(Measure::$measure),*]),+ }
            }

            #[inline(always)]
            fn value<'a>(self, row: &Row<'a>) -> Option<Value<'a>> {
                Some(match self {
                    $(Self::$column => {
                        let $row = row;
                        $value
                    })+
                })
            }
        }
    };
}

columns! {
    /// Its place, from 0, in the input, in the seed's sequence, or among the copies.
    Id {
        name: "id",
        help: "From 0: the place in the seed's sequence, the input or the copies",
        type: Integer,
        needs: [],
        value: |row| Value::Integer(row.id?),
    }
    /// Its 81 cells.
    Puzzle {
        name: "puzzle",
        help: "The puzzle's 81 cells",
        type: Board,
        needs: [],
        value: |row| Value::Board(row.puzzle?.cells()),
    }
    /// Its solution, or the smallest of several.
    Solution {
        name: "solution",
        help: "Its solution, or the smallest of several",
        type: Board,
        needs: [],
        value: |row| Value::FullBoard(row.solution?.cells()),
    }
    /// Its number of clues.
    Clues {
        name: "clues",
        help: "Its number of clues",
        type: Integer,
        needs: [],
        value: |row| Value::Integer(row.puzzle?.clues() as u64),
    }
    /// Its number of solutions, up to the limit.
    SolutionCount {
        name: "solution_count",
        help: "Its number of solutions",
        type: Integer,
        needs: [],
        value: |row| Value::Integer(row.solution_count?),
    }
    /// Its [`Rating`](crate::Rating), if it has exactly one solution.
    Rating {
        name: "rating",
        help: "On Sudoku Explainer 1.2.1's scale; 4.5 means 4.5 or more",
        type: Decimal,
        needs: [Rating],
        value: |row| Value::Decimal(row.facts.measures.rating?.tenths()),
    }
    /// That rating's [`Difficulty`](crate::Difficulty).
    Difficulty {
        name: "difficulty",
        help: "easy, medium, hard or expert",
        type: Word,
        needs: [Rating],
        value: |row| Value::Word(row.facts.measures.rating?.difficulty().spelling()),
    }
    /// Its [`Puzzle::hardness`](crate::Puzzle::hardness), if it has exactly one solution.
    Hardness {
        name: "hardness",
        help: "0 below a rating of 4.5, and about 170 for the hardest known",
        type: Integer,
        needs: [Hardness],
        value: |row| Value::Integer(row.facts.measures.hardness?.into()),
    }
    /// For a copy, the place in the input of the record that it was made from, from 0.
    Source {
        name: "source",
        help: "For augment: the place of the copy's original in the input, from 0",
        type: Integer,
        needs: [Original],
        value: |row| Value::Integer(row.original?),
    }
    /// Its [`Puzzle::canonical`](crate::Puzzle::canonical) form, if it has exactly one solution.
    Canonical {
        name: "canonical",
        help: "The same text for all disguises of a puzzle, and for no other",
        type: Board,
        needs: [Canonical],
        value: |row| Value::Board(row.facts.details.as_ref()?.canonical.as_ref()?.cells()),
    }
    /// 81 numbers: 0 for a clue, and 1, 2, 3 and so on for the blanks, as its steps fill them. It is a
    /// list in JSON and Parquet, and has spaces between its numbers in CSV.
    Order {
        name: "order",
        help: "81 numbers: 0 for a clue, then 1, 2, 3 as the steps fill blanks",
        type: List,
        needs: [Order],
        value: |row| Value::List(&row.facts.details.as_ref()?.order),
    }
    /// Its [`Puzzle::steps`](crate::Puzzle::steps), if it has exactly one solution. It is a list of
    /// objects in JSON, and that JSON as text in other formats.
    Steps {
        name: "steps",
        help: "Its steps as JSON: technique, rating, place or remove, because, house",
        type: Json,
        needs: [Steps],
        value: |row| Value::Json(&row.facts.details.as_ref()?.steps),
    }
    /// Its [`Puzzle::full_rating`](crate::Puzzle::full_rating), if it has exactly one solution.
    FullRating {
        name: "full_rating",
        help: "Sudoku Explainer 1.2.1's rating of its canonical form, up to 11.9",
        type: Decimal,
        needs: [Rating, FullRating],
        value: |row| Value::Decimal(row.facts.measures.full_rating?.tenths()),
    }
    /// For a [`Solver`](crate::Solver): whether the record's answer is a solved grid that keeps the clues.
    Correct {
        name: "correct",
        help: "For solve: whether the record's answer is a solved grid that keeps the clues",
        type: Flag,
        needs: [Score],
        value: |row| Value::Flag(row.score?.is_correct),
    }
    /// For a [`Solver`](crate::Solver): how many blanks the record's answer fills rightly.
    BlanksRight {
        name: "blanks_right",
        help: "For solve: how many blanks that answer fills rightly",
        type: Integer,
        needs: [Score],
        value: |row| Value::Integer(row.score?.blanks_right.into()),
    }
}

/// The values of one row, in the order of its columns.
#[derive(Clone)]
pub(crate) struct Values<'a> {
    columns: std::slice::Iter<'a, Column>,
    row: &'a Row<'a>,
}

impl<'a> Values<'a> {
    #[inline]
    pub(super) fn new(columns: &'a [Column], row: &'a Row<'a>) -> Self {
        Self { columns: columns.iter(), row }
    }
}

impl<'a> Iterator for Values<'a> {
    type Item = Option<Value<'a>>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some(self.columns.next()?.value(self.row))
    }
}
