//! The files that a person gives a sweep.

use serde_json::Value;

use crate::describe::decode;
use crate::platform::{Fallible, Reader};

const MAX_BYTES: usize = 64 << 20;

/// A file's text, however it was saved.
pub(super) async fn text(files: &impl Reader, path: &str) -> Fallible<String> {
    let bytes = files.read(path, MAX_BYTES).await?.ok_or_else(|| format!("there is no file {path}"))?;
    if bytes.len() > MAX_BYTES {
        return Err(format!("{path} is larger than 64 MB"));
    }
    Ok(decode(&bytes).into_owned())
}

pub async fn object(files: &impl Reader, path: &str) -> Fallible<Value> {
    match serde_json::from_str(&text(files, path).await?) {
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err(format!("{path} must hold a JSON object")),
        Err(error) => Err(format!("{path} is not JSON: {error}")),
    }
}

/// Playwright's saved cookies and storage.
pub async fn storage_state(files: &impl Reader, path: &str) -> Fallible<Value> {
    let state = object(files, path).await?;
    if !["cookies", "origins"].iter().any(|name| state.get(name).is_some_and(Value::is_array)) {
        return Err(format!(
            "{path} has no cookies or origins. Save one with npx playwright-core open --save-storage"
        ));
    }
    Ok(state)
}
