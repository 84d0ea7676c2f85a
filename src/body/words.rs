//! Names as words, so that one rule covers `nextPage`, `next_page` and `X-Next-Page`.

/// The words of a name as they are spelled in it. Words end at any ASCII character that is not a
/// letter or a digit, and before a capital: `HTTPStatus2` is `HTTP` and `Status2`, `userIDs` is
/// `user` and `IDs`.
pub fn pieces(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.get(rest.iter().position(in_word)?..)?;
        let mut end = 1;
        while let Some([before, here, after @ ..]) = rest.get(end - 1..) {
            let opens_word = match after {
                [b's'] => false,
                [b's', then, ..] => then.is_ascii_lowercase(),
                [next, ..] => next.is_ascii_lowercase(),
                [] => false,
            };
            let capital = here.is_ascii_uppercase() && (opens_word || !before.is_ascii_uppercase());
            if capital || !in_word(here) {
                break;
            }
            end += 1;
        }
        let (word, after) = rest.split_at_checked(end)?;
        rest = after;
        Some(word)
    })
}

/// The words of a name, in lower case.
pub fn split(name: &str) -> Vec<String> {
    let lower = |word| String::from_utf8_lossy(word).to_ascii_lowercase();
    pieces(name.as_bytes()).map(lower).collect()
}

/// Whether `word` is in a vocabulary: a constant of lower-case words with spaces between them.
pub fn listed(vocabulary: &str, word: &str) -> bool {
    let mut entries = vocabulary.as_bytes().split(|byte| *byte == b' ');
    !word.is_empty() && entries.any(|entry| entry == word.as_bytes())
}

/// The number that `digits` spells, if it is digits alone and fits.
pub fn number(digits: &[u8]) -> Option<u64> {
    digits.first()?;
    digits.iter().try_fold(0_u64, |sum, byte| {
        let digit = char::from(*byte).to_digit(10)?;
        sum.checked_mul(10)?.checked_add(digit.into())
    })
}

/// Where `part` starts in `text`. For the short parts sought here this is as quick as `str::find`,
/// whose searcher would be a hundredth of what every preview downloads.
pub fn places<'a>(text: &'a [u8], part: &'a str) -> impl Iterator<Item = usize> + 'a {
    let first = part.bytes().next().unwrap_or_default();
    memchr::memchr_iter(first, text)
        .filter(move |at| text.get(*at..).is_some_and(|rest| rest.starts_with(part.as_bytes())))
}

/// Whether `part` stands anywhere in `text`.
pub fn mentions(text: impl AsRef<[u8]>, part: &str) -> bool {
    places(text.as_ref(), part).next().is_some()
}

/// A number in decimal, without the weight of `core::fmt`.
pub fn digits(number: impl TryInto<u64>) -> String {
    itoa::Buffer::new().format(number.try_into().unwrap_or_default()).to_owned()
}

/// "1 hit", "2 hits".
pub fn counted(count: usize, noun: &str) -> String {
    [digits(count).as_str(), " ", noun, if count == 1 { "" } else { "s" }].concat()
}
