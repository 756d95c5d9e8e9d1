//! The record of a run, from which its bytes can be checked and rebuilt.

use std::time::Duration;

use serde_json::{Value, json};
use sudoku_mill::{Generator, Summary};

use super::choice::Choice;
use super::options::Search;

/// Everything that decides the bytes of a run.
pub struct Recipe {
    pub seed: u64,
    pub count: u64,
    pub skip: u64,
    pub search: Search,
    pub first_digit: Option<u8>,
    pub crlf: bool,
    pub content: Content,
}

/// What is made of the boards, and how it is written.
pub struct Content {
    /// `None` for the main job.
    pub command: Option<&'static str>,
    pub format: &'static str,
    /// The command's own options, by their keys.
    pub options: Vec<(&'static str, Value)>,
}

impl Content {
    pub fn is_binary(&self) -> bool {
        self.format == "npy"
    }
}

impl Recipe {
    pub fn generator(&self) -> Generator {
        let generator = self.search.generator(self.seed).count(self.count).skip(self.skip);
        generator.first_digit(self.first_digit).crlf(self.crlf)
    }

    /// Each option's key, which is its flag with `_` for `-`, and its value.
    fn options(&self) -> impl Iterator<Item = (&str, Value)> {
        let shared = [
            ("count", self.count.into()),
            // Many JSON readers round numbers past 2^53.
            ("seed", self.seed.to_string().into()),
            ("skip", self.skip.into()),
            ("method", self.search.method.name().into()),
            ("distinct", self.search.distinct.name().into()),
            ("format", self.content.format.into()),
            ("first_digit", self.first_digit.into()),
            ("crlf", self.crlf.into()),
        ];
        shared.into_iter().chain(self.content.options.iter().cloned())
    }

    /// Defaults are spelled out, so that the list reads the same to anyone.
    fn args(&self) -> Vec<String> {
        let words = |(key, value): (&str, Value)| {
            let flag = format!("--{}", key.replace('_', "-"));
            match value {
                Value::Null | Value::Bool(false) => vec![],
                Value::Bool(true) => vec![flag],
                Value::String(text) => vec![flag, text],
                number => vec![flag, number.to_string()],
            }
        };
        self.content
            .command
            .map(String::from)
            .into_iter()
            .chain(self.options().flat_map(words))
            .collect()
    }

    pub fn manifest(&self, summary: &Summary, sha256: &str, time: Duration) -> String {
        let mut manifest = json!({ "version": env!("CARGO_PKG_VERSION") });
        let command = self.content.command.map(|command| ("command", command.into()));
        let results = [
            ("bytes", summary.bytes.into()),
            ("sha256", sha256.into()),
            ("seconds", (time.as_micros() as f64 / 1e6).into()),
            ("args", self.args().into()),
        ];
        for (key, value) in command.into_iter().chain(self.options()).chain(results) {
            manifest[key] = value;
        }
        format!("{manifest:#}\n")
    }
}
