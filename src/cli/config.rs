//! The project's config file, which holds `installMock`'s options.

use serde_json::{Value, json};

use super::Terminal;
use crate::platform::Fallible;
use crate::sweep::given;

/// Looked for in this order. The last is the one that is made when there is none.
const NAMES: [&str; 3] = ["maple.config.js", "maple.config.mjs", JSON];
const JSON: &str = "maple.config.json";

pub struct Config {
    path: String,
    /// The options of a JSON file. Those of a module stay with the driver.
    pub json: Option<Value>,
}

impl Config {
    /// Reads the file that was named, or else the one in the current folder, if there is one.
    pub async fn read(terminal: &impl Terminal, named: Option<&str>) -> Fallible<Self> {
        let mut found = named;
        for name in NAMES {
            if found.is_none() && terminal.read(name, 0).await?.is_some() {
                found = Some(name);
            }
        }
        let Some(path) = found else { return Ok(Self { path: JSON.to_owned(), json: Some(json!({})) }) };
        if path.to_ascii_lowercase().ends_with(".json") {
            return Ok(Self { path: path.to_owned(), json: Some(given::object(terminal, path).await?) });
        }
        terminal.read(path, 0).await?.ok_or_else(|| format!("there is no file {path}"))?;
        let loaded = terminal.configure(path).await;
        match loaded.map_err(|why| format!("{path} could not be loaded as a JavaScript module: {why}"))? {
            true => Ok(Self { path: path.to_owned(), json: None }),
            false => Err(format!("{path} has no default export")),
        }
    }

    /// Adds a key to one of the file's lists, and gives the line that says so. A module is for its author to edit.
    pub async fn record(&mut self, terminal: &impl Terminal, list: &str, key: &str) -> Fallible<String> {
        let Some(Value::Object(options)) = &mut self.json else {
            return Ok(format!("To keep that, add {} to {list} in {}.\n", json!(key), self.path));
        };
        let keys = options.entry(list).or_insert(json!([])).as_array_mut();
        keys.ok_or_else(|| format!("{list} in {} must be a list", self.path))?.push(json!(key));
        terminal.write(&self.path, format!("{:#}\n", json!(options)).as_bytes()).await?;
        Ok(format!("Added {} to {list} in {}.\n", json!(key), self.path))
    }
}
