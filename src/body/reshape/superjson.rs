//! superjson's `{ json, meta }`. Annotations are attached to the values that they describe, follow
//! those values through the edits, and are written afresh, so none is ever stale.

use super::job::address;
use crate::json::{Doc, Edits, Error, Kind, MAX_BYTES, MAX_DEPTH, Node, quote};
use crate::table::{Table, hash, mix};

/// The annotations of the values of one or more answers.
#[derive(Default)]
pub struct Types<'d> {
    /// For a value's address, the place of its annotation in `annotations`.
    places: Table,
    annotations: Vec<Node<'d>>,
    /// For a container and a step into it, the index of the value there.
    steps: Table,
}

impl<'d> Types<'d> {
    /// Attaches the annotations of an envelope to its values.
    pub fn read(&mut self, envelope: Node<'d>) {
        let meta = envelope.get("meta");
        if let (Some(json), Some(values)) = (envelope.get("json"), meta.and_then(|meta| meta.get("values"))) {
            self.attach(json, values, escapes_backslashes(envelope));
        }
    }

    /// Annotates each value of a document with the item of `marks` that has its position, unless that is null.
    pub fn mark(&mut self, root: Node<'d>, marks: Node<'d>) {
        for (index, mark) in root.extent().zip(marks.children()).filter(|(_, mark)| mark.kind() != Kind::Null)
        {
            self.put(root.peer(index), mark);
        }
    }

    fn put(&mut self, value: Node, annotation: Node<'d>) {
        self.places.insert(address(value), self.annotations.len() as u64);
        self.annotations.push(annotation);
    }

    /// A tree is `[type]`, `[type, { path: tree }]` or `{ path: tree }`.
    fn attach(&mut self, value: Node<'d>, tree: Node<'d>, escapes: bool) {
        let mut paths = Some(tree);
        if tree.kind() == Kind::Array {
            let mut parts = tree.children();
            self.put(value, parts.next().unwrap_or(tree));
            paths = parts.next();
        }
        for subtree in paths.iter().flat_map(|paths| paths.children()) {
            if let Some(inner) = self.follow(value, &subtree.key(), escapes) {
                self.attach(inner, subtree, escapes);
            }
        }
    }

    /// The value at a path. A container's children are indexed on the first step into it.
    fn follow(&mut self, mut node: Node<'d>, path: &str, escapes: bool) -> Option<Node<'d>> {
        let mut bytes = path.bytes().peekable();
        let mut step = Vec::new();
        loop {
            let byte = bytes.next();
            match byte {
                Some(b'\\') => step
                    .push(bytes.next_if(|next| *next == b'.' || escapes && *next == b'\\').unwrap_or(b'\\')),
                Some(b'.') | None => {
                    let container = address(node);
                    if self.steps.insert(container, 0).is_none() {
                        for (at, child) in node.children().enumerate() {
                            let key =
                                if node.kind() == Kind::Array { at.to_string().into() } else { child.key() };
                            self.steps.insert(mix(container, hash(key.as_bytes())), child.index() as u64);
                        }
                    }
                    node = node.peer(*self.steps.get(&mix(container, hash(&step)))? as usize);
                    step.clear();
                }
                Some(byte) => step.push(byte),
            }
            if byte.is_none() {
                return Some(node);
            }
        }
    }

    pub fn of(&self, node: Node) -> Option<Node<'d>> {
        let place = if self.places.is_empty() { None } else { self.places.get(&address(node)) };
        self.annotations.get(*place? as usize).copied()
    }

    /// Whether a value only looks like text or a list: a Date, a Map, a typed array. A Set is a list, and a
    /// number only marks where in a table of references a value came from.
    #[inline(always)]
    pub fn is_opaque(&self, node: Node) -> bool {
        let is_type = |annotation: Node| annotation.kind() != Kind::Number && annotation.text() != b"set";
        !self.places.is_empty() && self.of(node).is_some_and(is_type)
    }

    /// Gives an edited envelope its `meta`. `envelope` is what `edits` wrote.
    pub fn annotate(&self, envelope: &[u8], edits: &Edits) -> Result<Vec<u8>, Error> {
        let doc = Doc::parse(envelope)?;
        let root = doc.root();
        let json = root.get("json").unwrap_or(root);
        let escapes = escapes_backslashes(root) || root.get("meta").is_none();
        Ok(self.envelope(json, &edits.origins(), escapes))
    }

    /// One value, with the annotations inside it, as an envelope of its own.
    pub fn wrap(&self, value: Node) -> Vec<u8> {
        self.envelope(value, &[], true)
    }

    fn envelope(&self, json: Node, origins: &[Node], escapes: bool) -> Vec<u8> {
        let mut writer = Writer { types: self, origins, escapes, path: String::new(), out: String::new() };
        match writer.annotation(json) {
            Some(annotation) => writer.tree(json, annotation),
            None => writer.paths(json, "{"),
        }
        let mut out = [b"{\"json\":", json.raw()].concat();
        if !writer.out.is_empty() {
            let version = if escapes { ",\"v\":1}" } else { "}" };
            out.extend_from_slice(format!(",\"meta\":{{\"values\":{}{version}", writer.out).as_bytes());
        }
        out.push(b'}');
        out
    }
}

/// Paths escape a backslash only from the version that writes `v`.
fn escapes_backslashes(envelope: Node) -> bool {
    envelope.get("meta").and_then(|meta| meta.get("v")).is_some()
}

struct Writer<'w, 'd> {
    types: &'w Types<'d>,
    /// The value that each came from. Empty if nothing was edited.
    origins: &'w [Node<'w>],
    escapes: bool,
    /// The way from the nearest annotated container, with a dot before each step.
    path: String,
    out: String,
}

impl<'d> Writer<'_, 'd> {
    /// A value that was nulled, or set where it was undefined, has lost its type.
    fn annotation(&self, node: Node) -> Option<Node<'d>> {
        let origin = self.origins.get(node.index()).copied().unwrap_or(node);
        self.types.of(origin).filter(|_| origin.kind() == node.kind())
    }

    fn tree(&mut self, node: Node, annotation: Node) {
        self.out.push('[');
        self.out.push_str(&annotation.json());
        let outer = std::mem::take(&mut self.path);
        self.paths(node, ",{");
        self.path = outer;
        self.out.push(']');
    }

    /// Writes `open`, the annotations inside a value and `}`; or nothing, if it has none.
    fn paths(&mut self, node: Node, open: &str) {
        let start = self.out.len();
        self.out.push_str(open);
        self.children(node);
        if self.out.ends_with(',') {
            self.out.pop();
            self.out.push('}');
        } else {
            self.out.truncate(start);
        }
    }

    fn children(&mut self, parent: Node) {
        for (at, child) in parent.children().enumerate() {
            let annotation = self.annotation(child);
            if annotation.is_none() && child.is_empty() {
                continue;
            }
            let length = self.path.len();
            self.path.push('.');
            let step = if parent.kind() == Kind::Array { at.to_string().into() } else { child.key() };
            for c in step.chars() {
                self.path.extend((c == '.' || c == '\\' && self.escapes).then_some('\\'));
                self.path.push(c);
            }
            match annotation {
                Some(annotation) => {
                    self.out.push_str(&quote(self.path.get(1..).unwrap_or_default()));
                    self.out.push(':');
                    self.tree(child, annotation);
                    self.out.push(',');
                }
                None => self.children(child),
            }
            self.path.truncate(length);
        }
    }
}

pub const PAST_LIMITS: &str = "with its references written out, the answer would be too large or too deep";
const CYCLIC: &str = "the answer refers to itself, so it is left as it is";

/// With `dedupe`, a second mention of an object is sent as `null`. Gives the envelope with each
/// written out, so that equalities can be dropped; `None` if it has none; or why it cannot be done.
pub fn without_references<'d>(
    envelope: Node<'d>,
    types: &mut Types<'d>,
) -> Result<Option<Vec<u8>>, &'static str> {
    let equalities = envelope.get("meta").and_then(|meta| meta.get("referentialEqualities"));
    let (Some(json), Some(equalities)) = (envelope.get("json"), equalities) else { return Ok(None) };
    if equalities.kind() == Kind::Array {
        return Err(CYCLIC);
    }
    let escapes = escapes_backslashes(envelope);
    let mut filler = Filler { sources: Table::default(), weight: 0 };
    for copies in equalities.children() {
        let Some(source) =
            types.follow(json, &copies.key(), escapes).filter(|source| source.kind() != Kind::Null)
        else {
            continue;
        };
        for path in copies.children().filter_map(Node::as_str) {
            let copy = types.follow(json, &path, escapes).filter(|copy| copy.kind() == Kind::Null);
            filler.sources.extend(copy.map(|copy| (address(copy), source.index() as u64)));
        }
    }
    if filler.sources.is_empty() {
        return Ok(None);
    }
    let edits = filler.fill(envelope, 0)?;
    types.annotate(&edits.write(), &edits).map(Some).map_err(|_| PAST_LIMITS)
}

struct Filler {
    /// For the address of each null that is a reference, the index of what it refers to.
    sources: Table,
    weight: usize,
}

impl Filler {
    fn fill<'d>(&mut self, top: Node<'d>, depth: usize) -> Result<Edits<'d>, &'static str> {
        self.weight += top.raw().len();
        if depth > MAX_DEPTH {
            return Err(CYCLIC);
        } else if self.weight > MAX_BYTES {
            return Err(PAST_LIMITS);
        }
        let mut edits = Edits::of(top);
        for node in top.extent().map(|index| top.peer(index)).filter(|node| node.kind() == Kind::Null) {
            if let Some(source) = self.sources.get(&address(node)).map(|index| top.peer(*index as usize)) {
                if source.holds(node) {
                    return Err(CYCLIC);
                }
                edits.graft(node, self.fill(source, depth + 1)?);
            }
        }
        Ok(edits)
    }
}
