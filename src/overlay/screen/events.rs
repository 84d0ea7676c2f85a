//! Events, delegated: a few listeners serve every control, and keep what happens in the overlay from
//! reaching the page's own shortcuts and click-outside handlers.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{
    ClipboardEvent, DragEvent, Element, Event, EventTarget, FileList, FocusEvent, KeyboardEvent, UiEvent,
};

use super::{Screen, dom, menu};
use crate::browser::{self, Listener};
use crate::client::{Message, is_recipe};

/// Moves the focus to the question about a write, from anywhere. It types nothing, so it works in a
/// field and is never a stray keystroke.
pub const QUESTION_KEY: &str = "F8";

/// What the page never hears when it happens in the overlay.
const PRIVATE: &str = "click dblclick input beforeinput paste cut focusin focusout mousedown mouseup pointerdown \
    pointerup touchstart touchmove touchend wheel dragenter dragover dragleave drop";

pub fn listen(screen: &Rc<Screen>) -> Vec<Listener> {
    let on = |target: &EventTarget, types, capture, hear: fn(&Screen, &Event) -> Option<()>| {
        let screen = Rc::clone(screen);
        Listener::new(target, types, capture, Box::new(move |event| _ = hear(&screen, event)))
    };
    let window = &browser::window();
    let mut listeners = vec![
        on(screen.host.root(), "scroll", true, shifted),
        on(window, "resize", true, shifted),
        on(window, "pointerdown", true, pressed),
        on(window, "focusout", true, entered),
        // At the top of the capture phase, ahead of any listener on the page's document, a focus trap's included.
        on(window, "keydown keypress keyup", true, key),
        on(window, PRIVATE, true, inside),
        on(window, "focusin", false, page_focused),
    ];
    let scheme = browser::media(browser::DARK);
    listeners.extend(scheme.map(|scheme| on(&scheme, "change", false, |screen, _| screen.draw().ok())));
    listeners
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

fn message(screen: &Screen, target: &Element) -> Option<Message> {
    screen.drawn.try_borrow().ok()?.tree.message(target)
}

fn inside(screen: &Screen, event: &Event) -> Option<()> {
    let target = source(screen, event)?;
    event.stop_propagation();
    match event.type_().as_str() {
        // Answering a question or releasing a call leaves the caret in the page's form.
        "mousedown" if within(&target, ".question button, .dock button") => event.prevent_default(),
        "click" if within(&target, "input[readonly]") => dom::field(&target).select(),
        "click" if within(&target, "button:not([aria-disabled=true])") => {
            let message = message(screen, &target)?;
            // Where the clipboard cannot be read, the field takes the paste.
            if matches!(message, Message::Paste(_)) {
                screen.host.focus("#filter");
            }
            // The second half of a double click was aimed at whatever was there before the question.
            if !(event.unchecked_ref::<UiEvent>().detail() > 1 && matches!(message, Message::Answer(..))) {
                send(screen, message)?;
            }
        }
        "input" if within(&target, "[type=file]") => {
            attach(screen, dom::field(&target).files());
            // So that a file which was refused can be chosen again.
            dom::field(&target).set_value("");
        }
        "dragenter" | "dragover" | "drop" if within(&target, ".box:has(.comments)") => {
            let data = event.unchecked_ref::<DragEvent>().data_transfer()?;
            // Dragged text is left to the field.
            if data.types().includes(&"Files".into(), 0) {
                event.prevent_default();
                attach(screen, data.files().filter(|_| event.type_() == "drop"));
            }
        }
        "input" => {
            let (mut message, typed) = (message(screen, &target)?, dom::field(&target).value());
            let (Message::Filter(text)
            | Message::Seek(text)
            | Message::Write(text)
            | Message::Type(_, text)
            | Message::Modify(_, _, text)) = &mut message
            else {
                return None;
            };
            *text = typed;
            send(screen, message)?;
        }
        "paste" => {
            let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data()?;
            let text = data.get_data("text").ok()?;
            if within(&target, "#filter") && is_recipe(&text) {
                event.prevent_default();
                send(screen, Message::Paste(Some(text)))?;
            } else if screen.drawn.try_borrow().ok()?.comments {
                attach(screen, data.files());
            }
        }
        _ => {}
    }
    Some(())
}

fn attach(screen: &Screen, files: Option<FileList>) -> Option<()> {
    screen.session.attach(Some(files?.get(0)?.into())).ok()
}

/// Notes which of the page's elements the focus left for the overlay. A dialog that is modal by script
/// would pull it back on hearing so.
fn entered(screen: &Screen, event: &Event) -> Option<()> {
    let from: Element = event.composed_path().get(0).dyn_into().ok()?;
    if event.unchecked_ref::<FocusEvent>().related_target()? == **screen.host.root().host() {
        if within(&from, "[role=dialog], [role=alertdialog], [aria-modal]") {
            event.stop_propagation();
        }
        screen.drawn.try_borrow_mut().ok()?.came_from = Some(from.unchecked_into());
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
        _ if event.key() == QUESTION_KEY => screen.host.focus("#block").then_some(()),
        Some(target) => key_inside(screen, event, &target),
        None => None,
    };
    handled.inspect(|()| event.prevent_default())
}

/// Acts on a key pressed in the overlay; none if the key is the browser's to handle.
fn key_inside(screen: &Screen, event: &KeyboardEvent, target: &Element) -> Option<()> {
    let (key, command, alt) = (event.key(), event.ctrl_key() || event.meta_key(), event.alt_key());
    let drawn = screen.drawn.try_borrow().ok()?;
    let (shortcut, comments) = (drawn.shortcut.clone(), drawn.comments);
    drop(drawn);
    let (in_menu, in_field) = (within(target, ".menu"), within(target, "input, textarea"));
    // With Option, a Mac types another character, so the key is also known by its place.
    let is_shortcut = |by_place: bool| {
        let place = event.code();
        let names = [Some(key.as_str()), place.strip_prefix("Key").filter(|_| by_place)];
        let is_named =
            |shortcut: &String| names.iter().flatten().any(|name| name.eq_ignore_ascii_case(shortcut));
        !event.repeat() && shortcut.as_ref().is_some_and(is_named)
    };
    let calls = |key| menu::step(&screen.host, "#filter, #calls #seek, .pick", target, key);
    match key.as_str() {
        "Escape" => send(screen, Message::Escape),
        "Enter" if command && comments => send(screen, Message::SendComment),
        "Enter" if command && event.shift_key() => send(screen, Message::ApplyInPlace),
        "Enter" if command && within(target, ".box") => send(screen, Message::Apply),
        // Many keyboards need Option or AltGr, which is Ctrl and Alt, for a bracket.
        "[" | "]" if !in_field && (alt || !command) => {
            let (Message::Menu(Some(row)) | Message::Details(row) | Message::Pick(row, _)) =
                message(screen, target)?
            else {
                return None;
            };
            send(screen, Message::Step(row, key == "]"))
        }
        _ if alt && !command && is_shortcut(true) => send(screen, Message::Toggle),
        _ if command || alt => None,
        // Closing puts the focus on the menu's button, and the browser's Tab goes on from there.
        "Tab" if in_menu => send(screen, Message::Menu(None)).and(None),
        _ if in_menu => menu::step(&screen.host, "[role=menuitemradio]", target, &key),
        "Enter" if within(target, "#filter[aria-busy=true]") => send(screen, Message::Plan),
        "Enter" if in_field => calls("ArrowDown"),
        "ArrowDown" | "ArrowUp" => calls(&key),
        _ if !in_field && is_shortcut(false) => send(screen, Message::Toggle),
        _ => None,
    }
}
