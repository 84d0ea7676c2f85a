//! Which review a request belongs to, where mirrord routes many previews through one deployment.

use maple_core::http::{Headers, decode};

/// The session's key, and the signal that gave it. `from_env` is `MAPLE_PREVIEW_KEY`.
pub fn identify(from_env: Option<&str>, headers: &Headers) -> Option<(String, &'static str)> {
    let members = headers.get("baggage").unwrap_or_default().split(',');
    let baggage = (members.filter_map(|member| member.split(';').next()?.split_once('=')))
        .find(|(name, _)| ["mirrord-session", "mirrord-key"].contains(&name.trim()))
        .map(|(_, value)| decode(value));
    [(from_env, "env"), (headers.get("mirrord-key"), "header"), (baggage.as_deref(), "baggage")]
        .into_iter()
        .find_map(|(key, source)| {
            Some((key.map(str::trim).filter(|key| !key.is_empty())?.to_owned(), source))
        })
}

/// Whether a key's words stand together in a branch's name: `eng-12` in `feat/ENG-12-totals`, and
/// not in `eng-123`.
pub fn matches(head: &str, key: &str) -> bool {
    let words = |name: &str| -> String {
        let words = name.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(|word| format!("-{}", word.to_lowercase())).collect::<String>() + "-"
    };
    words(key) != "-" && words(head).contains(&words(key))
}
