//! The menu of states: its items, its place beside its button, and moving through it by keyboard.

use web_sys::Element;

use super::dom::{El, el, icon};
use super::host::Host;
use super::row;
use crate::client::{Message, Row};
use maple_core::recipe::State;
use maple_web::js::Outcome;

/// The least space between the menu and the edge of the window, and its distance from its button.
const MARGIN: i32 = 8;
const GAP: i32 = 4;

pub fn draw(row: &Row) -> El {
    let group = |fixed, later: bool| {
        let states = State::ALL.into_iter().filter(|state| state.needs_version_3() == later);
        states.fold(el(fixed), |group, state| group.child(item(row, Some(state))))
    };
    el("div.menu[role=menu]")
        .attr("id", &row::id("menu", row.id))
        .attr("aria-labelledby", &row::id("call", row.id))
        .child(item(row, None))
        .child(group("div.states[role=group][aria-label=States]", false))
        .child(group("div.states[role=group][aria-label=More states]", true))
        .child(
            el("p.states.keys[aria-hidden=true]")
                .text("kbd", "[")
                .text("kbd", "]")
                .text("span", "step through them"),
        )
}

fn item(row: &Row, state: Option<State>) -> El {
    let chosen = row.state == state;
    el("button.item[role=menuitemradio]")
        .attr("tabindex", if chosen { "0" } else { "-1" })
        .attr("aria-description", hint(state))
        .flag("aria-checked", chosen)
        .sends(&Message::Pick(row.id, state))
        .child(icon("path.tick[d=m3.5 8.5 3 3 6-7]"))
        .child(row::state(state))
        .text("span.hint[aria-hidden=true]", hint(state))
}

fn hint(state: Option<State>) -> &'static str {
    let Some(state) = state else { return "the server's answer" };
    match state {
        State::Empty => "no items",
        State::Error => "500",
        State::Forbidden => "403",
        State::Loading => "waits for Release",
        State::One => "a single item",
        State::Many => "fifty items",
        State::Long => "text that overflows",
        State::Sparse => "fields missing",
        State::Mixed => "every variant",
        State::Unauthorized => "401",
        State::NotFound => "404",
        State::Invalid => "422",
        State::RateLimited => "429",
        State::Offline => "no network",
        State::Slow => "3 seconds late",
    }
}

/// How far down the window a row's button is.
pub fn anchor(host: &Host, row: u32) -> Option<i32> {
    Some(host.find(&row::id("#pick", row))?.get_bounding_client_rect().top() as i32)
}

/// Puts the menu under its button, or as near as the window allows, and gives the button's place.
pub fn place(host: &Host, row: u32) -> Outcome<i32> {
    let (Some(button), Some(menu)) = (host.find(&row::id("#pick", row)), host.find(".menu")) else {
        return Ok(0);
    };
    let button = button.get_bounding_client_rect();
    let lowest = host.layer().client_height() - menu.offset_height() - MARGIN;
    let top = (button.bottom() as i32 + GAP).min(lowest).max(MARGIN);
    let left = (button.right() as i32 - menu.offset_width()).max(MARGIN);
    host.set_measured(&format!(".menu{{top:{top}px;left:{left}px}}"))?;
    Ok(button.top() as i32)
}

/// Moves the focus among the elements that match, by an arrow, Home, End or a first letter.
pub fn step(host: &Host, selector: &str, from: &Element, key: &str) -> Option<()> {
    let items = host.all(selector);
    let at = items.iter().position(|item| **item == *from)?;
    let mut onward = items.iter().cycle().skip(at + 1).take(items.len());
    let to = match key {
        "ArrowDown" => onward.next(),
        "ArrowUp" => items.get(at.checked_sub(1).unwrap_or(items.len() - 1)),
        "Home" => items.first(),
        "End" => items.last(),
        letter if letter.len() == 1 => onward.find(|item| {
            let label = item.text_content().unwrap_or_default();
            label.get(..1).is_some_and(|first| first.eq_ignore_ascii_case(letter))
        }),
        _ => None,
    };
    to?.focus().ok()
}
