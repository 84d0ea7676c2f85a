//! A batch as `multipart/mixed`. Each section is an HTTP message, or a change set of them, and is answered by
//! the section in the same place. A change set that fails is answered by one error.

use super::{Part, mime};
use crate::codec::batch::{self, ById};
use crate::codec::{Answer, FAILED_DEPENDENCY, Worth, json_headers};
use crate::http::{self, Headers, Request, Response};
use crate::words::digits;

const MEDIA_TYPE: &str = "multipart/mixed; boundary=";
const BATCH: &str = "batchresponse_maple_mock";
const CHANGE_SET: &str = "changesetresponse_maple_mock";

/// An HTTP message in its section.
struct Message<'a> {
    id: Option<String>,
    /// The request line or the status line.
    line: String,
    headers: Headers,
    body: &'a [u8],
}

impl<'a> Message<'a> {
    fn read(section: &'a [u8]) -> Self {
        let (outer, message) = mime::read(section);
        let (head, body) = mime::cut(message.trim_ascii_start());
        let head = String::from_utf8_lossy(head);
        let (line, lines) = head.split_once('\n').unwrap_or((&head, ""));
        let headers = Headers::from_lines(lines);
        let id = outer.get("content-id").or(headers.get("content-id")).map(String::from);
        Self { id, line: line.trim_ascii().to_owned(), headers, body }
    }
}

/// The sections of a change set, if this section is one.
fn change_set(section: &[u8]) -> Option<Vec<&[u8]>> {
    let (headers, content) = mime::read(section);
    mime::sections(&headers, content)
}

pub fn parts(headers: &Headers, body: &[u8]) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    for (item, section) in mime::sections(headers, body)?.into_iter().enumerate() {
        let inner = change_set(section);
        // No part's id has a space, so this names no part.
        let group = inner.as_ref().map(|_| ["change set ", &digits(item)].concat());
        for section in inner.map_or(Some(vec![section]), |inner| (!inner.is_empty()).then_some(inner))? {
            let Message { id, line, headers, body } = Message::read(section);
            // Some clients leave the spaces of a `$filter` as they are.
            let (method, rest) = line.split_once(' ')?;
            let url = rest.rsplit_once(' ').filter(|(_, version)| version.starts_with("HTTP/"))?.0.to_owned();
            let body = Some(body.trim_ascii().to_vec()).filter(|body| !body.is_empty());
            let request = Request { method: method.to_ascii_uppercase(), url, headers, body, partial: false };
            parts.push(Part { request, id, group: group.clone(), item, ..Part::default() });
        }
    }
    Some(parts)
}

/// The batch with only the sections at `items`.
pub fn only(headers: &Headers, body: &[u8], items: &[usize]) -> Option<Vec<u8>> {
    let sections = mime::sections(headers, body)?.into_iter().enumerate();
    let kept: Vec<_> = sections
        .filter(|(item, _)| items.binary_search(item).is_ok())
        .map(|(_, text)| text.to_vec())
        .collect();
    Some(mime::write(mime::boundary(headers)?, &kept))
}

/// An answer for each part sent. A server may stop at its first error, and the parts after that have status 0.
pub fn answers(response: &Response, sent: &[&Part]) -> Option<Vec<Answer>> {
    let mut sections = mime::sections(&response.headers, &response.body)?.into_iter();
    let mut answers = Vec::new();
    for parts in sent.chunk_by(|one, next| one.item == next.item) {
        let section = sections.next();
        let Some(inner) = section.and_then(change_set) else {
            let only = section.map_or(Some(Answer::default()), |section| Some(answer(section)?.1))?;
            answers.extend(parts.iter().map(|_| only.clone()));
            continue;
        };
        let mut given: ById = inner.into_iter().map(answer).collect::<Option<_>>()?;
        for part in parts {
            let by_id = batch::claim(&mut given, part.id.as_deref());
            answers.push(by_id.or_else(|| (!given.is_empty()).then(|| given.remove(0).1))?);
        }
    }
    Some(answers)
}

fn answer(section: &[u8]) -> Option<(Option<String>, Answer)> {
    let Message { id, line, headers, body } = Message::read(section);
    let status = line.split(' ').nth(1)?.parse().ok()?;
    let head = section.get(..section.len() - body.len())?.to_vec();
    let mut answer = Answer { frame: Some((head, Vec::new())), ..Answer::new(status, body.to_vec()) };
    if http::is_json(headers.content_type()) && !body.trim_ascii().is_empty() {
        answer.headers = json_headers(None);
    } else if http::is_ok(status) {
        answer.worth = Worth::Nothing;
    }
    Some((id, answer))
}

/// The body of the response with these headers, whose media type is made to fit.
pub fn write(parts: &[Part], answers: &[Answer], headers: &mut Headers) -> Vec<u8> {
    let answered: Vec<_> = parts.iter().zip(answers).take_while(|(_, answer)| answer.status != 0).collect();
    let item = |item: &[(&Part, &Answer)]| {
        let failed = || item.iter().filter(|(_, answer)| answer.worth == Worth::Failure);
        let cause = failed().find(|(_, answer)| answer.status != FAILED_DEPENDENCY).or(failed().next());
        match cause.or(item.first().filter(|(part, _)| part.group.is_none())) {
            Some(only) => section(only),
            None => {
                let head = ["Content-Type: ", MEDIA_TYPE, CHANGE_SET, "\r\n\r\n"].concat().into_bytes();
                [head, mime::write(CHANGE_SET, &item.iter().map(section).collect::<Vec<_>>())].concat()
            }
        }
    };
    let items: Vec<_> = answered.chunk_by(|one, next| one.0.item == next.0.item).map(item).collect();
    if mime::boundary(headers).is_none() {
        headers.set("content-type", &[MEDIA_TYPE, BATCH].concat());
    }
    mime::write(mime::boundary(headers).unwrap_or(BATCH), &items)
}

fn section((part, answer): &(&Part, &Answer)) -> Vec<u8> {
    let head = match &answer.frame {
        // The body may be of another length now, and its boundary ends it.
        Some((head, _)) => {
            let is_length = |line: &[u8]| line.to_ascii_lowercase().starts_with(b"content-length:");
            let lines = head.split_inclusive(|byte| *byte == b'\n');
            lines.filter(|line| !is_length(line)).collect::<Vec<_>>().concat()
        }
        None => {
            let id = part.id.as_ref().map(|id| format!("Content-ID: {id}\r\n")).unwrap_or_default();
            let (status, reason) = (answer.status, http::reason(answer.status));
            format!(
                "Content-Type: application/http\r\nContent-Transfer-Encoding: binary\r\n{id}\r\n\
                 HTTP/1.1 {status} {reason}\r\nContent-Type: application/json\r\n\r\n"
            )
            .into_bytes()
        }
    };
    [head.as_slice(), &answer.body].concat()
}
