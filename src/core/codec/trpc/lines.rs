//! tRPC's streamed batch, rewritten line by line as it arrives.
//!
//! The first line, the head, gives each call a chunk id. Every later line is `[id, status, value]`,
//! and a value is `[[data], ref…]`, where a ref `[key, kind, id]` defers a part to another chunk. A
//! success takes three lines: the item, its `result`, and its `data`.

use super::{envelope, item};
use crate::codec::{Answer, FrameRewriter, Slot, Visit, Worth};
use crate::json::{Doc, Edits, Kind, Node, Object};
use crate::reshape::Dialect;
use crate::words::digits;

/// Where a line's data lies, as superjson names it.
const DATA_PATH: &str = "2.0.0";
/// A call that is not in the server's head gets ids from its own multiple of this.
const FAR: u64 = 1_000_000_000;

/// Rewrites one stream from the server into the page's.
pub struct Lines {
    /// The page's batch, until the head is written; `None` for a late call, which adds to a stream
    /// that has its head.
    slots: Option<Vec<Slot>>,
    /// The page's positions of the calls that the server was sent.
    sent: Vec<usize>,
    late: bool,
    superjson: bool,
    began: bool,
    /// The chunks on the way to a call's data: id, position, and how many lines deep.
    followed: Vec<(u64, usize, u8)>,
    unfinished: Vec<u8>,
}

impl Lines {
    /// The stream that opens the page's.
    pub fn opening(slots: Vec<Slot>, superjson: bool) -> Self {
        let sent = slots.iter().enumerate().filter(|(_, slot)| matches!(slot, Slot::Sent));
        let sent = sent.map(|(position, _)| position).collect();
        Self { slots: Some(slots), sent, late: false, ..Self::of_late_call(0, superjson) }
    }

    /// The stream of one call that was `Later` in the opening one.
    fn of_late_call(position: usize, superjson: bool) -> Self {
        let (followed, unfinished) = (Vec::new(), Vec::new());
        Self { slots: None, sent: vec![position], late: true, superjson, began: false, followed, unfinished }
    }

    /// The answers in a stream, as far as it got.
    pub fn answers(stream: &[u8], count: usize) -> Vec<Answer> {
        let mut answers = vec![Answer::default(); count];
        let mut lines = Self::opening((0..count).map(|_| Slot::Sent).collect(), false);
        lines.push(stream, &mut |position, answer| {
            *answers.get_mut(position)? = answer;
            None
        });
        answers
    }
}

impl FrameRewriter for Lines {
    fn push(&mut self, chunk: &[u8], visit: Visit) -> Vec<u8> {
        let mut out = Vec::new();
        let mut rest = chunk;
        while let Some((line, after)) =
            memchr::memchr(b'\n', rest).and_then(|end| rest.split_at_checked(end + 1))
        {
            let mut whole = std::mem::take(&mut self.unfinished);
            whole.extend_from_slice(line);
            let rewritten = if self.began { self.line(&whole, visit) } else { self.head(&whole) };
            out.extend(rewritten.unwrap_or(whole));
            rest = after;
        }
        self.unfinished.extend_from_slice(rest);
        out
    }

    fn without_server(&mut self, answers: &[Answer]) -> Vec<u8> {
        let mut out = self.write_head(&[]);
        for (&position, answer) in self.sent.iter().zip(answers) {
            out.extend(self.whole_item(far(position), answer));
        }
        out
    }

    fn late(&self, position: usize) -> Box<dyn FrameRewriter> {
        Box::new(Self::of_late_call(position, self.superjson))
    }
}

impl Lines {
    fn head(&mut self, line: &[u8]) -> Option<Vec<u8>> {
        self.began = true;
        let doc = Doc::parse(line).ok()?;
        self.superjson = envelope::is_envelope(doc.root());
        let head = self.payload(doc.root())?;
        let mut values = vec![None; self.sent.len()];
        for value in head.children() {
            let index = value.key().parse::<usize>().ok()?;
            self.followed.push((value.item(1)?.item(2)?.as_u64()?, *self.sent.get(index)?, 0));
            *values.get_mut(index)? = Some(value);
        }
        Some(self.write_head(&values))
    }

    /// The page's head, with the server's own entries where it gave them, then the answers known.
    fn write_head(&mut self, from_server: &[Option<Node>]) -> Vec<u8> {
        let Some(slots) = self.slots.take() else { return Vec::new() };
        let (mut head, mut answered, mut from_server) = (Object::new(), Vec::new(), from_server.iter());
        for (position, slot) in slots.iter().enumerate() {
            let own = format!("[[0],[null,0,{}]]", far(position));
            let real = if matches!(slot, Slot::Sent) { from_server.next().copied().flatten() } else { None };
            head = head.raw(&digits(position), &real.map_or(own.into(), Node::json));
            if let Slot::Answered(answer) = slot {
                answered.extend(self.whole_item(far(position), answer));
            }
        }
        [self.wrap(head.end().as_bytes(), None, ""), answered].concat()
    }

    /// A line rewritten; `None` to copy it.
    fn line(&mut self, line: &[u8], visit: Visit) -> Option<Vec<u8>> {
        if self.followed.is_empty() && !self.late {
            return None;
        }
        let doc = Doc::parse(line).ok()?;
        let chunk = self.payload(doc.root())?;
        let id = chunk.item(0)?.as_u64()?;
        let followed =
            self.followed.iter().position(|(held, ..)| *held == id).map(|at| self.followed.swap_remove(at));
        let mut edits = Edits::new(&doc);
        // A late call has a stream to itself, whose ids would clash with the opening stream's.
        let base = self.sent.first().filter(|_| self.late).map(|&position| far(position));
        let own_id =
            base.map_or(id, |base| if matches!(followed, Some((_, _, 0))) { base } else { base + 1 + id });
        if let Some(base) = base {
            edits.replace(chunk.item(0)?, digits(own_id).as_bytes());
            for target in refs(chunk).filter_map(|reference| reference.item(2)) {
                edits.replace(target, digits(base + 1 + target.as_u64()?).as_bytes());
            }
        }
        let renumbered = |edits: Edits| base.map(|_| edits.write());
        let Some((_, position, depth)) = followed else { return renumbered(edits) };
        let value = chunk.item(2).and_then(|value| value.item(0)?.item(0));
        let next_key = ["result", "data"].get(usize::from(depth));
        let next = refs(chunk).find(|reference| {
            reference.item(0).and_then(|key| key.as_str()).is_some_and(|key| Some(&&*key) == next_key)
        });
        if let Some(next) = next.and_then(|reference| reference.item(2)?.as_u64()) {
            self.followed.push((next, position, depth + 1));
            return renumbered(edits);
        }
        let dialect = Some(item::dialect(self.superjson));
        if let Some(error) = value.and_then(|value| value.get("error")).filter(|_| depth == 0) {
            let failure = Answer { dialect, ..Answer::new(item::status_of(error), error.raw().to_vec()) };
            return visit(position, failure)
                .map(|stand_in| self.whole_item(own_id, &stand_in))
                .or(renumbered(edits));
        }
        let is_generator =
            refs(chunk).any(|reference| reference.item(0).is_some_and(|key| key.kind() == Kind::Null));
        let Some(data) = value.filter(|_| depth == 2 && !is_generator) else {
            visit(position, Answer { status: 200, ..Answer::default() });
            return renumbered(edits);
        };
        let body = if self.superjson {
            envelope::lift(data, doc.root().get("meta"), DATA_PATH)
        } else {
            data.raw().to_vec()
        };
        let worth = if refs(chunk).next().is_some() { Worth::Partial } else { Worth::Data };
        let Some(reshaped) = visit(position, Answer { worth, dialect, ..Answer::new(200, body) }) else {
            return renumbered(edits);
        };
        let mut tail = Vec::new();
        for reference in refs(chunk) {
            let target = reference.item(2)?.as_u64()? + base.map_or(0, |base| base + 1);
            let (key, kind) = (reference.item(0)?.raw(), reference.item(1)?.raw());
            tail.extend([b",[", key, b",", kind, b",", digits(target).as_bytes(), b"]"].concat());
        }
        Some(self.data_line(own_id, &reshaped, ["", "", DATA_PATH], &tail))
    }

    /// One line that gives a call all of its answer.
    fn whole_item(&self, id: u64, answer: &Answer) -> Vec<u8> {
        let place = match answer.worth {
            Worth::Failure => ["{\"error\":", "}", "2.0.0.error"],
            _ => ["{\"result\":{\"data\":", "}}", "2.0.0.result.data"],
        };
        self.data_line(id, answer, place, b"")
    }

    /// A fulfilled chunk. `place` is the text before and after the answer's body, and its path.
    fn data_line(&self, id: u64, answer: &Answer, place: [&str; 3], refs: &[u8]) -> Vec<u8> {
        let wrapped = answer.dialect == Some(Dialect::Superjson) && answer.worth != Worth::Failure;
        let doc = wrapped.then(|| Doc::parse(&answer.body).ok()).flatten();
        let part = |name| doc.as_ref().and_then(|doc| doc.root().get(name));
        let data = part("json").map_or(answer.body.as_slice(), |json| json.raw());
        let [before, after, path] = place;
        let id = digits(id);
        let line =
            [b"[", id.as_bytes(), b",0,[[", before.as_bytes(), data, after.as_bytes(), b"]", refs, b"]]"];
        self.wrap(&line.concat(), part("meta"), path)
    }

    fn wrap(&self, line: &[u8], meta: Option<Node>, path: &str) -> Vec<u8> {
        let mut line = if self.superjson { envelope::lower(line, meta, path) } else { line.to_vec() };
        line.push(b'\n');
        line
    }

    fn payload<'a>(&self, line: Node<'a>) -> Option<Node<'a>> {
        if self.superjson { line.get("json") } else { Some(line) }
    }
}

fn far(position: usize) -> u64 {
    FAR * (position as u64 + 1)
}

/// The refs of a chunk's value. A rejection carries an error shape instead, and has none.
fn refs(chunk: Node) -> impl Iterator<Item = Node> {
    chunk
        .item(2)
        .filter(|value| value.kind() == Kind::Array)
        .into_iter()
        .flat_map(|value| value.children().skip(1))
}
