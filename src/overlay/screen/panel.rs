//! The second panel, under the calls: the role, the permissions and the flags.

use super::dialog::{heading, unfold};
use super::dom::{El, el, text};
use super::row;
use crate::client::{Choice, Layer, LayerList, LayerRow, List, Message, Tone, View};

pub const MORE: &str = "button.link.more";

pub fn draw(view: &View) -> Option<El> {
    let reloads = if view.as_reloads { "reloads the page" } else { "" };
    let identity = |title: El| el("div.heading").child(title).text("span.note", reloads);
    let role = view.role.as_ref().map(|role| {
        el("div.section[id=role]").child(identity(text("h3", "Shown as"))).child(el("ul").child(layer(role)))
    });
    let title = |list, title, rows: &LayerList| unfold(list, title, rows.count as usize, rows.open);
    let permissions = (view.permissions.count > 0).then(|| {
        let title = identity(title(List::Permissions, "Permissions", &view.permissions));
        rows(el("div.section[id=permissions]").child(title), List::Permissions, &view.permissions)
    });
    let flags = (view.flags.count > 0 || view.can_search_flags).then(|| {
        let title =
            heading(view, List::Flags, title(List::Flags, "Flags", &view.flags), view.can_search_flags);
        let searching = view.search.as_ref().is_some_and(|search| search.list == List::Flags);
        rows(el("div.section[id=flags]").child(title), List::Flags, &view.flags)
            .text("p.blank", if searching && view.flags.rows.is_empty() { "No flag matches." } else { "" })
    });
    el("div.layers").maybe(role).maybe(permissions).maybe(flags).filled()
}

fn rows(section: El, which: List, list: &LayerList) -> El {
    section.maybe(el("ul").each(&list.rows, layer).filled()).button(
        list.more,
        MORE,
        "Show more",
        &Message::More(which),
    )
}

fn layer(row: &LayerRow) -> El {
    let name = if row.layer == Layer::Role { "Role" } else { &row.key };
    let choice = |choice: &Choice| {
        // The real value, or the chosen one again, drops the override.
        let value = (!choice.real && !choice.chosen).then(|| choice.json.clone());
        text("button.choice", &choice.label)
            .flag("aria-pressed", choice.chosen)
            .attr("title", if choice.real { "The real value" } else { "" })
            .when("data-real", choice.real)
            .sends(&Message::Set(row.layer, row.key.clone(), value))
    };
    let field = row.text.as_ref().map(|value| {
        row::text_field("", value, &Message::Type(row.key.clone(), String::new()))
            .attr("aria-label", name)
            .attr("aria-description", &row.note)
            .flag("aria-invalid", row.invalid)
    });
    let note = (!row.note.is_empty())
        .then(|| row::toned(&row.note, if row.invalid { Tone::Error } else { Tone::Plain }));
    let words = el("div.label").child(row::tagged(el("span").text("span.name", name), &row.tags)).maybe(note);
    let choices = el("div.choices[role=group]").attr("aria-label", name).each(&row.choices, choice);
    el("li.setting")
        .attr("id", &format!("{}{}", if row.layer == Layer::Flag { "flag-" } else { "as-" }, row.key))
        .when("data-mocked", row.overridden)
        .when("data-planned", row.planned)
        .child(words)
        .child(el("div.value").maybe(field).child(choices))
}
