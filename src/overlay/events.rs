//! Events, delegated: a few listeners serve every control, and keep what happens in the overlay from
//! reaching the page's own shortcuts and click-outside handlers.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent};

use super::dom::{self, Listener};
use super::{Screen, menu};
use crate::client::Message;
use crate::js::{self, Outcome};

/// Moves the focus to the question about a write, from anywhere. It types nothing, so it works in a
/// field and is never a stray keystroke.
pub const QUESTION_KEY: &str = "F8";

const KEYS: &[&str] = &["keydown", "keypress", "keyup"];

#[rustfmt::skip]
const PRIVATE: &[&str] = &[
    "click", "dblclick", "input", "beforeinput", "paste", "cut", "focusin", "focusout", "mousedown", "mouseup",
    "pointerdown", "pointerup", "touchstart", "touchmove", "touchend", "wheel",
];

pub fn listen(screen: &Rc<Screen>) -> Outcome<Vec<Listener>> {
    let on = |hear: fn(&Screen, &Event) -> Option<()>| {
        let screen = Rc::clone(screen);
        move |event: &Event| _ = hear(&screen, event)
    };
    let (window, root) = (dom::window()?, screen.host.root());
    let scheme = js::call(&window, "matchMedia", &[&"(prefers-color-scheme: dark)".into()])?;
    Ok(vec![
        Listener::bubbling(root, PRIVATE, on(inside)),
        Listener::capturing(root, &["scroll"], on(shifted)),
        Listener::capturing(&window, &["resize"], on(shifted)),
        // At the top of the capture phase, ahead of any listener on the page's document.
        Listener::capturing(&window, KEYS, on(key)),
        Listener::capturing(&window, &["pointerdown"], on(pressed)),
        Listener::bubbling(&window, &["focusin"], on(page_focused)),
        Listener::bubbling(scheme.unchecked_ref(), &["change"], on(|screen, _| screen.draw().ok())),
    ])
}

fn send(screen: &Screen, message: Message) -> Option<()> {
    screen.session.send(message).ok()
}

/// The overlay's element that an event began at, if it began in the overlay.
fn source(screen: &Screen, event: &Event) -> Option<Element> {
    let element: Element = event.composed_path().get(0).dyn_into().ok()?;
    screen.host.layer().contains(Some(&element)).then_some(element)
}

fn within(element: &Element, selector: &str) -> bool {
    element.closest(selector).is_ok_and(|found| found.is_some())
}

fn inside(screen: &Screen, event: &Event) -> Option<()> {
    event.stop_propagation();
    let target = source(screen, event)?;
    let message = || screen.drawn.try_borrow().ok()?.tree.message(&target);
    let typed = || js::text(&target, "value").unwrap_or_default();
    match event.type_().as_str() {
        // Answering a question or releasing a call leaves the caret in the page's form.
        "mousedown" if within(&target, ".question button, .dock button") => event.prevent_default(),
        "focusin" => {
            let from: HtmlElement = js::get(event, "relatedTarget").dyn_into().ok()?;
            if !screen.host.layer().contains(Some(&from)) {
                screen.drawn.try_borrow_mut().ok()?.came_from = Some(from);
            }
        }
        "click" if within(&target, "[readonly]") => drop(js::call(&target, "select", &[])),
        "click" if within(&target, "button:not([aria-disabled=true])") => {
            let message = message()?;
            // The second half of a double click was aimed at whatever was there before the question.
            let repeated = js::get(event, "detail").as_f64().is_some_and(|clicks| clicks > 1.0);
            if !(repeated && matches!(message, Message::Answer(..))) {
                send(screen, message)?;
            }
        }
        "input" => match message()? {
            Message::Filter(_) => send(screen, Message::Filter(typed()))?,
            Message::Modify(row, modifier, _) => send(screen, Message::Modify(row, modifier, typed()))?,
            _ => {}
        },
        _ => {}
    }
    Some(())
}

/// A press anywhere but on the menu or its button closes the menu.
fn pressed(screen: &Screen, event: &Event) -> Option<()> {
    screen.drawn.try_borrow().ok()?.menu?;
    let on_menu = source(screen, event).is_some_and(|target| within(&target, ".menu, .pick"));
    if on_menu { None } else { send(screen, Message::Menu(None)) }
}

/// The menu closes when its button moves from under it.
fn shifted(screen: &Screen, event: &Event) -> Option<()> {
    let (row, anchor) = screen.drawn.try_borrow().ok().and_then(|drawn| Some((drawn.menu?, drawn.anchor)))?;
    let moved = event.type_() == "resize" || menu::anchor(&screen.host, row) != Some(anchor);
    if moved { send(screen, Message::Menu(None)) } else { None }
}

/// A modal dialog in a web component opens unseen by the observer, but it does take the focus.
fn page_focused(screen: &Screen, _: &Event) -> Option<()> {
    screen.host.settle();
    Some(())
}

fn key(screen: &Screen, event: &Event) -> Option<()> {
    let event: &KeyboardEvent = event.dyn_ref()?;
    let target = source(screen, event);
    if target.is_some() {
        event.stop_immediate_propagation();
    }
    if event.type_() != "keydown" || event.is_composing() {
        return None;
    }
    let handled = match target {
        _ if event.key() == QUESTION_KEY => screen.host.focus(".question button").then_some(()),
        Some(target) => key_inside(screen, event, &target),
        None => None,
    };
    handled.inspect(|()| event.prevent_default())
}

/// Acts on a key pressed in the overlay; none if the key is the browser's to handle.
fn key_inside(screen: &Screen, event: &KeyboardEvent, target: &Element) -> Option<()> {
    let (key, command) = (event.key(), event.ctrl_key() || event.meta_key());
    let shortcut = screen.drawn.try_borrow().ok()?.shortcut.clone();
    let (in_menu, in_field) = (within(target, ".menu"), within(target, "input"));
    match key.as_str() {
        "Escape" => send(screen, Message::Escape),
        "Enter" if command && within(target, ".box") => send(screen, Message::Apply),
        _ if command || event.alt_key() => None,
        // Closing puts the focus on the menu's button, and the browser's Tab goes on from there.
        "Tab" if in_menu => send(screen, Message::Menu(None)).and(None),
        _ if in_menu => menu::step(&screen.host, "[role=menuitemradio]", target, &key),
        "Enter" if within(target, "#filter") => {
            menu::step(&screen.host, "#filter, .pick", target, "ArrowDown")
        }
        "ArrowDown" | "ArrowUp" if within(target, "#filter, .pick") => {
            menu::step(&screen.host, "#filter, .pick", target, &key)
        }
        _ if !in_field
            && !event.repeat()
            && shortcut.is_some_and(|shortcut| shortcut.eq_ignore_ascii_case(&key)) =>
        {
            send(screen, Message::Toggle)
        }
        _ => None,
    }
}
