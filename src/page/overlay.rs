//! Loads the overlay module when there is something to show, and tells subscribers when to look again.

use std::cell::Cell;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

use crate::hook::{Hook, Invocation};
use crate::host::{self, Host, host};
use crate::kept::{given, kept};
use crate::{exchange, session};
use maple_web::js::{self, Outcome};

pub static LOADING: [Hook; 2] =
    [Hook::loose(mount), Hook::loose(|call, _| Ok(give_up(&js::message_of(&call.arg(0)))))];

/// Changes within a frame of each other are told together.
const NOTIFY_MS: u32 = 16;
/// How long mocked data may be on screen, and a write may wait, with no banner or question to say so.
const LOAD_MS: u32 = 5000;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, js_name = loadOverlay)]
    fn load_overlay(this: &Host, loaded: &Function, failed: &Function) -> Promise;
    #[wasm_bindgen(method)]
    fn alert(this: &Host, message: &str, handle: &JsValue) -> JsValue;

    type Module;
    #[wasm_bindgen(method, catch, js_name = mountOverlay)]
    fn mount(this: &Module, handle: &JsValue) -> Outcome<JsValue>;

    type Mounted;
    #[wasm_bindgen(method, catch)]
    fn toggle(this: &Mounted) -> Outcome<()>;
    #[wasm_bindgen(method, catch)]
    fn unmount(this: &Mounted) -> Outcome<()>;

    type Alert;
    #[wasm_bindgen(method)]
    fn remove(this: &Alert);

    #[wasm_bindgen(catch, js_name = reportError)]
    fn report_error(error: &JsValue) -> Outcome<()>;
}

#[derive(Clone, Copy)]
enum Stage {
    Unasked,
    Loading,
    Mounted,
    Failed,
}

impl Stage {
    fn is_current(self) -> bool {
        kept().overlay_stage() == self as u8
    }

    fn enter(self) {
        kept().set_overlay_stage(self as u8);
    }
}

thread_local! {
    static NOTIFYING: Cell<bool> = const { Cell::new(false) };
}

/// Loads the overlay, unless that has been tried.
pub fn load() {
    if !Stage::Unasked.is_current() {
        return;
    }
    Stage::Loading.enter();
    let [loaded, failed] = &LOADING;
    drop(host().load_overlay(&loaded.function(), &failed.function()));
    host::later(LOAD_MS, || {
        if Stage::Loading.is_current() {
            give_up("it did not arrive within 5 s");
        }
    });
}

/// Opens the box or closes it. An overlay that could not be loaded is tried again.
pub fn toggle() -> Outcome<()> {
    if Stage::Mounted.is_current() {
        return kept().overlay().unchecked_ref::<Mounted>().toggle();
    }
    kept().set_wants_box(!kept().wants_box());
    if Stage::Failed.is_current() {
        Stage::Unasked.enter();
    }
    load();
    Ok(())
}

fn mount(call: &Invocation, _: &str) -> Outcome {
    match call.arg(0).unchecked_ref::<Module>().mount(&kept().handle().into()) {
        Ok(overlay) => kept().set_overlay(overlay),
        Err(error) => return Ok(give_up(&js::message_of(&error))),
    }
    Stage::Mounted.enter();
    if kept().alert().is_object() {
        kept().alert().unchecked_ref::<Alert>().remove();
    }
    check_asking();
    if kept().wants_box() {
        toggle()?;
    }
    Ok(JsValue::UNDEFINED)
}

/// With nobody to ask, waiting writes fail; and a mock must not stay on with nothing to say so.
fn give_up(cause: &str) -> JsValue {
    Stage::Failed.enter();
    kept().set_wants_box(false);
    let message = format!("The box could not be loaded: {cause}");
    given().warn(&message);
    check_asking();
    exchange::wake();
    if !session::is_idle() && kept().alert().is_undefined() {
        let notice = format!("A mock is on, and writes of mocked data are blocked. {message}");
        kept().set_alert(host().alert(&notice, &kept().handle().into()));
    }
    JsValue::UNDEFINED
}

/// Tells the session whether a question can be put to anyone.
pub fn check_asking() {
    let lost = Stage::Failed.is_current().then_some("the box that would ask you could not be loaded");
    session::change(|session| {
        session.cannot_ask(kept().is_unloading().then_some("it is unloading").or(lost))
    });
}

pub fn unmount() {
    if Stage::Mounted.is_current() {
        drop(kept().overlay().unchecked_ref::<Mounted>().unmount());
    }
}

/// Tells subscribers that the snapshot may have changed.
pub fn notify() {
    if kept().subscribers().size() > 0 && !NOTIFYING.replace(true) {
        host::later(NOTIFY_MS, || {
            NOTIFYING.set(false);
            for listener in js::array_from(&kept().subscribers()).into_iter().flatten() {
                if let Err(error) = listener.unchecked_ref::<Function>().call0(&JsValue::UNDEFINED) {
                    drop(report_error(&error));
                }
            }
        });
    }
}
