//! The names that the library's choices have in flags and in JSON.

use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sudoku_mill::{Distinct, Format, Method};

use super::say;

pub trait Choice: Copy + PartialEq + Send + Sync + 'static {
    /// Each value, its name, and its help.
    const ALL: &[(Self, &str, &str)];

    fn name(self) -> &'static str {
        Self::ALL.iter().find(|(value, ..)| *value == self).expect("every value has a name").1
    }

    /// For a format: warns if the path's extension is the name of another.
    fn warn_unless_fits(self, path: &Path) {
        let extension = path.extension().unwrap_or_default();
        let is_other = |(value, name, _): &&(Self, &str, _)| {
            *value != self && extension.eq_ignore_ascii_case(name)
        };
        if let Some((_, other, _)) = Self::ALL.iter().find(is_other) {
            let (path, format) = (path.display(), self.name());
            say(format_args!(
                "warning: {path} gets the {format} format; for {other}, use --format {other}"
            ));
        }
    }

    fn parser() -> impl TypedValueParser<Value = Self> {
        let names = Self::ALL.iter().map(|&(_, name, help)| PossibleValue::new(name).help(help));
        PossibleValuesParser::new(names).map(|given| {
            Self::ALL.iter().find(|(_, name, _)| *name == given).expect("clap checks the name").0
        })
    }
}

impl Choice for Method {
    const ALL: &[(Self, &str, &str)] = &[
        (Self::Backtrack, "backtrack", "A random search for each board, slightly biased"),
        (Self::Uniform, "uniform", "Exactly uniform, in constant memory, and free to skip"),
    ];
}

impl Choice for Distinct {
    const ALL: &[(Self, &str, &str)] = &[
        (Self::Exact, "exact", "Those with the same 81 cells"),
        (Self::Symmetry, "symmetry", "Also relabelled, transposed, or with rows or columns moved"),
    ];
}

impl Choice for Format {
    const ALL: &[(Self, &str, &str)] = &[
        (Self::Grid, "grid", "Nine lines of nine digits, then an empty line"),
        (Self::Line, "line", "81 digits on a line"),
        (Self::Csv, "csv", "A header, then 81 columns"),
        (Self::Npy, "npy", "A NumPy array of uint8 with shape (N, 9, 9)"),
    ];
}

/// The choices that generating and benchmarking share.
#[derive(clap::Args, Clone, Copy)]
pub struct Choices {
    /// How boards are found
    #[arg(long, default_value = Method::default().name(), value_parser = Method::parser())]
    pub method: Method,
    /// Which boards count as repeats, and are dropped
    #[arg(long, default_value = Distinct::default().name(), value_parser = Distinct::parser())]
    pub distinct: Distinct,
    /// How boards are written; the file's extension never picks it
    #[arg(long, default_value = Format::default().name(), value_parser = Format::parser())]
    pub format: Format,
}

impl Choices {
    pub fn generator(self, seed: u64) -> sudoku_mill::Generator {
        let generator = sudoku_mill::Generator::new(seed);
        generator.method(self.method).distinct(self.distinct).format(self.format)
    }
}
