//! Turns files of puzzles into one output, for `solve` and `augment`.

use std::path::PathBuf;

use sudoku_mill::{Error, PuzzleFormat};

use super::Failure;
use super::choice::Choice;
use super::inputs::Inputs;
use super::output::{self, Care, Output, Target};

#[derive(clap::Args)]
pub struct Conversion {
    /// Files of puzzles, or - for stdin
    ///
    /// They may be text, CSV, JSON or .npy, as verify --help describes. A record that has a solution
    /// too gives its puzzle, and any board that stands alone is a puzzle.
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// The file, or - for stdout
    ///
    /// It may be one of the inputs, as it is replaced only when the run is complete. An array starts
    /// with its count, so npy needs a file and not a pipe.
    #[arg(short, long, value_name = "PATH", default_value = "-")]
    output: PathBuf,
}

impl Conversion {
    /// `checked` is the job's verdict on its settings. If the inputs get no bar, the job may show one.
    pub fn run<Report>(
        &self,
        (command, format): (&str, PuzzleFormat),
        checked: Result<(), Error>,
        hides_bar: bool,
        job: impl FnOnce(&Inputs, &mut Output) -> Result<Report, Error>,
    ) -> Result<Report, Failure> {
        let explain = |cause| Failure::running(cause, "ask for fewer threads with -j");
        checked.map_err(explain)?;
        format.warn_unless_fits(&self.output);
        let mut output = Target::find(&self.output)?.open(0, Care::default())?;
        if format == PuzzleFormat::Npy && !output.can_go_back() {
            return Err(Failure::Usage(
                "--format npy starts with its count, which is known only at the end, so it needs a file and not a pipe: use -o FILE".into(),
            ));
        }
        let inputs = Inputs::new(&self.files, hides_bar || output.is_terminal())?;
        inputs.check_apart_from(&output)?;
        let report = job(&inputs, &mut output).map_err(|cause| match cause {
            Error::Io(cause) => Failure::writing(&output, cause),
            Error::Unreadable { .. } => Failure::Run { cause, advice: inputs.tip(command) },
            cause => explain(cause),
        })?;
        output::commit([output]).map(|()| report)
    }
}
