//! The record of a run, from which its bytes can be checked and rebuilt.

use std::fmt::Display;
use std::time::Instant;

use serde_json::{Map, Value, json};
use sudoku_mill::{Compression, Split};

use super::digest::Digest;

/// Everything that decides the bytes of a run. Each setting is a key, and a flag among the `args`
/// that rebuild the output. Defaults are spelled out, so that the list reads the same to anyone.
pub struct Manifest {
    keys: Map<String, Value>,
    args: Vec<String>,
    started: Instant,
}

/// One file of the output.
pub struct Written {
    pub file: String,
    pub count: u64,
    /// Before any compression, and after it.
    pub content: Digest,
    pub packed: Option<Digest>,
}

impl Manifest {
    /// `command` is `None` for the main job.
    pub fn new(command: Option<&str>, started: Instant) -> Self {
        let keys = Map::from_iter([
            ("version".into(), env!("CARGO_PKG_VERSION").into()),
            ("command".into(), command.into()),
        ]);
        Self { keys, args: command.into_iter().map(String::from).collect(), started }
    }

    fn setting(&mut self, key: &str, value: Value, words: Option<Option<String>>) {
        self.keys.insert(key.into(), value);
        let flag = format!("--{}", key.replace('_', "-"));
        match words {
            // A value that starts with a dash would pass for a flag.
            Some(Some(word)) if word.starts_with('-') => self.args.push(format!("{flag}={word}")),
            Some(word) => self.args.extend([flag].into_iter().chain(word)),
            None => {}
        }
    }

    pub fn number(&mut self, key: &str, number: Option<impl Into<u64>>) {
        let number = number.map(Into::into);
        self.setting(key, number.into(), number.map(|number| Some(number.to_string())));
    }

    /// For a seed too, as many JSON readers round numbers past 2^53.
    pub fn text(&mut self, key: &str, value: Option<impl Display>) {
        let text = value.map(|value| value.to_string());
        self.setting(key, text.clone().into(), text.map(Some));
    }

    /// As its flag takes it, with commas. An empty list is null.
    pub fn list(&mut self, key: &str, items: &[impl Display]) {
        let text = Vec::from_iter(items.iter().map(ToString::to_string)).join(",");
        self.text(key, Some(text).filter(|text| !text.is_empty()));
    }

    pub fn switch(&mut self, key: &str, is_on: bool) {
        self.setting(key, is_on.into(), is_on.then_some(None));
    }

    /// Each input's name as it was typed, and its digest.
    pub fn inputs(&mut self, inputs: Vec<(String, Digest)>) {
        let as_word = |name: &String| {
            if name.starts_with('-') && name != "-" { format!("./{name}") } else { name.clone() }
        };
        self.args.extend(inputs.iter().map(|(name, _)| as_word(name)));
        let entry = |(file, Digest { bytes, sha256 })| json!({"file": file, "bytes": bytes, "sha256": sha256});
        self.keys.insert("inputs".into(), inputs.into_iter().map(entry).collect());
    }

    pub fn finish(
        mut self,
        split: Option<&Split>,
        compression: Option<Compression>,
        written: &[Written],
    ) -> String {
        self.text("split", split);
        let mut keys = self.keys;
        keys.insert("count".into(), written.iter().map(|part| part.count).sum::<u64>().into());
        keys.insert("compression".into(), compression.map(|kind| kind.to_string()).into());
        keys.insert("seconds".into(), (self.started.elapsed().as_micros() as f64 / 1e6).into());
        keys.insert("args".into(), self.args.into());
        if let [only] = written {
            keys.extend(only.digests());
        }
        let Some(split) = split else {
            return format!("{:#}\n", Value::from(keys));
        };
        let entry = |(name, part): (&str, &Written)| {
            let about =
                [("name", json!(name)), ("file", json!(part.file)), ("count", json!(part.count))];
            Value::from_iter(
                about.map(|(key, value)| (key.to_owned(), value)).into_iter().chain(part.digests()),
            )
        };
        keys.insert("parts".into(), split.names().zip(written).map(entry).collect());
        format!("{:#}\n", Value::from(keys))
    }
}

impl Written {
    fn digests(&self) -> Vec<(String, Value)> {
        let keys = |prefix: &str, Digest { bytes, sha256 }: &Digest| {
            [(format!("{prefix}bytes"), json!(bytes)), (format!("{prefix}sha256"), json!(sha256))]
        };
        match &self.packed {
            Some(packed) => [keys("", packed), keys("unpacked_", &self.content)].concat(),
            None => keys("", &self.content).into(),
        }
    }
}
