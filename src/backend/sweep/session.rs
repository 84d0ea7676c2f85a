//! Writes a renewed session back to its file. A server that rotates a token takes the old one no more, so
//! the next sweep would otherwise start signed out.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use super::input;
use super::{SweepError, SweepResult};
use crate::platform::Files;
use maple_core::codec::{Call, Param};
use maple_core::http::{Request, Url};
use maple_core::words::split;

/// What a server really answered to a request of the sweep's.
pub struct Answered {
    pub request: Request,
    pub body: Vec<u8>,
    /// Each `Set-Cookie` header.
    pub cookies: Vec<String>,
    /// In seconds since 1970.
    pub at: i64,
}

/// Puts whatever an answer renewed into the storage state at `path`. Gives its cookies, if they have changed.
pub async fn write_back(files: &impl Files, path: &str, answered: &Answered) -> SweepResult<Option<Value>> {
    let rotated = rotated_token(answered);
    if rotated.is_none() && answered.cookies.is_empty() {
        return Ok(None);
    }
    let saved = input::object(files, path).await?;
    let mut state = saved.clone();
    for line in &answered.cookies {
        renew_cookie(&mut state, line, answered);
    }
    if let Some((old, new)) = &rotated {
        replace_token(&mut state, old, new);
    }
    if state == saved {
        return if rotated.is_some() { Err(SweepError::TokenNotInSession) } else { Ok(None) };
    }
    files.write(path, format!("{state:#}\n").as_bytes()).await?;
    Ok(state.get("cookies").filter(|now| Some(*now) != saved.get("cookies")).cloned())
}

/// The refresh token that a request spent, and the one that its answer gave.
fn rotated_token(Answered { request, body, .. }: &Answered) -> Option<(String, String)> {
    let token = |params: Vec<Param>| {
        let is_it = |param: &Param| split(param.name()).concat() == "refreshtoken" && !param.value.is_empty();
        params.into_iter().find(is_it).map(|param| param.value)
    };
    let old = token(Call { input: request.body.clone()?, ..Call::default() }.all_params(request))?;
    let new = token(Call { input: body.clone(), ..Call::default() }.params())?;
    (old != new).then_some((old, new))
}

/// Gives a saved cookie its new value. One that the server clears stays, since a sweep signs nobody out.
fn renew_cookie(state: &mut Value, line: &str, answered: &Answered) -> Option<()> {
    let mut parts = line.split(';').map(|part| part.trim().split_once('=').unwrap_or_default());
    let (name, value) = parts.next().filter(|(_, value)| !value.is_empty())?;
    let attribute = |wanted: &str| {
        parts.clone().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
    };
    let by_date = || {
        jiff::fmt::rfc2822::parse(&attribute("expires")?.replace('-', " "))
            .ok()
            .map(|at| at.timestamp().as_second())
    };
    let by_age = attribute("max-age")
        .and_then(|age| age.parse::<i64>().ok())
        .map(|age| answered.at.saturating_add(age));
    let expires = by_age.or_else(by_date);
    if expires.is_some_and(|at| at <= answered.at) {
        return None;
    }
    let host = format!(".{}", Url::new(&answered.request.url).host().split(':').next()?);
    let is_it = |cookie: &&mut Value| {
        let text = |member| cookie.get(member).and_then(Value::as_str).unwrap_or_default();
        text("name") == name
            && host.ends_with(&format!(".{}", text("domain").trim_start_matches('.')))
            && attribute("path").is_none_or(|path| path == text("path"))
    };
    let cookie = state.get_mut("cookies")?.as_array_mut()?.iter_mut().find(is_it)?.as_object_mut()?;
    if cookie.insert("value".to_owned(), json!(value)) != Some(json!(value)) {
        cookie.insert("expires".to_owned(), json!(expires.unwrap_or(-1)));
    }
    Some(())
}

/// Replaces a token wherever a stored value has it whole: as it is, or inside base64, as Supabase keeps one.
fn replace_token(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| replace_token(item, old, new)),
        Value::Object(members) => members.values_mut().for_each(|member| replace_token(member, old, new)),
        Value::String(text) => {
            let inner = text
                .strip_prefix("base64-")
                .and_then(|encoded| String::from_utf8(URL_SAFE_NO_PAD.decode(encoded).ok()?).ok());
            *text = match inner {
                Some(inner) => format!("base64-{}", URL_SAFE_NO_PAD.encode(replace_whole(&inner, old, new))),
                None => replace_whole(text, old, new),
            };
        }
        _ => {}
    }
}

fn replace_whole(text: &str, old: &str, new: &str) -> String {
    let in_token = |mark: char| mark.is_ascii_alphanumeric() || matches!(mark, '-' | '_');
    let (mut out, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(old) {
        // `%22` is the quote before a token, in a cookie that holds JSON.
        let is_whole =
            (!before.ends_with(in_token) || before.ends_with("%22")) && !after.starts_with(in_token);
        out.extend([before, if is_whole { new } else { old }]);
        rest = after;
    }
    out + rest
}
