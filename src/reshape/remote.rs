//! The states across a module boundary. They are most of the code, and a page with no mock on needs
//! none of it, so they are a wasm module of their own. Both ends of the crossing are here: an order
//! and its receipt are JSON, and bodies travel beside them as bytes.

use super::failure::{self, Hints};
use super::{Dialect, MadeUp, Options, Reshaped};
use crate::http::{self, Headers};
use crate::json::{Doc, Node, Object, array, quote};
use crate::recipe::{BodyState, State};
use crate::words::digits;

/// A receipt, and the body that was written if one was.
pub type Delivery = (String, Option<Vec<u8>>);

/// The way to the states: `serve`, wherever it runs. It fails with the reason that it cannot.
#[derive(Clone, Copy)]
pub struct States(pub Serve);

type Serve = fn(order: &str, body: &[u8], recording: &[u8]) -> Result<Delivery, String>;

impl States {
    /// The states of this very module.
    pub const HERE: Self = Self(|order, body, recording| Ok(serve(order, body, recording)));

    /// Reshapes an answer, or with no body the head of one. What cannot be is unchanged, with the reason.
    pub fn reshape(self, body: Option<&[u8]>, state: State, options: &Options) -> Reshaped {
        let list = |texts: &[String]| array(&texts.iter().map(|text| quote(text)).collect::<Vec<_>>());
        let headers = options.headers.cloned().unwrap_or_default();
        let order = Object::new()
            .text(if body.is_some() { "body" } else { "head" }, state.name())
            .raw_if("count", options.count.map(digits).as_deref())
            .text_if("list", options.list)
            .raw("id", &list(options.id))
            .raw("keep", &list(options.keep))
            .text("headers", &headers.to_lines())
            .text("url", options.url)
            .text_if("shape", options.shape.map(String::from_utf8_lossy).as_deref())
            .text("dialect", options.dialect.name());
        let delivery = self.0(&order.end(), body.unwrap_or_default(), options.recording.unwrap_or_default());
        let (receipt, body) = match delivery {
            Ok(delivery) => delivery,
            Err(note) => return Reshaped { headers, note, ..Reshaped::default() },
        };
        let Ok(doc) = Doc::parse(receipt.as_bytes()) else { return Reshaped::default() };
        let text = |name| doc.root().string(name).unwrap_or_default();
        Reshaped {
            body,
            headers: Headers::from_lines(&text("headers")),
            changed: doc.root().get("changed").is_some(),
            sampled: doc.root().get("sampled").is_some(),
            note: text("note").into(),
            made_up: doc.root().get("madeUp").map(MadeUp::read_all).unwrap_or_default(),
        }
    }

    /// The answer to a read of made-up ids, given that for their sources.
    pub fn open(self, body: &[u8], url: &str, dialect: Dialect, ids: &[MadeUp]) -> Option<Vec<u8>> {
        let order = Object::new()
            .raw("open", &MadeUp::write_all(&mut ids.iter()))
            .text("url", url)
            .text("dialect", dialect.name());
        self.0(&order.end(), body, &[]).ok()?.1
    }

    /// An answer made from a shape alone, if the shape allows one.
    pub fn sample(self, shape: &str) -> Option<(Vec<u8>, Dialect)> {
        let (dialect, body) = self.0("{\"sample\":true}", shape.as_bytes(), &[]).ok()?;
        body.zip(Dialect::from_name(&dialect))
    }

    /// The media type and the body of a failure. Without the states it is still a failure, in the plainest shape.
    pub fn failure(self, status: u16, hints: &Hints) -> (String, Vec<u8>) {
        let order = Object::new()
            .raw("failure", &digits(status))
            .text_if("type", hints.recorded_type)
            .text_if("template", hints.template.map(String::from_utf8_lossy).as_deref())
            .text_if("shape", hints.shape.map(String::from_utf8_lossy).as_deref())
            .text("accept", hints.accept);
        match self.0(&order.end(), hints.request_body.unwrap_or_default(), hints.recorded.unwrap_or_default())
        {
            Ok((media_type, Some(body))) => (media_type, body),
            _ => {
                ("application/json".into(), Object::new().text("message", http::reason(status)).end().into())
            }
        }
    }
}

/// Carries out an order.
pub fn serve(order: &str, body: &[u8], recording: &[u8]) -> Delivery {
    let Ok(doc) = Doc::parse(order.as_bytes()) else { return Delivery::default() };
    let (order, recording) = (doc.root(), Some(recording).filter(|bytes| !bytes.is_empty()));
    let number = |name| order.get(name).and_then(Node::as_u64);
    let text = |name| order.string(name).unwrap_or_default();
    let shape = order.string("shape");
    let shape = shape.as_deref().map(str::as_bytes);
    let dialect = Dialect::from_name(&text("dialect")).unwrap_or_default();
    if let Some(ids) = order.get("open") {
        return (String::new(), super::opened::open(body, &text("url"), dialect, &MadeUp::read_all(ids)));
    }
    if order.get("sample").is_some() {
        return super::sample(body)
            .map(|(body, dialect)| (dialect.name().into(), Some(body)))
            .unwrap_or_default();
    }
    if let Some(status) = number("failure") {
        let (media_type, template, accept) = (order.string("type"), order.string("template"), text("accept"));
        let template = template.as_deref().map(str::as_bytes);
        let hints = Hints {
            recorded: recording,
            recorded_type: media_type.as_deref(),
            template,
            shape,
            accept: &accept,
            request_body: Some(body),
        };
        let (media_type, body) = failure::body(status as u16, &hints);
        return (media_type, Some(body));
    }
    let texts = |name| -> Vec<String> {
        order
            .get(name)
            .into_iter()
            .flat_map(Node::children)
            .filter_map(|item| Some(item.as_str()?.into()))
            .collect()
    };
    let (headers, list) = (Headers::from_lines(&text("headers")), order.string("list"));
    let options = Options {
        count: number("count").map(|count| count as u32),
        list: list.as_deref(),
        id: &texts("id"),
        keep: &texts("keep"),
        headers: Some(&headers),
        url: &text("url"),
        dialect,
        recording,
        shape,
    };
    let state = |name| State::from_name(&text(name)).and_then(State::body);
    let reshaped = match state("head") {
        Some(state) => Ok(super::reshape_head(&headers, state, &options)),
        None => super::reshape(body, state("body").unwrap_or(BodyState::Empty), &options),
    };
    let reshaped = reshaped.unwrap_or_else(|error| Reshaped {
        headers: headers.clone(),
        note: error.message(),
        ..Reshaped::default()
    });
    let receipt = Object::new()
        .text("headers", &reshaped.headers.to_lines())
        .raw_if("changed", reshaped.changed.then_some("true"))
        .raw_if("sampled", reshaped.sampled.then_some("true"))
        .text("note", &reshaped.note)
        .raw("madeUp", &MadeUp::write_all(&mut reshaped.made_up.iter()));
    (receipt.end(), reshaped.body)
}

impl Dialect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Graphql => "graphql",
            Self::Superjson => "superjson",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Json, Self::Graphql, Self::Superjson].into_iter().find(|dialect| dialect.name() == name)
    }
}

impl MadeUp {
    /// A JSON list of `[id, source]`.
    pub fn write_all(ids: &mut dyn Iterator<Item = &Self>) -> String {
        array(&ids.map(|made_up| array(&[quote(&made_up.id), quote(&made_up.source)])).collect::<Vec<_>>())
    }

    pub fn read_all(list: Node) -> Vec<Self> {
        let read = |pair: Node| {
            Some(Self { id: pair.item(0)?.as_str()?.into(), source: pair.item(1)?.as_str()?.into() })
        };
        list.children().filter_map(read).collect()
    }
}
