//! Inertia's forms. A server reports invalid fields by sending the same page again, with a 200 and `props.errors`.
//! The client shows any answer that is not a page in a dialog.

use super::{Answer, Failure, Worth, json_headers};
use crate::json::{Doc, Node, Object, quote};
use crate::words::listed;

/// What is kept of a page besides its props. The rest asks the client to fetch, merge or clear something.
const PAGE_MEMBERS: &str = "component url version scrollProps onceProps";

/// The page that is shown, with an error for each field sent, if this is `invalid` on an Inertia visit.
pub fn failure(failure: &Failure) -> Option<Answer> {
    let asked = &failure.request.headers;
    asked.get("x-inertia").filter(|_| failure.status == 422 && !failure.chosen)?;
    let state = (failure.history_state)()?;
    let state = Doc::parse(state.as_bytes()).ok()?;
    // Version 1 keeps the page as the whole state.
    let page = state.root().get("page").unwrap_or(state.root());
    let props = page.get("component").and(page.get("props"))?;

    let fields = failure.invalid_fields();
    let mut errors = fields.iter().fold(Object::new(), |all, (name, message)| all.raw(name, message));
    // With no error at all, the client would report a success.
    if errors.is_empty() {
        errors = errors.raw("message", &quote(crate::http::reason(failure.status)));
    }
    if let Some(bag) = asked.get("x-inertia-error-bag") {
        errors = Object::new().raw(bag, &errors.end());
    }
    let props = members(props, &|name| name != "errors").raw("errors", &errors.end());
    let page = members(page, &|name| listed(PAGE_MEMBERS, name)).raw("props", &props.end());
    let mut headers = json_headers(None);
    headers.set("x-inertia", "true");
    Some(Answer { worth: Worth::Failure, headers, ..Answer::new(200, page.end().into_bytes()) })
}

fn members(object: Node, is_kept: &dyn Fn(&str) -> bool) -> Object {
    let kept = object.children().filter(|member| is_kept(&member.key()));
    kept.fold(Object::new(), |all, member| all.raw(&member.key(), &member.json()))
}
