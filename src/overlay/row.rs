//! One call in the box: a line with its state's button, and the details that fold out under it.

use super::dom::{El, button, el, icon, text};
use crate::client::{CodeLine, Field, Message, Row, Sides, Tone};
use crate::recipe::State;

pub const CHEVRON: &str = "m4.5 6.5 3.5 3.5 3.5-3.5";
const SLIDERS: &str = "M2.5 5h5m3 0h3m-11 6h3m3 0h5M9 3.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3m-2 6a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3";

/// The id of a part of a row.
pub fn id(part: &str, row: u32) -> String {
    [part, "-", &row.to_string()].concat()
}

pub fn selector(part: &str, row: u32) -> String {
    ["#", &id(part, row)].concat()
}

/// A state by the name that a recipe gives it.
pub fn state(state: Option<State>) -> El {
    state.map_or_else(|| text("span", "state real", "Real"), |state| text("span", "state", state.name()))
}

/// Text in the colour of its tone.
pub fn toned(tag: &'static str, words: &str, tone: Tone) -> El {
    let class = match tone {
        Tone::Plain => "note",
        Tone::Warning => "note warning",
        Tone::Error => "note error",
    };
    text(tag, class, words)
}

pub fn draw(row: &Row, menu_open: bool) -> El {
    let title = el("span", "call")
        .attr("id", id("call", row.id))
        .attr("title", row.key.clone())
        .child((!row.kind.is_empty()).then(|| text("span", "kind", &row.kind)))
        .child(
            el("span", "name")
                .children(row.name.split_inclusive('/').map(|part| text("span", "", part)).collect()),
        );
    let about = el("span", "about")
        .attr("id", id("about", row.id))
        .child((!row.summary.is_empty()).then(|| text("span", "summary", &row.summary)))
        .child((!row.note.is_empty()).then(|| toned("span", &row.note, row.tone)));
    let line = el("div", "line")
        .child(el("div", "words").child(title).child(about))
        .child(row.state.map(|_| fold(row)))
        .child(pick(row, menu_open));
    el("li", "row")
        .attr("id", id("row", row.id))
        .when("data-tall", row.state.is_some() || !row.summary.is_empty())
        .child(line)
        .child(row.expanded.then(|| details(row)))
}

fn pick(row: &Row, menu_open: bool) -> El {
    let call =
        if row.kind.is_empty() { [&row.name, " (", &row.key, ")"] } else { [&row.kind, " ", &row.name, ""] };
    let shown = row.state.or(row.inherited);
    let apart = if row.summary.is_empty() { "" } else { ", " };
    let label =
        [call.concat().as_str(), apart, &row.summary, ": ", shown.map_or("Real", State::name)].concat();
    button("pick", "", Message::Menu(Some(row.id)))
        .attr("id", id("pick", row.id))
        .attr("aria-label", label)
        .attr("aria-describedby", id("about", row.id))
        .attr("aria-haspopup", "menu")
        .flag("aria-expanded", menu_open)
        .when("data-mocked", row.state.is_some())
        .when("data-inherited", row.inherited.is_some())
        .child(state(shown))
        .child(icon("chevron", CHEVRON))
}

fn fold(row: &Row) -> El {
    button("square", "", Message::Details(row.id))
        .attr("aria-label", "Details")
        .attr("title", "Details")
        .attr("aria-describedby", id("call", row.id))
        .flag("aria-expanded", row.expanded)
        .child(icon("", SLIDERS))
}

fn details(row: &Row) -> El {
    let fields = |class, numbers: bool| {
        let wanted = row.fields.iter().filter(|one| one.name.is_number() == numbers);
        el("div", class).children(wanted.map(|one| field(row, one)).collect())
    };
    el("div", "details")
        .attr("role", "group")
        .attr("aria-labelledby", id("call", row.id))
        .child(fields("fields numbers", true))
        .child(fields("fields", false))
        .child(button("link", "Add a rule for another query or origin", Message::Repeat(row.id)))
        .child(row.comparison.as_ref().map(comparison))
}

fn field(row: &Row, field: &Field) -> El {
    let input =
        text_field(field.placeholder, &field.value, Message::Modify(row.id, field.name, String::new()))
            .attr("name", field.name.name())
            .attr("inputmode", if field.name.is_number() { "numeric" } else { "text" })
            .attr("aria-describedby", id("about", row.id))
            .flag("aria-invalid", field.invalid);
    el("label", "field")
        .attr("id", id(field.name.name(), row.id))
        .child(text("span", "", field.label))
        .child(input)
}

/// A field for text that is no prose, so the browser neither corrects nor completes it.
pub fn text_field(placeholder: &'static str, value: &str, message: Message) -> El {
    el("input", "")
        .attr("placeholder", placeholder)
        .attr("value", value.to_owned())
        .attr("autocomplete", "off")
        .attr("autocapitalize", "off")
        .flag("spellcheck", false)
        .sends(message)
}

fn comparison(sides: &Sides) -> El {
    let side = |label: &'static str, mark: &'static str, lines: &[CodeLine]| {
        let line = |line: &CodeLine| {
            text(if line.changed { mark } else { "span" }, "", &line.text).when("data-folded", line.folded)
        };
        let code = el("pre", "").attr("role", "group").attr("aria-label", label).attr("tabindex", "0");
        el("div", "field")
            .child(text("span", "", label))
            .child(code.children(lines.iter().map(line).collect()))
    };
    el("div", "sides").child(side("Before", "del", &sides.before)).child(side("After", "ins", &sides.after))
}
