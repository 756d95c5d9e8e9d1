//! The record of a run, from which its bytes can be checked and rebuilt.

use std::time::Duration;

use serde_json::json;
use sudoku_mill::{Generator, Summary};

use super::choice::{Choice, Choices};

/// Everything that decides the bytes of a run.
pub struct Recipe {
    pub seed: u64,
    pub count: u64,
    pub skip: u64,
    pub choices: Choices,
    pub first_digit: Option<u8>,
    pub crlf: bool,
}

impl Recipe {
    pub fn generator(&self) -> Generator {
        let generator = self.choices.generator(self.seed).count(self.count).skip(self.skip);
        generator.first_digit(self.first_digit).crlf(self.crlf)
    }

    /// Defaults are spelled out, so that the list reads the same to anyone.
    fn args(&self) -> Vec<String> {
        let options = [
            ("--count", self.count.to_string()),
            ("--seed", self.seed.to_string()),
            ("--skip", self.skip.to_string()),
            ("--method", self.choices.method.name().into()),
            ("--distinct", self.choices.distinct.name().into()),
            ("--format", self.choices.format.name().into()),
        ];
        let first_digit = self.first_digit.map(|digit| ("--first-digit", digit.to_string()));
        let options = options.into_iter().chain(first_digit);
        let crlf = self.crlf.then(|| "--crlf".into());
        options.flat_map(|(flag, value)| [flag.into(), value]).chain(crlf).collect()
    }
}

pub fn text(recipe: &Recipe, summary: &Summary, sha256: &str, time: Duration) -> String {
    let manifest = json!({
        "version": env!("CARGO_PKG_VERSION"),
        // Many JSON readers round numbers past 2^53.
        "seed": recipe.seed.to_string(),
        "count": recipe.count,
        "skip": recipe.skip,
        "method": recipe.choices.method.name(),
        "distinct": recipe.choices.distinct.name(),
        "first_digit": recipe.first_digit,
        "format": recipe.choices.format.name(),
        "crlf": recipe.crlf,
        "bytes": summary.bytes,
        "sha256": sha256,
        "seconds": time.as_micros() as f64 / 1e6,
        "args": recipe.args(),
    });
    format!("{manifest:#}\n")
}
