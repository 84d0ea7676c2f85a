//! Puts the parts together: starting an instance, installing, and taking over after a trap.

use std::slice::from_ref;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::engine::network_error;
use crate::hook::{self, Hook};
use crate::host::{self, Host};
use crate::kept::{self, given, kept};
use crate::session::{self, Change};
use crate::{
    address, beacon, bypass, cookie, dom, exchange, fetch, form, guard, handle, inventory, layers, lifecycle,
    navigation, options, overlay, shapes, short_link, shortcut, storage, watch, xhr,
};
use maple_core::recipe::{Recipe, link};
use maple_core::resolve::{self, Arrival};
use maple_web::js;

/// How many of `HOOKS` every installation puts in place. The rest wait until they are needed.
const ALWAYS: usize = 9;

/// Every hook. A request's come first, since a hook is found by counting.
static HOOKS: [&[Hook]; 28] = [
    &fetch::HOOKS,
    &watch::HOOKS,
    &xhr::HOOKS,
    &beacon::HOOKS,
    &form::HOOKS,
    &storage::HOOKS,
    &guard::HOOKS,
    &lifecycle::HOOKS,
    &navigation::HOOKS,
    &cookie::HOOKS,
    &exchange::HOOKS,
    &fetch::RESPONSE_HOOKS,
    &watch::STREAM_HOOKS,
    &xhr::FACADE_HOOKS,
    &guard::STORE_HOOKS,
    &overlay::LOADING,
    &handle::MEMBERS,
    from_ref(&handle::UNSUBSCRIBE),
    from_ref(&fetch::ABORT_BODY),
    from_ref(&fetch::GIVE_REAL),
    from_ref(&xhr::END_AFTER_TRAP),
    from_ref(&form::ON_SUBMIT),
    from_ref(&form::AFTER_HANDLERS),
    from_ref(&form::FILL_COPY),
    from_ref(&form::ON_NAVIGATE),
    from_ref(&layers::ON_CHANGE),
    from_ref(&shortcut::ON_KEY),
    from_ref(&shortcut::ON_POINTER),
];

/// Starts an instance, or a new installation in it.
#[wasm_bindgen]
pub fn start(host: Host) {
    kept::adopt(host.kept());
    host::adopt(host);
    hook::register(&HOOKS);
    session::observe(after_change);
}

fn after_change(change: Change) {
    if change == Change::Made {
        let Some((untold, has_news)) = session::read(|session| (session.take_untold(), session.has_news()))
        else {
            return;
        };
        guard::save_changes();
        cookie::aim();
        if session::read(|session| session.wants_shapes()) == Some(true) {
            shapes::load();
        }
        untold.iter().for_each(|problem| given().warn(problem));
        if has_news {
            overlay::load();
        }
    }
    inventory::save_soon();
    overlay::notify();
}

/// Installs, and gives the handle. Each function is compiled as it is first called, so a page with no options
/// and no sign of a mock calls as few as it can.
#[wasm_bindgen]
pub fn install(given: &JsValue) -> Result<JsValue, JsValue> {
    let options = (!given.is_undefined()).then(|| options::read(given)).transpose()?;
    let (stored, url) = (storage::read(storage::RECIPE), dom::address());
    let may_have_mock = stored.is_some() || link::may_be_in(&url);
    let mut opening = may_have_mock.then(|| {
        resolve::open(&Arrival { url: &url, stored: stored.as_deref(), revisited: lifecycle::is_revisit() })
    });
    let recipe = opening.as_mut().and_then(|opening| opening.recipe.take());
    let json = recipe.as_ref().map(Recipe::to_json);
    kept().set_recipe(json.as_deref().map(Into::into));
    kept().set_short_link(opening.as_mut().and_then(|opening| opening.id.take()));
    session::open(recipe);
    let handle = handle::publish()?;
    short_link::follow();
    inventory::take();
    guard::load();
    options.into_iter().for_each(options::Checked::apply);
    HOOKS.iter().take(ALWAYS).for_each(|group| hook::install(group));
    form::watch_navigation();
    shortcut::watch();
    host::when_idle(|| {
        layers::check_arrival();
        cookie::listen();
        shortcut::offer_launcher();
    });
    if let Some(opening) = opening {
        if json != stored {
            storage::write(storage::RECIPE, json.as_deref());
        }
        opening.address.iter().for_each(|address| address::show(address));
        opening.problem.iter().for_each(|problem| session::problem(problem));
    }
    if !session::is_idle() {
        session::changed();
    }
    bypass::watch(true);
    layers::arrive(may_have_mock);
    Ok(handle.into())
}

/// Takes over from an instance that trapped. Its hooks are still in place, and now lead here.
#[wasm_bindgen]
pub fn recover(cause: &str) {
    if kept().handle().is_none() {
        return;
    }
    session::open(kept().recipe().and_then(|json| Recipe::parse(&String::from(json)).ok()));
    guard::load();
    options::read(&JsValue::UNDEFINED).into_iter().for_each(options::Checked::apply);
    short_link::follow();
    overlay::check_asking();
    bypass::watch(false);
    layers::resume();
    let message = format!(
        "Maple Mock failed and started afresh. Any answer that it was reshaping went through unchanged, and any \
         request that it held was rejected. {cause}"
    );
    // A page with no mock on has lost nothing, and is not interrupted.
    if session::is_idle() {
        given().warn(&message)
    } else {
        session::problem(&message)
    }
    let pending = js::array_from(&kept().pending()).unwrap_or_default();
    kept().pending().clear();
    for end in pending {
        drop(end.unchecked_ref::<Function>().call1(&JsValue::UNDEFINED, &network_error()));
    }
}
