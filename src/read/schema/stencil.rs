//! The reader's fastest path. Most files spell all their records alike, so that they differ only in their
//! cells. A *stencil* is the text of one record of the sample, with a zero in place of each cell. Any
//! text that fits it is framed and read as that *model* was.

use fearless_simd::dispatch;

use crate::board::grid::Cells;
use crate::error::GridError;
use crate::platform::simd::best_level;
use crate::read::cells::record::{Place, Reading, Record};
use crate::read::cells::tokens;
use crate::read::cells::value::{digit, room_in};
use crate::read::frames::frame::{Frame, Frames};
use crate::read::frames::input::Input;
use crate::read::frames::{CHUNK_BYTES, Form};

pub(crate) struct Stencil {
    /// The model's text up to the start of the next record, such as `{"puzzle":"000...0"}\n`.
    pattern: Vec<u8>,
    /// The length of the record itself within that, and the number of lines in all of it.
    length: usize,
    lines: u64,
    row_lines: [u8; 9],
    board: Spelling,
    solution: Option<Spelling>,
}

/// Where each of a board's cells is in the text. `stride` is their distance, if that is always the same.
struct Spelling {
    places: Vec<usize>,
    stride: Option<usize>,
}

impl Stencil {
    /// Takes one of the sample's first records for the model. `start` is the text that they came from.
    pub(crate) fn find(
        form: &Form,
        sample: &Frames,
        records: &[Record],
        start: &[u8],
    ) -> Option<Self> {
        records.iter().zip(sample.frames.windows(2)).take(4).find_map(|(model, frames)| {
            let frame = sample.text(&frames[0]);
            if !matches!(form, Form::Table(_) | Form::JsonLines | Form::Blocks) {
                return Self::like(model, frame, 0, form);
            }
            let (first, next) = (frames[0].place.line()?, frames[1].place.line()?);
            let lines = start.split_inclusive(|&byte| byte == b'\n').take(next as usize - 1);
            let text = Vec::from_iter(lines.skip(first as usize - 1)).concat();
            let stencil = Self::like(model, &text, next - first, form)?;
            let is_alone = match form {
                // Only an empty line surely ends a board, and titles must be counted.
                Form::Blocks => {
                    let after = tokens::text(&text[stencil.board.places[80]..]);
                    after.lines().any(tokens::is_empty)
                        && !tokens::text(&text).contains(char::is_alphabetic)
                }
                _ => text[..stencil.length] == *frame,
            };
            (is_alone && text.ends_with(b"\n")).then_some(stencil)
        })
    }

    /// `None` unless every digit and dot of the text is one of the model's cells.
    fn like(model: &Record, text: &[u8], lines: u64, form: &Form) -> Option<Self> {
        let places = Vec::from_iter((0..text.len()).filter(|&place| digit(text[place]) <= 9));
        let find = |reading: Reading| Spelling::find(&reading.ok()?, text, &places, form);
        let (board, solution) = match (places.len(), model.solution) {
            (81, None) => (find(model.board)?, None),
            (162, Some(other)) if other != model.board => (find(model.board)?, Some(find(other)?)),
            _ => return None,
        };
        let pattern = text.iter().copied().map(zeroed).collect();
        let length = text.iter().rposition(|byte| !b"\r\n".contains(byte))? + 1;
        Some(Self { pattern, length, lines, row_lines: model.row_lines, board, solution })
    }

    /// Frames the records at hand, as long as they fit and the chunk has room.
    pub(crate) fn take_frames(&self, input: &mut Input, chunk: &mut Frames) {
        let (Self { pattern, length, lines, row_lines, .. }, offset) = (self, chunk.bytes.len());
        let room = CHUNK_BYTES.saturating_sub(offset).div_ceil(pattern.len());
        let room = room.min(chunk.most_frames.saturating_sub(chunk.frames.len()));
        let texts = input.at_hand().chunks_exact(pattern.len()).take(room);
        let count = dispatch!(best_level(), _ => {
            texts.take_while(#[inline(always)] |text| fits(text, pattern)).count()
        });
        chunk.frames.extend((0..count).map(|index| {
            let start = offset + index * pattern.len();
            let place = Place::Line(input.line + index as u64 * lines);
            Frame { row_lines: *row_lines, fits: true, ..Frame::new(place, start, *length) }
        }));
        chunk.bytes.extend_from_slice(input.take(count * pattern.len(), count as u64 * lines));
    }

    /// Reads a frame's boards, if it fits. Says whether it does.
    #[inline(always)]
    pub(crate) fn read(&self, text: &[u8], is_known_to_fit: bool, record: &mut Record) -> bool {
        if !(is_known_to_fit || text.len() == self.length && fits(text, &self.pattern)) {
            return false;
        }
        self.board.read(text, &mut record.board);
        if let Some(solution) = &self.solution {
            solution.read(text, record.solution.get_or_insert(Err(GridError::Missing)));
        }
        true
    }
}

impl Spelling {
    /// The first 81 of these places, or the second, if they have the board's cells in their order.
    fn find(board: &Cells, text: &[u8], places: &[usize], form: &Form) -> Option<Self> {
        let spells_it = |places: &&[usize]| places.iter().map(|&at| digit(text[at])).eq(*board);
        let places = places.chunks(81).find(spells_it)?.to_vec();
        let is_stride = |&step: &usize| places.windows(2).all(|two| two[1] - two[0] == step);
        let stride = [1, 2].into_iter().find(is_stride);
        // Whether a line with a `#` is a comment, and whether JSON is valid, may depend on the cells.
        let takes_any_cells = match form {
            Form::Table(_) | Form::Blocks | Form::Array { .. } => !text.contains(&b'#'),
            _ => stride == Some(1) && text[..places[0]].ends_with(b"\""),
        };
        takes_any_cells.then_some(Self { places, stride })
    }

    #[inline(always)]
    fn read(&self, text: &[u8], reading: &mut Reading) {
        let (cells, rest) = (room_in(reading), &text[self.places[0]..]);
        match self.stride {
            Some(1) => fill(cells, rest[..81].iter().copied()),
            Some(_) => {
                let pairs = rest[..160].as_chunks().0.iter();
                fill(cells, pairs.map(|&pair| u16::from_le_bytes(pair) as u8));
                cells[80] = digit(rest[160]);
            }
            None => fill(cells, self.places.iter().map(|&place| text[place])),
        }
    }
}

#[inline(always)]
fn fill(cells: &mut [u8], bytes: impl Iterator<Item = u8>) {
    cells.iter_mut().zip(bytes).for_each(|(cell, byte)| *cell = digit(byte));
}

#[inline(always)]
fn zeroed(byte: u8) -> u8 {
    if digit(byte) <= 9 { b'0' } else { byte }
}

/// Compares blocks of a fixed size, so that they become vectors. The last overlaps the one before.
#[inline(always)]
fn fits(text: &[u8], pattern: &[u8]) -> bool {
    let mut differences = [0; 32];
    for block in 0..text.len().div_ceil(32) {
        let start = (32 * block).min(text.len() - 32);
        let (text, pattern) = (&text[start..][..32], &pattern[start..][..32]);
        (0..32).for_each(|at| differences[at] |= zeroed(text[at]) ^ pattern[at]);
    }
    differences == [0; 32]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::chunk::Chunk;
    use crate::read::fields::Choices;
    use crate::read::framer::Framer;
    use crate::read::frames::SAMPLE_FRAMES;
    use crate::testing::TestRng;

    /// A file's start, and each of its records, with `P` for a cell of the puzzle and `S` for one of
    /// the full board.
    fn layouts() -> [(&'static str, String); 11] {
        let (puzzle, board) = ("P".repeat(81), "S".repeat(81));
        let (grid, rule) = ("P P P P P P P P P\n".repeat(9) + "\n", "+-----+-----+-----+\n");
        [
            ("", format!("{puzzle}\n")),
            ("", format!("{puzzle}\n{board}\n\n")),
            ("", format!("{puzzle} {board}\r\n")),
            ("solution;puzzle\n", format!("\"{board}\"; {puzzle}\n")),
            ("", "P,".repeat(80) + "P\n"),
            ("", grid.replace('\n', "\r\n")),
            ("", grid),
            ("", "PPPPPPPPP\n".repeat(9) + "\n"),
            ("", format!("{rule}{}\n", ("|P P P|P P P|P P P|\n".repeat(3) + rule).repeat(3))),
            ("", format!("{{\"puzzle\":\"{puzzle}\",\"solution\":\"{board}\"}}\n")),
            ("[\n", format!("{{\"puzzle\": \"{puzzle}\"}},\n")),
        ]
    }

    fn draw(layout: &str, rng: &mut TestRng) -> String {
        let [puzzle, board] = [30, 81].map(|clues| rng.puzzle(clues, false).to_string());
        let (mut puzzle, mut board) = (puzzle.chars(), board.chars());
        let fill = |mark| match mark {
            'P' => puzzle.next().unwrap(),
            'S' => board.next().unwrap(),
            _ => mark,
        };
        layout.chars().map(fill).collect()
    }

    /// All that is seen of a file, with or without its stencil, once the sample has been read.
    fn read(file: &[u8], has_stencil: bool) -> String {
        let (mut framer, mut chunk) = (Framer::new(file, Choices::default()), Chunk::default());
        framer.fill(&mut chunk, SAMPLE_FRAMES);
        chunk.schema = None;
        let schema = std::sync::Arc::get_mut(framer.schema.as_mut().unwrap()).unwrap();
        assert!(schema.stencil.is_some(), "{}", file[..400].escape_ascii());
        schema.stencil.take_if(|_| !has_stencil);

        let mut records = Vec::new();
        framer.fill(&mut chunk, SAMPLE_FRAMES);
        let remarks = chunk.parse(|record| records.push(*record));
        let is_rewritten = matches!(chunk.schema.as_ref().unwrap().form, Form::Blocks);
        let texts = chunk.frames.iter().filter(|_| !is_rewritten).map(|frame| chunk.text(frame));
        let notes = (chunk.framed.ignored, &chunk.failure, remarks.refusal, remarks.summary.extras);
        format!("{records:?} {:?} {notes:?}", Vec::from_iter(texts))
    }

    #[test]
    fn a_file_reads_the_same_without_its_stencil() {
        let mut rng = TestRng::new(32);
        for (start, layout) in layouts() {
            let sample = String::from_iter((0..SAMPLE_FRAMES).map(|_| draw(&layout, &mut rng)));
            for _ in 0..150 {
                let mut rest =
                    String::from_iter((0..4).map(|_| draw(&layout, &mut rng))).into_bytes();
                let at = rng.below(rest.len());
                rest[at] = b"0123456789./:,\" x#\r\n"[rng.below(20)];
                let file = [start.as_bytes(), sample.as_bytes(), &rest].concat();
                assert_eq!(read(&file, true), read(&file, false), "{}", rest.escape_ascii());
            }
        }
    }
}
