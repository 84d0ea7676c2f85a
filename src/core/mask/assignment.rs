//! Secrets that text gives a name to: `Password=…;` in a connection string, `?token=…` in an address,
//! `Authorization: …` in a log, and `"apiKey":"…"` in JSON that a message quotes.

use std::ops::Range;

use super::keys::run;
use super::names::{Naming, is_password_name, is_secret_parameter};
use super::unescaped::Unescaped;
use super::values::{is_complaint, is_message, is_opaque, is_placeholder, is_word};
use crate::words::listed;

/// The most bytes of a name that are read.
const LONGEST_NAME: usize = 64;
/// The most bytes of a value that are read to judge it. A value that is kept therefore costs a bounded time.
const JUDGED: usize = 128;
const QUOTES: &[u8] = b"\"'`";
/// What stands before the credential in an `Authorization` header.
const SCHEMES: &str = "bearer basic token digest negotiate ntlm apikey key bot dpop";

/// How a value is written, which says where it ends.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// It ends at this mark.
    Quoted(u8),
    /// `?name=value&…`
    Parameter,
    /// `…;Name=a value;…`
    Setting,
    /// `Cookie: a=b; c=d`
    Cookies,
    /// `name=value`
    Bare,
    /// `name: value`, which is also how a sentence is written.
    Prose,
}

struct Value<'t> {
    text: &'t Unescaped<'t>,
    start: usize,
    form: Form,
    /// How often the mark that opened it was escaped. A mark that is escaped more often does not end it.
    depth: u8,
}

/// The secret that the `=` or `:` at `sign` gives to a name.
pub fn secret(text: &Unescaped, sign: usize) -> Option<Range<usize>> {
    let place = name_before(text, sign)?;
    let name = text.text(place.clone());
    let lead = place.start.checked_sub(1).map_or(0, |before| text.at(before));
    let naming = Naming::of(&name);
    // `;` ends `&amp;`, and is also what parts Azure's `sig` from the setting before it.
    let is_parameter = text.at(sign) == b'=' && b"?&#;".contains(&lead);
    if !(naming.is_secret() || (naming == Naming::Doubtful && is_parameter)) {
        return None;
    }
    let value = Value::after(text, sign, lead, &name)?;
    let end = value.end(JUDGED);
    let judged = text.text(value.start..end);
    let is_secret = match value.form {
        _ if is_placeholder(&judged) || judged.starts_with("[object") => false,
        _ if naming == Naming::Doubtful => is_secret_parameter(&name, &judged),
        _ if naming == Naming::SecretText && judged.len() < 4 && judged.parse::<u8>().is_ok() => false,
        Form::Quoted(_) => !is_message(&judged),
        Form::Cookies => judged.contains('='),
        Form::Prose if is_password_name(&name) && is_word(&judged) => {
            b"\0\r\n,;}".contains(&text.at(end)) && !is_complaint(&judged)
        }
        Form::Prose if is_password_name(&name) => judged.len() > 3 && !judged.contains("://"),
        Form::Prose => is_opaque(&judged) || (judged.len() > 5 && !is_word(&judged) && !is_code(&judged)),
        Form::Parameter | Form::Setting | Form::Bare => true,
    };
    is_secret.then(|| value.start..value.end(usize::MAX))
}

/// Whether text is more likely a piece of a program, a date or an address than a credential.
fn is_code(text: &str) -> bool {
    text.contains(['(', '/', ':']) || !text.contains(|mark: char| mark.is_ascii_alphabetic())
}

fn name_before(text: &Unescaped, sign: usize) -> Option<Range<usize>> {
    let from = sign.saturating_sub(LONGEST_NAME);
    let before = text.bytes.get(from..sign)?;
    let end = before.iter().rposition(|byte| !b" ]".contains(byte) && !QUOTES.contains(byte))? + 1;
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let mut start = before.get(..end)?.iter().rposition(|byte| !in_name(byte)).map_or(0, |last| last + 1);
    // "API key: …" and "Unexpected token: …" are named by two words.
    for first in ["api ", "access ", "secret ", "private ", "unexpected "] {
        let earlier = start.saturating_sub(first.len());
        if before.get(earlier..start)?.eq_ignore_ascii_case(first.as_bytes()) {
            start = earlier;
            break;
        }
    }
    before.get(start..end)?.iter().any(u8::is_ascii_alphabetic).then_some(from + start..from + end)
}

impl<'t> Value<'t> {
    /// `lead` is the byte before the name.
    fn after(text: &'t Unescaped<'t>, sign: usize, lead: u8, name: &str) -> Option<Self> {
        let is_equals = text.at(sign) == b'=';
        let after_sign = sign + 1 + usize::from(is_equals && text.at(sign + 1) == b'>');
        let mut start = after_sign + run(text.from(after_sign), |byte| byte == b' ');
        start += usize::from(text.at(start) == b'[' && QUOTES.contains(&text.at(start + 1)));
        let is_spaced = start > after_sign;
        let is_name_closed = |quote| !is_equals || [quote, b' '].contains(&text.at(sign.saturating_sub(1)));
        let mut form = match text.at(start) {
            // In `'token='` the quote closes.
            quote if QUOTES.contains(&quote) && quote == lead && !is_name_closed(quote) => return None,
            quote if QUOTES.contains(&quote) && !b"?&".contains(&lead) => Form::Quoted(quote),
            // ODBC quotes with braces.
            b'{' if is_equals && !is_spaced && text.at(start + 1) != b'{' => Form::Quoted(b'}'),
            b'{' | b'=' | b':' => return None,
            b'$' if text.at(start + 1) == b'{' => return None,
            // `password= is missing` has no value, unlike `password = a`.
            _ if is_equals && is_spaced && text.at(sign.checked_sub(1)?) != b' ' => return None,
            _ if !is_equals && name.to_ascii_lowercase().ends_with("cookie") => Form::Cookies,
            _ if !is_equals || is_spaced => Form::Prose,
            _ if b"?&#".contains(&lead) => Form::Parameter,
            _ => Form::Bare,
        };
        let is_quoted = matches!(form, Form::Quoted(_));
        let depth = text.depth(if is_quoted { start } else { sign });
        start += usize::from(is_quoted);
        let first = run(text.from(start), |byte| byte.is_ascii_alphabetic());
        let has_scheme =
            name.to_ascii_lowercase().ends_with("authorization") && text.at(start + first) == b' ';
        if has_scheme && listed(SCHEMES, &text.text(start..start + first).to_ascii_lowercase()) {
            start += first + 1;
            form = if form == Form::Prose { Form::Bare } else { form };
        }
        let value = Self { text, start, form, depth };
        // Only the `;` of a connection string shows that a value's spaces are its own.
        let setting = Self { form: Form::Setting, ..value };
        let is_setting = form == Form::Bare && is_equals && {
            let end = setting.end(JUDGED);
            let follows_one = text.text(sign.saturating_sub(name.len() + 2)..sign).contains(';');
            text.at(end) == b';'
                && (follows_one || text.at(end + 1).is_ascii_uppercase() && value.opens_pair(end + 1))
        };
        Some(if is_setting { setting } else { value })
    }

    /// Where it ends, if that is within `most` bytes.
    fn end(&self, most: usize) -> usize {
        let last = self.text.bytes.len().min(self.start.saturating_add(most));
        let mut end = (self.start..last).find(|at| self.ends_at(*at)).unwrap_or(last);
        // What closes a sentence or a bracket is the sentence's.
        let is_open_ended = !matches!(self.form, Form::Quoted(_) | Form::Setting);
        while is_open_ended
            && end > self.start
            && b".,;:)]}".contains(&self.text.at(end - 1))
            && self.text.depth(end - 1) <= self.depth
        {
            end -= 1;
        }
        end
    }

    fn ends_at(&self, at: usize) -> bool {
        let (byte, depth) = (self.text.at(at), self.text.depth(at));
        match (self.form, byte) {
            (Form::Quoted(closing), _) => byte == closing && depth <= self.depth,
            // JSON escapes these without escaping the `=` before them.
            (_, b'\n' | b'\r' | b'"') => true,
            _ if depth > self.depth => false,
            (Form::Setting, _) => b";&".contains(&byte) && (byte == b';' || self.opens_pair(at + 1)),
            (Form::Cookies, b' ') => self.text.at(at - 1) != b';',
            (Form::Parameter, b'&' | b'#') => true,
            (Form::Bare | Form::Prose, b'&' | b';' | b',') => self.opens_pair(at + 1),
            _ => b" \t'`<>".contains(&byte),
        }
    }

    /// Whether a name and its `=` or `:` start here.
    fn opens_pair(&self, at: usize) -> bool {
        let rest = self.text.from(at);
        let name = run(rest.get(..LONGEST_NAME).unwrap_or(rest), |byte| {
            byte.is_ascii_alphanumeric() || b"_- ".contains(&byte)
        });
        rest.starts_with(b"amp;") || (name > 0 && b"=:".contains(&self.text.at(at + name)))
    }
}
