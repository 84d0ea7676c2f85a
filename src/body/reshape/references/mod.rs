//! Bodies that are a table of references: devalue (SvelteKit, Nuxt) and turbo-stream (React Router).
//!
//! A table is expanded to plain JSON, and each value that is more than JSON is marked with the row that it
//! came from. The marks travel as superjson's annotations, which follow a value through any edit. A new table
//! is then written from the result, so no state knows of these formats.

mod detect;
mod expand;
mod framework;
mod rows;
mod write;

use super::superjson::{PAST_LIMITS, Types};
use super::{Dialect, Error, Options, Reshaped, run};
use crate::json::{Doc, MAX_BYTES};
use crate::state::BodyState;
use crate::table::Table;
pub use detect::to_reshape;
use expand::Expansion;
use framework::Frame;
pub use framework::page_url;
use rows::{Rows, Syntax};

/// Why a body is left as it is.
pub type Refusal = &'static str;

const UNREADABLE: Refusal =
    "a part of the answer's table of references is not understood, so it is left as it is";
const UNWRITABLE: Refusal =
    "the result would not fit the answer's table of references, so it is left as it is";

/// Past this many bytes, a note names no more parts.
const LONGEST_NOTE: usize = 120;
const MORE: &str = "; and more";

/// Edits a superjson envelope, and gives `None` to leave it. The second argument is a recording's same part.
type Edit<'e> = &'e mut dyn FnMut(&[u8], Option<&[u8]>) -> Option<Vec<u8>>;

/// A body that holds tables of references.
pub struct Payload {
    /// Its lines as one JSON array. A promise's outcome is `{ id, data }` or `{ id, error }`.
    lines: Vec<u8>,
    syntax: Syntax,
    frame: Frame,
    ends_line: bool,
    /// Whether it could as well be ordinary JSON. No state takes such a body for a table, but the masker must.
    is_doubtful: bool,
}

impl Payload {
    /// Edits all that the body holds, as one superjson envelope. Gives `None` if `edit` does.
    pub fn edit_whole(
        &self,
        edit: &mut dyn FnMut(&[u8]) -> Option<Vec<u8>>,
    ) -> Result<Option<Vec<u8>>, Refusal> {
        self.rewrite(true, None, &mut |whole, _| edit(whole))
    }

    /// Edits the app's own data, part by part, and leaves what the framework wraps it in.
    pub(super) fn edit_data(&self, recording: Option<&Self>, edit: Edit) -> Result<Option<Vec<u8>>, Refusal> {
        self.rewrite(false, recording, edit)
    }

    fn rewrite(&self, whole: bool, recording: Option<&Self>, edit: Edit) -> Result<Option<Vec<u8>>, Refusal> {
        let lines = parse(&self.lines)?;
        let recording = recording.filter(|other| other.syntax == self.syntax && other.frame == self.frame);
        let recorded_lines = recording.and_then(|recording| parse(&recording.lines).ok());
        let mut rows = Rows::new(self.syntax);
        let expansion = Expansion::new(&mut rows, lines.root(), self.frame)?;
        let recorded = recorded_lines
            .as_ref()
            .and_then(|lines| Expansion::new(&mut rows, lines.root(), self.frame).ok());

        let mut docs = Vec::new();
        for Expansion { json, marks } in [&expansion].into_iter().chain(&recorded) {
            docs.push([parse(json)?, parse(marks)?]);
        }
        let (mut results, mut edited, mut size) = (Vec::new(), Vec::new(), 0);
        let mut result_docs = Vec::new();
        let mut types = Types::default();
        docs.iter().for_each(|[json, marks]| types.mark(json.root(), marks.root()));
        let root = |at: usize| docs.get(at).map(|[json, _]| json.root());
        let all = root(0).ok_or(UNREADABLE)?;
        let parts = if whole { vec![(0, all)] } else { self.frame.data(all, self.syntax) };
        let mut lenders = Table::default();
        for (label, part) in root(1).map(|all| self.frame.data(all, self.syntax)).unwrap_or_default() {
            lenders.insert(label, part.index() as u64);
        }
        for (label, part) in parts {
            let lender = root(1).zip(lenders.get(&label)).map(|(all, at)| types.wrap(all.peer(*at as usize)));
            if let Some(result) = edit(&types.wrap(part), lender.as_deref()) {
                size += result.len();
                if size > MAX_BYTES {
                    return Err(PAST_LIMITS);
                }
                results.push(result);
                edited.push(part);
            }
        }
        if results.is_empty() {
            return Ok(None);
        }
        for result in &results {
            result_docs.push(parse(result)?);
        }
        let mut replaced = Vec::new();
        for (part, result) in edited.into_iter().zip(&result_docs) {
            types.read(result.root());
            replaced.push((part, result.root().get("json").ok_or(UNWRITABLE)?));
        }
        write::body(self, &rows, &types, all, &replaced).map(Some).ok_or(UNWRITABLE)
    }
}

fn parse(json: &[u8]) -> Result<Doc<'_>, Refusal> {
    Doc::parse(json).map_err(|_| UNREADABLE)
}

/// Puts each part of a payload's data into a state.
pub fn reshape(
    payload: Result<Payload, Refusal>,
    state: BodyState,
    options: &Options,
) -> Result<Reshaped, Error> {
    let recording = options.recording.and_then(|bytes| Payload::of(bytes)?.ok());
    let url = page_url(options.url);
    let (mut all, mut error) = (Reshaped::default(), None);
    let mut why_unchanged = String::from("the answer has no data");
    let mut edit = |part: &[u8], recording: Option<&[u8]>| {
        // The headers and the shape describe the body as it is sent, and not one part of it.
        let options = Options {
            dialect: Dialect::Superjson,
            url: &url,
            headers: None,
            shape: None,
            recording,
            ..*options
        };
        let reshaped = run(part, state, &options, false).map_err(|cause| error = Some(cause)).ok()?;
        if reshaped.changed {
            if all.note.len() < LONGEST_NOTE {
                all.note.extend([if all.note.is_empty() { "" } else { "; " }, &reshaped.note]);
            } else if !all.note.ends_with(MORE) {
                all.note.push_str(MORE);
            }
            all.made_up.extend(reshaped.made_up);
            all.shared.extend(reshaped.shared);
        } else {
            why_unchanged = reshaped.note;
        }
        reshaped.body
    };
    let written = payload.and_then(|payload| payload.edit_data(recording.as_ref(), &mut edit));
    let headers = options.headers.cloned().unwrap_or_default();
    match (error, written) {
        (Some(error), _) => Err(error),
        (_, Ok(Some(body))) => Ok(Reshaped { body: Some(body), headers, changed: true, ..all }),
        (_, Ok(None)) => Ok(Reshaped { headers, note: why_unchanged, ..Reshaped::default() }),
        (_, Err(refusal)) => Ok(Reshaped { headers, note: refusal.into(), ..Reshaped::default() }),
    }
}

/// What `find` gives for each part of a body's data, as superjson. `None` if the body holds no table.
pub fn gather(body: &[u8], find: &dyn Fn(&[u8]) -> Vec<String>) -> Option<Vec<String>> {
    let mut found = Vec::new();
    let mut look = |part: &[u8], _: Option<&[u8]>| {
        found.extend(find(part));
        None
    };
    let read = Payload::of(body)?.and_then(|payload| payload.edit_data(None, &mut look));
    Some(read.map(|_| found).unwrap_or_default())
}
