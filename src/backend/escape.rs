//! Keeps a page's or a reviewer's words as text, in a terminal, a CI log and HTML.

use serde_json::Value;

/// Text with nothing in it that a terminal or a CI runner would act on.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n")
        .replace(|mark: char| mark.is_control() && mark != '\n', " ")
        .replace("##[", "## [")
}

/// The same, on one line.
pub fn printable_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

/// The same for JSON, which keeps its text by escaping it.
pub fn printable_json(value: &Value) -> String {
    let escaped = |mark: char| match mark {
        '\u{7f}'..='\u{9f}' => format!("\\u{:04x}", u32::from(mark)),
        _ => mark.to_string(),
    };
    format!("{value:#}\n").replace("##[", "##\\u005b").chars().map(escaped).collect()
}

/// Text for an element, or for an attribute in double quotes.
pub fn html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
