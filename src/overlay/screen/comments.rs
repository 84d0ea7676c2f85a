//! The comments, in place of the calls: the form, and the lists under it.

use js_sys::Date;

use super::dialog::{BACK, CROSS, notice};
use super::dom::{El, el, icon, text};
use crate::client::{Comment, Comments, Message};

/// The button in the box's head: to the comments, with the count of those still open, or back.
pub fn toggle(comments: &Comments) -> El {
    let button = el("button.quiet.tab[id=comments]").sends(&Message::Comments(!comments.open));
    if comments.open {
        return button.child(icon(BACK)).text("span", "Back to the calls");
    }
    let open = comments.rows.iter().flatten().filter(|row| !row.resolved).count();
    let count = if open > 0 { open.to_string() } else { String::new() };
    button
        .attr("aria-label", "Comment")
        .attr("aria-description", &format!("{open} open"))
        .child(icon("path[d=M2.5 3.5h11v7.5h-6l-3 2.5V11h-2z]"))
        .text("span", "Comment")
        .text("span.chip", &count)
}

pub fn draw(comments: &Comments) -> El {
    let placeholder = if comments.can_attach {
        "What did you find? You can paste or drop a screenshot."
    } else {
        "What did you find?"
    };
    let field = el("textarea[aria-label=Your comment]")
        .attr("placeholder", placeholder)
        .attr("value", &comments.text)
        .when("readonly", comments.busy)
        .sends(&Message::Write(String::new()));
    let screenshot = comments.screenshot.map(|bytes| {
        let remove =
            el("button.square[aria-label=Remove the screenshot][title=Remove]").sends(&Message::Attach(None));
        el("div.shot")
            .child(el("canvas[aria-hidden=true]"))
            .text("span.words", &format!("Screenshot · {} KB", bytes.div_ceil(1024)))
            .child(remove.child(icon(CROSS)))
    });
    let add = (comments.can_attach && comments.screenshot.is_none()).then(|| {
        el("label.file").text("span", "Add a screenshot").child(el("input.spoken[type=file][accept=image/*]"))
    });
    let send = text("button.primary[title=Ctrl+Enter]", "Send comment")
        .flag("aria-disabled", !comments.can_send)
        .sends(&Message::SendComment);
    let form = el("div.compose")
        .child(field)
        .maybe(screenshot.or(add))
        .child(el("div.buttons").text("p.note.words", &comments.stored_with).child(send))
        .child(notice(comments.notice.as_ref()));
    let rows_of = |rows: &[Comment], names_page| {
        el("ul").each(rows, |row| comment(row, names_page, comments.can_resolve)).filled()
    };
    let elsewhere = rows_of(&comments.elsewhere, true)
        .map(|rows| el("div.thread[id=elsewhere]").text("h3", "On other pages").child(rows));
    let list = comments.rows.as_ref().map(|rows| {
        el("div.thread")
            .text("h3", "On this page")
            .maybe(rows_of(rows, false))
            .text("p.blank", if rows.is_empty() { "No comments yet." } else { "" })
    });
    el("div.body.comments").child(form).maybe(list).maybe(elsewhere)
}

fn comment(row: &Comment, names_page: bool, can_resolve: bool) -> El {
    let date = String::from(Date::new(&row.created_at.as_str().into()).to_date_string());
    let byline = el("p.byline")
        .text("strong", &row.author)
        .text("span.note", date.get(4..).unwrap_or_default())
        .text("span.tag", if row.resolved { "resolved" } else { "" });
    let screenshot = (!row.screenshot.is_empty())
        .then(|| text("a.link[target=_blank][rel=noreferrer]", "Screenshot").attr("href", &row.screenshot));
    let (change, message) = match row.resolved {
        true => ("Reopen", Message::Reopen(row.id.clone())),
        false => ("Resolve", Message::Resolve(row.id.clone())),
    };
    let buttons = el("div.buttons")
        .button(true, "button.plain", "Replay", &Message::Replay(row.id.clone()))
        .button(can_resolve, "button.quiet", change, &message)
        .maybe(screenshot);
    el("li.comment")
        .attr("id", &format!("comment-{}", row.id))
        .when("data-resolved", row.resolved)
        .child(byline)
        .text("code.note", if names_page { &row.page } else { "" })
        .text("p.prose[dir=auto]", &row.body)
        .text("p.note", &row.conditions)
        .child(buttons)
}
