//! The library's options as the values of flags.

use std::fmt::Display;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sudoku_mill::Error;
use sudoku_mill::internals::Spelled;

pub trait Choice: Spelled + Display + FromStr<Err = Error> + Send + Sync {
    fn parser() -> impl TypedValueParser<Value = Self> {
        let values =
            Self::ALL.iter().map(|value| PossibleValue::new(value.spelling()).help(value.help()));
        PossibleValuesParser::new(values).try_map(|name| name.parse())
    }
}

impl<T: Spelled + Display + FromStr<Err = Error> + Send + Sync> Choice for T {}
