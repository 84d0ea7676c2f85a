//! The box: the field, the calls and the layers in their sections, and the buttons that act on the draft.

use super::dom::{El, el, icon, text};
use super::{comments, menu, notices, panel, row};
use crate::client::{Group, List, Message, Notice, View};

const GLASS: &str = "path[d=m10.5 10.5 3 3M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9]";
pub const BACK: &str = "path[d=m9.5 4.5-3.5 3.5 3.5 3.5]";
pub const CROSS: &str = "path[d=m4 4 8 8m0-8-8 8]";

pub fn leaf() -> El {
    icon(
        "path.leaf[d=M8 15v-3.6M8 1l1.7 3 1.5-.6-.6 3.4 2-1.6.5 1.3 1.9.1-1.2 2.6.7.8-3 2 .2 1.1L8 11.4l-3.7 1.7.2-1.1-3-2 .7-.8L1 6.6l1.9-.1.5-1.3 2 1.6-.6-3.4 1.5.6z]",
    )
}

pub fn draw(view: &View) -> El {
    let head = el("div.head")
        .child(leaf())
        .text("h2[id=title]", "Maple Mock")
        .maybe(view.comments.as_ref().map(comments::toggle))
        .child(
            el("button.square[aria-label=Close][title=Close (Esc)]")
                .sends(&Message::Close)
                .child(icon(CROSS)),
        );
    let dialog = el("div.box[role=dialog][aria-labelledby=title][tabindex=-1]").child(head);
    if let Some(comments) = view.comments.as_ref().filter(|comments| comments.open) {
        return dialog.child(comments::draw(comments));
    }
    let open_menu = view.rows.iter().find(|row| Some(row.id) == view.menu);
    dialog.child(field(view)).child(body(view)).child(foot(view)).maybe(open_menu.map(menu::draw))
}

fn field(view: &View) -> El {
    let [placeholder, label] = if view.plans {
        ["Try “no orders”, or filter the calls", "Say a state, filter the calls, or type a call to add"]
    } else {
        ["Filter, or add a call: DELETE /api/x", "Filter the calls, or type a call to add"]
    };
    let input = row::text_field(placeholder, &view.filter, &Message::Filter(String::new()))
        .attr("id", "filter")
        .attr("aria-label", label)
        .flag("aria-busy", view.planning);
    let set = view.rows.iter().filter(|row| row.planned).count();
    let said = el("div.said[aria-live=polite]")
        .maybe(view.plan_note.as_ref().map(note))
        .button(view.can_plan_again, "button.link", "Try again", &Message::Plan)
        .maybe((set > 0).then(|| text("span.spoken", &format!("Calls set: {set}"))));
    el("div.ask").child(el("div.search").child(icon(GLASS)).child(input)).child(said)
}

pub fn note(notice: &Notice) -> El {
    row::toned(&notice.text, notice.tone)
}

/// A section's title beside "Search all", or the search's field in its place.
pub fn heading(view: &View, list: List, title: El, searchable: bool) -> El {
    let search = view.search.as_ref().filter(|search| search.list == list);
    let about = if list == List::Calls { "Search all calls" } else { "Search all flags" };
    let field = search.map(|search| {
        row::text_field(about, &search.text, &Message::Seek(String::new()))
            .attr("id", "seek")
            .attr("aria-label", about)
            .flag("aria-busy", search.busy)
    });
    let button = el("button.aside")
        .attr("id", &row::id("search", list as u32))
        .attr("aria-description", about)
        .sends(&Message::Search(search.is_none().then_some(list)))
        .maybe(search.is_none().then(|| icon(GLASS)))
        .text("span", if search.is_some() { "Cancel" } else { "Search all" });
    el("div.heading").child(field.unwrap_or(title)).maybe(searchable.then_some(button))
}

/// A title that folds its list out and away.
pub fn unfold(list: List, title: &str, count: usize, open: bool) -> El {
    let button = el("button.unfold").flag("aria-expanded", open).sends(&Message::Unfold(list));
    el("h3").child(button.text("span", &format!("{title} · {count}")).child(icon(row::CHEVRON)))
}

fn body(view: &View) -> El {
    let list = |groups: &[Group]| {
        let listed = view.rows.iter().filter(|row| groups.contains(&row.group));
        listed.fold(el("ul"), |list, one| list.child(row::draw(one, view.menu == Some(one.id)))).filled()
    };
    let count = |group: Group| view.rows.iter().filter(|row| row.group == group).count();
    let titled = |fixed, title, group| Some(el(fixed).text("h3", title).child(list(&[group])?));

    let search = view.search.as_ref().filter(|search| search.list == List::Calls);
    let nothing = match search {
        Some(search) if view.rows.is_empty() && search.busy => "Searching…",
        _ if view.rows.is_empty() => "No call matches.",
        None if view.filter.is_empty() && count(Group::Seen) == 0 => {
            "No calls yet. Use the page, and they appear here."
        }
        _ => "",
    };
    let calls = el("div.section[id=calls]")
        .child(heading(view, List::Calls, text("h3", &format!("Calls on {}", view.route)), true))
        .maybe(list(&[Group::Page, Group::Seen, Group::Found]))
        .text("p.blank", nothing)
        .button(
            search.is_some_and(|search| search.more),
            panel::MORE,
            "Show more",
            &Message::More(List::Calls),
        )
        .maybe(search.and_then(|search| search.note.as_ref()).map(note));

    let background = count(Group::Background);
    let telemetry = (background > 0).then(|| {
        el("div.section[id=background]")
            .child(unfold(List::Calls, "Telemetry and files", background, view.background))
            .maybe(list(&[Group::Background]).filter(|_| view.background))
    });
    let calls = el("div.body")
        .child(calls)
        .maybe(titled("div.section[id=named]", "Not made on this route", Group::Named))
        .maybe(titled("div.section[id=elsewhere]", "Set for other pages", Group::Elsewhere))
        .maybe(titled("div.section[id=typed]", "Add a call", Group::Typed))
        .maybe(titled("div.section[id=any]", "Every write not set above", Group::Any))
        .maybe(telemetry);
    let answers = (!view.standing.is_empty()).then(|| {
        el("div.section[id=answers]").text("h3", "Not asked about").each(&view.standing, notices::standing)
    });
    calls.maybe(panel::draw(view)).maybe(answers)
}

fn foot(view: &View) -> El {
    // Not `disabled`: a button that has just been used must be able to keep the focus.
    let action = |fixed, label, message: &Message, enabled: bool| {
        text(fixed, label).sends(message).flag("aria-disabled", !enabled)
    };
    let in_place =
        "button.link[title=The page stays as it is, and its next requests change (Ctrl+Shift+Enter)]";
    let copies = el("div.buttons.copies")
        .child(action("button.quiet", "Copy link", &Message::CopyLink, view.can_copy))
        .child(action("button.quiet", "Copy recipe", &Message::CopyRecipe, view.can_copy))
        .child(action("button.quiet", "Paste recipe", &Message::Paste(None), true));
    let commits = el("div.buttons.commits")
        .button(view.can_turn_off, "button.plain", "Turn off", &Message::TurnOff)
        .child(action(
            "button.primary[title=Reloads the page only if it must (Ctrl+Enter)]",
            "Apply",
            &Message::Apply,
            view.can_apply,
        ));
    el("div.foot")
        .button(view.can_apply_in_place, in_place, "Use without reload", &Message::ApplyInPlace)
        .child(copies)
        .child(commits)
        .child(notice(view.notice.as_ref()))
}

/// The line that says how the last action went.
pub fn notice(notice: Option<&Notice>) -> El {
    let by_hand = notice.and_then(|notice| notice.by_hand.as_ref());
    el("div.notice[aria-live=polite]")
        .maybe(notice.map(note))
        .maybe(by_hand.map(|text| el("input[readonly][aria-label=Text to copy]").attr("value", text)))
}
