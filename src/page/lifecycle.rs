//! An installation's life: install, recovery from a trap, Apply and Turn off, leaving and coming back.

use wasm_bindgen::prelude::*;

use super::hook::{self, Hooks, Invocation, Place};
use super::{cookie, exchange, form, handle, host, layers, memory, options, overlay, state, storage};
use maple_core::recipe::{Recipe, link};
use maple_core::resolve::{self, Arrival};
use maple_web::js::{self, Outcome};

pub const HOOKS: &[Hooks] = &[
    Hooks(Place::Events, &["pagehide"], page_hide),
    Hooks(Place::Events, &["pageshow"], page_show),
    Hooks(Place::Events, &["popstate"], pop_state),
    Hooks(Place::Events, &["beforeunload"], before_unload),
    Hooks(Place::Loose, &["layersChanged"], layers::on_change),
];

const NOT_KEPT: &str = "The mock is too long for the address and storage is blocked or full, so the page was not \
    reloaded. It is in force for the requests still to come, until this page is left.";

/// What every installation patches.
const PATCHES: &[&str] = &["fetch", "watch", "xhr", "beacon", "form", "storage", "memory", "life"];

/// Installs, and gives the handle. Each function is compiled as it is first called, so a page with no options
/// and no sign of a mock calls as few as it can.
#[wasm_bindgen]
pub fn install(given: &JsValue) -> JsValue {
    let options = match (!given.is_undefined()).then(|| options::read(given)).transpose() {
        Ok(options) => options,
        Err(refusal) => return host::returned(Err(refusal)),
    };
    let (stored, url) = (storage::read(storage::RECIPE), state::address());
    let may_have_mock = stored.is_some() || link::may_be_in(&url);
    let mut opening = may_have_mock
        .then(|| resolve::open(&Arrival { url: &url, stored: stored.as_deref(), revisited: is_revisit() }));
    let recipe = opening.as_mut().and_then(|opening| opening.recipe.take());
    let json = recipe.as_ref().map(Recipe::to_json);
    host::keep("recipe", &json.as_deref().into());
    host::keep("instance", &js::object(&[]));
    state::open(recipe);
    if let Some(id) = opening.as_ref().and_then(|opening| opening.id.as_deref()) {
        host::keep("shortLink", &id.into());
        follow_short_link();
    }
    storage::take_inventory();
    memory::load();
    options.into_iter().for_each(options::Checked::apply);
    PATCHES.iter().for_each(|group| hook::install(group));
    form::watch_navigation();
    overlay::watch_shortcut();
    host::when_idle(|| {
        layers::check_arrival();
        cookie::listen();
        overlay::offer_launcher();
    });
    if let Some(opening) = opening {
        if json != stored {
            storage::write(storage::RECIPE, json.as_deref());
        }
        opening.address.iter().for_each(|address| show_address(address));
        state::change(|session| opening.problem.iter().for_each(|problem| session.problem(problem)));
    }
    let handle = handle::publish();
    if !state::is_idle() {
        state::changed();
    }
    super::bypass::watch(true);
    layers::arrive(may_have_mock);
    handle
}

fn follow_short_link() {
    if let Some(id) = host::kept("shortLink").as_string() {
        state::read(|session| session.await_short_link());
        super::endpoint::load_recipe(id);
    }
}

/// Makes a recipe the tab's without a reload, and shows this address for it.
pub fn adopt(recipe: Option<Recipe>, address: &str) {
    let json = recipe.as_ref().map(Recipe::to_json);
    storage::write(storage::RECIPE, json.as_deref());
    host::keep("recipe", &json.into());
    host::keep("shortLink", &JsValue::UNDEFINED);
    show_address(address);
    state::change(|session| session.take_recipe(recipe));
    layers::follow();
    super::bypass::watch(false);
    exchange::wake();
}

/// Puts a recipe in force for the requests still to come, and leaves the page as it is.
pub fn apply_in_place(recipe: Option<Recipe>) {
    host::keep("inPlace", &JsValue::TRUE);
    storage::write(storage::CHANGED, Some("1"));
    let address = resolve::address(&state::address(), recipe.as_ref());
    let is_off = recipe.is_none();
    adopt(recipe, &address);
    if is_off {
        memory::turn_off();
    }
}

/// Loads the page again with its short link, which a router may have dropped from the address.
pub fn retry() -> Outcome {
    host::kept("shortLink")
        .as_string()
        .iter()
        .for_each(|id| show_address(&link::write_id(&state::address(), id)));
    reload()
}

/// Takes over from an instance that trapped. Its hooks are still in place, and now lead here.
#[wasm_bindgen]
pub fn recover(cause: &str) {
    if host::kept("instance").is_undefined() {
        return;
    }
    reopen();
    layers::resume();
    let message = format!(
        "Maple Mock failed and started afresh. Any answer that it was reshaping went through unchanged, and any \
         request that it held was rejected. {cause}"
    );
    // A page with no mock on has lost nothing, and is not interrupted.
    if state::is_idle() {
        options::warn(&message)
    } else {
        state::problem(&message)
    }
    exchange::fail_owed();
}

/// Begins a session from what the installation's last one kept.
fn reopen() {
    host::keep("instance", &js::object(&[]));
    state::open(host::kept("recipe").as_string().and_then(|json| Recipe::parse(&json).ok()));
    memory::load();
    if let Ok(options) = options::read(&JsValue::UNDEFINED) {
        options.apply();
    }
    follow_short_link();
    check_asking();
    super::bypass::watch(false);
}

/// Undoes the installation. Held calls go on, and writes that were waiting for an answer fail.
pub fn dispose() {
    state::change(|session| {
        session.release(None);
        session.cannot_ask(Some("Maple Mock was removed before you answered"));
    });
    exchange::wake();
    storage::save();
    overlay::unmount();
    super::bypass::stop();
    layers::dispose();
    handle::withdraw();
    hook::uninstall();
    host::keep("instance", &JsValue::UNDEFINED);
}

fn is_revisit() -> bool {
    let entries = || {
        js::call(&js::global("performance"), "getEntriesByType", &[&"navigation".into()]).unwrap_or_default()
    };
    storage::read(storage::CHANGED).is_some()
        && js::text(&js::get(&entries(), "0"), "type").as_deref() == Some("back_forward")
}

fn show_address(address: &str) {
    let history = js::global("history");
    js::run(&history, "replaceState", &[&js::get(&history, "state"), &"".into(), &address.into()]);
}

pub fn is_unloading() -> bool {
    host::is("unloading")
}

fn set_unloading(unloading: bool) {
    host::keep("unloading", &unloading.into());
    check_asking();
}

/// Tells the session whether a question can be put to anyone.
pub fn check_asking() {
    let lost =
        (host::kept("overlay") == "failed").then_some("the box that would ask you could not be loaded");
    state::change(|session| session.cannot_ask(is_unloading().then_some("it is unloading").or(lost)));
}

/// Reloads into a recipe, or into none. Patching each data library's cache in place would take an
/// integration per library; after a reload they all fetch again.
pub fn reload_into(recipe: Option<&Recipe>) -> Outcome {
    let address = resolve::address(&state::address(), recipe);
    let is_kept = storage::write(storage::RECIPE, recipe.map(Recipe::to_json).as_deref());
    if recipe.is_some() && !is_kept && link::read(&address).is_none() {
        apply_in_place(recipe.cloned());
        state::problem(NOT_KEPT);
        return Ok(JsValue::UNDEFINED);
    }
    if recipe.is_none() {
        memory::turn_off();
    }
    state::read(|session| session.forget_answers());
    set_unloading(true);
    storage::save();
    storage::write(storage::CHANGED, Some("1"));
    cookie::follow(recipe);
    // To navigate to the same address with a hash would not load anything.
    show_address(&address);
    reload()
}

pub fn reload() -> Outcome {
    host::keep("reloading", &JsValue::TRUE);
    js::call(&js::global("location"), "reload", &[])
}

/// The reviewer has just asked for this reload, and need not be asked again. The page's handlers
/// still run, since they may save a draft, but each of their three ways to prompt does nothing.
fn before_unload(call: &Invocation, _: &str) -> Outcome {
    cookie::assert();
    if host::is("reloading") {
        let (event, window) = (call.arg(0), js::globals());
        let inert = js::object(&[("value", &host::lent("nothing")), ("writable", &JsValue::TRUE)]);
        let members = js::object(&[("preventDefault", &inert), ("returnValue", &inert)]);
        js::call(&js::global("Object"), "defineProperties", &[&event, &members])?;
        let handler = js::global("onbeforeunload");
        js::set(&window, "onbeforeunload", &JsValue::NULL);
        drop(js::apply(&handler, &window, &[&event]));
    }
    Ok(JsValue::UNDEFINED)
}

fn page_hide(_: &Invocation, _: &str) -> Outcome {
    set_unloading(true);
    exchange::hurry();
    storage::save();
    memory::leave();
    if host::is("cleared") && !host::is("reloading") {
        storage::write(storage::RECIPE, host::kept("recipe").as_string().as_deref());
    }
    Ok(JsValue::UNDEFINED)
}

/// A page back from the back/forward cache knows nothing of what the tab did meanwhile.
fn page_show(call: &Invocation, _: &str) -> Outcome {
    set_unloading(false);
    // Back may show a page from the HTTP cache, as the server rendered it under an earlier mock.
    layers::hear_servers();
    if !js::flag(&call.arg(0), "persisted") {
        return Ok(JsValue::UNDEFINED);
    }
    storage::take_inventory();
    state::restore(true);
    memory::load();
    cookie::be_wary();
    let stored = storage::read(storage::RECIPE);
    if storage::read(storage::CHANGED).is_none() || stored == host::kept("recipe").as_string() {
        return Ok(JsValue::UNDEFINED);
    }
    reload_into(stored.and_then(|json| Recipe::parse(&json).ok()).as_ref())
}

/// An earlier entry of this page may still name a mock, which the next reload would revive.
fn pop_state(_: &Invocation, _: &str) -> Outcome {
    let address = state::address();
    if storage::read(storage::CHANGED).is_some() && link::read(&address).is_some() {
        state::read(|session| resolve::address(&address, session.recipe()))
            .iter()
            .for_each(|address| show_address(address));
    }
    overlay::refresh(false);
    Ok(JsValue::UNDEFINED)
}
