//! The long texts of `verify --help`.

pub const STATS: &str = "\
Measure the bias too; it never changes the exit code

- class_distance: The digits in a band's columns put it in one of 44 classes. This is the total \
variation distance from their exact shares, for the worst of the three bands and three stacks.
- rectangles: The mean number of sets of four cells, in two rows, two columns and two boxes, that \
hold just two digits. Over all grids it is 11.579.
- uniform: Whether a chi-square test of each band's and stack's classes, and a z-test of the \
rectangles, all pass at p = 1e-6. It is null below 1,000 boards.

The JSON gains these keys, and expected_class_distance, expected_rectangles and \
rectangles_standard_error.";

pub const JSON: &str = "\
Print the result as one JSON object

Its keys are ok, boards (valid or not), invalid, duplicates, unreadable (files), ignored (lines), \
extras, distinct, expected_boards and faults. A score adds solved, blanks, blanks_right, \
answers_in_prose and unanswered, and --against adds leaks. A fault has kind, message, file, line or index or both, and \
for a duplicate or a leak first.";

pub const EXAMPLES: &str = "\
Examples:
  sudoku-mill verify sudoku.txt --count 1M
  sudoku-mill verify --puzzles puzzles.txt
  sudoku-mill verify test.parquet --against train.parquet
  sudoku-mill verify data/*.parquet --manifest data/manifest.json
  sudoku-mill verify predictions.csv --solution-column prediction";

pub const NOTES: &str = "\
What verify, solve and augment read, whatever the file's name:
  form      a record is
  lines     a line: 81 cells, packed or spread, among ids and ratings
  blocks    nine lines, bare or with separators, borders and titles
  table     a row of CSV, with commas, semicolons, tabs or bars
  JSON      a line, or a member of a list or a map; all forms of pandas
  .npy      a row of (N, 9, 9), (N, 81) or (N, 2, 9, 9), of any numbers
  Parquet   a row, with strings, lists or 81 columns; not from a pipe
A folder stands for its .parquet files and those below it, in order, but for names that start with . \
or _. Any file may be packed by gzip or zstd. Text may have any line ends, or be UTF-16 with its mark. A blank \
is 0 . _ - * ? x X, or as a field of its own + -1 NA NaN or null. Empty fields are blanks in a \
board that has no other kind.

1. The start of a file settles its form. After that each record fits, or is one fault in its place. \
Titles may stand above the records or between all of them, and a footer below. # starts a comment, \
unless the line fits the table and has a board in its place.
2. The flags say which fields are the puzzle and the solution. Else names do, such as puzzle, quiz, \
question, solution, solved or answer. Else the one with blanks is the puzzle.
3. If each puzzle is followed by a full board, each two are one record.
4. Doubt refuses the file: two fields with one role that differ, or an unread field that may be a \
lone puzzle's solution. So does, for verify, a board in a field such as prediction, response or output \
beside the solution. Other fields with boards are named, and not checked.
5. In the field of --solution-column, and in --solutions, text that is not simply a board is searched \
for full boards, and the last is the answer. It is correct if it is solved and keeps the clues. If \
--solutions has another number of records, or other ids, there is no score.
6. Limits: 1 MiB for a line, 16 MiB for a quoted row or a record of a JSON list, 16,384 fields in a \
row, and 200 levels of nesting. In a JSON record, all that lies below 16 levels, or below a path of \
over 128 bytes, is one field. A document that is no list is held in memory, up to 1 GiB. An array in \
Fortran order needs a temporary file. A zstd window may have 1 GiB. In Parquet, a page may have 256 MiB \
and 33,554,432 values, a value 16 MiB, and a list 65,536 values.";
