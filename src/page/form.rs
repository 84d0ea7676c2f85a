//! A form's own POST, which is a write like any other though no script makes it.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use crate::body::{self, FormData};
use crate::dom::{self, Element, Event, EventTarget};
use crate::exchange::{Edge, Exchange};
use crate::hook::{self, Hook, Invocation, Place};
use crate::{host, layers, session};
use maple_core::http::Request;
use maple_core::resolve::{Changes, Decision};
use maple_web::js::Outcome;
use maple_web::plain;

pub static HOOKS: [Hook; 5] = [
    Hook::new(Place::Events, &["submit"], on_submit).failing_by(prevent),
    Hook::new(Place::Methods("HTMLFormElement"), &["submit"], submit)
        .failing_by(|_, _| Ok(JsValue::UNDEFINED)),
    Hook::new(Place::Events, &["click", "keydown"], watch_roots),
    Hook::new(Place::Methods("HTMLFormElement"), &["requestSubmit"], request_submit),
    Hook::new(Place::Methods("Element"), &["attachShadow"], attach_shadow),
];
pub static ON_SUBMIT: Hook = Hook::loose(on_submit).failing_by(prevent);
pub static AFTER_HANDLERS: Hook = Hook::loose(after_handlers).failing_by(prevent);
pub static FILL_COPY: Hook = Hook::loose(fill_copy);
pub static ON_NAVIGATE: Hook = Hook::loose(on_navigate);

#[wasm_bindgen]
extern "C" {
    /// Its methods are called from its class, since a field may be named after any of them.
    #[wasm_bindgen(extends = EventTarget)]
    #[derive(Clone, PartialEq)]
    type Form;
    #[wasm_bindgen(catch, js_namespace = ["HTMLFormElement", "prototype", "getAttribute"], js_name = call)]
    fn form_attribute(form: &Form, name: &str) -> Outcome<Option<String>>;
    #[wasm_bindgen(catch, js_namespace = ["HTMLFormElement", "prototype", "getRootNode"], js_name = call)]
    fn root_of(form: &JsValue) -> Outcome<JsValue>;
    /// What a form of our own submits.
    #[wasm_bindgen(method, getter = __mapleMockFields, catch)]
    fn fields(this: &Form) -> Outcome<Option<FormData>>;
    #[wasm_bindgen(method, setter = __mapleMockFields)]
    fn set_fields(this: &Form, fields: &JsValue);

    // A form of our own has no fields to hide these.
    #[wasm_bindgen(catch, js_namespace = document, js_name = createElement)]
    fn create(tag: &str) -> Outcome<Form>;
    #[wasm_bindgen(catch, js_namespace = ["document", "body"])]
    fn append(form: &Form) -> Outcome<()>;
    #[wasm_bindgen(method, js_name = setAttribute)]
    fn set_attribute(this: &Form, name: &str, value: &str);
    #[wasm_bindgen(method, catch)]
    fn submit(this: &Form) -> Outcome<()>;
    #[wasm_bindgen(method)]
    fn remove(this: &Form);

    #[wasm_bindgen(constructor, catch, js_class = "FormData")]
    fn of_form(form: &Form, submitter: Option<&Element>) -> Outcome<FormData>;
    #[wasm_bindgen(method, getter)]
    fn form(this: &Element) -> Form;

    type Root;
    #[wasm_bindgen(method, getter)]
    fn mode(this: &Root) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn host(this: &Root) -> JsValue;

    #[wasm_bindgen(method, getter, js_name = isTrusted)]
    fn is_trusted(this: &Event) -> bool;
    #[wasm_bindgen(method, getter, js_name = cancelBubble)]
    fn is_stopped(this: &Event) -> bool;
    #[wasm_bindgen(method, getter, js_name = currentTarget)]
    fn current_target(this: &Event) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn submitter(this: &Event) -> Option<Element>;
    #[wasm_bindgen(method, getter, js_name = sourceElement)]
    fn source(this: &Event) -> Option<Element>;
    #[wasm_bindgen(method, getter, js_name = formData)]
    fn form_data(this: &Event) -> Option<FormData>;
    #[wasm_bindgen(method, getter)]
    fn destination(this: &Event) -> Destination;
    #[wasm_bindgen(method, js_name = stopPropagation)]
    fn stop(this: &Event);

    type Destination;
    #[wasm_bindgen(method, getter)]
    fn url(this: &Destination) -> String;

    type Window;
    #[wasm_bindgen(method, getter)]
    fn navigation(this: &Window) -> Option<EventTarget>;
}

thread_local! {
    /// The form that was last let through, whose navigation need not be judged again.
    static JUDGED: Cell<Option<Form>> = const { Cell::new(None) };
}

fn prevent(call: &Invocation, _: &str) -> Outcome {
    call.event().prevent_default().map(|()| JsValue::UNDEFINED)
}

/// A form whose handler silences later listeners is caught as it navigates.
pub fn watch_navigation() {
    if let Some(navigation) = dom::window::<Window>().navigation() {
        hook::listen(&navigation, "navigate", ON_NAVIGATE.function());
    }
}

/// A `submit` event does not leave its shadow root, so each root that may have one is listened to.
fn watch_root(node: &JsValue) {
    let root = node.unchecked_ref::<Root>();
    if root.is_object() && root.mode().is_string() && root.host().is_object() {
        drop(node.unchecked_ref::<EventTarget>().listen("submit", &ON_SUBMIT.function(), true));
    }
}

fn watch_roots(call: &Invocation, _: &str) -> Outcome {
    let path = call.event().path();
    // With no shadow root on its way, an event began at its target.
    if path.get(0) != *call.event().target() {
        path.iter().for_each(|node| watch_root(&node));
    }
    Ok(JsValue::UNDEFINED)
}

fn request_submit(call: &Invocation, _: &str) -> Outcome {
    root_of(&call.receiver()).iter().for_each(watch_root);
    call.pass()
}

/// No event shows a closed root from outside.
fn attach_shadow(call: &Invocation, _: &str) -> Outcome {
    let root = call.pass()?;
    if root.is_object() && root.unchecked_ref::<Root>().mode() == "closed" {
        watch_root(&root);
    }
    Ok(root)
}

/// Whether the form is really submitted is known only after the page's handlers, so listeners are
/// put last on the event's way.
fn on_submit(call: &Invocation, _: &str) -> Outcome {
    let listener = AFTER_HANDLERS.function();
    for target in call.event().path().into_iter().map(JsCast::unchecked_into::<EventTarget>) {
        drop(
            target
                .unlisten("submit", &listener, false)
                .and_then(|()| target.listen("submit", &listener, false)),
        );
    }
    Ok(JsValue::UNDEFINED)
}

fn after_handlers(call: &Invocation, _: &str) -> Outcome {
    let event = call.event();
    let is_last = event.is_stopped() || event.path().pop() == event.current_target();
    let submits = event.is_trusted() && !event.is_prevented();
    if is_last && submits && !may_submit(event.target().unchecked_into(), event.submitter()) {
        event.prevent_default()?;
    }
    Ok(JsValue::UNDEFINED)
}

fn submit(call: &Invocation, _: &str) -> Outcome {
    let form: Form = call.receiver().unchecked_into();
    let is_ours =
        form.fields().is_ok_and(|fields| fields.is_some_and(|fields| plain::class(&fields) == "FormData"));
    if is_ours || may_submit(form, None) { call.pass() } else { Ok(JsValue::UNDEFINED) }
}

fn on_navigate(call: &Invocation, _: &str) -> Outcome {
    let event = call.event();
    if event.destination().is_object() {
        session::restore(false);
        session::change(|session| session.leaving_for(&event.destination().url()));
    }
    let Some(source) = event.source().filter(|_| event.form_data().is_some()) else {
        return Ok(JsValue::UNDEFINED);
    };
    let (form, submitter) = if plain::class(&source) == "HTMLFormElement" {
        (source.unchecked_into(), None)
    } else {
        (source.form(), Some(source))
    };
    if JUDGED.take().as_ref() != Some(&form) && !may_submit(form, submitter) {
        event.prevent_default()?;
    }
    JUDGED.set(None);
    Ok(JsValue::UNDEFINED)
}

fn may_submit(form: Form, submitter: Option<Element>) -> bool {
    layers::before_request();
    let attribute = |name: &str| {
        let own = submitter.as_ref().and_then(|button| button.attribute(&format!("form{name}")).ok()?);
        own.or_else(|| form_attribute(&form, name).ok()?).unwrap_or_default()
    };
    let action = Some(attribute("action")).filter(|action| !action.is_empty()).unwrap_or_else(dom::address);
    let (true, Ok(url)) = (attribute("method").eq_ignore_ascii_case("post"), plain::absolute(&action.into()))
    else {
        return true;
    };
    // Listing the fields fires the page's `formdata` handlers once more, so only a mock does it.
    let fields = (!session::is_idle()).then(|| FormData::of_form(&form, submitter.as_ref()).ok()).flatten();
    let mut attributes =
        vec![("action", url.clone()), ("method", "post".to_owned()), ("hidden", "hidden".to_owned())];
    attributes.extend(["accept-charset", "enctype", "target", "rel"].map(|name| (name, attribute(name))));
    let head = Request { method: "POST".to_owned(), url, partial: true, ..Request::default() };
    let request = fields.as_ref().map_or(head.clone(), |fields| body::with_content(head, fields));
    let Some(Decision::Mock(flight)) = session::begin(request, true, false) else {
        JUDGED.set(Some(form));
        return true;
    };
    let (is_held, passes) = Default::default();
    let submission = Rc::new(Submission { form, attributes, fields: fields.into(), is_held, passes });
    Exchange::new(*flight, submission.clone(), true).start();
    submission.is_held.set(true);
    submission.passes.get()
}

struct Submission {
    form: Form,
    /// How it was to be submitted, and with what, when it was judged.
    attributes: Vec<(&'static str, String)>,
    fields: JsValue,
    /// Whether the browser's own submission has been stopped.
    is_held: Cell<bool>,
    passes: Cell<bool>,
}

impl Submission {
    /// Submits what was judged through a hidden form. The page's own may have been changed, reset or removed since.
    fn submit_copy(&self) -> Outcome<()> {
        let copy = create("form")?;
        for (name, value) in self.attributes.iter().filter(|(_, value)| !value.is_empty()) {
            copy.set_attribute(name, value);
        }
        copy.set_fields(&self.fields);
        copy.listen("formdata", &FILL_COPY.function(), false)?;
        append(&copy)?;
        JUDGED.set(Some(copy.clone()));
        let submitted = copy.submit();
        host::later(0, move || copy.remove());
        submitted
    }
}

/// The page's own `formdata` handlers have had their turn at these fields.
fn fill_copy(call: &Invocation, _: &str) -> Outcome {
    if let Some((sent, judged)) =
        call.event().form_data().zip(call.receiver().unchecked_ref::<Form>().fields()?)
    {
        sent.append_all(&judged)?;
    }
    call.event().stop();
    Ok(JsValue::UNDEFINED)
}

impl Edge for Submission {
    fn content(&self) -> Outcome<Promise> {
        body::as_blob(&self.fields)
    }

    fn send(self: Rc<Self>, exchange: &Rc<Exchange>, _: Changes) {
        exchange.end();
        self.passes.set(true);
        if self.is_held.get() { drop(self.submit_copy()) } else { JUDGED.set(Some(self.form.clone())) }
    }
}
