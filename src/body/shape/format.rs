//! JSON Schema's string formats: a value for each, and enough of a check to catch a bad example.

/// Each format's value. `#` is a digit that differs between the items of a list.
const FORMATS: &str = "date-time 2026-01-1#T09:30:00.000Z|date 2026-01-1#|time 09:30:0#Z|duration P#D|\
    email team#@example.com|idn-email team#@example.com|hostname host#.example.com|ipv4 192.0.2.#|\
    ipv6 2001:db8::#|uri https://example.com/#|url https://example.com/#|iri https://example.com/#|\
    uri-reference /#|uri-template https://example.com/#|json-pointer /#|\
    uuid 3f2b8c1e-7d4a-4e6b-9a5c-00000000000#|byte dGV#dA==|base64 dGV#dA==|base64url dGV#dA|emoji 🍁|\
    cidrv4 192.0.#.0/24|cidrv6 2001:db8:#::/48|e164 +1202555010#|jwt eyJhbGciOiJIUzI1NiJ9.e30.dGV#dA|int64 #|decimal #";

/// A value of a format, if it is a known one.
pub fn sample(format: &str, nth: usize) -> Option<String> {
    let value = FORMATS.split('|').find_map(|row| row.strip_prefix(format)?.strip_prefix(' '))?;
    Some(value.replace('#', &(nth % 9 + 1).to_string()))
}

/// Whether a text has the outline of a format. Any text has that of one that is not known.
pub fn resembles(format: &str, text: &str) -> bool {
    let bytes = text.as_bytes();
    let unbroken = || bytes.iter().all(|byte| byte.is_ascii_graphic() && !b"\"<>{}".contains(byte));
    match format {
        "date" => matches!(bytes, [_, _, _, _, b'-', _, _, b'-', _, _]),
        "date-time" => {
            bytes.get(10) == Some(&b'T') && matches!(bytes, [.., b'Z'] | [.., b'+' | b'-', _, _, b':', _, _])
        }
        "email" => text.contains('@') && unbroken(),
        "uri" | "url" => text.contains(':') && unbroken(),
        "uuid" => bytes.len() == 36 && bytes.iter().all(|byte| byte.is_ascii_hexdigit() || *byte == b'-'),
        _ => true,
    }
}
