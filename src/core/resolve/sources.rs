//! Where the answer that a state reshapes can come from.

use std::borrow::Cow;

use super::flight::{Flight, Planned};
use super::{Session, shapes};
use crate::codec::{self, Answer, Worth};
use crate::inventory::{Print, Recording};
use crate::reshape;
use crate::status::Source;

/// Gives a call's answer, if this source has one that may be used after the server's.
type Lookup = for<'a> fn(&mut Session, &Flight, &Planned, &'a Answer) -> Option<Cow<'a, Answer>>;

/// The first source that has an answer gives it.
const SOURCES: [(Source, Lookup); 3] =
    [(Source::Live, from_server), (Source::Recording, from_recording), (Source::Schema, from_schema)];

impl Session {
    pub(super) fn find_answer<'a>(
        &mut self,
        flight: &Flight,
        planned: &Planned,
        live: &'a Answer,
    ) -> Option<(Source, Cow<'a, Answer>)> {
        SOURCES.iter().find_map(|(source, lookup)| Some((*source, lookup(self, flight, planned, live)?)))
    }

    /// An earlier answer to the same person's read, and if `same_input` to the very same read.
    pub(super) fn recording(
        &mut self,
        flight: &Flight,
        planned: &Planned,
        same_input: bool,
    ) -> Option<Answer> {
        self.digest();
        let print = planned.print?;
        let fits = |held: Print| held.who == print.who && (!same_input || held.what == print.what);
        self.inventory.recording(&flight.ticket.origin, &planned.call.key, &fits).map(recorded)
    }
}

pub(super) fn recorded(recording: &Recording) -> Answer {
    Answer { dialect: Some(recording.dialect), ..codec::rest::answer(recording.kept.load()) }
}

fn is_outage(live: &Answer) -> bool {
    live.worth == Worth::Failure && (live.status == 0 || live.status >= 500)
}

fn from_server<'a>(_: &mut Session, _: &Flight, _: &Planned, live: &'a Answer) -> Option<Cow<'a, Answer>> {
    matches!(live.worth, Worth::Data | Worth::Partial).then_some(Cow::Borrowed(live))
}

/// The answer to the very same read, after a 5xx or a network failure.
fn from_recording<'a>(
    session: &mut Session,
    flight: &Flight,
    planned: &Planned,
    live: &'a Answer,
) -> Option<Cow<'a, Answer>> {
    is_outage(live).then(|| session.recording(flight, planned, true))?.map(Cow::Owned)
}

/// A sample of a read's shape, after an outage or where the endpoint has yet to be built.
fn from_schema<'a>(
    session: &mut Session,
    flight: &Flight,
    planned: &Planned,
    live: &'a Answer,
) -> Option<Cow<'a, Answer>> {
    let is_unbuilt = live.status == 404 && shapes::names_no_record(flight, planned);
    if !(is_outage(live) || is_unbuilt) || planned.call.is_write() || !flight.ticket.wire.takes_samples() {
        return None;
    }
    let (body, dialect) = reshape::sample(session.shapes.of(&planned.call.key)?.as_bytes())?;
    let (headers, dialect) = (codec::json_headers(None), Some(dialect));
    Some(Cow::Owned(Answer { headers, dialect, ..Answer::new(200, body) }))
}
