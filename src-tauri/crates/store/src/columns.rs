//! Columns that hold serde types.

use errand_agent::Part;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Error, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A value stored as JSON.
pub(crate) struct Json<T>(pub(crate) T);

/// A message's part. One that this version can't read is kept as it came.
pub(crate) struct StoredPart<T = Part>(pub(crate) T);

/// A plain enum stored as its name.
pub(crate) struct Word<T>(pub(crate) T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        to_json(&self.0)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

impl<T: Serialize> ToSql for Word<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let name = serde_json::to_value(&self.0).and_then(serde_json::from_value::<String>);
        name.map(Into::into).map_err(|error| Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Word<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_value(Value::from(value.as_str()?)).map(Self).map_err(FromSqlError::other)
    }
}

impl ToSql for StoredPart<&Part> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        match self.0 {
            Part::Unknown { data } => to_json(data),
            part => to_json(part),
        }
    }
}

impl FromSql for StoredPart {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let known = Json::column_result(value).map(|Json(part)| part);
        let unknown = |_| Json::column_result(value).map(|Json(data)| Part::Unknown { data });
        known.or_else(unknown).map(Self)
    }
}

fn to_json(value: &impl Serialize) -> rusqlite::Result<ToSqlOutput<'static>> {
    serde_json::to_string(value)
        .map(Into::into)
        .map_err(|error| Error::ToSqlConversionFailure(error.into()))
}
