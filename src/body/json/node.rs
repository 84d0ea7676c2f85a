//! A view of one value in an indexed text. It is two words wide and decodes only on request.

use std::borrow::Cow;
use std::ops::Range;

use super::index::{Doc, Entry};
use super::text::unescape;

/// The JSON type of a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

/// One value of a [`Doc`]. Two nodes are equal when they are the same place, not the same text.
#[derive(Clone, Copy)]
pub struct Node<'d> {
    doc: &'d Doc<'d>,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && self.same_document(*other)
    }
}

impl<'d> Node<'d> {
    pub(super) fn at(doc: &'d Doc<'d>, index: usize) -> Self {
        let index = index as u32;
        Self { doc, index }
    }

    #[inline]
    pub(super) fn entry(self) -> Entry {
        let entry = self.doc.entries.get(self.index());
        entry.copied().unwrap_or_default()
    }

    /// The whole text that this value is part of.
    pub(super) fn source(self) -> &'d [u8] {
        self.doc.bytes
    }

    /// The value of the same document at a position that [`Node::index`] gave.
    pub fn peer(self, index: usize) -> Self {
        Self::at(self.doc, index)
    }

    /// Its position among all the document's values, in document order.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The positions of this value and of everything inside it.
    #[inline]
    pub fn extent(self) -> Range<usize> {
        self.index()..self.entry().next as usize
    }

    /// Whether `other`, of the same document, is this value or lies inside it.
    pub fn holds(self, other: Self) -> bool {
        self.extent().contains(&other.index())
    }

    /// Whether both are values of one document.
    pub fn same_document(self, other: Self) -> bool {
        std::ptr::eq(self.doc, other.doc)
    }

    /// Its JSON type.
    #[inline]
    pub fn kind(self) -> Kind {
        match self.doc.bytes.get(self.entry().start as usize) {
            Some(b'"') => Kind::String,
            Some(b'{') => Kind::Object,
            Some(b'[') => Kind::Array,
            Some(b't' | b'f') => Kind::Bool,
            Some(b'n') | None => Kind::Null,
            Some(_) => Kind::Number,
        }
    }

    /// Where it lies in the document's bytes.
    #[inline]
    pub fn span(self) -> Range<usize> {
        let Entry { start, end, .. } = self.entry();
        start as usize..end as usize
    }

    /// Its bytes as they were received.
    #[inline]
    pub fn raw(self) -> &'d [u8] {
        self.doc.bytes.get(self.span()).unwrap_or_default()
    }

    /// Its bytes without a string's quotes; escapes stay as they are.
    #[inline]
    pub fn text(self) -> &'d [u8] {
        match self.raw() {
            [b'"', text @ .., _] | text => text,
        }
    }

    /// A member's name without its quotes, escapes as they are. Empty for any other value.
    #[inline]
    pub fn raw_key(self) -> &'d [u8] {
        let Entry { from, start, .. } = self.entry();
        let lead = self.doc.bytes.get(from as usize + 1..start as usize);
        let mut lead = lead.unwrap_or_default();
        while let [key @ .., last] = lead {
            lead = key;
            if *last == b'"' {
                break;
            }
        }
        lead
    }

    /// A member's name. Empty for any other value.
    pub fn key(self) -> Cow<'d, str> {
        unescape(self.raw_key())
    }

    /// An array's items or an object's member values. Nothing for a scalar.
    #[inline]
    pub fn children(self) -> Children<'d> {
        Children { next: self.peer(self.index() + 1), end: self.entry().next }
    }

    /// How many children it has. This walks them.
    pub fn len(self) -> usize {
        self.children().count()
    }

    /// Whether it has no children.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.extent().len() <= 1
    }

    /// An object's member. Of two with one name the last counts, as in `JSON.parse`.
    pub fn get(self, name: &str) -> Option<Self> {
        if self.kind() != Kind::Object {
            return None;
        }
        let named = |member: &Self| {
            match member.raw_key() {
                // An escape only ever makes a name longer, and starts where the two first differ.
                key if key.len() > name.len() => {
                    key.iter()
                        .zip(name.bytes())
                        .find(|(a, b)| *a != b || *b == b'\\')
                        .is_some_and(|(a, _)| *a == b'\\')
                        && member.key() == name
                }
                key => key == name.as_bytes() && !key.contains(&b'\\'),
            }
        };
        self.children().filter(named).last()
    }

    /// A string's text. A lone surrogate or a byte that is not UTF-8 reads as U+FFFD.
    pub fn as_str(self) -> Option<Cow<'d, str>> {
        (self.kind() == Kind::String).then(|| unescape(self.text()))
    }

    /// A number written as digits alone, if it fits.
    pub fn as_u64(self) -> Option<u64> {
        crate::words::number(self.raw())
    }

    /// A boolean's value.
    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Bool).then(|| self.raw() == b"true")
    }
}

/// The values directly inside an array or an object.
#[derive(Clone)]
pub struct Children<'d> {
    next: Node<'d>,
    end: u32,
}

impl<'d> Iterator for Children<'d> {
    type Item = Node<'d>;

    #[inline]
    fn next(&mut self) -> Option<Node<'d>> {
        let child = self.next;
        (child.index < self.end).then(|| {
            self.next.index = child.entry().next;
            child
        })
    }
}
