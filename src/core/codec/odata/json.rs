//! A batch in JSON: `{"requests":[…]}`, answered by `{"responses":[…]}` in any order.

use super::Part;
use crate::codec::batch::{self, ById};
use crate::codec::{Answer, Worth, json_headers};
use crate::http::{self, Request, Response};
use crate::json::{Doc, Kind, Node, Object};
use crate::words::digits;

fn list<'d>(doc: &'d Doc, name: &str) -> Option<Node<'d>> {
    doc.root().get(name).filter(|list| list.kind() == Kind::Array)
}

fn id(item: Node) -> Option<String> {
    item.get("id")?.scalar().map(String::from)
}

pub fn parts(body: &[u8]) -> Option<Vec<Part>> {
    let doc = Doc::parse(body).ok()?;
    list(&doc, "requests")?.children().enumerate().map(|(position, item)| part(position, item)).collect()
}

fn part(position: usize, item: Node) -> Option<Part> {
    let children = |name| item.get(name).into_iter().flat_map(Node::children);
    let mut request = Request {
        method: item.string("method")?.to_ascii_uppercase(),
        url: item.string("url")?.into(),
        body: item.get("body").map(|body| body.as_str().unwrap_or(body.json()).as_bytes().to_vec()),
        ..Request::default()
    };
    for header in children("headers") {
        request.headers.set(&header.key(), &header.scalar().unwrap_or_default());
    }
    Some(Part {
        request,
        id: id(item),
        group: item.string("atomicityGroup").map(String::from),
        needs: children("dependsOn").filter_map(Node::scalar).map(String::from).collect(),
        item: position,
    })
}

/// The batch with only the requests at `items`.
pub fn only(body: &[u8], items: &[usize]) -> Option<Vec<u8>> {
    let doc = Doc::parse(body).ok()?;
    Some(Object::new().raw("requests", &batch::only(list(&doc, "requests")?, items)).end().into_bytes())
}

/// An answer for each part sent. That of a part which the server left out has status 0.
pub fn answers(response: &Response, sent: &[&Part]) -> Option<Vec<Answer>> {
    let doc = Doc::parse(&response.body).ok()?;
    let mut given: ById = list(&doc, "responses")?
        .children()
        .map(|item| Some((id(item), answer(item)?)))
        .collect::<Option<_>>()?;
    // Some servers leave the ids out, and keep the order.
    let mut find = |id| batch::claim(&mut given, id).or_else(|| batch::claim(&mut given, None));
    Some(sent.iter().map(|part| find(part.id.as_deref()).unwrap_or_default()).collect())
}

fn answer(item: Node) -> Option<Answer> {
    let status = item.get("status")?.scalar()?.parse().ok()?;
    let body = item.get("body").filter(|body| matches!(body.kind(), Kind::Object | Kind::Array));
    let answer = Answer { headers: json_headers(None), ..Answer::inside(status, item, body.unwrap_or(item)) };
    Some(if body.is_none() && http::is_ok(status) {
        Answer { worth: Worth::Nothing, ..answer }
    } else {
        answer
    })
}

pub fn write(parts: &[Part], answers: &[Answer]) -> Vec<u8> {
    let item = |(part, answer): (&Part, &Answer)| {
        answer.framed().unwrap_or_else(|| {
            let item = Object::new()
                .text_if("id", part.id.as_deref())
                .text_if("atomicityGroup", part.group.as_deref())
                .raw("status", &digits(answer.status))
                .raw("headers", r#"{"content-type":"application/json"}"#)
                .raw("body", &String::from_utf8_lossy(&answer.body));
            item.end().into_bytes()
        })
    };
    let items: Vec<_> =
        parts.iter().zip(answers).filter(|(_, answer)| answer.status != 0).map(item).collect();
    [br#"{"responses":["#, items.join(&b',').as_slice(), b"]}"].concat()
}
