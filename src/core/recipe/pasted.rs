//! JSON as a person saves or pastes it: with comments, or in a Markdown fence with prose around it.

/// The text with its comments, and anything around a fenced block, turned into spaces. Lines and columns stay,
/// so that an error names the right place.
pub fn bare_json(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    if let Some((start, end)) = fenced(text) {
        blank(&mut bytes, 0, start);
        blank(&mut bytes, end, text.len());
    }
    let (mut at, mut in_string) = (0, false);
    while let Some(rest @ [first, ..]) = bytes.get(at..) {
        let comment = match rest {
            _ if in_string => None,
            [b'/', b'/', ..] => Some(rest.iter().position(|byte| *byte == b'\n').unwrap_or(rest.len())),
            [b'/', b'*', inside @ ..] => match inside.windows(2).position(|pair| pair == b"*/") {
                Some(end) => Some(end + 4),
                None => break,
            },
            _ => None,
        };
        in_string ^= *first == b'"';
        let length = comment.unwrap_or(if *first == b'\\' { 2 } else { 1 });
        blank(&mut bytes, at, at + comment.unwrap_or(0));
        at += length;
    }
    String::from_utf8(bytes).unwrap_or_default()
}

/// Where the contents of the first fenced block that holds an object start and end.
fn fenced(text: &str) -> Option<(usize, usize)> {
    let (mut at, mut open) = (0, None);
    for line in text.as_bytes().split_inclusive(|byte| *byte == b'\n') {
        let is_fence = matches!(line.trim_ascii_start().get(..3), Some(b"```" | b"~~~"));
        match open {
            Some(start) if is_fence && text.as_bytes().get(start..at)?.contains(&b'{') => {
                return Some((start, at));
            }
            _ if is_fence => open = open.xor(Some(at + line.len())),
            _ => {}
        }
        at += line.len();
    }
    None
}

fn blank(bytes: &mut [u8], start: usize, end: usize) {
    bytes
        .get_mut(start..end)
        .into_iter()
        .flatten()
        .filter(|byte| **byte != b'\n')
        .for_each(|byte| *byte = b' ');
}
