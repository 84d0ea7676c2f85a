//! The ways to open the box: its key, and the launcher.

use wasm_bindgen::prelude::*;

use crate::dom::{self, Element, Event, EventTarget};
use crate::hook::{Hook, Invocation};
use crate::kept::kept;
use crate::{host, overlay, session};
use maple_core::words::listed;
use maple_web::js::Outcome;

pub static ON_KEY: Hook = Hook::loose(on_key);
pub static ON_POINTER: Hook = Hook::loose(on_pointer);

/// Elements and roles in which a letter is typed, or picks an option.
const EDITORS: &str = "input textarea select textbox searchbox combobox listbox spinbutton menu application";
/// Inputs that take no letters.
const BUTTONS: &str = "button checkbox radio range submit reset file color image";

#[wasm_bindgen]
extern "C" {
    type MediaQuery;
    #[wasm_bindgen(catch, js_name = matchMedia)]
    fn match_media(query: &str) -> Outcome<MediaQuery>;
    #[wasm_bindgen(method, getter)]
    fn matches(this: &MediaQuery) -> bool;

    #[wasm_bindgen(method, getter)]
    fn code(this: &Event) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = altKey)]
    fn has_alt(this: &Event) -> bool;
    #[wasm_bindgen(method, getter)]
    fn repeat(this: &Event) -> bool;
    #[wasm_bindgen(method, getter, js_name = isComposing)]
    fn is_composing(this: &Event) -> bool;
    #[wasm_bindgen(method, getter, js_name = type)]
    fn kind(this: &Element) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = isContentEditable)]
    fn is_editable(this: &Element) -> bool;
    #[wasm_bindgen(method, getter, js_name = editContext)]
    fn edit_context(this: &Element) -> JsValue;
}

/// Listens last, so that a key that the page has handled is seen to be.
pub fn watch() {
    drop(dom::window::<EventTarget>().listen("keydown", &ON_KEY.function(), false));
}

pub fn stop() {
    drop(dom::window::<EventTarget>().unlisten("keydown", &ON_KEY.function(), false));
}

/// Loads the overlay for its launcher: now on a touch screen, and otherwise once the mouse is used.
pub fn offer_launcher() {
    let window: EventTarget = dom::window();
    if match_media("(hover: none) and (pointer: coarse)")
        .is_ok_and(|query| query.is_object() && query.matches())
    {
        load_launcher();
    } else {
        drop(window.listen("pointermove", &ON_POINTER.function(), true));
    }
}

fn on_pointer(_: &Invocation, _: &str) -> Outcome {
    dom::window::<EventTarget>().unlisten("pointermove", &ON_POINTER.function(), true)?;
    host::when_idle(load_launcher);
    Ok(JsValue::UNDEFINED)
}

fn load_launcher() {
    if !kept().disposed() && session::read(|session| session.options.shortcut.is_some()) == Some(true) {
        overlay::load();
    }
}

fn on_key(call: &Invocation, _: &str) -> Outcome {
    let event = call.event();
    let Some(shortcut) = session::read(|session| session.options.shortcut.clone()).flatten() else {
        return Ok(JsValue::UNDEFINED);
    };
    let is = |name: JsValue, wanted: &str| name.as_string().is_some_and(|name| name.to_lowercase() == wanted);
    let opens = if event.has_alt() {
        // On a Mac, Option changes the letter, so the key's place counts too.
        is(event.key(), &shortcut) || is(event.code(), &format!("key{shortcut}"))
    } else {
        is(event.key(), &shortcut) && !event.is_prevented() && !event.path().iter().any(is_editor)
    };
    if opens && !(event.has_control() || event.has_meta() || event.repeat() || event.is_composing()) {
        event.prevent_default()?;
        overlay::toggle()?;
    }
    Ok(JsValue::UNDEFINED)
}

fn is_editor(target: JsValue) -> bool {
    let element = target.unchecked_ref::<Element>();
    let Some(tag) = element.tag().as_string() else { return false };
    let role = element.attribute("role").ok().flatten().unwrap_or_default();
    let is_button = tag == "input" && listed(BUTTONS, &element.kind().as_string().unwrap_or_default());
    (listed(EDITORS, &tag) && tag != "menu" && !is_button)
        || role.split(' ').any(|role| listed(EDITORS, role))
        || element.is_editable()
        || element.edit_context().is_object()
}
