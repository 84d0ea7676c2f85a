//! Writes an edited expansion as tables again. Mentions of one row that still read the same share a row, and
//! only what is mentioned is written, so nothing that was taken out stays in the body.

use super::Payload;
use super::framework::Frame;
use super::rows::{Form, Reference, Row, Rows, Syntax, TURBO_NULL, integer};
use crate::json::{Edits, Kind, MAX_BYTES, Node, array, quote};
use crate::reshape::job::address;
use crate::reshape::superjson::Types;
use crate::table::{Table, hash, mix};

/// The body that an expansion stands for, with some of its values replaced. `None` if an edit broke a type.
pub fn body<'d>(
    payload: &Payload,
    rows: &Rows<'d>,
    types: &Types<'d>,
    expansion: Node<'d>,
    replaced: &[(Node<'d>, Node<'d>)],
) -> Option<Vec<u8>> {
    let mut writer = Writer {
        rows,
        types,
        replaced,
        known: Table::default(),
        replacements: Table::default(),
        written: Vec::new(),
        line_start: 0,
        promises: Vec::new(),
    };
    for (at, (old, _)) in replaced.iter().enumerate() {
        writer.replacements.insert(address(*old), at as u64);
    }
    let expansion = writer.current(expansion);
    let first_line = expansion.children().last()?;
    let mut envelope = Edits::of(first_line);
    for (place, root) in payload.frame.tables(first_line).into_iter().zip(expansion.children()) {
        let root = writer.current(root);
        let table = writer.table(writer.source(root), root)?;
        envelope.replace(place, if payload.frame == Frame::Action { quote(&table) } else { table });
    }
    let mut body = envelope.write();
    // A promise's value may hold more promises, whose lines must come after its own.
    let mut next = 0;
    while let Some(&Promise { id, source, value, rejected }) = writer.promises.get(next) {
        next += 1;
        let Some(source) = source else { continue };
        let table = writer.table(Some(source), value)?;
        let line = match rows.syntax {
            Syntax::Turbo => format!("\n{}{id}:{table}", if rejected { "E" } else { "P" }),
            Syntax::Devalue => {
                let outcome = if rejected { "error" } else { "data" };
                format!("\n{{\"type\":\"chunk\",\"id\":{id},\"{outcome}\":{table}}}")
            }
        };
        body.extend(line.as_bytes());
    }
    body.extend(payload.ends_line.then_some(b'\n'));
    (body.len() <= MAX_BYTES).then_some(body)
}

#[derive(Clone, Copy)]
struct Promise<'d> {
    id: usize,
    /// The row that its value came from, unless it never settled.
    source: Option<Reference>,
    value: Node<'d>,
    rejected: bool,
}

/// The kinds of key in [`Writer::known`].
#[derive(Clone, Copy)]
enum By {
    /// A source row and the text that it is written as.
    Text,
    /// A source row and the scalars directly in it, which tell a copy from its original before either is written.
    Outline,
    /// A source row alone, for the mention of it that was begun last.
    Source,
}

fn key(by: By, source: Option<Reference>, hash: u64) -> u64 {
    mix(mix(by as u64, source.unwrap_or(-1) as u64), hash)
}

struct Writer<'w, 'd> {
    rows: &'w Rows<'d>,
    types: &'w Types<'d>,
    replaced: &'w [(Node<'d>, Node<'d>)],
    /// For the address of a value, its place in `replaced`.
    replacements: Table,
    written: Vec<String>,
    /// Places in `written`.
    known: Table,
    line_start: usize,
    promises: Vec<Promise<'d>>,
}

impl<'d> Writer<'_, 'd> {
    fn current(&self, node: Node<'d>) -> Node<'d> {
        let place = self.replacements.get(&address(node));
        place.and_then(|place| self.replaced.get(*place as usize)).map_or(node, |(_, new)| *new)
    }

    /// The row that a value came from, unless it is plain.
    fn source(&self, node: Node) -> Option<Reference> {
        integer(self.types.of(node)?.text())
    }

    /// One line's table, whose first row is its root.
    fn table(&mut self, source: Option<Reference>, root: Node<'d>) -> Option<String> {
        if self.rows.syntax == Syntax::Devalue {
            (self.written, self.known) = Default::default();
        }
        self.line_start = self.written.len();
        let root = self.row(source, root)?;
        if root < 0 {
            return Some(root.to_string());
        } else if (root as usize) < self.line_start {
            self.written.truncate(self.line_start);
            self.written.push(format!("[\"Z\",{root}]"));
        }
        Some(array(self.written.get(self.line_start..)?))
    }

    fn value(&mut self, node: Node<'d>) -> Option<Reference> {
        let node = self.current(node);
        self.row(self.source(node), node)
    }

    /// The place that is known for a key, or else a new one.
    fn place(&mut self, key: u64) -> (usize, bool) {
        let next = self.written.len();
        let place = *self.known.entry(key).or_insert(next as u64) as usize;
        self.written.extend((place == next).then(String::new));
        (place, place == next)
    }

    fn put(&mut self, place: usize, text: &str) -> Option<Reference> {
        let row = self.written.get_mut(place)?;
        if row.is_empty() {
            row.push_str(text);
        }
        Some(place as Reference)
    }

    fn scalar(&mut self, json: &str) -> Option<Reference> {
        if json == "null" && self.rows.syntax == Syntax::Turbo {
            return Some(TURBO_NULL);
        }
        let (place, _) = self.place(key(By::Text, None, hash(json.as_bytes())));
        self.put(place, json)
    }

    /// Writes a value in the form of the row that it came from, and gives its new reference.
    fn row(&mut self, source: Option<Reference>, node: Node<'d>) -> Option<Reference> {
        let row = source.and_then(|source| self.rows.get(source));
        let form = match (row, node.kind()) {
            (Some(row), _) => self.rows.form(row)?,
            (None, Kind::Null) if source.is_some() => return source,
            (None, Kind::Array) => Form::List,
            (None, Kind::Object) => Form::Record(Vec::new()),
            (None, _) => Form::Scalar,
        };
        match form {
            Form::Scalar => return self.scalar(&node.json()),
            Form::Promise(outcome) => return self.promise(source, node, outcome),
            // The masker's word is no BigInt or URL, and the client would throw on it.
            Form::Literal(real)
                if real.raw() != node.raw() && node.text().iter().all(u8::is_ascii_alphabetic) =>
            {
                return self.scalar("null");
            }
            Form::List | Form::Record(_) | Form::Tuple if node.kind() == Kind::Null => {
                return Some(*self.known.get(&key(By::Source, source, 0))? as Reference);
            }
            _ => {}
        }
        // A cycle needs the row's place before the row's text is known.
        let (first, is_new) = self.place(key(By::Outline, source, outline(node)));
        self.known.insert(key(By::Source, source, 0), first as u64);
        let opens_line = self.written.len() == self.line_start;
        self.written.extend(opens_line.then(String::new));
        let reserved = if is_new { Some(first) } else { opens_line.then_some(self.line_start) };

        let text = self.text(row, form, node)?;
        let by_text = key(By::Text, source, hash(text.as_bytes()));
        let place = match reserved {
            Some(place) if is_new || !self.known.contains_key(&by_text) => {
                self.known.insert(by_text, place as u64);
                place
            }
            _ => self.place(by_text).0,
        };
        self.put(place, &text)
    }

    fn text(&mut self, row: Option<Row<'d>>, form: Form<'d>, node: Node<'d>) -> Option<String> {
        let tag = row.and_then(|row| row.tag);
        let mut cells: Vec<String> = tag.map(|tag| tag.json().into()).into_iter().collect();
        match form {
            Form::Wrapper(inner) => cells.push(self.row(Some(inner), node)?.to_string()),
            Form::List => {
                let (real, mut listed) = (row.map_or(0, |row| row.cells().count()), Table::default());
                for (at, item) in node.children().enumerate() {
                    let mut place = self.value(item)?;
                    // A copy with nothing made up is still an object of its own, since a page may key rows by that.
                    let is_repeat = listed.insert(mix(0, place as u64), 0).is_some() && at >= real;
                    if let Some(text) =
                        self.written.get(place as usize).filter(|text| is_repeat && text.starts_with('{'))
                    {
                        place = self.written.len() as Reference;
                        self.written.push(text.clone());
                    }
                    cells.push(place.to_string());
                }
            }
            Form::Tuple => {
                let row = row.filter(|row| row.cells().count() == node.len())?;
                for (place, (cell, item)) in row.cells().zip(node.children()).enumerate() {
                    cells.push(if self.rows.refers(row, place, cell) {
                        self.value(item)?.to_string()
                    } else {
                        item.json().into()
                    });
                }
            }
            Form::Record(_) => {
                let is_map = row.is_some_and(|row| row.is("Map M"));
                let is_turbo = self.rows.syntax == Syntax::Turbo;
                let in_turn = is_map || tag.is_some() && !is_turbo;
                let mut members = Vec::new();
                for member in node.children() {
                    let mut name = ["\"", &String::from_utf8_lossy(member.raw_key()), "\""].concat();
                    if is_map {
                        name = self.scalar(&name)?.to_string();
                    } else if is_turbo {
                        name = format!("\"_{}\"", self.scalar(&name)?);
                    }
                    members.push(
                        [name.as_str(), if in_turn { "," } else { ":" }, &self.value(member)?.to_string()]
                            .concat(),
                    );
                }
                if in_turn {
                    cells.extend(members);
                } else {
                    cells.push(["{", &members.join(","), "}"].concat());
                }
                if tag.is_none() {
                    return cells.pop();
                }
            }
            _ => cells.push(node.json().into()),
        }
        Some(array(&cells))
    }

    /// A client keeps one promise for each id, so each row gets an id and a line of its own.
    fn promise(
        &mut self,
        source: Option<Reference>,
        value: Node<'d>,
        outcome: Option<(Reference, bool)>,
    ) -> Option<Reference> {
        let (place, is_new) = self.place(key(By::Text, source, hash(value.raw())));
        if !is_new {
            return Some(place as Reference);
        }
        let is_turbo = self.rows.syntax == Syntax::Turbo;
        let id = if is_turbo { place } else { self.promises.len() + 1 };
        let (source, rejected) = outcome.unzip();
        self.promises.push(Promise { id, source, value, rejected: rejected == Some(true) });
        let text = if is_turbo {
            format!("[\"P\",{id}]")
        } else {
            format!("[\"Promise\",{}]", self.scalar(&id.to_string())?)
        };
        self.put(place, &text)
    }
}

/// A hash of a value's kind and of the scalars directly in it. Null counts as a container, since it may stand for one.
fn outline(node: Node) -> u64 {
    let scalar = |node: Node| match node.kind() {
        Kind::Array | Kind::Object | Kind::Null => 0,
        _ => hash(node.raw()),
    };
    node.children().fold(mix(node.kind() as u64, scalar(node)), |outline, child| mix(outline, scalar(child)))
}
