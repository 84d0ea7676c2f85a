//! What a value's own look says, for where its name leaves a doubt.

use crate::words::{listed, pieces};

/// What stands for a missing value, a switch, or a secret that is already hidden.
const PLACEHOLDERS: &str = "true false yes no on off null nil none undefined nan masked redacted filtered hidden \
string object";
/// Words by which a message about a field is told from the field's value.
const COMPLAINTS: &str = "must should cannot required invalid incorrect wrong missing expired blank empty least \
short weak match characters";
/// A wallet's recovery phrase has at least this many words, and may have one of [`COMPLAINTS`] among them.
const PHRASE_WORDS: usize = 12;
/// A longer run of letters is no word.
const LONGEST_WORD: usize = 18;

/// Whether a value holds nothing to hide: `null`, `true`, `***`, `<your key>`, `${TOKEN}`, `[object Object]`.
pub fn is_placeholder(value: &str) -> bool {
    let bare = value.trim_matches(|mark: char| !mark.is_alphanumeric());
    let is_template = [("<", ">"), ("${", "}"), ("{{", "}}"), ("[object ", "]")]
        .iter()
        .any(|(open, close)| value.starts_with(open) && value.ends_with(close));
    bare.is_empty() || is_template || (bare.len() < 10 && listed(PLACEHOLDERS, &bare.to_ascii_lowercase()))
}

/// Whether a word says what is wrong with a value: "required", "expired".
pub fn is_complaint(word: &str) -> bool {
    listed(COMPLAINTS, &word.trim_matches(|mark: char| !mark.is_alphabetic()).to_ascii_lowercase())
}

/// Whether text is a form's message, such as "Password must be 8 characters".
pub fn is_message(text: &str) -> bool {
    let words = text.split(' ').count();
    let is_phrase =
        words >= PHRASE_WORDS && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ');
    words > 1 && !is_phrase && text.split(' ').any(is_complaint)
}

/// Whether a value looks drawn at random, unlike `EU`, `12`, `PROJ-1234`, `SUMMER2024` or `newCheckoutFlow`.
pub fn is_opaque(value: &str) -> bool {
    let is_uuid = value.len() == 36 && value.bytes().filter(u8::is_ascii_hexdigit).count() == 32;
    is_uuid || value.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).any(is_random)
}

/// `run` is letters and digits.
fn is_random(run: &[u8]) -> bool {
    if run.len() < 8 {
        return false;
    }
    let digit_turns = run.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit()).count() - 1;
    let (words, longest) =
        pieces(run).fold((0, 0), |(words, longest), word| (words + 1, word.len().max(longest)));
    let is_hex = run.len() >= 16 && run.iter().all(u8::is_ascii_hexdigit);
    digit_turns >= 3 || is_hex || longest > LONGEST_WORD || words * 3 > run.len()
}

/// Whether a value could be a word of a sentence: letters alone, in no strange order of cases.
pub fn is_word(value: &str) -> bool {
    value.chars().all(|mark| mark.is_alphabetic() || "-_'".contains(mark)) && !is_opaque(value)
}
