//! Every function that the page can call in place of a native one, and how each is put there and
//! taken away. A hook is a proxy of the original, so it has the same name and length.

use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;

use super::{beacon, fetch, form, handle, host, lifecycle, overlay, response, state, storage, watch, xhr};
use maple_web::js::{self, Outcome};

#[wasm_bindgen]
extern "C" {
    /// One call of a hook.
    #[derive(Clone)]
    pub type Invocation;

    #[wasm_bindgen(method, getter)]
    pub fn original(this: &Invocation) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn receiver(this: &Invocation) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn args(this: &Invocation) -> Array;
    /// What the page gets if this module traps before returning. Once set, the call is never repeated.
    #[wasm_bindgen(method, setter)]
    pub fn set_result(this: &Invocation, result: &JsValue);
    #[wasm_bindgen(method)]
    pub fn arg(this: &Invocation, index: u32) -> JsValue;
    /// Calls the original as the page called the hook.
    #[wasm_bindgen(method, catch)]
    pub fn pass(this: &Invocation) -> Result<JsValue, JsValue>;
}

/// Handles a call, given the name of the member or the event that it is for.
pub type Handler = fn(&Invocation, &'static str) -> Outcome;

/// Where a group of hooks goes.
#[derive(Clone, Copy)]
pub enum Place {
    /// Methods of a global, or with no name of the global object.
    Global(&'static str),
    /// Methods, getters or setters of a class.
    Methods(&'static str),
    Getters(&'static str),
    Setters(&'static str),
    /// Methods of a class, for the objects that `mark` has been given.
    Marked(&'static str),
    /// Capturing listeners on the window.
    Events,
    /// Nowhere: `function` hands them out.
    Loose,
}

/// Hooks that share a handler.
pub struct Hooks(pub Place, pub &'static [&'static str], pub Handler);

/// The hooks, in groups that are put in place together.
const GROUPS: &[(&str, &[Hooks])] = &[
    ("fetch", fetch::HOOKS),
    ("recovery", fetch::RECOVERY_HOOKS),
    ("watch", watch::HOOKS),
    ("streams", watch::STREAM_HOOKS),
    ("xhr", xhr::HOOKS),
    ("beacon", beacon::HOOKS),
    ("form", form::HOOKS),
    ("storage", storage::HOOKS),
    ("memory", super::memory::HOOKS),
    ("stores", super::memory::STORE_HOOKS),
    ("life", lifecycle::HOOKS),
    ("tabs", super::layers::HOOKS),
    ("history", overlay::HOOKS),
    ("handle", handle::HOOKS),
    ("response", response::HOOKS),
    ("stopping", super::exchange::STOP_HOOKS),
    ("facade", xhr::FACADE_HOOKS),
];

/// A stand-in for `original`. Its number has a byte each for its group, its row there and its name in that.
fn hook(group: usize, row: usize, name: usize, original: &JsValue, place: Place) -> JsValue {
    let only = if let Place::Marked(_) = place { marked() } else { JsValue::UNDEFINED };
    host::host().trampoline((group | row << 8 | name << 16) as u32, original, &only)
}

fn marked() -> JsValue {
    host::collection("marked", "WeakSet")
}

/// Has the hooks on an object's class run for it. The class's other objects never enter wasm.
pub fn mark(object: &JsValue) {
    js::run(&marked(), "add", &[object]);
}

fn numbered(number: u32) -> Option<(Handler, &'static str)> {
    let [group, row, name, _] = number.to_le_bytes().map(usize::from);
    let Hooks(_, names, handler) = GROUPS.get(group)?.1.get(row)?;
    Some((*handler, names.get(name)?))
}

/// Runs a hook. `recovering` is the fresh instance's turn at a call during which the last one trapped.
#[wasm_bindgen]
pub fn enter(hook: u32, call: &Invocation, recovering: bool) -> JsValue {
    host::returned(match numbered(hook) {
        Some((handler, name)) if !recovering => handler(call, name),
        // Whether the recipe or the guard would have stopped this request is not known.
        Some((_, "fetch")) if !state::is_idle() => fetch::rejection(),
        Some((_, "send")) if !state::is_idle() => xhr::fail_unsent(call),
        Some((_, "sendBeacon")) if !state::is_idle() => Ok(JsValue::FALSE),
        Some((_, "submit")) if !state::is_idle() => {
            js::call(&call.arg(0), "preventDefault", &[]).or(Ok(JsValue::UNDEFINED))
        }
        _ => call.pass(),
    })
}

/// A new function for a loose hook. After `dispose` it does nothing.
pub fn loose(name: &str) -> JsValue {
    for (group, (_, rows)) in GROUPS.iter().enumerate() {
        for (row, Hooks(place, names, _)) in rows.iter().enumerate() {
            if let (Place::Loose, Some(at)) = (place, names.iter().position(|held| *held == name)) {
                return hook(group, row, at, &host::lent("nothing"), *place);
            }
        }
    }
    JsValue::UNDEFINED
}

/// A loose hook, the same function each time.
pub fn function(name: &str) -> JsValue {
    let functions = host::collection("functions", "Object");
    if !js::flag(&functions, name) {
        js::set(&functions, name, &loose(name));
    }
    js::get(&functions, name)
}

/// Loads a module that the shim lends, and then runs one of two loose hooks, which outlive a trap.
pub fn load(loader: &str, loaded: &str, failed: &str) {
    let module = js::apply(&host::lent(loader), &JsValue::UNDEFINED, &[]).unwrap_or_default();
    js::run(&module, "then", &[&function(loaded), &function(failed)]);
}

/// Puts a group in place, once for the installation. Whatever this platform lacks is skipped.
pub fn install(label: &str) {
    if host::is(label) {
        return;
    }
    let Some((group, (_, rows))) = GROUPS.iter().enumerate().find(|(_, (held, _))| *held == label) else {
        return;
    };
    host::keep(label, &JsValue::TRUE);
    let prototype = |class| js::get(&js::global(class), "prototype");
    for (row, Hooks(place, names, _)) in rows.iter().enumerate() {
        let (target, part) = match *place {
            Place::Global("") | Place::Events => (js::globals(), "value"),
            Place::Global(object) => (js::global(object), "value"),
            Place::Methods(class) | Place::Marked(class) => (prototype(class), "value"),
            Place::Getters(class) => (prototype(class), "get"),
            Place::Setters(class) => (prototype(class), "set"),
            Place::Loose => continue,
        };
        for (at, name) in names.iter().enumerate() {
            let hook = |original: &JsValue| hook(group, row, at, original, *place);
            match place {
                Place::Events => listen(&target, name, &hook(&host::lent("nothing"))),
                _ => patch(&target, part, name, hook),
            }
        }
    }
}

/// Whether a function is the browser's own of that name.
pub fn is_native(function: &JsValue, name: &str) -> bool {
    let source = js::call(function, "toString", &[]).ok().and_then(|source| source.as_string());
    source.is_some_and(|source| {
        source.starts_with(&["function ", name, "()"].concat())
            && maple_core::words::mentions(&source, "[native code]")
    })
}

fn descriptor(target: &JsValue, name: &JsValue) -> JsValue {
    Reflect::get_own_property_descriptor(target.unchecked_ref::<Object>(), name).unwrap_or_default()
}

/// Replaces one part of a property's descriptor, and leaves the rest of it as it is.
fn redefine(target: &JsValue, name: &JsValue, part: &str, function: &JsValue) -> bool {
    let change = js::object(&[(part, function)]);
    Reflect::define_property(target.unchecked_ref::<Object>(), name, change.unchecked_ref()).unwrap_or(false)
}

fn patch(target: &JsValue, part: &str, name: &str, hook: impl Fn(&JsValue) -> JsValue) {
    let key = name.into();
    let own = js::get(&descriptor(target, &key), part);
    // A method may be inherited, or sit behind another library's accessor.
    let original = if part == "value" { js::get(target, name) } else { own.clone() };
    if !original.is_function() {
        return;
    }
    let stand_in = hook(&original);
    if if own.is_function() {
        redefine(target, &key, part, &stand_in)
    } else {
        js::set(target, name, &stand_in)
    } {
        remember(&[target, &key, &stand_in, &original, &part.into()]);
    } else {
        state::problem(
            &[name, " is read-only in this page, so what goes through it is neither mocked nor held."]
                .concat(),
        );
    }
}

/// Adds a capturing listener until `dispose`.
pub fn listen(target: &JsValue, event: &str, listener: &JsValue) {
    if js::call(target, "addEventListener", &[&event.into(), listener, &JsValue::TRUE]).is_ok() {
        remember(&[target, &event.into(), listener]);
    }
}

fn remember(patch: &[&JsValue]) {
    host::collection("patches", "Array").unchecked_into::<Array>().push(&js::array(patch));
}

/// Puts the originals back. A hook that another library has since wrapped stays, and only passes.
pub fn uninstall() {
    // Last first, since a member may have two hooks.
    for patch in js::items(&host::kept("patches")).iter().rev() {
        let [target, name, stand_in, original, part] =
            [0, 1, 2, 3, 4].map(|at| patch.unchecked_ref::<Array>().get(at));
        match part.as_string() {
            Some(part) if js::get(&descriptor(&target, &name), &part) == stand_in => {
                _ = redefine(&target, &name, &part, &original)
            }
            Some(_) => {}
            None => js::run(&target, "removeEventListener", &[&name, &stand_in, &JsValue::TRUE]),
        }
    }
    host::keep("disposed", &JsValue::TRUE);
}
