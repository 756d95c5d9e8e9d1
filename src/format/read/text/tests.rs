use super::*;
use crate::Generator;
use crate::testing::TestRng;

/// Every entry, and then how the text ended.
fn read_all(mut text: Text, bytes: &[u8]) -> (Vec<Entry>, Result<(), String>) {
    let (mut input, mut entries) = (Input::new(bytes), Vec::new());
    loop {
        match text.read(&mut input) {
            Ok(Some(entry)) => entries.push(entry),
            end => return (entries, end.map(drop).map_err(|error| error.to_string())),
        }
    }
}

#[test]
fn the_fast_path_gives_what_reading_line_by_line_gives() {
    const DAMAGE: [&[u8]; 12] =
        [b"", b"1", b"2\n", b"0", b"\n", b"\r", b" ", b",", b"#", b"A", b"\nGrid 2\n", b"\n\n"];
    let mut rng = TestRng::new(14);
    for _ in 0..3_000 {
        let mut bytes = Vec::new();
        for _ in 0..=rng.below(2) {
            let format = [Format::Grid, Format::Line, Format::Csv][rng.below(3)];
            let generator = Generator::new(rng.word()).count(1 + rng.below(40) as u64).threads(1);
            generator.format(format).crlf(rng.below(2) == 1).write(&mut bytes).unwrap();
        }
        for _ in 0..rng.below(4) {
            let start = rng.below(bytes.len() + 1);
            let end = bytes.len().min(start + [0, 1, 1, 18, 54][rng.below(5)]);
            bytes.splice(start..end, DAMAGE[rng.below(DAMAGE.len())].iter().copied());
        }
        let (fast, plain) = (read_all(Text::new(), &bytes), read_all(Text::default(), &bytes));
        assert_eq!(fast, plain, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn the_fast_path_takes_every_text_layout() {
    for format in [Format::Grid, Format::Line, Format::Csv] {
        for layout in [false, true].map(|crlf| crate::format::layout::Layout { format, crlf }) {
            let mut text = vec![0; 3 * layout.board_len()];
            layout.encode(&[Grid::SMALLEST; 3], &mut text);
            assert_eq!(FastPath::default().decode(&text), Some((layout, 3)));
        }
    }
}
