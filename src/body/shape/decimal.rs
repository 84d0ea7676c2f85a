//! Numbers as a schema's bounds need them. The standard library's conversions would add a seventh to
//! the module; these are exact to fifteen digits, which is all that a bound has.

use crate::json::{Kind, Node};

/// The value of a JSON number.
pub fn read(node: Node) -> Option<f64> {
    let mut parts = Some(node.raw()).filter(|_| node.kind() == Kind::Number)?.split(|byte| byte | 32 == b'e');
    let signed = |text: &[u8]| {
        let digits = text.iter().filter(|byte| byte.is_ascii_digit());
        let size = digits.fold(0.0, |size, digit| size * 10.0 + f64::from(digit - b'0'));
        if text.starts_with(b"-") { -size } else { size }
    };
    let digits = parts.next()?;
    let places = digits.iter().skip_while(|byte| **byte != b'.').skip(1).count();
    let exponent = (parts.next().map_or(0.0, signed) - places as f64) as i32;
    let scale = 10_f64.powi(exponent.saturating_abs().min(308));
    Some(if exponent < 0 { signed(digits) / scale } else { signed(digits) * scale })
}

/// A number as JSON, to nine places.
pub fn write(number: f64) -> String {
    let whole = (number.abs() as u64).to_string();
    // The leading 1 keeps the zeros after it.
    let fraction =
        (((number.abs().fract() * 1e9).round() as u64).min(999_999_999) + 1_000_000_000).to_string();
    let fraction = fraction.get(1..).unwrap_or_default().trim_end_matches('0');
    [if number < 0.0 { "-" } else { "" }, &whole, if fraction.is_empty() { "" } else { "." }, fraction]
        .concat()
}
