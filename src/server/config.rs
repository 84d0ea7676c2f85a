//! The project's JSON config, for the Vite plugin, read as the command reads it.

use wasm_bindgen::prelude::*;

use maple_backend::describe::decode;
use maple_backend::sweep::input;
use maple_web::js::{self, Outcome};

/// The options in a file, as plain JSON.
#[wasm_bindgen(js_name = readConfig)]
pub fn read_config(name: &str, bytes: &[u8]) -> Outcome<String> {
    let options = input::parse_object(name, &decode(bytes));
    options.map(|options| options.to_string()).map_err(|error| js::error("Error", &error.to_string()))
}
