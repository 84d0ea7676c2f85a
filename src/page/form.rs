//! A form's own POST, which is a write like any other though no script makes it.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::exchange::{Exchange, Transport};
use super::hook::{self, Hooks, Invocation, Place};
use super::{body, host, state};
use maple_core::http::{Request, Response};
use maple_core::resolve::{Changes, Decision};
use maple_web::js::{self, Outcome};

pub const HOOKS: &[Hooks] = &[
    Hooks(Place::Events, &["submit"], on_submit),
    Hooks(Place::Methods("HTMLFormElement"), &["submit"], submit),
    Hooks(Place::Events, &["click", "keydown"], watch_roots),
    Hooks(Place::Methods("HTMLFormElement"), &["requestSubmit"], request_submit),
    Hooks(Place::Methods("Element"), &["attachShadow"], attach_shadow),
    Hooks(Place::Loose, &["onSubmit"], on_submit),
    Hooks(Place::Loose, &["afterHandlers"], after_handlers),
    Hooks(Place::Loose, &["fillCopy"], fill_copy),
    Hooks(Place::Loose, &["onNavigate"], on_navigate),
];

/// The member of a form of ours that has the fields to submit.
const FIELDS: &str = "maple mock fields";

thread_local! {
    /// The form that was last let through, whose navigation need not be judged again.
    static JUDGED: Cell<Option<JsValue>> = const { Cell::new(None) };
}

/// A form whose handler silences later listeners is caught as it navigates.
pub fn watch_navigation() {
    hook::listen(&js::global("navigation"), "navigate", &hook::function("onNavigate"));
}

/// A `submit` event does not leave its shadow root, so each root that may have one is listened to.
fn watch_root(root: &JsValue) {
    if js::get(root, "mode").is_string() && js::get(root, "host").is_object() {
        js::run(root, "addEventListener", &[&"submit".into(), &hook::function("onSubmit"), &JsValue::TRUE]);
    }
}

fn watch_roots(call: &Invocation, _: &str) -> Outcome {
    let path = js::call(&call.arg(0), "composedPath", &[])?;
    // With no shadow root on its way, an event began at its target.
    if js::get(&path, "0") != js::get(&call.arg(0), "target") {
        js::items(&path).iter().for_each(watch_root);
    }
    Ok(JsValue::UNDEFINED)
}

fn request_submit(call: &Invocation, _: &str) -> Outcome {
    watch_root(&call_form(&call.receiver(), "getRootNode", &[]).unwrap_or_default());
    call.pass()
}

/// No event shows a closed root from outside.
fn attach_shadow(call: &Invocation, _: &str) -> Outcome {
    let root = call.pass()?;
    if js::get(&root, "mode") == "closed" {
        watch_root(&root);
    }
    Ok(root)
}

/// Whether the form is really submitted is known only after the page's handlers, so listeners are
/// put last on the event's way.
fn on_submit(call: &Invocation, _: &str) -> Outcome {
    let listener = hook::function("afterHandlers");
    for target in js::items(&js::call(&call.arg(0), "composedPath", &[])?) {
        for method in ["removeEventListener", "addEventListener"] {
            js::call(&target, method, &[&"submit".into(), &listener])?;
        }
    }
    Ok(JsValue::UNDEFINED)
}

fn after_handlers(call: &Invocation, _: &str) -> Outcome {
    let event = call.arg(0);
    let path = js::items(&js::call(&event, "composedPath", &[])?);
    let is_last = js::flag(&event, "cancelBubble") || path.last() == Some(&js::get(&event, "currentTarget"));
    let submits = js::flag(&event, "isTrusted") && !js::flag(&event, "defaultPrevented");
    if is_last && submits && !may_submit(js::get(&event, "target"), js::get(&event, "submitter")) {
        js::call(&event, "preventDefault", &[])?;
    }
    Ok(JsValue::UNDEFINED)
}

fn submit(call: &Invocation, _: &str) -> Outcome {
    if js::get(&call.receiver(), FIELDS).is_object() || may_submit(call.receiver(), JsValue::NULL) {
        call.pass()
    } else {
        Ok(JsValue::UNDEFINED)
    }
}

fn on_navigate(call: &Invocation, _: &str) -> Outcome {
    let (event, source) = (call.arg(0), js::get(&call.arg(0), "sourceElement"));
    state::restore(false);
    state::change(|session| {
        session.leaving_for(&js::text(&js::get(&event, "destination"), "url").unwrap_or_default())
    });
    if !js::get(&event, "formData").is_object() || !source.is_object() {
        return Ok(JsValue::UNDEFINED);
    }
    let (form, submitter) = if body::class(&source) == "HTMLFormElement" {
        (source, JsValue::NULL)
    } else {
        (js::get(&source, "form"), source)
    };
    if JUDGED.take().as_ref() != Some(&form) && !may_submit(form, submitter) {
        js::call(&event, "preventDefault", &[])?;
    }
    JUDGED.set(None);
    Ok(JsValue::UNDEFINED)
}

/// Calls a form's method from its class, since a field may be named after it.
fn call_form(form: &JsValue, method: &str, args: &[&JsValue]) -> Outcome {
    js::apply(&js::get(&js::get(&js::global("HTMLFormElement"), "prototype"), method), form, args)
}

fn may_submit(form: JsValue, submitter: JsValue) -> bool {
    super::layers::before_request();
    let attribute = |name: &str| {
        let own = js::call(&submitter, "getAttribute", &[&["form", name].concat().into()])
            .ok()
            .and_then(|value| value.as_string());
        own.or_else(|| call_form(&form, "getAttribute", &[&name.into()]).ok()?.as_string())
            .unwrap_or_default()
    };
    let action = Some(attribute("action")).filter(|action| !action.is_empty()).unwrap_or_else(state::address);
    let (true, Ok(url)) = (attribute("method").eq_ignore_ascii_case("post"), body::absolute(&action.into()))
    else {
        return true;
    };
    // Listing the fields fires the page's `formdata` handlers once more, so only a mock does it.
    let fields = (!state::is_idle()).then(|| js::construct("FormData", &[&form, &submitter]).ok()).flatten();
    let charset = attribute("accept-charset");
    let attributes = [("action", url.clone()), ("method", "post".to_owned()), ("accept-charset", charset)];
    let attributes = attributes
        .into_iter()
        .chain(["enctype", "target", "rel"].map(|name| (name, attribute(name))))
        .collect();
    let head = Request { method: "POST".to_owned(), url, partial: true, ..Request::default() };
    let request = fields.as_ref().map_or(head.clone(), |fields| body::with_content(head, fields));
    let Some(Decision::Mock(flight)) = state::begin(request, true, false) else {
        JUDGED.set(Some(form));
        return true;
    };
    let held = Rc::new(Form {
        form,
        attributes,
        fields: fields.unwrap_or_default(),
        is_held: Cell::new(false),
        passes: Cell::new(false),
    });
    Exchange::new(*flight, held.clone(), true).advance();
    held.is_held.set(true);
    held.passes.get()
}

struct Form {
    form: JsValue,
    /// How it was to be submitted, and with what, when it was judged.
    attributes: Vec<(&'static str, String)>,
    fields: JsValue,
    /// Whether the browser's own submission has been stopped.
    is_held: Cell<bool>,
    passes: Cell<bool>,
}

impl Form {
    /// A hidden form that submits what was judged. The page's own may have been changed, reset or removed since.
    fn copy(&self) -> Outcome {
        let document = js::global("document");
        let copy = js::call(&document, "createElement", &[&"form".into()])?;
        for (name, value) in self.attributes.iter().filter(|(_, value)| !value.is_empty()) {
            js::call(&copy, "setAttribute", &[&(*name).into(), &value.into()])?;
        }
        js::set(&copy, "hidden", &JsValue::TRUE);
        js::set(&copy, FIELDS, &self.fields);
        js::call(&copy, "addEventListener", &[&"formdata".into(), &hook::function("fillCopy")])?;
        js::call(&js::get(&document, "body"), "append", &[&copy])?;
        Ok(copy)
    }
}

/// The page's own `formdata` handlers have had their turn at these fields.
fn fill_copy(call: &Invocation, _: &str) -> Outcome {
    let (event, fields) = (call.arg(0), js::get(&call.arg(0), "formData"));
    for field in js::items(&js::get(&call.receiver(), FIELDS)) {
        js::call(&js::get(&fields, "append"), "apply", &[&fields, &field])?;
    }
    js::call(&event, "stopPropagation", &[])
}

impl Transport for Form {
    fn content(&self) -> Outcome {
        body::as_blob(&self.fields)
    }

    fn send(self: Rc<Self>, _: &Rc<Exchange>, _: Changes) {
        self.passes.set(true);
        let form = if self.is_held.get() { self.copy().unwrap_or_default() } else { self.form.clone() };
        JUDGED.set(Some(form.clone()));
        if self.is_held.get() {
            drop(call_form(&form, "submit", &[]));
            host::later(0, move || js::run(&form, "remove", &[]));
        }
    }

    fn respond(self: Rc<Self>, _: &Rc<Exchange>, _: Response) {}

    fn fail(self: Rc<Self>, _: &Rc<Exchange>) {}
}
