//! The names of options, as `Display` and `FromStr` have them.

use std::fmt::Display;
use std::str::FromStr;

use sudoku_mill::{
    Blank, Column, Compression, Difficulty, Distinct, Error, Format, Method, PuzzleFormat, Symmetry,
};

#[track_caller]
fn assert_names<T: Display + FromStr<Err = Error>>(names: &str) {
    for name in names.split(", ") {
        assert_eq!(name.parse::<T>().unwrap().to_string(), name);
    }
    let refusal = "other".parse::<T>().err().unwrap().to_string();
    assert_eq!(refusal, format!("\"other\" is not one of {names}"));
}

#[test]
fn every_option_has_the_name_of_its_flag_and_comes_back_from_it() {
    assert_names::<Method>("backtrack, uniform");
    assert_names::<Distinct>("exact, symmetry");
    assert_names::<Compression>("gzip, zstd");
    assert_names::<Format>("grid, line, pretty, csv, tsv, jsonl, json, parquet, npy");
    assert_names::<PuzzleFormat>("csv, tsv, jsonl, json, parquet, npy, line, grid, pretty, steps");
    assert_names::<Blank>("., 0");
    assert_names::<Symmetry>("none, rotate180, rotate90, mirror, flip");
    assert_names::<Difficulty>("easy, medium, hard, expert");
    assert_names::<Column>(
        "id, puzzle, solution, clues, solution_count, rating, difficulty, hardness, source, \
         canonical, order, steps, full_rating, correct, blanks_right",
    );
}
