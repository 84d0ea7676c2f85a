//! The files that a person gives a sweep.

use serde_json::Value;

use super::{SweepError, SweepResult};
use crate::describe::decode;
use crate::platform::Reader;
use maple_core::recipe::bare_json;

const MAX_BYTES: usize = 64 << 20;

/// A file's text, however it was saved.
pub async fn text(files: &impl Reader, path: &str) -> SweepResult<String> {
    let bytes = files.read(path, MAX_BYTES).await?.ok_or_else(|| SweepError::NoFile(path.to_owned()))?;
    if bytes.len() > MAX_BYTES {
        return Err(SweepError::FileTooLarge(path.to_owned()));
    }
    Ok(decode(&bytes).into_owned())
}

pub async fn object(files: &impl Reader, path: &str) -> SweepResult<Value> {
    parse_object(path, &text(files, path).await?)
}

/// The object in the text of the file at `path`, which may have comments or be in a Markdown fence.
pub fn parse_object(path: &str, text: &str) -> SweepResult<Value> {
    match serde_json::from_str(&bare_json(text)) {
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err(SweepError::NotAnObject(path.to_owned())),
        Err(error) => Err(SweepError::NotJson(path.to_owned(), error)),
    }
}

/// Playwright's saved cookies and storage.
pub async fn storage_state(files: &impl Reader, path: &str) -> SweepResult<Value> {
    let state = object(files, path).await?;
    if !["cookies", "origins"].iter().any(|name| state.get(name).is_some_and(Value::is_array)) {
        return Err(SweepError::EmptySession(path.to_owned()));
    }
    Ok(state)
}
