//! The fenced block under the table, from which programs read what people read above it.

use std::cmp::Reverse;

use serde_json::json;

use super::{Ledger, Status};

/// The most characters in a fence before it sheds recipes.
pub const BUDGET: usize = 40_000;

/// As the stricter of the ways to count characters does.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The text of the first block tagged `maple`. One inside a quotation or another block is not it.
pub fn find(markdown: &str) -> Option<String> {
    let mut lines = markdown.lines().map(str::trim_end);
    while let Some(line) = lines.next() {
        let Some(mark) = ['`', '~'].into_iter().find(|mark| run(line, *mark) >= 3) else { continue };
        let tag = line.trim_start_matches([mark, ' ']);
        if mark == '`' && tag.contains(mark) {
            continue;
        }
        let closes =
            |inner: &str| run(inner, mark) >= run(line, mark) && inner.trim_matches([mark, ' ']).is_empty();
        let inside: Vec<_> = lines.by_ref().take_while(|inner| !closes(inner)).collect();
        if tag == "maple" {
            return Some(inside.join("\n"));
        }
    }
    None
}

/// How many of a mark a line opens with.
fn run(line: &str, mark: char) -> usize {
    line.trim_start_matches(' ').chars().take_while(|held| *held == mark).count()
}

/// The JSON is one line with no backtick in it, so no text can end the block.
pub fn write(ledger: &Ledger) -> String {
    format!("```maple\n{}\n```\n", escaped(&json!(ledger)))
}

fn escaped(value: &serde_json::Value) -> String {
    value.to_string().replace('`', "\\u0060").replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

/// Drops recipes until the fence is within its budget: resolved comments' first, and of those the longest.
pub fn shed(ledger: &mut Ledger) {
    const NOTE: usize = r#"Shed":true"#.len() - r#"":"#.len();
    let mut over = length(&write(ledger)).saturating_sub(BUDGET);
    let mut mocked: Vec<_> = (ledger.comments.iter_mut())
        .filter_map(|comment| Some((length(&escaped(comment.context.mock.as_ref()?)), comment)))
        .collect();
    mocked.sort_by_key(|(size, comment)| (comment.status != Status::Resolved, Reverse(*size)));
    for (size, comment) in mocked {
        if over > 0 {
            (comment.context.mock, comment.context.mock_shed) = (None, Some(true));
            over = over.saturating_sub(size.saturating_sub(NOTE));
        }
    }
}
