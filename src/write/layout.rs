//! How puzzles are to be written, as the caller says.

use super::added;
use super::columns::Column;
use super::encoder::{Encoder, Target};
use super::formats::{LineEnd, PuzzleFormat, Shape, Style};
use super::row::{Measure, Meter};
use super::value::Blank;
use crate::error::{Error, invalid};
use crate::read::Chunk;

/// A [`PuzzleFormat`] with its details.
///
/// ```
/// use sudoku_mill::{Blank, Column, Generator, PuzzleFormat, PuzzleGenerator, PuzzleLayout};
///
/// let layout = PuzzleLayout::new(PuzzleFormat::Csv).columns([Column::Id, Column::Clues]);
/// let mut text = Vec::new();
/// let puzzles = PuzzleGenerator::new(Generator::new(1).skip(7).count(2)).clues(30..=30);
/// puzzles.layout(layout.blank(Blank::Zero)).write(&mut text)?;
/// assert_eq!(text, b"id,clues\n7,30\n8,30\n");
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct PuzzleLayout {
    /// `None` for that of the input.
    format: Option<PuzzleFormat>,
    columns: Option<Vec<Column>>,
    is_added: bool,
    blank: Blank,
    has_header: bool,
}

impl PuzzleLayout {
    /// With the usual columns, a header, and `.` for a blank.
    pub fn new(format: PuzzleFormat) -> Self {
        let (format, blank) = (Some(format), Blank::default());
        Self { format, columns: None, is_added: false, blank, has_header: true }
    }

    /// For a [`Solver`](crate::Solver): writes its one input again, with these columns after each
    /// record's own. The input is CSV, TSV, JSON lines, a JSON list of objects or Parquet. Text is
    /// kept byte for byte, in its own encoding. It keeps its packing too, unless
    /// [`Output::compression`](crate::Output::compression) says otherwise.
    ///
    /// ```
    /// use sudoku_mill::{Column, Generator, PuzzleLayout, Solver};
    ///
    /// let puzzle = Generator::new(1).grids()?[0].to_string().replace('5', ".");
    /// let (table, mut output) = (format!("name;quiz\r\nfirst;{puzzle}\r\n"), Vec::new());
    /// let solver = Solver::new().layout(PuzzleLayout::adding([Column::Clues]));
    /// solver.solve([("table", Ok(table.as_bytes()))], &mut output)?;
    /// assert_eq!(output, format!("name;quiz;clues\r\nfirst;{puzzle};72\r\n").as_bytes());
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    pub fn adding(columns: impl IntoIterator<Item = Column>) -> Self {
        Self { format: None, is_added: true, ..Self::new(PuzzleFormat::Csv).columns(columns) }
    }

    /// The format. A layout that is [adding](PuzzleLayout::adding) refuses an input in any other.
    pub fn format(self, format: PuzzleFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// The columns of a table or of JSON, each at most once. The usual ones are the puzzle and the
    /// solution, and for puzzles that were solved the number of solutions too.
    pub fn columns(self, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: Some(columns.into_iter().collect()), ..self }
    }

    /// The character for an empty cell in text.
    pub fn blank(self, blank: Blank) -> Self {
        Self { blank, ..self }
    }

    /// Whether CSV or TSV has its header. No other format has one to leave out.
    pub fn header(self, has_header: bool) -> Self {
        Self { has_header, ..self }
    }

    pub(crate) fn is_added(&self) -> bool {
        self.is_added
    }

    /// Whether the caller named this column, and did not just get it as a usual one.
    pub(crate) fn asks_for(&self, column: Column) -> bool {
        self.columns.iter().flatten().any(|&asked| asked == column)
    }

    /// Checks the settings. To add columns it needs the input's first chunk, or else assumes CSV.
    pub(crate) fn encoder(
        &self,
        subject: Subject,
        crlf: bool,
        first: Option<&Chunk>,
    ) -> Result<Encoder, Error> {
        if self.is_added && (subject != Subject::Solved || crlf || !self.has_header) {
            return Err(
                invalid!("" [add] " is only for solving, and keeps the input's own header and line ends"),
            );
        }
        let format = self.format.filter(|_| !self.is_added).unwrap_or(PuzzleFormat::Csv);
        let definition = format.definition();
        let columns = self.columns.clone().unwrap_or_else(|| format.usual_columns(subject));
        self.check_columns(format, &columns)?;
        let line_end = definition.line_end(crlf)?;
        let meter = meter(&columns, (definition.shape == Shape::Explanation).then_some(line_end));
        if meter.wants(Measure::Original) && subject != Subject::Copied {
            return Err(invalid!("the column source is only for the copies that augment makes"));
        }
        if meter.wants(Measure::Score) && subject != Subject::Solved {
            return Err(invalid!(
                "the columns correct and blanks_right are only for solve, which scores answers"
            ));
        }
        if !self.has_header && !definition.has_header {
            return Err(invalid!("only " [format] " csv or tsv has a header to leave out"));
        }
        let fields = columns.iter().map(|column| column.field()).collect();
        let style = Style { fields, blank: self.blank, line_end, has_header: self.has_header };
        let (format, target) = match first.filter(|_| self.is_added) {
            Some(chunk) => {
                let (own, extender) = added::extender(chunk, self.format, style)?;
                (own, Target::UsersFile(extender))
            }
            None => (format, Target::NewFile((definition.rows)(style)?)),
        };
        Ok(Encoder { format, columns, meter, target })
    }

    fn check_columns(&self, format: PuzzleFormat, columns: &[Column]) -> Result<(), Error> {
        use Column::{Order, Puzzle, Solution};
        match (format.definition().shape, columns) {
            (Shape::Planes, [Puzzle, Solution] | [Puzzle, Solution, Order]) => Ok(()),
            (Shape::Planes, _) => Err(invalid!(
                "" [columns] " with " [format] " {format} can only be puzzle,solution or puzzle,solution,order"
            )),
            (Shape::OneBoard | Shape::Explanation, _) if self.columns.is_some() => {
                Err(invalid!("" [columns] " needs " [format] " csv, tsv, jsonl, json or parquet"))
            }
            _ if columns.is_empty()
                || (0..columns.len()).any(|at| columns[..at].contains(&columns[at])) =>
            {
                Err(invalid!("name at least one column, and none twice"))
            }
            _ => Ok(()),
        }
    }
}

fn meter(columns: &[Column], in_words: Option<LineEnd>) -> Meter {
    Meter::new(columns.iter().flat_map(|column| column.needs()).copied(), in_words)
}

/// Where the puzzles come from, which decides what is usually written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// From boards.
    Dug,
    /// From other puzzles.
    Copied,
    /// From an input, to be solved.
    Solved,
}

impl PuzzleFormat {
    pub(crate) fn usual_columns(self, subject: Subject) -> Vec<Column> {
        use Column::{Puzzle, Solution, SolutionCount, Steps};
        match (self.definition().shape, subject) {
            (Shape::Explanation, _) => vec![Puzzle, Steps, Solution],
            (Shape::OneBoard, Subject::Solved) => vec![Solution],
            (Shape::OneBoard, _) => vec![Puzzle],
            (Shape::Table, Subject::Solved) => vec![Puzzle, Solution, SolutionCount],
            (Shape::Table | Shape::Planes, _) => vec![Puzzle, Solution],
        }
    }
}
