//! Puts one call in its state: writes its failure, or reshapes its answer or an honest stand-in.

use super::Session;
use super::flight::{Flight, Layer, Part, Planned};
use super::sources::recorded;
use crate::codec::{Answer, Call, FAILED_DEPENDENCY, Failure, Framing, Worth};
use crate::http::{self, Url};
use crate::mask;
use crate::recipe::{BodyState, State};
use crate::reshape::{self, Dialect, Reshaped};
use crate::status::{Effect, Source};

impl Session {
    /// Answers the calls that are mocked as failures, which takes them out of what is sent.
    pub(super) fn answer_failures(&mut self, flight: &mut Flight) {
        for position in flight.sent() {
            let (status, chosen) = match flight.calls.get(position) {
                Some(Planned { layer: Some(Layer::Denied), .. }) => (403, None),
                Some(Planned { named: Some((row, entry)), .. }) => {
                    let Some(usual) = entry.state.status() else { continue };
                    let chosen =
                        entry.status.filter(|_| entry.state == State::Error).map(|status| status as u16);
                    let status = chosen.unwrap_or(usual);
                    let note = format!("{status} {}", http::reason(status));
                    self.report.tell(*row, Effect::Answered, None, &note);
                    (status, chosen)
                }
                _ => continue,
            };
            self.answer_failure(flight, position, status, chosen.is_some());
        }
        for position in flight.ticket.wire.dependents(&flight.sent()) {
            if let Some(Planned { named: Some((row, _)), print, .. }) = flight.calls.get(position) {
                let why = "not sent, since a call that it depends on is mocked as failed";
                self.report.tell_of(*print, *row, Effect::Unchanged, None, why);
            }
            self.answer_failure(flight, position, FAILED_DEPENDENCY, false);
        }
    }

    fn answer_failure(&mut self, flight: &mut Flight, position: usize, status: u16, chosen: bool) {
        let answer = self.failure(flight, position, status, chosen);
        if let Some((planned, answer)) = flight.calls.get_mut(position).zip(answer) {
            planned.part = Part::Answered(answer);
        }
    }

    pub(super) fn failure(
        &mut self,
        flight: &Flight,
        position: usize,
        status: u16,
        chosen: bool,
    ) -> Option<Answer> {
        let (call, origin) = (&flight.calls.get(position)?.call, &flight.ticket.origin);
        let dialect = self.last_dialect(flight, call);
        let real_error = self.inventory.error(origin, &call.key).map(recorded);
        let last = self.inventory.recording(origin, &call.key, &|_| true).map(recorded);
        let failure = Failure {
            status,
            chosen,
            request: &flight.request,
            real_error: real_error.as_ref(),
            media_type: last.as_ref().map(|last| last.headers.content_type()).unwrap_or_default(),
            answer: last.as_ref().map(|last| last.body.as_slice()),
            dialect,
            template: self.options.error_body.as_deref(),
            shape: self.shapes.of(&call.key),
            history_state: self.history_state,
        };
        Some(flight.ticket.wire.fail(call, &failure))
    }

    pub(super) fn last_dialect(&self, flight: &Flight, call: &Call) -> Option<Dialect> {
        let recorded =
            self.inventory.recording(&flight.ticket.origin, &call.key, &|_| true).map(|last| last.dialect);
        recorded.or(self.shapes.is_superjson(&call.key).then_some(Dialect::Superjson))
    }

    /// The answer that replaces the server's for one call, if any does.
    pub(super) fn apply(&mut self, flight: &mut Flight, position: usize, live: &Answer) -> Option<Answer> {
        let stated = self.apply_state(flight, position, live);
        let layer = flight.calls.get(position)?.layer.as_ref();
        layer
            .and_then(|layer| self.apply_layer(flight, layer, [live, stated.as_ref().unwrap_or(live)]))
            .or(stated)
    }

    fn apply_state(&mut self, flight: &mut Flight, position: usize, live: &Answer) -> Option<Answer> {
        let planned = flight.calls.get(position)?;
        let has_data = matches!(live.worth, Worth::Data | Worth::Partial);
        let opened = (has_data && !flight.made_up.is_empty())
            .then(|| self.open_made_up(flight, planned, live))
            .flatten();
        let Some((row, entry)) = &planned.named else { return opened };
        if live.worth == Worth::Handshake {
            self.report.refund(*row);
            return None;
        }
        let Some(state) = entry.state.body() else { return opened };
        let found = self.find_answer(flight, planned, opened.as_ref().unwrap_or(live));
        let Some((mut source, before)) = found else {
            let why = if live.worth == Worth::Failure {
                &failed(live.status)
            } else {
                "the answer has no data to reshape"
            };
            self.report.tell_of(planned.print, *row, Effect::Unchanged, None, why);
            return None;
        };
        let (before, origin) = (&*before, source);
        let mut reshaped = self.reshape(flight, planned, state, before, None);
        // An empty list has no item to repeat, but an earlier answer may.
        if (!reshaped.changed || reshaped.sampled) && matches!(state, BodyState::One | BodyState::Many) {
            let lender =
                self.recording(flight, planned, false).filter(|lender| lender.body.len() > before.body.len());
            let lent = lender.map(|lender| self.reshape(flight, planned, state, before, Some(&lender.body)));
            if let Some(lent) = lent.filter(|lent| lent.changed && !lent.sampled) {
                (reshaped, source, flight.borrowed) = (lent, Source::Recording, true);
            }
        }
        let Reshaped { body, headers, changed, note, made_up, mut shared, sampled } = reshaped;
        let source = if sampled { Source::Schema } else { source };
        let note = if origin == Source::Live { note } else { format!("{note}; {}", failed(live.status)) };
        let effect = if changed { Effect::Changed } else { Effect::Unchanged };
        if self.report.tell_of(planned.print, *row, effect, Some(source), &note) {
            self.report.compare(
                *row,
                before.dialect.unwrap_or_default(),
                [&before.body, body.as_ref().unwrap_or(&before.body)],
            );
        }
        if !changed && origin == Source::Live {
            return opened;
        }
        let body = body.unwrap_or_else(|| before.body.clone());
        // A sample's ids are as likely to be a real record's as any.
        if origin != Source::Live && source == Source::Schema {
            shared.extend(reshape::identities(&before.body, before.dialect.unwrap_or_default()));
        }
        self.start_guarding();
        if !made_up.is_empty() {
            self.made_up
                .note_secrets(&made_up, &mask::secrets_in(&before.body, before.dialect.unwrap_or_default()));
        }
        self.add_made_up(made_up, &shared);
        Some(Answer { headers, body, frame: before.frame.clone(), ..*before })
    }

    /// The answer of a read that was sent for the sources of made-up ids, under those ids again.
    fn open_made_up(&mut self, flight: &Flight, planned: &Planned, live: &Answer) -> Option<Answer> {
        self.start_guarding();
        let body = reshape::open(
            &live.body,
            &asked_url(flight, &planned.call),
            live.dialect.unwrap_or_default(),
            &flight.made_up,
        )?;
        self.add_made_up(Vec::new(), &reshape::real_keys(&body, &flight.made_up));
        Some(Answer { body, ..live.clone() })
    }

    fn reshape(
        &self,
        flight: &Flight,
        planned: &Planned,
        state: BodyState,
        answer: &Answer,
        recording: Option<&[u8]>,
    ) -> Reshaped {
        let entry = planned.named.as_ref().map(|(_, entry)| entry);
        let hints = self
            .options
            .hints(&planned.call, planned.call.path(&flight.request))
            .cloned()
            .unwrap_or_default();
        let options = reshape::Options {
            shape: self.shapes.of(&planned.call.key).map(str::as_bytes),
            count: entry.and_then(|entry| entry.count),
            exact: entry.is_some_and(|entry| entry.exact),
            list: entry.and_then(|entry| entry.list.as_deref()).or(hints.list.as_deref()),
            id: entry.map(|entry| &entry.id).filter(|id| !id.is_empty()).unwrap_or(&hints.id),
            keep: &hints.keep,
            headers: Some(&answer.headers),
            url: &asked_url(flight, &planned.call),
            dialect: answer.dialect.unwrap_or_default(),
            recording,
            find_shared: true,
            forget_made_up: false,
        };
        if flight.request.method == "HEAD" {
            return reshape::reshape_head(&answer.headers, state, &options);
        }
        reshape::reshape(&answer.body, state, &options).unwrap_or_else(|error| Reshaped {
            headers: answer.headers.clone(),
            note: error.message(),
            ..Reshaped::default()
        })
    }
}

/// Why a state had nothing to work on.
pub(super) fn failed(status: u16) -> String {
    if status == 0 {
        "the server could not be reached".to_owned()
    } else {
        format!("the server answered {status}")
    }
}

/// What a call asks for as one URL, from which a state tells a first page from a later one.
fn asked_url(flight: &Flight, call: &Call) -> String {
    let url = Url::new(&call.request(&flight.request).url);
    let bare = flight.ticket.wire.framing() == Framing::Bare || call.part.is_some();
    let mut pairs: Vec<String> = url.query.filter(|_| bare).into_iter().map(String::from).collect();
    for param in call.params().iter().filter(|param| !param.path.starts_with("meta.")) {
        pairs.push(format!("{}={}", http::encode(param.name()), http::encode(&param.value)));
    }
    let query = pairs.join("&");
    Url { origin: "", path: if bare { url.path } else { "" }, query: Some(&query), fragment: None }.write()
}
