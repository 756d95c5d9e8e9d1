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
extras, distinct, expected_boards and faults. A fault has kind, message, file, line or index or \
both, and for a duplicate first.";

pub const ENDING: &str = "\
Examples:
  sudoku-mill verify --count 1M
  sudoku-mill verify --distinct symmetry train.npy test.npy
  sudoku-mill verify --puzzles puzzles.csv
  zcat boards.csv.gz | sudoku-mill verify --json --stats -

What verify, solve and augment read, as the content shows:
- Text: nine lines to a board, bare or with separators, borders and titles; row numbers are a \
fault. Or one line, in one field or in 81, among ids and ratings. # starts a comment.
- CSV: commas, semicolons, tabs or bars, with quotes, and titles above the header.
- JSON and JSON lines: a board at any depth, as a string, nine strings, or a list of 81 or 9 x 9 \
cells. All forms of pandas.
- .npy: (N, 9, 9), (N, 81) or (N, 2, 9, 9), of integers or floats, in either order, and several \
arrays in a row.
Text may have any line ends or a BOM, or be UTF-16. A blank is 0 . _ - * ? x X, -1 or null. \
Compressed files must be unpacked first.

Which board is which:
- A column or key named like solution, solved or answer holds the solution, and one like puzzle, \
quiz or question the puzzle. Of an unnamed pair, the one with blanks is the puzzle. Two fields \
that claim one role must agree.
- Other boards beside named ones are extras: counted, but not checked.
- If any record has a solution, one without is a fault. So is a named solution with no puzzle, \
under --puzzles.

Faults and limits:
- A damaged or cut-off board, two boards on a line, and a record without its board (even a row of \
just commas) are faults, and reading goes on.
- Other text, such as titles, is counted as ignored. A lone number is a title before the first \
board, or if it counts on from the last such title.
- An empty file, or a header alone, has 0 boards. Text with no boards makes a file unreadable. So \
do a quote that swallows rows, a line, field or value over 1 MiB, a CSV row over 16 MiB, JSON \
nested deeper than 128, and over 100,000 JSON records in a row with no board.
- Input is streamed. An array in Fortran order cannot be, so verify holds it, and solve and \
augment put a large one in a temporary file.

Exit codes: 0 all is well, 1 a fault or an unreadable file, 2 bad usage.";
