//! The functions that the page calls in place of native ones, and how each is put there and taken
//! away. A hook is a proxy of the original, so it has the same name and length. Members are found
//! by name here, since the tables of hooks are lists of names.

use std::cell::Cell;

use js_sys::{Array, Function, Object, Reflect};
use wasm_bindgen::prelude::*;

use crate::dom::{self, Event, EventTarget};
use crate::host::host;
use crate::kept::kept;
use crate::session;
use maple_core::words::mentions;
use maple_web::js::{self, Outcome};
use maple_web::record;

#[wasm_bindgen]
extern "C" {
    /// One call of a hook.
    #[derive(Clone, PartialEq)]
    pub type Invocation;
    #[wasm_bindgen(method, getter)]
    pub fn original(this: &Invocation) -> Function;
    #[wasm_bindgen(method, getter)]
    pub fn receiver(this: &Invocation) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn args(this: &Invocation) -> Array;
    /// What the page gets if this module traps before returning. Once set, the call is never repeated.
    #[wasm_bindgen(method, setter)]
    pub fn set_result(this: &Invocation, result: &JsValue);
    #[wasm_bindgen(method)]
    pub fn arg(this: &Invocation, index: u32) -> JsValue;
    /// Calls or constructs the original as the page did the hook.
    #[wasm_bindgen(method, catch)]
    pub fn pass(this: &Invocation) -> Outcome<JsValue>;

    type Source;
    #[wasm_bindgen(method, catch, js_name = toString)]
    fn text(this: &Source) -> Outcome<JsValue>;
}

impl Invocation {
    /// Calls the original with the page's arguments, on another object.
    pub fn pass_to(&self, receiver: &JsValue) -> Outcome {
        self.original().apply(receiver, &self.args())
    }

    /// What a listener is called with.
    pub fn event(&self) -> Event {
        self.arg(0).unchecked_into()
    }
}

record! {
    /// A member that was replaced, or with no `part` a listener that was added.
    type Patch {
        target, set_target: Object;
        name, set_name: String;
        part, set_part: Option<String>;
        hook, set_hook: Function;
        original, set_original: JsValue;
    }
}

/// Handles a call, given the name of the member or the event that it is for.
pub type Handler = fn(&Invocation, &'static str) -> Outcome;

/// Where a hook goes.
#[derive(Clone, Copy)]
pub enum Place {
    /// Functions or constructors on the global object.
    Global,
    /// Methods, getters or setters of a class.
    Methods(&'static str),
    Getters(&'static str),
    Setters(&'static str),
    /// Methods of a class, for the objects that `mark` has been given.
    Marked(&'static str),
    /// Capturing listeners on the window.
    Events,
    /// Nowhere: `Hook::function` hands it out. Unlike a `Callback`, it outlives a trap.
    Loose,
}

/// One handler, and the members or events that lead to it.
pub struct Hook {
    place: Place,
    pub names: &'static [&'static str],
    handler: Handler,
    /// Takes a call during which the last instance trapped, if a mock is on.
    undecided: Option<Handler>,
}

thread_local! {
    /// Every hook. Its place here is its number, which is thus the same in every instance.
    static ALL: Cell<&'static [&'static [Hook]]> = const { Cell::new(&[]) };
}

pub fn register(all: &'static [&'static [Hook]]) {
    ALL.set(all);
}

fn all() -> impl Iterator<Item = &'static Hook> {
    ALL.get().iter().copied().flatten()
}

impl Hook {
    pub const fn new(place: Place, names: &'static [&'static str], handler: Handler) -> Self {
        Self { place, names, handler, undecided: None }
    }

    pub const fn loose(handler: Handler) -> Self {
        Self::new(Place::Loose, &[""], handler)
    }

    /// After a trap it is not known whether the recipe or the guard would have stopped a request, so `fail` does.
    pub const fn failing_by(self, fail: Handler) -> Self {
        Self { undecided: Some(fail), ..self }
    }

    /// The number of its first name; the low byte counts its names.
    fn number(&self) -> u32 {
        (all().take_while(|other| !std::ptr::eq(*other, self)).count() << 8) as u32
    }

    /// A loose hook's function, the same each time. After `dispose` it does nothing.
    pub fn function(&self) -> Function {
        let (functions, number) = (kept().functions(), self.number());
        functions.get(&number.into()).dyn_into().unwrap_or_else(|_| {
            let function = host().trampoline(number, &host().nothing(), &JsValue::UNDEFINED);
            functions.set(&number.into(), &function);
            function
        })
    }

    /// Whatever this platform lacks is skipped.
    fn install(&self) -> Outcome<()> {
        let window: Object = dom::window();
        let prototype = |class| member(&member(&window, class)?, "prototype").map(JsCast::unchecked_into);
        let (target, part): (Object, _) = match self.place {
            Place::Global | Place::Events => (window.clone(), "value"),
            Place::Methods(class) | Place::Marked(class) => (prototype(class)?, "value"),
            Place::Getters(class) => (prototype(class)?, "get"),
            Place::Setters(class) => (prototype(class)?, "set"),
            Place::Loose => return Ok(()),
        };
        let only =
            if let Place::Marked(_) = self.place { kept().marked().into() } else { JsValue::UNDEFINED };
        for (number, name) in (self.number()..).zip(self.names) {
            let hook = |original: &JsValue| host().trampoline(number, original, &only);
            match self.place {
                Place::Events => listen(target.unchecked_ref(), name, hook(&host().nothing())),
                _ => drop(patch(&target, part, name, &hook)),
            }
        }
        Ok(())
    }
}

/// Runs a hook. `recovering` is the fresh instance's turn at a call during which the last one trapped.
#[wasm_bindgen]
pub fn enter(number: u32, call: &Invocation, recovering: bool) -> Result<JsValue, JsValue> {
    let found = all().nth(number as usize >> 8).and_then(|hook| {
        let handler = if recovering { hook.undecided.filter(|_| !session::is_idle())? } else { hook.handler };
        Some((handler, *hook.names.get(number as usize & 0xff)?))
    });
    found.map_or_else(|| call.pass(), |(handler, name)| handler(call, name))
}

fn key_of(group: &[Hook]) -> JsValue {
    group.first().map(Hook::number).into()
}

pub fn is_installed(group: &[Hook]) -> bool {
    kept().groups().has(&key_of(group))
}

/// Puts a group in place, once for the installation.
pub fn install(group: &[Hook]) {
    if !is_installed(group) {
        kept().groups().add(&key_of(group));
        group.iter().for_each(|hook| drop(hook.install()));
    }
}

/// Has the hooks on an object's class run for it. The class's other objects never enter wasm.
pub fn mark(object: &JsValue) {
    kept().marked().add(object.unchecked_ref());
}

/// Whether a function is the browser's own of that name.
pub fn is_native(function: &JsValue, name: &str) -> bool {
    let source = function.unchecked_ref::<Source>().text().ok().and_then(|source| source.as_string());
    source.is_some_and(|source| {
        source.starts_with(&format!("function {name}()")) && mentions(&source, "[native code]")
    })
}

fn member(target: &JsValue, name: &str) -> Outcome {
    if target.is_undefined() { Ok(JsValue::UNDEFINED) } else { Reflect::get(target, &name.into()) }
}

/// The `value`, `get` or `set` of a property's descriptor.
fn described(target: &Object, name: &str, part: &str) -> Outcome {
    member(&Reflect::get_own_property_descriptor(target, &name.into())?, part)
}

/// Replaces one part of a property's descriptor, and leaves the rest of it as it is.
fn redefine(target: &Object, name: &str, part: &str, function: &JsValue) -> Outcome<bool> {
    let change = Object::new();
    Reflect::set(&change, &part.into(), function)?;
    Reflect::define_property(target, &name.into(), &change)
}

fn patch(target: &Object, part: &str, name: &str, hook: &dyn Fn(&JsValue) -> Function) -> Outcome<()> {
    let own = described(target, name, part)?;
    // A method may be inherited, or sit behind another library's accessor.
    let original = if part == "value" { member(target, name)? } else { own.clone() };
    if !original.is_function() {
        return Ok(());
    }
    let hook = hook(&original);
    let is_set = if own.is_function() {
        redefine(target, name, part, &hook)
    } else {
        Reflect::set(target, &name.into(), &hook)
    };
    if is_set == Ok(true) {
        let patch = remember(target, name, hook);
        patch.set_part(Some(part.to_owned()));
        patch.set_original(original);
    } else {
        session::problem(&format!(
            "{name} is read-only in this page, so what goes through it is neither mocked nor held."
        ));
    }
    Ok(())
}

/// Adds a capturing listener until `dispose`.
pub fn listen(target: &EventTarget, event: &str, listener: Function) {
    if target.listen(event, &listener, true).is_ok() {
        remember(target.unchecked_ref(), event, listener);
    }
}

fn remember(target: &Object, name: &str, hook: Function) -> Patch {
    let patch: Patch = js::blank();
    patch.set_target(target.clone());
    patch.set_name(name.to_owned());
    patch.set_hook(hook);
    kept().patches().push(&patch);
    patch
}

/// Puts the originals back. A hook that another library has since wrapped stays, and only passes.
pub fn uninstall() {
    // Last first, since a member may have two hooks.
    for patch in kept().patches().iter().rev().map(JsCast::unchecked_into::<Patch>) {
        let (target, name, hook) = (patch.target(), patch.name(), patch.hook());
        match patch.part() {
            Some(part) if described(&target, &name, &part).is_ok_and(|held| held == **hook) => {
                drop(redefine(&target, &name, &part, &patch.original()));
            }
            Some(_) => {}
            None => drop(target.unchecked_ref::<EventTarget>().unlisten(&name, &hook, true)),
        }
    }
    kept().set_disposed(true);
}
