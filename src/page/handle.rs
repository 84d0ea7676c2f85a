//! The handle: the one object through which the overlay, tests and hosts reach the installation.
//! pkg-template/page/handle.ts says what each member does.

use js_sys::{Array, Function, Object, Reflect, Symbol};
use wasm_bindgen::prelude::*;

use crate::hook::{Handler, Hook, Invocation, Place};
use crate::host::{self, host};
use crate::kept::{given, kept, page_options};
use crate::{
    dom, exchange, guard, identity, layers, lifecycle, options, session, shapes, short_link, switch,
};
use maple_core::json;
use maple_core::recipe::Recipe;
use maple_core::resolve::Session;
use maple_core::status::{HANDLE_KEY, Verdict};
use maple_web::js::{self, Outcome};
use maple_web::seen;

const fn member(name: &'static [&'static str; 1], handler: Handler) -> Hook {
    Hook::new(Place::Loose, name, handler)
}

pub static MEMBERS: [Hook; 22] = [
    member(&["current"], |_, _| data(|session| Some(session.recipe()?.at(&dom::address())?.to_json()))),
    member(&["report"], report),
    member(&["snapshot"], snapshot),
    member(&["comparison"], comparison),
    member(&["calls"], calls),
    member(&["recorded"], recorded),
    member(&["shape"], |call, _| Ok(shapes::promised(&text(call)).into())),
    member(&["flags"], flags),
    member(&["identity"], |_, _| identity::promised().unchecked_ref::<Thenable>().catch(&host().nothing())),
    member(&["writes"], |_, _| data(|session| Some(maple_core::layers::list(session.writes_as())))),
    member(&["subscribe"], subscribe),
    member(&["apply"], apply),
    member(&["turnOff"], |call, _| switch_to(None, call.arg(0))),
    member(&["retry"], |_, _| short_link::retry()),
    member(&["release"], release),
    member(&["answer"], answer),
    member(&["takeBack"], take_back),
    member(&["dismiss"], |_, _| done(|| _ = session::change(Session::dismiss))),
    member(&["warn"], |call, _| done(|| given().warn(&text(call)))),
    member(&["configure"], configure),
    member(&["dispose"], |_, _| done(lifecycle::dispose)),
    member(&["standDown"], |_, _| Ok(options::hand_over().inspect(|_| lifecycle::dispose()).into())),
];

/// Bound to the subscriber that it removes.
pub static UNSUBSCRIBE: Hook =
    Hook::loose(|call, _| done(|| _ = kept().subscribers().delete(&call.receiver())));

#[wasm_bindgen]
extern "C" {
    type Choices;
    #[wasm_bindgen(method, getter, catch)]
    fn reload(this: &Choices) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn remember(this: &Choices) -> Outcome<JsValue>;

    type Thenable;
    #[wasm_bindgen(method, getter, catch)]
    fn then(this: &Thenable) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn catch(this: &Thenable, handler: &Function) -> Outcome<JsValue>;
}

pub fn publish() -> Outcome<Object> {
    let handle = Object::new();
    for member in &MEMBERS {
        Reflect::set(&handle, &member.names.first().copied().into(), &member.function())?;
    }
    Reflect::set(&dom::window::<JsValue>(), &Symbol::for_(HANDLE_KEY), &handle)?;
    kept().set_handle(Some(handle.clone()));
    Ok(handle)
}

/// For a member that gives nothing.
fn done(act: impl FnOnce()) -> Outcome {
    act();
    Ok(JsValue::UNDEFINED)
}

/// The first argument, as text.
fn text(call: &Invocation) -> String {
    call.arg(0).as_string().unwrap_or_default()
}

/// JSON from the session, as a value.
fn data(write: impl FnOnce(&mut Session) -> Option<String>) -> Outcome {
    Ok(session::read(write).flatten().map(|json| js::parse(&json)).unwrap_or_default())
}

/// Tells the session of every request so far.
fn list_all() {
    session::restore(false);
    session::catch_up();
}

fn report(_: &Invocation, _: &str) -> Outcome {
    layers::hear_servers();
    data(|session| Some(json::write(&session.report(&dom::address()))))
}

fn snapshot(_: &Invocation, _: &str) -> Outcome {
    list_all();
    layers::hear_servers();
    let page = dom::address();
    data(|session| {
        let mut snapshot = session.snapshot(&page);
        snapshot.layers.unanswered = session.current(&page).map(layers::unanswered).unwrap_or_default();
        Some(json::write(&snapshot))
    })
}

fn comparison(call: &Invocation, _: &str) -> Outcome {
    let row = call.arg(0).as_f64();
    data(|session| session.comparison(row? as usize).map(|both| json::write(&both)))
}

fn calls(_: &Invocation, _: &str) -> Outcome {
    list_all();
    data(|session| Some(session.all_calls()))
}

fn recorded(call: &Invocation, _: &str) -> Outcome {
    list_all();
    let key = text(call);
    Ok(session::read(|session| session.recorded(&key)).flatten().into())
}

fn flags(_: &Invocation, _: &str) -> Outcome {
    list_all();
    layers::hear_servers();
    Ok(seen::list())
}

fn subscribe(call: &Invocation, _: &str) -> Outcome {
    kept().subscribers().add(&call.arg(0));
    layers::watch();
    Ok(UNSUBSCRIBE.function().bind0(&call.arg(0)).into())
}

fn apply(call: &Invocation, _: &str) -> Outcome {
    layers::hear_servers();
    switch_to(Some(js::recipe(&call.arg(0))?), call.arg(1))
}

fn choice(choices: JsValue, getter: fn(&Choices) -> Outcome) -> Outcome {
    if choices.is_object() { getter(choices.unchecked_ref()) } else { Ok(JsValue::UNDEFINED) }
}

/// Applies a recipe or turns the mock off, once the host has had its turn to clear its caches.
fn switch_to(recipe: Option<Recipe>, choices: JsValue) -> Outcome {
    let reloads = choice(choices, Choices::reload)? != false;
    let (name, hook) = match recipe {
        Some(_) => ("onApply", page_options().on_apply()),
        None => ("onTurnOff", page_options().on_turn_off()),
    };
    let shown = recipe.as_ref().map(|recipe| js::parse(&recipe.to_json())).unwrap_or_default();
    let cleared = hook.dyn_ref::<Function>().map(|hook| hook.call1(&JsValue::UNDEFINED, &shown));
    let go_on = move |outcome: Result<JsValue, String>| {
        outcome.err().iter().for_each(|cause| given().warn(&format!("{name} failed: {cause}")));
        if reloads { switch::reload_into(recipe) } else { switch::apply_in_place(recipe) }
    };
    let is_promise =
        |value: &JsValue| value.unchecked_ref::<Thenable>().then().is_ok_and(|then| then.is_function());
    match cleared {
        Some(Ok(promise)) if is_promise(&promise) => host::within_time(Ok(promise), Box::new(go_on)),
        Some(Err(error)) => go_on(Err(js::message_of(&error))),
        _ => go_on(Ok(JsValue::UNDEFINED)),
    }
    Ok(JsValue::UNDEFINED)
}

fn release(call: &Invocation, _: &str) -> Outcome {
    let key = call.arg(0).as_string();
    session::change(|session| session.release(key.as_deref()));
    exchange::wake();
    Ok(JsValue::UNDEFINED)
}

fn answer(call: &Invocation, _: &str) -> Outcome {
    let verdict = match call.arg(1) {
        given if given == "reads" => Verdict::Reads,
        given if given.is_truthy() => Verdict::Send,
        _ => Verdict::Block,
    };
    let for_good = choice(call.arg(2), Choices::remember)?.is_truthy();
    for question in Array::of1(&call.arg(0)).flat(1).iter().filter_map(|question| question.as_f64()) {
        session::change(|session| session.answer(question as u32, verdict, for_good));
    }
    if verdict == Verdict::Reads {
        guard::save_reads();
    }
    exchange::wake();
    Ok(JsValue::UNDEFINED)
}

/// Takes back a standing answer, be it the reviewer's or in the recipe's `reads`.
fn take_back(call: &Invocation, _: &str) -> Outcome {
    let name = text(call);
    session::change(|session| session.take_back(&name));
    guard::save_reads();
    let recipe = session::read(|session| session.recipe().cloned()).flatten();
    if let Some(mut recipe) = recipe.filter(|recipe| recipe.reads.contains(&name)) {
        recipe.reads.retain(|key| *key != name);
        switch::apply_in_place(Some(recipe));
    }
    Ok(JsValue::UNDEFINED)
}

fn configure(call: &Invocation, _: &str) -> Outcome {
    options::read(&call.arg(0))?.apply();
    layers::follow();
    exchange::wake();
    Ok(JsValue::UNDEFINED)
}
