//! The box: a filter, the calls in their sections, and the buttons that act on the draft.

use super::dom::{El, button, el, icon, text};
use super::{menu, row};
use crate::client::{Group, Message, Notice, View};

const LEAF: &str = "M8 15v-3.6M8 1l1.7 3 1.5-.6-.6 3.4 2-1.6.5 1.3 1.9.1-1.2 2.6.7.8-3 2 .2 1.1L8 11.4l-3.7 1.7.2-1.1-3-2 .7-.8L1 6.6l1.9-.1.5-1.3 2 1.6-.6-3.4 1.5.6z";

pub fn leaf() -> El {
    icon("leaf", LEAF)
}

pub fn draw(view: &View) -> El {
    let close = button("square", "", Message::Close).attr("aria-label", "Close").attr("title", "Close (Esc)");
    let head = el("div", "head")
        .child(leaf())
        .child(text("h2", "", "Maple Mock").attr("id", "title"))
        .child(close.child(icon("", "m4 4 8 8m0-8-8 8")));
    let filter =
        row::text_field("Filter, or add a call: DELETE /api/x", &view.filter, Message::Filter(String::new()))
            .attr("id", "filter")
            .attr("aria-label", "Filter the calls, or type a call to add");
    let search =
        el("div", "search").child(icon("", "m10.5 10.5 3 3M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9"));
    let open_menu = view.rows.iter().find(|row| Some(row.id) == view.menu);
    el("div", "box")
        .attr("role", "dialog")
        .attr("aria-labelledby", "title")
        .attr("tabindex", "-1")
        .child(head)
        .child(search.child(filter))
        .child(body(view))
        .child(foot(view))
        .child(open_menu.map(menu::draw))
}

fn body(view: &View) -> El {
    let rows = |group: Group| -> Vec<El> {
        let listed = view.rows.iter().filter(|row| row.group == group);
        listed.map(|one| row::draw(one, view.menu == Some(one.id))).collect()
    };
    let section = |id: &'static str, title: El, content: Option<El>| {
        el("div", "section").attr("id", id).child(title).child(content)
    };
    let list = |rows: Vec<El>| (!rows.is_empty()).then(|| el("ul", "").children(rows));
    let titled = |id, title: &str, group| Some(section(id, text("h3", "", title), Some(list(rows(group))?)));

    let nothing = match view.filter.trim() {
        "" => Some("No calls yet. Use the page, and they appear here."),
        _ => view.rows.is_empty().then_some("No call matches."),
    };
    let seen = list(rows(Group::Seen)).or_else(|| Some(text("p", "blank", nothing?)));

    let background = rows(Group::Background);
    let count = background.len();
    let unfold = button("unfold", "", Message::Background)
        .flag("aria-expanded", view.background)
        .child(text("span", "", &["Telemetry · ", &count.to_string()].concat()))
        .child(icon("chevron", row::CHEVRON));

    el("div", "body")
        .child(
            seen.map(|seen| {
                section("seen", text("h3", "", &["Calls on ", &view.route].concat()), Some(seen))
            }),
        )
        .child(titled("named", "Not made on this route", Group::Named))
        .child(titled("typed", "Add a call", Group::Typed))
        .child(titled("any", "Every call not set above", Group::Any))
        .child((count > 0).then(|| {
            section("background", el("h3", "").child(unfold), list(background).filter(|_| view.background))
        }))
}

fn foot(view: &View) -> El {
    // Not `disabled`: a button that has just been used must be able to keep the focus.
    let action =
        |class, label, message, enabled: bool| button(class, label, message).flag("aria-disabled", !enabled);
    let scope = button("scope", "", Message::Everywhere(!view.everywhere))
        .attr("role", "switch")
        .flag("aria-checked", view.everywhere)
        .child(el("span", "track"))
        .child(text("span", "", "Keep on every route"));
    let copies = el("div", "buttons")
        .child(action("quiet", "Copy link", Message::CopyLink, view.can_copy))
        .child(action("quiet", "Copy recipe", Message::CopyRecipe, view.can_copy));
    let commits = el("div", "buttons commits")
        .child(view.can_turn_off.then(|| button("plain", "Turn off", Message::TurnOff)))
        .child(
            action("primary", "Apply", Message::Apply, view.can_apply)
                .attr("title", "Reloads the page (Ctrl+Enter)"),
        );
    el("div", "foot")
        .child(scope)
        .child(
            el("div", "notice")
                .attr("aria-live", "polite")
                .children(view.notice.as_ref().map_or(vec![], notice)),
        )
        .child(el("div", "actions").child(copies).child(commits))
}

fn notice(notice: &Notice) -> Vec<El> {
    let by_hand = notice.by_hand.clone().map(|text| {
        el("input", "").when("readonly", true).attr("aria-label", "Text to copy").attr("value", text)
    });
    [Some(row::toned("p", &notice.text, notice.tone)), by_hand].into_iter().flatten().collect()
}
