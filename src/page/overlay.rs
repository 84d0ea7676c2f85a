//! Loads the overlay module when there is something to show or the shortcut is pressed, and tells
//! subscribers when to look again.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

use super::hook::{self, Hooks, Invocation, Place};
use super::{exchange, handle, host, options, state};
use maple_core::words::listed;
use maple_web::js::{self, Outcome};

pub const HOOKS: &[Hooks] = &[
    Hooks(Place::Methods("History"), &["pushState", "replaceState"], navigated),
    Hooks(Place::Loose, &["onKey"], on_key),
    Hooks(Place::Loose, &["mounted"], mounted),
    Hooks(Place::Loose, &["notMounted"], not_mounted),
];

/// Elements and roles in which a letter is typed, or picks an option.
const EDITORS: &str = "input textarea select textbox searchbox combobox listbox spinbutton menu application";
/// Inputs that take no letters.
const BUTTONS: &str = "button checkbox radio range submit reset file color image";
/// Changes within a frame of each other are told together.
const NOTIFY_MS: u32 = 16;
/// How long mocked data may be on screen, and a write may wait, with no banner or question to say so.
const LOAD_MS: u32 = 5000;

thread_local! {
    static NOTIFYING: Cell<bool> = const { Cell::new(false) };
}

/// Listens last, so that a key that the page has handled is seen to be.
pub fn watch_shortcut() {
    js::run(&js::globals(), "addEventListener", &[&"keydown".into(), &hook::function("onKey")]);
}

/// A touch screen has no key to press, so the overlay draws a launcher there.
pub fn offer_launcher() {
    let query = js::call(&js::globals(), "matchMedia", &[&"(hover: none) and (pointer: coarse)".into()]);
    if query.is_ok_and(|query| js::flag(&query, "matches"))
        && state::read(|session| session.options.shortcut.is_some()) == Some(true)
    {
        load(false);
    }
}

fn on_key(call: &Invocation, _: &str) -> Outcome {
    let event = call.arg(0);
    let pressed = js::call(&js::get(&event, "key"), "toLowerCase", &[]).ok().and_then(|key| key.as_string());
    let is_shortcut =
        pressed.is_some() && state::read(|session| session.options.shortcut == pressed) == Some(true);
    let is_taken = || {
        "ctrlKey metaKey altKey repeat isComposing defaultPrevented"
            .split(' ')
            .any(|flag| js::flag(&event, flag))
    };
    if is_shortcut && !is_taken() && !js::items(&js::call(&event, "composedPath", &[])?).iter().any(is_editor)
    {
        js::call(&event, "preventDefault", &[])?;
        if js::call(&host::kept("mounted"), "toggle", &[]).is_err() {
            host::keep("wanted", &(!host::is("wanted")).into());
            load(true);
        }
    }
    Ok(JsValue::UNDEFINED)
}

fn is_editor(target: &JsValue) -> bool {
    let tag = js::text(target, "localName").unwrap_or_default();
    let role = js::call(target, "getAttribute", &[&"role".into()])
        .ok()
        .and_then(|role| role.as_string())
        .unwrap_or_default();
    let is_button = tag == "input" && listed(BUTTONS, &js::text(target, "type").unwrap_or_default());
    (listed(EDITORS, &tag) && tag != "menu" && !is_button)
        || role.split(' ').any(|role| listed(EDITORS, role))
        || js::flag(target, "isContentEditable")
        || js::get(target, "editContext").is_object()
}

/// Loads the overlay, once; after a failure, only if asked for `again`.
fn load(again: bool) {
    let stage = host::kept("overlay");
    if js::global("document").is_object() && (stage.is_undefined() || (again && stage == "failed")) {
        host::keep("overlay", &"loading".into());
        hook::load("loadOverlay", "mounted", "notMounted");
        host::later(LOAD_MS, || {
            if host::kept("overlay") == "loading" {
                give_up(&js::error("TimeoutError", "it did not arrive within 5 s"));
            }
        });
    }
}

fn mounted(call: &Invocation, _: &str) -> Outcome {
    let overlay = match js::call(&call.arg(0), "mountOverlay", &[&handle::published()]) {
        Ok(overlay) => overlay,
        Err(error) => return Ok(give_up(&error)),
    };
    host::keep("mounted", &overlay);
    host::keep("overlay", &"mounted".into());
    js::run(&host::kept("alert"), "remove", &[]);
    super::lifecycle::check_asking();
    if host::is("wanted") { js::call(&overlay, "toggle", &[]) } else { Ok(JsValue::UNDEFINED) }
}

fn not_mounted(call: &Invocation, _: &str) -> Outcome {
    Ok(give_up(&call.arg(0)))
}

/// With nobody to ask, waiting writes fail; and a mock must not stay on with nothing to say so.
fn give_up(error: &JsValue) -> JsValue {
    host::keep("overlay", &"failed".into());
    host::keep("wanted", &JsValue::FALSE);
    let message = ["The box could not be loaded: ", &js::text(error, "message").unwrap_or_default()].concat();
    options::warn(&message);
    super::lifecycle::check_asking();
    exchange::wake();
    if !state::is_idle() && !host::is("alert") {
        let notice = ["A mock is on, and writes of mocked data are blocked. ", &message].concat();
        let turn_off = js::get(&handle::published(), "turnOff");
        let alert = js::apply(&host::lent("alert"), &JsValue::UNDEFINED, &[&notice.into(), &turn_off]);
        host::keep("alert", &alert.unwrap_or_default());
    }
    JsValue::UNDEFINED
}

pub fn unmount() {
    js::run(&js::globals(), "removeEventListener", &[&"keydown".into(), &hook::function("onKey")]);
    js::run(&host::kept("mounted"), "unmount", &[]);
}

/// Adds a listener, and gives the function that removes it.
pub fn subscribe(listener: &JsValue) -> Outcome {
    hook::install("history");
    super::layers::watch();
    let listeners = host::collection("listeners", "Set");
    js::call(&listeners, "add", &[listener])?;
    js::call(&js::get(&listeners, "delete"), "bind", &[&listeners, listener])
}

fn navigated(call: &Invocation, _: &str) -> Outcome {
    call.pass().inspect(|_| refresh(false))
}

/// Tells subscribers that the snapshot may have changed, and with `news` sees that it is shown.
pub fn refresh(news: bool) {
    if news {
        load(false);
    }
    if host::kept("listeners").is_object() && !NOTIFYING.replace(true) {
        host::later(NOTIFY_MS, || {
            NOTIFYING.set(false);
            for listener in js::items(&host::kept("listeners")) {
                if let Err(error) = js::apply(&listener, &JsValue::UNDEFINED, &[]) {
                    js::run(&js::globals(), "reportError", &[&error]);
                }
            }
        });
    }
}
