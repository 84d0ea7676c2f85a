//! The project's config file, which holds `installMock`'s options.

use serde_json::{Value, json};

use super::Terminal;
use crate::platform::Fallible;
use crate::sweep::given;

const JSON: &str = "maple.config.json";
const MODULE: &str = "maple.config.js";

pub struct Config {
    /// The file that answers are recorded in.
    path: String,
    /// The options of a JSON file. Those of a module stay with the driver, and win.
    pub json: Value,
}

impl Config {
    /// Reads the file that was named, or else those in the current folder.
    pub async fn read(terminal: &impl Terminal, named: Option<&str>) -> Fallible<Self> {
        let mut config = Self { path: JSON.to_owned(), json: json!({}) };
        for path in named.map_or(vec![JSON, MODULE], |path| vec![path]) {
            match terminal.read(path, 0).await? {
                None if named.is_none() => continue,
                None => return Err(format!("there is no file {path}")),
                Some(_) if is_json(path) => config.json = given::object(terminal, path).await?,
                Some(_) => load_module(terminal, path).await?,
            }
            path.clone_into(&mut config.path);
        }
        Ok(config)
    }

    /// Adds a key to one of the file's lists, and gives the line that says so. A module is for its author to edit.
    pub async fn record(&mut self, terminal: &impl Terminal, list: &str, key: &str) -> Fallible<String> {
        let Some(options) = self.json.as_object_mut().filter(|_| is_json(&self.path)) else {
            return Ok(format!("To keep that, add {} to {list} in {}.\n", json!(key), self.path));
        };
        let keys = options.entry(list).or_insert(json!([])).as_array_mut();
        keys.ok_or_else(|| format!("{list} in {} must be a list", self.path))?.push(json!(key));
        terminal.write(&self.path, format!("{:#}\n", self.json).as_bytes()).await?;
        Ok(format!("Added {} to {list} in {}.\n", json!(key), self.path))
    }
}

fn is_json(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".json")
}

async fn load_module(terminal: &impl Terminal, path: &str) -> Fallible<()> {
    let loaded = terminal.configure(path).await;
    let has_default =
        loaded.map_err(|why| format!("{path} could not be loaded as a JavaScript module: {why}"))?;
    if has_default { Ok(()) } else { Err(format!("{path} has no default export")) }
}
