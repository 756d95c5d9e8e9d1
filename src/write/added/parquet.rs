//! Adds columns to a Parquet file, whose own are copied without being decoded.

use super::{Extender, check_name, metadata};
use crate::error::{Error, invalid};
use crate::read::{Chunk, ParquetFile};
use crate::write::columns::Values;
use crate::write::formats::parquet::file::{Original, Table};
use crate::write::formats::{Envelope, RowFormat, Rows, Style};

pub(super) fn extender(file: &ParquetFile, style: Style) -> Result<Table, Error> {
    let about = file.metadata().file_metadata();
    about.schema().get_fields().iter().try_for_each(|own| check_name(own.name(), &style))?;
    let mut entries = about.key_value_metadata().cloned().unwrap_or_default();
    for entry in &mut entries {
        metadata::update(&entry.key, &mut entry.value, &style.fields)
            .map_err(|problem| invalid!("" [add] " cannot keep the input's metadata: {problem}"))?;
    }
    Table::new(style, Some(Original { file: file.clone(), entries }))
}

impl Extender for Table {
    fn envelope(&self) -> Envelope {
        RowFormat::envelope(self)
    }

    fn add(&self, _: &Chunk, _: usize, values: Values, rows: &mut Rows) -> Result<(), Error> {
        RowFormat::add(self, values, rows);
        Ok(())
    }

    fn end_chunk(&self, _: &Chunk, _: &mut Rows) {}
}
