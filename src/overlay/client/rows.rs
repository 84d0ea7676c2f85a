//! The box's list: which lines show, in what order, and what each says of its call.

use serde::Serialize;

use super::draft::{Fault, Line};
use super::{Client, List, Modifier, Sides, has_words};
use maple_core::http::Url;
use maple_core::mask::LeftOut;
use maple_core::recipe::{State, key};
use maple_core::status::{Effect, ReportRow, SeenCall, Source};
use maple_core::words::counted;

/// The section that a row is listed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockGroup"))]
#[serde(rename_all = "lowercase")]
pub enum Group {
    /// `any:reads`, which is everything on the page in one pick.
    Page,
    /// Calls that this route made.
    Seen,
    /// Calls that the recipe names, or the reviewer typed, and this route did not make.
    Named,
    /// What the recipe sets for another route.
    Elsewhere,
    /// The call that the filter's text spells, which a pick adds.
    Typed,
    /// `any:writes`.
    Any,
    /// Telemetry, templates, translations and framework traffic.
    Background,
    /// What "Search all" found, which is listed alone.
    Found,
}

/// How much attention a line of text asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockTone"))]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Plain,
    Warning,
    Error,
}

/// One call in the box.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockRow"))]
pub struct Row {
    /// Lasts until the route or the recipe in force changes.
    pub id: u32,
    pub key: String,
    pub group: Group,
    /// A REST call's method, or another call's protocol.
    pub kind: String,
    /// The path, the procedure or the operation.
    pub name: String,
    /// The state in the draft; null is Real.
    pub state: Option<State>,
    /// For a row left Real, the state that a wider row gives its call all the same.
    pub inherited: Option<State>,
    /// What sets it apart: its host and its modifiers, such as "when page=2".
    pub summary: String,
    /// "server" or "added".
    pub tags: Vec<String>,
    /// Where its shape came from, such as "supplied"; blank if it has none.
    pub rung: String,
    /// Whether the sentence gave it its state.
    pub planned: bool,
    /// Its hits and what changed, or what is wrong with it.
    pub note: String,
    pub tone: Tone,
    /// The modifiers that its state can take.
    pub fields: Vec<Field>,
    /// Whether its details are folded out.
    pub expanded: bool,
    /// Its latest answer before and after the state, while its details are folded out.
    pub comparison: Option<Sides>,
}

/// A modifier as a form field.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockField"))]
pub struct Field {
    pub name: Modifier,
    pub label: &'static str,
    pub value: String,
    /// What holds while it is blank.
    pub placeholder: &'static str,
    pub invalid: bool,
    /// Values that the call's latest answer suggests, while the row's details are folded out.
    pub offers: Vec<String>,
}

impl Client {
    /// A search's results, or else the rows that match `filter`: by group, then as the page made them.
    pub(super) fn rows(&self, faults: &[Fault], filter: &str) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut places = Vec::new();
        let (spelled, search) = (self.spelled().map(|line| line.id), self.searching(List::Calls));
        for line in self.draft.lines.iter().chain(&self.typed_line()) {
            let made = self.page.calls.iter().enumerate().find(|(_, call)| line.is_about(call));
            let mut row = self.row(line, made.map(|(_, call)| call), faults);
            let mut order = made.map(|(order, _)| order);
            let listed = if let Some(search) = search {
                (row.group, order) = (Group::Found, search.place(&line.key));
                order.is_some()
            } else {
                let about = [row.key.as_str(), &row.name, &row.summary, row.state.map_or("", State::name)];
                spelled == Some(row.id) || has_words(&about, filter)
            };
            if listed {
                let place = (row.group, order);
                let at = places.partition_point(|held| *held <= place);
                places.insert(at, place);
                rows.insert(at, row);
            }
        }
        rows
    }

    /// The call that the filter spells, unless the draft has it already.
    pub(super) fn typed_line(&self) -> Option<Line> {
        self.spelled().filter(|line| self.draft.line(line.id).is_none())
    }

    /// The call that the field spells. With more words after it, it is part of a sentence.
    pub(super) fn spelled(&self) -> Option<Line> {
        self.draft.named(&self.filter).ok().filter(|line| !title(&line.key).1.contains(' '))
    }

    fn row(&self, line: &Line, made: Option<&SeenCall>, faults: &[Fault]) -> Row {
        let faults: Vec<_> = faults.iter().filter(|fault| fault.line == Some(line.id)).collect();
        let report = line.report_row().and_then(|row| self.page.report.get(row));
        let (note, tone) = match (faults.first(), report) {
            (Some(fault), _) => (fault.message.clone(), Tone::Error),
            (None, Some(report)) if line.is_elsewhere && report.hits == 0 => (String::new(), Tone::Plain),
            (None, Some(report)) => proof(report, line),
            _ if line.is_changed() => ("Not applied yet".into(), Tone::Plain),
            _ if line.key == key::ANY_READS && !line.is_elsewhere => {
                ("any read not set below".into(), Tone::Plain)
            }
            _ => made.map_or((line.found_in.unwrap_or_default().into(), Tone::Plain), traffic),
        };
        let left_out = self.sentence.left_out_of(&line.key).and_then(LeftOut::sentence);
        let (note, tone) = match left_out.filter(|_| faults.is_empty() && report.is_none()) {
            Some(left_out) if note.is_empty() => (left_out, Tone::Warning),
            Some(left_out) => ([note, left_out].join(" · "), Tone::Warning),
            None => (note, tone),
        };
        // They outlast an edit of the row, so that a list and an id can be chosen in one go.
        let offers =
            self.offers.as_ref().filter(|(row, _)| line.applied.as_ref().is_some_and(|(its, _)| its == row));
        let field = |name: Modifier| {
            let state = line.rule.state.filter(|state| name.suits(*state))?;
            Some(Field {
                name,
                label: name.label(),
                value: line.rule.text(name).to_owned(),
                placeholder: name.placeholder(state),
                invalid: faults.iter().any(|fault| fault.modifier == Some(name)),
                offers: match (name, offers) {
                    (Modifier::List, Some((_, [paths, _]))) | (Modifier::Id, Some((_, [_, paths]))) => {
                        paths.clone()
                    }
                    _ => Vec::new(),
                },
            })
        };
        let expanded = self.details == Some(line.id) && line.rule.state.is_some();
        let compared = self.compared.as_ref().filter(|(row, _)| expanded && line.report_row() == Some(*row));
        let covering = made.filter(|_| line.rule.state.is_none()).and_then(|call| self.covering(call));
        let mut summary = self.summary(line, made);
        summary.extend(covering.map(|(_, by)| format!("set by {by}")));
        // What the page has may come from another page's row, from a mock that is off, or from another tab's.
        let is_real = line.rule.state.is_none() && line.applied.is_none() && covering.is_none();
        let is_taken_off = |line: &Line| line.applied.is_some() && line.rule.state.is_none();
        let shown = made
            .and_then(|call| call.mocked)
            .filter(|_| is_real && !self.draft.lines.iter().any(is_taken_off));
        summary.extend(shown.map(|_| "the page has a mocked answer".to_owned()));
        let (kind, name) = title(&line.key);
        let name =
            if line.key == key::ANY_READS && !line.is_elsewhere { "Everything on this page" } else { name };
        Row {
            id: line.id,
            key: line.key.clone(),
            group: self.group(line, made),
            kind: kind.to_owned(),
            name: name.to_owned(),
            state: line.rule.state,
            inherited: covering.map(|(state, _)| state).or(shown),
            summary: summary.join(" · "),
            tags: tags(
                made.is_some_and(|call| call.server),
                line.found_in.is_some() && line.rule.state.is_some(),
            ),
            rung: self
                .rungs
                .iter()
                .find(|(key, _)| *key == line.key)
                .map(|(_, rung)| rung.clone())
                .unwrap_or_default(),
            planned: line.planned,
            note,
            tone,
            fields: Modifier::ALL.into_iter().filter_map(field).collect(),
            expanded,
            comparison: compared.and_then(|(_, sides)| sides.clone()),
        }
    }

    fn group(&self, line: &Line, made: Option<&SeenCall>) -> Group {
        let hit = line
            .applied
            .as_ref()
            .and_then(|(row, _)| self.page.report.get(*row))
            .is_some_and(|row| row.hits > 0);
        match made {
            _ if self.draft.line(line.id).is_none() => Group::Typed,
            _ if line.is_elsewhere => Group::Elsewhere,
            _ if line.key == key::ANY_READS => Group::Page,
            _ if line.key.starts_with("any:") => Group::Any,
            Some(call) if call.background && line.applied.is_none() => Group::Background,
            // A recipe's key may name by a literal or a wildcard what the page's key spells otherwise.
            None if !hit => Group::Named,
            _ => Group::Seen,
        }
    }

    fn summary(&self, line: &Line, made: Option<&SeenCall>) -> Vec<String> {
        let phrase = |(modifier, text): (Modifier, &str)| match modifier {
            Modifier::Origin => host(text).to_owned(),
            _ => modifier.phrase(text),
        };
        // That row's name says where it applies.
        let is_this_page = line.key == key::ANY_READS && line.rule.text(Modifier::Route) == self.page.route;
        let told =
            line.rule.modifiers().filter(|(modifier, _)| !is_this_page || *modifier != Modifier::Route);
        let mut parts: Vec<_> = told.map(phrase).collect();
        if line.key == key::ANY_READS && line.rule.text(Modifier::Route).trim().is_empty() {
            parts.push("and on every other".to_owned());
        }
        let Some(call) = made else { return parts };
        if line.rule.text(Modifier::Origin).trim().is_empty() {
            if self.page.calls.iter().any(|other| other.key == call.key && other.origin != call.origin) {
                parts.push("any origin".to_owned());
            } else if call.origin != Url::new(&self.page.url).origin {
                parts.push(host(&call.origin).to_owned());
            }
        }
        parts
    }

    /// The state that a wider line gives a call, and that line's name.
    fn covering(&self, call: &SeenCall) -> Option<(State, &'static str)> {
        let any = if call.write { key::ANY_WRITES } else { key::ANY_READS };
        let by = |wanted: &str| {
            self.draft.lines.iter().find_map(|line| {
                let origin = line.rule.text(Modifier::Origin).trim();
                let whole = line.rule.text(Modifier::Query).trim().is_empty() && !line.is_elsewhere;
                line.rule
                    .state
                    .filter(|_| line.key == wanted && whole && (origin.is_empty() || origin == call.origin))
            })
        };
        let named = by(&call.key).map(|state| (state, "another row"));
        let wider = if call.write { "All writes" } else { "Everything" };
        named.or_else(|| Some((by(any).filter(|_| !call.exempt)?, wider)))
    }
}

pub(super) fn tags(server: bool, added: bool) -> Vec<String> {
    [("server", server), ("added", added)]
        .into_iter()
        .filter(|(_, on)| *on)
        .map(|(tag, _)| tag.into())
        .collect()
}

pub(super) fn host(origin: &str) -> &str {
    origin.rsplit('/').next().unwrap_or(origin)
}

/// A key as a row shows it: a method or a protocol, and a name.
pub(super) fn title(key: &str) -> (&str, &str) {
    match key.split_once(':').unwrap_or(("", key)) {
        ("any", "reads") => ("", "All reads"),
        ("any", _) => ("", "All writes"),
        ("trpc", name) => ("tRPC", name),
        ("graphql", name) => ("GraphQL", name),
        ("jsonrpc", name) => ("JSON-RPC", name),
        other => key::rest(key).unwrap_or(other),
    }
}

/// What the server made of a call that is not mocked.
fn traffic(call: &SeenCall) -> (String, Tone) {
    let hits = counted(call.hits as usize, "hit");
    match call.status {
        Some(0) => (format!("failed · {hits}"), Tone::Warning),
        Some(status @ 400..) => (format!("{status} · {hits}"), Tone::Warning),
        _ if call.hits == 0 => ("earlier".to_owned(), Tone::Plain),
        _ => (hits, Tone::Plain),
    }
}

/// What the state in force did to a call.
fn proof(report: &ReportRow, line: &Line) -> (String, Tone) {
    if report.hits == 0 {
        return ("No hit yet".to_owned(), Tone::Warning);
    }
    let (effect, tone) = match report.effect {
        Effect::Unchanged => ("unchanged", Tone::Warning),
        _ if !report.note.is_empty() => ("", Tone::Plain),
        Effect::None => ("waiting for the answer", Tone::Plain),
        Effect::Changed => ("changed", Tone::Plain),
        Effect::Answered => ("answered without the server", Tone::Plain),
        Effect::Held => ("held", Tone::Plain),
    };
    let source = match report.source {
        Some(Source::Recording) => "from a recording",
        Some(Source::Schema) => "from the schema",
        _ => "",
    };
    let hits = counted(report.hits as usize, "hit");
    let spent = if line.rule.text(Modifier::Times).trim() == report.hits.to_string() { "spent" } else { "" };
    let parts = [&hits, spent, effect, &report.note, source].into_iter().filter(|part| !part.is_empty());
    (parts.collect::<Vec<_>>().join(" · "), tone)
}
