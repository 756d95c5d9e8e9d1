//! Brings the entries of a Parquet file's metadata up to date with new columns.
//!
//! Loaders keep there what Parquet cannot say, such as durations, categories, the index and the names
//! of labels. Those entries list every column, so each must gain the new ones. Their JSON is changed as
//! text, as the order of its keys matters to some loaders.

use base64::prelude::{BASE64_STANDARD, Engine};
use polars_arrow_format::ipc::planus::{Builder, ReadAsRoot};
use polars_arrow_format::ipc::{self as arrow, MessageHeader};

use crate::read;
use crate::write::value::{Field, Type};

/// What starts a message of Arrow, before its length.
const CONTINUATION: [u8; 4] = [0xFF; 4];

/// Leaves an entry that lists no columns as it is. The error says why one cannot be kept.
pub(super) fn update(key: &str, value: &mut Option<String>, new: &[Field]) -> Result<(), String> {
    let Some(text) = value else { return Ok(()) };
    let updated = match key {
        "ARROW:schema" => arrow_schema(text, new)?,
        "pandas" => pandas(text, new)?,
        "huggingface" => {
            Some(append(text, &["info", "features"], new, feature).unwrap_or(text.clone()))
        }
        "org.apache.spark.sql.parquet.row.metadata" => append(text, &["fields"], new, spark_field),
        _ => return Ok(()),
    };
    *text = updated.ok_or(format!("its entry {key:?} cannot be read"))?;
    Ok(())
}

fn arrow_schema(text: &str, new: &[Field]) -> Result<Option<String>, String> {
    let decode = || {
        let bytes = BASE64_STANDARD.decode(text).ok()?;
        let message = bytes.strip_prefix(&CONTINUATION).unwrap_or(&bytes).get(4..)?;
        arrow::Message::try_from(arrow::MessageRef::read_as_root(message).ok()?).ok()
    };
    let Some(mut message) = decode() else { return Ok(None) };
    let Some(MessageHeader::Schema(schema)) = &mut message.header else { return Ok(None) };
    let fields = new.iter().map(|field| arrow_field(field.name, arrow_type(field.value_type)));
    schema.fields.get_or_insert_default().extend(fields);
    // The schema has its own copy of the other entries.
    for entry in schema.custom_metadata.iter_mut().flatten() {
        if let Some(key) = entry.key.as_deref().filter(|&key| key != "ARROW:schema") {
            update(key, &mut entry.value, new)?;
        }
    }
    let mut bytes = Builder::new().finish(&message, None).to_vec();
    bytes.resize(bytes.len().next_multiple_of(8), 0);
    let length = (bytes.len() as u32).to_le_bytes();
    Ok(Some(BASE64_STANDARD.encode([&CONTINUATION, &length, &bytes[..]].concat())))
}

fn arrow_integer(bit_width: i32) -> arrow::Type {
    arrow::Type::Int(Box::new(arrow::Int { bit_width, is_signed: true }))
}

fn arrow_type(value_type: Type) -> arrow::Type {
    match value_type {
        Type::Board | Type::Word | Type::Json => arrow::Type::Utf8(Box::default()),
        Type::Integer => arrow_integer(64),
        Type::Flag => arrow::Type::Bool(Box::default()),
        Type::Decimal => arrow::Type::FloatingPoint(Box::new(arrow::FloatingPoint {
            precision: arrow::Precision::Double,
        })),
        Type::List => arrow::Type::List(Box::default()),
    }
}

fn arrow_field(name: &str, value_type: arrow::Type) -> arrow::Field {
    let element = matches!(value_type, arrow::Type::List(_))
        .then(|| arrow_field("element", arrow_integer(32)));
    arrow::Field {
        name: Some(name.into()),
        nullable: true,
        type_: Some(value_type),
        dictionary: None,
        children: Some(element.into_iter().collect()),
        custom_metadata: None,
    }
}

/// The names of a type in pandas, NumPy, Hugging Face's `datasets` and Spark. For a list, the last two
/// name its elements.
fn type_names(value_type: Type) -> [&'static str; 4] {
    match value_type {
        Type::Board | Type::Word | Type::Json => ["unicode", "object", "string", "string"],
        Type::Integer => ["int64", "int64", "int64", "long"],
        Type::Flag => ["bool", "bool", "bool", "boolean"],
        Type::Decimal => ["float64", "float64", "float64", "double"],
        Type::List => ["list[int32]", "object", "int32", "integer"],
    }
}

fn pandas(text: &str, new: &[Field]) -> Result<Option<String>, String> {
    let mut levels = Vec::new();
    let _ = read::each_member(find(text, &["column_indexes"]).unwrap_or("[]"), |level| {
        levels.push(level.value)
    });
    let text = match levels[..] {
        [_, _, ..] => return Err("pandas has its columns' names in several levels".into()),
        // pandas notes when all names are numbers, as for 81 cells. With a new column they no longer are.
        [level] if find(level, &["pandas_type"]) != Some("\"unicode\"") => {
            let name = find(level, &["name"]).unwrap_or("null");
            let types = r#""pandas_type": "unicode", "numpy_type": "object", "metadata": null"#;
            replace(text, level, &format!(r#"{{"name": {name}, "field_name": {name}, {types}}}"#))
        }
        _ => text.into(),
    };
    Ok(append(&text, &["columns"], new, |&Field { name, value_type }| {
        let [pandas, numpy, ..] = type_names(value_type);
        let types =
            format!(r#""pandas_type": "{pandas}", "numpy_type": "{numpy}", "metadata": null"#);
        format!(r#"{{"name": "{name}", "field_name": "{name}", {types}}}"#)
    }))
}

fn feature(&Field { name, value_type }: &Field) -> String {
    let [_, _, dtype, _] = type_names(value_type);
    let value = format!(r#"{{"dtype": "{dtype}", "_type": "Value"}}"#);
    match value_type {
        Type::List => format!(r#""{name}": {{"feature": {value}, "_type": "Sequence"}}"#),
        _ => format!(r#""{name}": {value}"#),
    }
}

fn spark_field(&Field { name, value_type }: &Field) -> String {
    let [.., spark] = type_names(value_type);
    let spark = match value_type {
        Type::List => format!(r#"{{"type":"array","elementType":"{spark}","containsNull":true}}"#),
        _ => format!("{spark:?}"),
    };
    format!(r#"{{"name":"{name}","type":{spark},"nullable":true,"metadata":{{}}}}"#)
}

/// The part of some JSON that lies below these keys.
fn find<'a>(json: &'a str, keys: &[&str]) -> Option<&'a str> {
    keys.iter().try_fold(json.trim(), |object, key| {
        let mut found = None;
        read::each_member(object, |member| {
            found = found.or((member.name() == *key).then_some(member.value))
        })
        .ok()?;
        found
    })
}

/// Adds a member for each new field to the list or the map that lies below these keys.
fn append(
    json: &str,
    keys: &[&str],
    new: &[Field],
    member: impl Fn(&Field) -> String,
) -> Option<String> {
    let container = find(json, keys).filter(|value| value.starts_with(['[', '{']))?;
    let (members, close) = container.split_at(container.len() - 1);
    let comma = if members.trim_end().len() == 1 { "" } else { ", " };
    let new = Vec::from_iter(new.iter().map(member)).join(", ");
    Some(replace(json, container, &format!("{members}{comma}{new}{close}")))
}

/// `part` is a slice of `text`.
fn replace(text: &str, part: &str, with: &str) -> String {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    [&text[..start], with, &text[start + part.len()..]].concat()
}
