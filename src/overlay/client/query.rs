//! The Query field. People write a parameter in many ways, and one that is misread would never match.

use maple_core::http::decode_form;
use maple_core::json::Object;

pub const UNREADABLE: &str = "Query needs a name and a value for each parameter, such as page=2&status=open.";

/// The recipe's `query` for `page=2`, `page:2` or `page 2`, or several with `&` between them.
pub fn json(text: &str) -> Option<String> {
    // An address may have been pasted with its path.
    let query = text.split_once('?').filter(|(path, _)| !path.contains('=')).map_or(text, |(_, query)| query);
    let mut parts = query.split('&').map(str::trim).filter(|part| !part.is_empty()).peekable();
    parts.peek()?;
    let add = |object: Object, part| {
        parameter(part).map(|(name, value)| object.text(&decode_form(name), &decode_form(value)))
    };
    parts.try_fold(Object::new(), add).map(Object::end)
}

fn parameter(text: &str) -> Option<(&str, &str)> {
    let separator = ['=', ':', ' '].into_iter().find(|separator| text.contains(*separator))?;
    let (name, value) = text.split_once(separator).map(|(name, value)| (name.trim(), value.trim()))?;
    // As in `page=2 status=open`.
    let runs_on = value.contains(' ') && value.contains(separator);
    (!name.is_empty() && !name.contains(' ') && !runs_on).then_some((name, value))
}
