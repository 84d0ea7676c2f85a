//! A ledger as people read it on a pull request. Whatever a reviewer typed stays text.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{Approval, Comment, Ledger, Reason, Status, StoreResult, fence};
use maple_core::words::counted;

/// The first line of a ledger that a store posted.
pub const MARK: &str = "<!-- maple:ledger -->";
/// The most characters in a comment on GitHub.
pub const MAX_BODY: usize = 65_536;

/// How much of each comment a table shows.
#[derive(Clone, Copy)]
struct Detail {
    characters: usize,
    /// Of which statuses a row has links.
    links: &'static [Status],
}

const FULL: Detail = Detail { characters: usize::MAX, links: &Status::ALL };
const SHORTER: [Detail; 4] = [
    FULL,
    Detail { characters: 160, links: &Status::ALL },
    Detail { characters: 80, links: &[Status::Open, Status::NeedsReverify, Status::Orphaned] },
    Detail { characters: 40, links: &[] },
];

/// The table and the approvals, and under them the fence if it is wanted.
pub fn export(mut ledger: Ledger, with_fence: bool) -> String {
    let table = table(&ledger, FULL);
    if !with_fence {
        return table;
    }
    fence::shed(&mut ledger);
    format!("{table}\n{}", fence::write(&ledger))
}

/// The ledger as one comment on GitHub. The table gives way to the fence, which has all of its text.
/// Only a ledger that has not `grown` may do without it, so that a full one can still be resolved.
pub fn post(mut ledger: Ledger, grown: bool) -> StoreResult<String> {
    fence::shed(&mut ledger);
    let fence = fence::write(&ledger);
    let tables =
        SHORTER.iter().map(|detail| table(&ledger, *detail)).chain((!grown).then(|| heading(&ledger)));
    let mut bodies = tables.map(|table| format!("{MARK}\n{table}\n{fence}"));
    bodies.find(|body| fence::length(body) <= MAX_BODY).ok_or_else(|| {
        Reason::Full
            .because("the review would pass GitHub's limit of 65,536 characters, so nothing was changed")
    })
}

fn heading(ledger: &Ledger) -> String {
    let open = ledger.comments.iter().filter(|comment| comment.status != Status::Resolved).count();
    format!("### Visual review\n\n{}, {open} open.\n", counted(ledger.comments.len(), "comment"))
}

fn table(ledger: &Ledger, detail: Detail) -> String {
    let mut markdown = heading(ledger);
    if !ledger.comments.is_empty() {
        markdown +=
            "\n| Id | Status | Comment | Page | Conditions | By |\n| --- | --- | --- | --- | --- | --- |\n";
        markdown.extend(ledger.comments.iter().map(|comment| row(comment, detail)));
    }
    if !ledger.approvals.is_empty() {
        markdown.push('\n');
        markdown.extend(ledger.approvals.iter().map(|approval| sign_off(approval, detail)));
    }
    markdown
}

fn row(comment: &Comment, detail: Detail) -> String {
    let cell = |words: &str| excerpt(words, detail.characters);
    let mut page = cell(&comment.context.page());
    if detail.links.contains(&comment.status) {
        page.extend(links(comment).map(|link| format!("<br>{link}")));
    }
    let cells = [
        cell(&comment.id),
        comment.status.name().replace('_', " "),
        cell(&comment.body),
        page,
        cell(&comment.context.conditions()),
        cell(&comment.author.name),
    ];
    format!("| {} |\n", cells.join(" | "))
}

fn sign_off(approval: &Approval, detail: Detail) -> String {
    let note = approval.note.as_ref().map(|note| format!(": {}", excerpt(note, detail.characters)));
    let commit = text(&approval.commit.chars().take(7).collect::<String>());
    let name = excerpt(&approval.author.name, detail.characters);
    format!("- Approved at {commit} by {name}{}\n", note.unwrap_or_default())
}

/// To the page as the reviewer saw it, and to each screenshot.
pub fn links(comment: &Comment) -> impl Iterator<Item = String> {
    const UNSAFE: &AsciiSet =
        &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'|').add(b'\\').add(b'`');
    let label = if comment.context.recipe().is_some() { "Replay" } else { "Open" };
    let screenshots = comment.attachments.iter().flatten().map(|blob| ("Screenshot", blob.url.clone()));
    [(label, comment.context.replay())].into_iter().chain(screenshots).filter_map(|(label, url)| {
        let url = url.filter(|url| url.starts_with("https://") || url.starts_with("http://"))?;
        Some(format!("[{label}]({})", utf8_percent_encode(&url, UNSAFE).to_string().replace('&', "&amp;")))
    })
}

/// The start of some words, as text.
pub fn excerpt(words: &str, characters: usize) -> String {
    let mut rest = words.trim().chars();
    let start = text(&rest.by_ref().take(characters).collect::<String>());
    if rest.next().is_some() { start + "…" } else { start }
}

/// Words that render as themselves, on one line of a table or a list.
fn text(words: &str) -> String {
    let mut markdown = String::new();
    for mark in words.replace("\r\n", "\n").chars() {
        match mark {
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => markdown += "<br>",
            // GitHub finds mentions and references after it has rendered, so no escape hides one.
            // A space of no width does.
            '@' | '#' => markdown.extend([mark.to_string(), "&#8203;".to_owned()]),
            '0'..='9'
                if markdown
                    .as_bytes()
                    .last_chunk::<3>()
                    .is_some_and(|end| end.eq_ignore_ascii_case(b"gh-")) =>
            {
                markdown += &format!("&#8203;{mark}");
            }
            // A table is cut into cells before escapes are read, and parsers differ on `\\|`.
            '|' | '\\' | '`' | '<' => markdown += &format!("&#{};", u32::from(mark)),
            '*' | '_' | '[' | ']' | '~' | '$' | '&' => markdown.extend(['\\', mark]),
            '/' if markdown.ends_with(':') => markdown += "\\/",
            '.' if markdown.ends_with(['w', 'W']) => markdown += "\\.",
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {}
            _ if mark.is_control() => markdown.push(' '),
            _ => markdown.push(mark),
        }
    }
    markdown
}
