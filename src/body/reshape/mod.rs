//! The body states: a real answer in, an answer that the same server could have sent out.
//!
//! `find` locates the collections and `envelope` their page fields. Each state then notes edits,
//! `turn` brings the page fields into line, and the JSON writer splices.

mod aligned;
mod bound;
mod bounded;
mod candidates;
mod columns;
mod copies;
mod cut;
mod date;
mod envelope;
mod extras;
mod facets;
pub mod failure;
mod find;
mod form;
mod grow;
mod headers;
mod identity;
mod job;
mod keys;
mod lend;
mod list;
mod long;
mod many;
mod mixed;
mod name;
mod notes;
mod offers;
mod opened;
mod padding;
mod parts;
mod ranks;
mod reading;
mod records;
mod references;
mod related;
mod renew;
mod request;
mod rotation;
mod rules;
mod shared;
mod sites;
mod sparse;
mod superjson;
mod survey;
mod turn;
mod vocabulary;

use crate::http::Headers;
use crate::json::{self, Doc, Edits, MAX_BYTES, Node};
pub use crate::shape::Dialect;
use crate::shape::{self, Schema};
use crate::state::BodyState;
use headers::PageHeaders;
use job::Job;
use lend::Samples;
pub use opened::{open, real_keys};
pub use references::Payload;
use request::Request;
use superjson::Types;

/// How many items `many` gives unless it is told.
pub const DEFAULT_COUNT: u32 = 50;

/// What is known besides the body.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// How many items `many` gives.
    pub count: Option<u32>,
    /// Whether `many` makes that the size of the whole collection, even of a longer one.
    pub exact: bool,
    /// The dotted path of the only list to reshape.
    pub list: Option<&'a str>,
    /// The dotted paths, within an item, of the fields that identify it.
    pub id: &'a [String],
    /// Fields that no state changes: a name, or the end of a dotted path.
    pub keep: &'a [String],
    /// The answer's headers.
    pub headers: Option<&'a Headers>,
    /// The request's URL, or a call's input as a query string.
    pub url: &'a str,
    pub dialect: Dialect,
    /// An earlier real answer, which lends items to a list that has none.
    pub recording: Option<&'a [u8]>,
    /// The call's shape, `{ schema, superjson?, error? }`, which no state goes outside of.
    pub shape: Option<&'a [u8]>,
    /// Whether to fill [`Reshaped::shared`].
    pub find_shared: bool,
    /// Whether to leave [`Reshaped::made_up`] empty, for a caller that guards no writes.
    pub forget_made_up: bool,
}

/// An id that the server has never heard of.
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug))]
pub struct MadeUp {
    pub id: String,
    /// The real id of the item that was copied.
    pub source: String,
}

/// An answer in a state.
#[derive(Default)]
pub struct Reshaped {
    /// `None` when the bytes are as they came.
    pub body: Option<Vec<u8>>,
    /// The given headers, with those that describe the page corrected.
    pub headers: Headers,
    /// Whether the body or a header differs.
    pub changed: bool,
    /// What changed, or why nothing did.
    pub note: String,
    pub made_up: Vec<MadeUp>,
    /// The values of made-up rows that could name one record, and that a real record has or may have
    /// too. Each comes once, unescaped. Empty without [`Options::find_shared`].
    pub shared: Vec<String>,
    /// Whether an item came from the schema.
    pub sampled: bool,
}

/// Why a body could not be reshaped.
#[derive(PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug))]
pub enum Error {
    Json(json::Error),
    /// The shape is not JSON.
    Shape(json::Error),
    /// The result would be longer than [`MAX_BYTES`].
    TooLarge,
}

impl Error {
    pub fn message(&self) -> String {
        match self {
            Self::Json(error) => error.message(),
            Self::Shape(error) => format!("the shape cannot be read: {}", error.message()),
            Self::TooLarge => "the reshaped body would be larger than 64 MB".into(),
        }
    }
}

impl From<json::Error> for Error {
    fn from(error: json::Error) -> Self {
        Self::Json(error)
    }
}

/// Puts a JSON answer into a state. The same input always gives the same output.
pub fn reshape(body: &[u8], state: BodyState, options: &Options) -> Result<Reshaped, Error> {
    // A sample is a whole collection, so a client that asks for more must run out.
    let past_the_end = options.shape.is_some_and(|shape| {
        Request::new(options.url).is_later(1) && sample(shape).is_some_and(|(sampled, _)| sampled == body)
    });
    run(body, if past_the_end { BodyState::Empty } else { state }, options, false)
}

/// An answer made from a shape alone: one closed page, whatever the schema's examples count.
pub fn sample(shape: &[u8]) -> Option<(Vec<u8>, Dialect)> {
    let (body, dialect) = shape::sample(shape)?;
    let options = Options { dialect, shape: Some(shape), ..Options::default() };
    Some((run(&body, BodyState::One, &options, true).ok()?.body.unwrap_or(body), dialect))
}

fn run(body: &[u8], state: BodyState, options: &Options, sampling: bool) -> Result<Reshaped, Error> {
    let doc = Doc::parse(body);
    if options.dialect == Dialect::Json
        && let Some(payload) = references::to_reshape(body, doc.as_ref().ok())
    {
        return references::reshape(payload, state, options);
    }
    let doc = doc?;
    let unchanged = |note: &str| {
        let headers = options.headers.cloned().unwrap_or_default();
        Ok(Reshaped { headers, note: note.into(), ..Reshaped::default() })
    };
    let Some(data) = data_of(&doc, options.dialect) else {
        return unchanged("the answer has no data");
    };
    let mut types = Types::default();
    if options.dialect == Dialect::Superjson {
        types.read(doc.root());
        match superjson::without_references(doc.root(), &mut types) {
            Err(reason) => return unchanged(reason),
            Ok(Some(whole)) => return run(&whole, state, options, sampling),
            Ok(None) => {}
        }
    }
    let page_headers = PageHeaders::new(options.headers);
    let header_doc = Doc::parse(page_headers.json())?;
    let shape = options.shape.map(Doc::parse).transpose().map_err(Error::Shape)?;
    let schema = shape.as_ref().and_then(|shape| Schema::of(shape.root(), "schema"));
    let (recording, sample_json, sample_doc);
    let mut job = Job::new(options, &doc, data, header_doc.root(), types, schema.as_ref());
    job.sampling = sampling;
    let mut lists = find::lists(&mut job);

    let lends = matches!(state, BodyState::One | BodyState::Many)
        && !sampling
        && lists.iter().any(|list| list.items.is_empty());
    recording = options.recording.filter(|_| lends).and_then(|bytes| Doc::parse(bytes).ok());
    if let Some(recording) = &recording {
        lend::from_recording(&mut job, &mut lists, recording);
    }
    if schema.is_some() && (lends || state == BodyState::Mixed) {
        let samples;
        (samples, sample_json) = Samples::new(&job, &lists, state == BodyState::Mixed);
        sample_doc = Doc::parse(sample_json.as_bytes())?;
        samples.lend(&mut job, &mut lists, &sample_doc);
    }
    match state {
        BodyState::Empty => cut::apply(&mut job, &lists, 0),
        BodyState::One => cut::apply(&mut job, &lists, 1),
        BodyState::Many => many::apply(&mut job, &lists)?,
        BodyState::Long => long::apply(&mut job, &lists)?,
        BodyState::Sparse => sparse::apply(&mut job, &lists),
        BodyState::Mixed => mixed::apply(&mut job, &lists)?,
    }

    let written = write(&job.edits, &doc, options.dialect, &job.types)?;
    let body = written.filter(|written| written != body);
    let sampled = body.is_some() && state != BodyState::Mixed && lists.iter().any(|list| list.sampled);
    if sampled && options.find_shared {
        lists.iter().filter(|list| list.sampled).for_each(|list| records::share_sample(&mut job, list));
    }
    let headers = page_headers.rewrite(&job.header_edits, job.header_turn);
    let changed = body.is_some() || options.headers.is_some_and(|given| *given != headers);
    let note = job.take_note();
    Ok(Reshaped { body, headers, changed, note, made_up: job.made_up, shared: job.shared.all, sampled })
}

/// The identifying values of every record in a body, each unescaped. None if it is not JSON.
pub fn identities(body: &[u8], dialect: Dialect) -> Vec<String> {
    let in_part = |part: &[u8]| records::identities(part, Dialect::Superjson);
    references::gather(body, &in_part).unwrap_or_else(|| records::identities(body, dialect))
}

/// Puts the count that a HEAD request asks for into the state that its GET is in.
pub fn reshape_head(headers: &Headers, state: BodyState, options: &Options) -> Reshaped {
    headers::head(headers, state, options)
}

/// The paths that could be given for a body as `list`, and as `id`.
pub fn offers(body: &[u8], dialect: Dialect) -> [Vec<String>; 2] {
    [offers::lists, offers::ids].map(|find| {
        references::gather(body, &|part| find(part, Dialect::Superjson))
            .unwrap_or_else(|| find(body, dialect))
    })
}

/// The part of a body that states apply to.
fn data_of<'d>(doc: &'d Doc, dialect: Dialect) -> Option<Node<'d>> {
    match dialect {
        Dialect::Json => Some(doc.root()),
        Dialect::Graphql => doc.root().get("data").filter(|data| !data.is_empty()),
        Dialect::Superjson => doc.root().get("json"),
    }
}

fn write(edits: &Edits, doc: &Doc, dialect: Dialect, types: &Types) -> Result<Option<Vec<u8>>, Error> {
    if edits.is_empty() {
        return Ok(None);
    }
    let mut body = edits.write();
    if dialect == Dialect::Superjson && body.len() <= MAX_BYTES && body.trim_ascii() != doc.root().raw() {
        body = types.annotate(&body, edits)?;
    }
    if body.len() > MAX_BYTES { Err(Error::TooLarge) } else { Ok(Some(body)) }
}
