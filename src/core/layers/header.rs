//! The response header in which a server names the flags that it read, so that the box can list them.

use percent_encoding::percent_decode_str;

use crate::http;
use crate::table::Texts;

pub const NAME: &str = "x-maple-flags";

/// Proxies refuse a response whose headers are much longer.
const MAX_BYTES: usize = 4096;

/// The header's value: each key once, for as many as fit.
pub fn write(keys: &[String]) -> String {
    let mut value = String::new();
    for key in &keys.iter().filter(|key| !key.is_empty()).collect::<Texts>().all {
        let next = [if value.is_empty() { "" } else { "," }, &http::encode(key)].concat();
        if value.len() + next.len() < MAX_BYTES {
            value.push_str(&next);
        }
    }
    value
}

/// The keys in a value, less any that cannot be decoded.
pub fn read(value: &str) -> Vec<String> {
    let decode = |key: &str| {
        let decoded = percent_decode_str(key.trim_ascii()).decode_utf8().ok()?;
        let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
        (!decoded.is_empty() && key.split('%').skip(1).all(is_escape)).then(|| decoded.into_owned())
    };
    value.split(',').filter_map(decode).collect()
}
