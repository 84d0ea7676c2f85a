//! The project's config file, which holds `installMock`'s options.

use serde_json::{Value, json};

use super::Driver;
use crate::sweep::{Progress, SweepError, SweepResult, input};
use maple_core::recipe::bare_json;

const JSON: &str = "maple.config.json";
const MODULE: &str = "maple.config.js";

pub struct Config {
    /// The file that answers are recorded in.
    path: String,
    /// The options of a JSON file. Those of a module stay with the driver, and win.
    pub json: Value,
    /// Whether the JSON file has comments or prose, which writing it again would lose.
    is_annotated: bool,
}

impl Config {
    /// Reads the file that was named, or else those in the current folder.
    pub async fn read(driver: &impl Driver, named: Option<&str>) -> SweepResult<Self> {
        let mut config = Self { path: JSON.to_owned(), json: json!({}), is_annotated: false };
        for path in named.map_or(vec![JSON, MODULE], |path| vec![path]) {
            match driver.read(path, 0).await? {
                None if named.is_none() => continue,
                None => return Err(SweepError::NoFile(path.to_owned())),
                Some(_) if is_json(path) => {
                    let text = input::text(driver, path).await?;
                    config.json = input::parse_object(path, &text)?;
                    config.is_annotated = bare_json(&text) != text;
                }
                Some(_) => load_module(driver, path).await?,
            }
            path.clone_into(&mut config.path);
        }
        Ok(config)
    }

    /// Adds a key to one of the file's lists, and says whether that could be done. A module, or a file with
    /// comments, is for its author to edit.
    pub async fn add<'a>(
        &'a mut self,
        driver: &impl Driver,
        list: &'static str,
        key: &'a str,
    ) -> SweepResult<Progress<'a>> {
        let path = &self.path;
        let Some(options) = self.json.as_object_mut().filter(|_| is_json(path) && !self.is_annotated) else {
            return Ok(Progress::AnswerNotSaved { key, list, path });
        };
        let keys = options.entry(list).or_insert(json!([])).as_array_mut();
        keys.ok_or_else(|| SweepError::ConfigList { list, path: path.clone() })?.push(json!(key));
        driver.write(path, format!("{:#}\n", self.json).as_bytes()).await?;
        Ok(Progress::AnswerSaved { key, list, path })
    }
}

fn is_json(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".json")
}

async fn load_module(driver: &impl Driver, path: &str) -> SweepResult<()> {
    let loaded = driver.configure(path).await;
    let has_default = loaded.map_err(|why| SweepError::ConfigModule(path.to_owned(), why))?;
    if has_default { Ok(()) } else { Err(SweepError::NoDefaultExport(path.to_owned())) }
}
