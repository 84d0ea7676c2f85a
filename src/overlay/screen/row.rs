//! One call in the box: a line with its state's button, and the details that fold out under it.

use super::dom::{El, el, icon, text};
use crate::client::{CodeLine, Field, Message, Row, Sides, Tone};
use maple_core::recipe::State;

pub const CHEVRON: &str = "path[d=m4.5 6.5 3.5 3.5 3.5-3.5]";
const SLIDERS: &str = "path[d=M2.5 5h5m3 0h3m-11 6h3m3 0h5M9 3.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3m-2 6a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3]";

/// The id of a part of a row.
pub fn id(part: &str, row: u32) -> String {
    format!("{part}-{row}")
}

/// A state by the name that a recipe gives it.
pub fn state(state: Option<State>) -> El {
    state.map_or_else(|| text("span.state[data-real]", "Real"), |state| text("span.state", state.name()))
}

/// Text in the colour of its tone.
pub fn toned(words: &str, tone: Tone) -> El {
    let fixed = match tone {
        Tone::Plain => "span.note",
        Tone::Warning => "span.note.warning",
        Tone::Error => "span.note.error",
    };
    text(fixed, words)
}

pub fn tagged(title: El, tags: &[String]) -> El {
    title.each(tags, |tag| text("span.tag", tag))
}

pub fn draw(row: &Row, menu_open: bool) -> El {
    let name = row.name.split_inclusive('/').fold(el("span.name"), |name, part| name.text("span", part));
    let title = el("span.call")
        .attr("id", &id("call", row.id))
        .attr("title", &row.key)
        .text("span.kind", &row.kind)
        .child(tagged(name, &row.tags));
    let about = el("span.about")
        .attr("id", &id("about", row.id))
        .text("span", &row.summary)
        .maybe((!row.note.is_empty()).then(|| toned(&row.note, row.tone)))
        .maybe((!row.rung.is_empty()).then(|| text("span", &format!("{} shape", row.rung))));
    let line = el("div.line")
        .child(el("div.words").child(title).child(about))
        .maybe(row.state.map(|_| fold(row)))
        .child(pick(row, menu_open));
    el("li.row")
        .attr("id", &id("row", row.id))
        .when("data-tall", row.state.is_some() || !row.summary.is_empty())
        .when("data-planned", row.planned)
        .child(line)
        .maybe(row.expanded.then(|| details(row)))
}

fn pick(row: &Row, menu_open: bool) -> El {
    let call = match row.kind.as_str() {
        "" => format!("{} ({})", row.name, row.key),
        kind => format!("{kind} {}", row.name),
    };
    let shown = row.state.or(row.inherited);
    let apart = if row.summary.is_empty() { "" } else { ", " };
    let label = format!("{}{apart}{}: {}", call, row.summary, shown.map_or("Real", State::name));
    el("button.pick[aria-haspopup=menu]")
        .sends(&Message::Menu(Some(row.id)))
        .attr("id", &id("pick", row.id))
        .attr("aria-label", &label)
        .attr("aria-describedby", &id("about", row.id))
        .flag("aria-expanded", menu_open)
        .when("data-mocked", row.state.is_some())
        .when("data-inherited", row.inherited.is_some())
        .child(state(shown))
        .child(icon(CHEVRON))
}

fn fold(row: &Row) -> El {
    el("button.square[aria-label=Details][title=Details]")
        .sends(&Message::Details(row.id))
        .attr("aria-describedby", &id("call", row.id))
        .flag("aria-expanded", row.expanded)
        .child(icon(SLIDERS))
}

fn details(row: &Row) -> El {
    let fields = |fixed, numbers: bool| {
        let wanted = row.fields.iter().filter(|one| one.name.is_number() == numbers);
        wanted.fold(el(fixed), |fields, one| fields.child(field(row, one)))
    };
    let offered: Vec<_> = row.fields.iter().filter(|field| !field.offers.is_empty()).collect();
    el("div.details[role=group]")
        .attr("aria-labelledby", &id("call", row.id))
        .child(fields("div.fields.numbers", true))
        .child(fields("div.fields", false))
        .each(&offered, |field| offers(row, field))
        .button(true, "button.link", "Add a rule for another query or origin", &Message::Repeat(row.id))
        .maybe(row.comparison.as_ref().map(comparison))
}

fn field(row: &Row, field: &Field) -> El {
    let input =
        text_field(field.placeholder, &field.value, &Message::Modify(row.id, field.name, String::new()))
            .attr("name", field.name.name())
            .attr("inputmode", if field.name.is_number() { "numeric" } else { "text" })
            .attr("aria-describedby", &id("about", row.id))
            .flag("aria-invalid", field.invalid);
    el("label.field").attr("id", &id(field.name.name(), row.id)).text("span", field.label).child(input)
}

/// A button for each value that a field could have.
fn offers(row: &Row, field: &Field) -> El {
    let about = id(field.name.name(), row.id);
    let offer = |value: &String| {
        let message = Message::Modify(row.id, field.name, value.clone());
        text("button.link", value).attr("aria-describedby", &about).sends(&message)
    };
    el("div.field.offers").text("span", &format!("{} could be", field.label)).each(&field.offers, offer)
}

/// A field for text that is no prose, so the browser neither corrects nor completes it.
pub fn text_field(placeholder: &str, value: &str, message: &Message) -> El {
    el("input[autocomplete=off][autocapitalize=off][spellcheck=false]")
        .attr("placeholder", placeholder)
        .attr("value", value)
        .sends(message)
}

fn comparison(sides: &Sides) -> El {
    let side = |label, mark: &'static str, lines: &[CodeLine]| {
        let line = |line: &CodeLine| {
            text(if line.changed { mark } else { "span" }, &line.text).when("data-folded", line.folded)
        };
        let code = el("pre[role=group][tabindex=0]").attr("aria-label", label);
        el("div.field").text("span", label).child(code.each(lines, line))
    };
    el("div.sides").child(side("Before", "del", &sides.before)).child(side("After", "ins", &sides.after))
}
