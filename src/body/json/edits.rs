//! The one writer. Edits are noted against values, in any order, and spliced in a single pass that
//! copies everything between them verbatim.

use std::ops::Range;

use super::{Doc, Kind, Node};

#[derive(Clone)]
enum Edit<'d> {
    /// These bytes of [`Edits::text`] stand for the value.
    Text(Range<usize>),
    Remove,
    /// Another value stands for this one.
    Copy(Node<'d>),
    /// Another value, with edits of its own, stands for this one.
    Graft(Box<Edits<'d>>),
    /// These stand for a container's children.
    Fill(Vec<Edits<'d>>),
    /// These follow a container's children.
    Append(Vec<Edits<'d>>),
    /// These bytes of [`Edits::text`] follow a container's children, with a comma before each child.
    Extend(Range<usize>),
}

/// A value and the changes to make to it. A later edit of a node replaces an earlier one, and edits
/// inside a value that is replaced or removed have no effect.
#[derive(Clone)]
pub struct Edits<'d> {
    top: Node<'d>,
    /// The bytes of the document that are written.
    span: Range<usize>,
    /// The name to write in place of its own, when this becomes a member of an object.
    key: Option<Vec<u8>>,
    /// For each value of `top`, one more than its place in `edits`, or zero. Empty until needed.
    slots: Vec<u32>,
    edits: Vec<Edit<'d>>,
    text: Vec<u8>,
    /// About how many bytes of children have been appended.
    added: usize,
}

impl<'d> Edits<'d> {
    /// Edits to a whole document, which keeps its BOM and the white space around it.
    pub fn new(doc: &'d Doc<'d>) -> Self {
        Self { span: 0..doc.bytes.len(), ..Self::of(doc.root()) }
    }

    /// Edits to one value, to write alone or to put into a container.
    pub fn of(top: Node<'d>) -> Self {
        Self {
            top,
            span: top.span(),
            key: None,
            slots: Vec::new(),
            edits: Vec::new(),
            text: Vec::new(),
            added: 0,
        }
    }

    /// Starts afresh on another value, with the memory that it already has.
    pub fn reset(&mut self, top: Node<'d>) {
        (self.top, self.span, self.key, self.added) = (top, top.span(), None, 0);
        self.slots.clear();
        self.edits.clear();
        self.text.clear();
    }

    /// Gives the value a name for when it is put into an object. `key` is already escaped.
    pub fn rename(&mut self, key: Vec<u8>) {
        self.key = Some(key);
    }

    /// Writes `json` in place of a value.
    pub fn replace(&mut self, node: Node<'d>, json: impl AsRef<[u8]>) {
        self.compose(node, &mut |out| {
            out.extend_from_slice(json.as_ref());
            true
        });
    }

    /// Replaces a value with what `write` appends, unless it answers `false`. Nothing is allocated
    /// per value.
    pub fn compose(&mut self, node: Node<'d>, write: &mut dyn FnMut(&mut Vec<u8>) -> bool) {
        let start = self.text.len();
        self.text.reserve(32);
        if write(&mut self.text) {
            self.note(node, Edit::Text(start..self.text.len()));
        } else {
            self.text.truncate(start);
        }
    }

    /// Writes `source`, unedited and from any document, in place of a value.
    pub fn copy(&mut self, node: Node<'d>, source: Node<'d>) {
        self.note(node, Edit::Copy(source));
    }

    /// Writes an edited value in place of another.
    pub fn graft(&mut self, node: Node<'d>, source: Self) {
        self.note(node, Edit::Graft(Box::new(source)));
    }

    /// Takes out an item, or a member with its name.
    pub fn remove(&mut self, node: Node<'d>) {
        if node != self.top {
            self.note(node, Edit::Remove);
        }
    }

    /// Makes `children` the only contents of an array or an object.
    pub fn fill(&mut self, container: Node<'d>, children: Vec<Self>) {
        self.note(container, Edit::Fill(children));
    }

    /// Adds `children` after the contents of an array or an object, which can still be edited.
    pub fn append(&mut self, container: Node<'d>, children: Vec<Self>) {
        self.added += children.iter().map(|child| child.span.len() + child.text.len() + 1).sum::<usize>();
        self.note(container, Edit::Append(children));
    }

    /// Appends one child and writes it at once, so that its edits need not be kept. A container's
    /// children must be added with no other edit between them. [`Edits::origins`] leaves them out.
    pub fn append_written(&mut self, container: Node<'d>, child: &Self) {
        let (start, follows) = (self.text.len(), self.slot(container) == self.edits.len());
        self.text.push(b',');
        child.write_child(container.kind() == Kind::Object, &mut self.text);
        match self.edits.last_mut() {
            Some(Edit::Extend(text)) if follows => text.end = self.text.len(),
            _ => self.note(container, Edit::Extend(start..self.text.len())),
        }
    }

    /// Makes room for this many more bytes of replacement text and written children.
    pub fn reserve(&mut self, bytes: usize) {
        self.text.reserve(bytes);
    }

    /// How many edits have been noted.
    pub fn len(&self) -> usize {
        self.edits.len()
    }

    /// Whether nothing has been noted.
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// Whether this very value has an edit.
    pub fn touches(&self, node: Node) -> bool {
        self.slot(node) != 0
    }

    /// The JSON that has been written in place of a value.
    pub fn replacement(&self, node: Node) -> Option<&[u8]> {
        match self.edits.get(self.slot(node).checked_sub(1)?)? {
            Edit::Text(text) => self.text.get(text.clone()),
            _ => None,
        }
    }

    fn slot(&self, node: Node) -> usize {
        self.slots.get(node.index().wrapping_sub(self.top.index())).map_or(0, |slot| *slot as usize)
    }

    /// About how many bytes of replacement text and appended children have been noted.
    pub fn weight(&self) -> usize {
        self.text.len() + self.added
    }

    fn note(&mut self, node: Node<'d>, edit: Edit<'d>) {
        if self.slots.is_empty() {
            self.slots.resize(self.top.extent().len(), 0);
        }
        let place = node.index().wrapping_sub(self.top.index());
        if let Some(slot) = self.slots.get_mut(place) {
            self.edits.push(edit);
            *slot = self.edits.len() as u32;
        }
    }

    /// The first edited value among the positions `within`.
    fn next_edit(&self, within: Range<usize>) -> Option<(Node<'d>, &Edit<'d>)> {
        let base = self.top.index();
        let slots = self.slots.get(within.start - base..within.end - base)?;
        let offset = slots.iter().position(|slot| *slot != 0)?;
        let edit = self.edits.get(*slots.get(offset)? as usize - 1)?;
        Some((self.top.peer(within.start + offset), edit))
    }

    /// The edited text.
    pub fn write(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(self.span.len() + self.weight());
        self.splice(self.top.extent(), self.span.clone(), &mut out);
        out
    }

    /// Writes the bytes `span`, which hold the values `within`.
    fn splice(&self, mut within: Range<usize>, mut span: Range<usize>, out: &mut Vec<u8>) {
        let source = self.top.source();
        let bytes = |span: Range<usize>| source.get(span).unwrap_or_default();
        while let Some((node, edit)) = self.next_edit(within.clone()) {
            let value = node.span();
            let cut = match edit {
                Edit::Remove => node.entry().from as usize,
                _ => value.start,
            };
            out.extend_from_slice(bytes(span.start..cut));
            (within.start, span.start) = (node.extent().end, value.end);
            match edit {
                Edit::Text(text) => {
                    out.extend_from_slice(self.text.get(text.clone()).unwrap_or_default());
                }
                Edit::Copy(other) => out.extend_from_slice(other.raw()),
                Edit::Graft(other) => other.splice(other.top.extent(), other.span.clone(), out),
                // One comma goes too: the one after, or for a last child the one before.
                Edit::Remove => match bytes(span.clone()).trim_ascii_start() {
                    [b',', rest @ ..] => span.start = span.end - rest.trim_ascii_start().len(),
                    _ => {
                        let kept = out.trim_ascii_end();
                        out.truncate(kept.strip_suffix(b",").unwrap_or(kept).len());
                    }
                },
                Edit::Extend(text) => {
                    self.write_unclosed(node, out);
                    let start = text.start + usize::from(is_open(out));
                    out.extend_from_slice(self.text.get(start..text.end).unwrap_or_default());
                    span.start = value.end - 1;
                }
                Edit::Fill(children) | Edit::Append(children) => {
                    if matches!(edit, Edit::Append(_)) {
                        self.write_unclosed(node, out);
                    } else {
                        out.extend(node.raw().first());
                    }
                    for child in children {
                        out.extend((!is_open(out)).then_some(b','));
                        child.write_child(node.kind() == Kind::Object, out);
                    }
                    span.start = value.end - 1;
                }
            }
        }
        out.extend_from_slice(bytes(span));
    }

    /// Writes a container up to its last child.
    fn write_unclosed(&self, container: Node, out: &mut Vec<u8>) {
        let value = container.span();
        self.splice(container.index() + 1..container.extent().end, value.start..value.end - 1, out);
        out.truncate(out.trim_ascii_end().len());
    }

    fn write_child(&self, named: bool, out: &mut Vec<u8>) {
        if named {
            out.push(b'"');
            out.extend_from_slice(self.key.as_deref().unwrap_or(self.top.raw_key()));
            out.extend_from_slice(b"\":");
        }
        self.splice(self.top.extent(), self.span.clone(), out);
    }

    /// For each value of the edited text, in document order, the value that it came from. A
    /// replacement counts as one value, so this holds where replacements are scalars.
    pub fn origins(&self) -> Vec<Node<'d>> {
        let mut origins = Vec::new();
        self.trace(self.top, &mut origins);
        origins
    }

    fn trace(&self, node: Node<'d>, origins: &mut Vec<Node<'d>>) {
        let edit = self.next_edit(node.index()..node.index() + 1);
        let (own, added) = match edit.map(|(_, edit)| edit) {
            Some(Edit::Remove) => return,
            Some(Edit::Copy(other)) => return Self::of(*other).trace(*other, origins),
            Some(Edit::Graft(other)) => return other.trace(other.top, origins),
            Some(Edit::Text(_)) => (false, &[][..]),
            Some(Edit::Fill(children)) => (false, &children[..]),
            Some(Edit::Append(children)) => (true, &children[..]),
            Some(Edit::Extend(_)) | None => (true, &[][..]),
        };
        origins.push(node);
        for child in node.children().take_while(|_| own) {
            self.trace(child, origins);
        }
        for child in added {
            child.trace(child.top, origins);
        }
    }
}

/// Whether the container that is being written has no child yet.
fn is_open(out: &[u8]) -> bool {
    matches!(out.last(), Some(b'[' | b'{'))
}
