//! The fields of a record: how they are grouped into [`slots`], what a field's [`name`] says, and what
//! the caller has chosen.

pub(crate) mod name;
pub(crate) mod slots;

use std::fs::File;
use std::sync::Arc;

/// What the caller has said about one input.
#[derive(Default)]
pub(crate) struct Choices {
    pub(crate) puzzle_column: Option<String>,
    pub(crate) solution_column: Option<String>,
    pub(crate) is_reference: bool,
    /// A second handle on its bytes, and what is told of each further stretch that is read through that.
    pub(crate) file: Option<File>,
    pub(crate) on_progress: Option<Arc<dyn Fn(u64) + Send + Sync>>,
    pub(crate) purpose: Purpose,
}

/// What a job needs of the inputs that it reads.
#[derive(Clone, Copy, Default)]
pub(crate) struct Purpose {
    /// Whether their writer may be waiting for results.
    pub(crate) is_interactive: bool,
    /// Whether solutions are judged, so that a model's answers must not be left unread beside them.
    pub(crate) judges_solutions: bool,
    /// Whether each record is the answer to a puzzle in another input.
    pub(crate) is_answers: bool,
    /// Whether to keep each record's `id`.
    pub(crate) keeps_ids: bool,
    /// How many threads may decode Parquet ahead of the job.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    pub(crate) decoders: usize,
}

impl Choices {
    /// The same choices for bytes in memory.
    pub(crate) fn in_memory(&self) -> Self {
        Self {
            puzzle_column: self.puzzle_column.clone(),
            solution_column: self.solution_column.clone(),
            purpose: Purpose { is_interactive: false, ..self.purpose },
            ..Self::default()
        }
    }

    /// `None` unless the source is a file on a disk, and is not packed.
    pub(crate) fn file_length(&self) -> Option<u64> {
        crate::platform::files::length_on_disk(self.file.as_ref()?)
    }
}
