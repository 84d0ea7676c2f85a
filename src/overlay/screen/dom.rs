//! A description of elements, and the patch that makes the DOM match it. Nodes last from one drawing
//! to the next, so a field keeps its focus and its caret. Text is only ever set as text.

use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlInputElement};

use crate::browser::document;
use crate::client::Message;
use maple_web::js::Outcome;

/// An element to draw. It has text or children, not both. It is a pointer, so that a chain of calls on it
/// compiles to little more than the calls.
#[derive(Default)]
pub struct El(Box<Parts>);

#[derive(Default)]
struct Parts {
    fixed: &'static str,
    attributes: Vec<(&'static str, String)>,
    text: String,
    children: Vec<El>,
    message: Option<Message>,
    node: Option<Element>,
}

/// An element by what never changes in it, spelled as a selector: `div.box.wide[role=dialog][hidden]`.
#[inline(never)]
pub fn el(fixed: &'static str) -> El {
    El(Box::new(Parts { fixed, ..Parts::default() }))
}

/// An element that holds only text.
#[inline(never)]
pub fn text(fixed: &'static str, text: &str) -> El {
    let mut el = el(fixed);
    el.0.text = text.to_owned();
    el
}

/// A line drawing on a grid of sixteen, from a `path`.
pub fn icon(path: &'static str) -> El {
    el("svg[viewBox=0 0 16 16][aria-hidden=true]").child(el(path))
}

impl El {
    #[inline(never)]
    pub fn attr(mut self, name: &'static str, value: &str) -> Self {
        self.0.attributes.push((name, value.to_owned()));
        self
    }

    /// An ARIA state.
    pub fn flag(self, name: &'static str, on: bool) -> Self {
        self.attr(name, if on { "true" } else { "false" })
    }

    /// An attribute that counts by being there.
    pub fn when(self, name: &'static str, on: bool) -> Self {
        if on { self.attr(name, "") } else { self }
    }

    pub fn child(self, child: Self) -> Self {
        self.maybe(Some(child))
    }

    #[inline(never)]
    pub fn maybe(mut self, child: Option<Self>) -> Self {
        if let Some(child) = child {
            self.0.children.push(child);
        }
        self
    }

    /// Adds a child that holds only text, unless there is none.
    #[inline(never)]
    pub fn text(self, fixed: &'static str, words: &str) -> Self {
        self.maybe((!words.is_empty()).then(|| text(fixed, words)))
    }

    /// Adds a button with a label, if it is `wanted`.
    #[inline(never)]
    pub fn button(self, wanted: bool, fixed: &'static str, label: &str, message: &Message) -> Self {
        self.maybe(wanted.then(|| text(fixed, label).sends(message)))
    }

    pub fn each<T>(mut self, items: &[T], draw: impl Fn(&T) -> Self) -> Self {
        for item in items {
            self = self.child(draw(item));
        }
        self
    }

    /// Itself, if it has any children.
    pub fn filled(self) -> Option<Self> {
        (!self.0.children.is_empty()).then_some(self)
    }

    /// The message for a click on it, or for input in it.
    #[inline(never)]
    pub fn sends(mut self, message: &Message) -> Self {
        self.0.message = Some(message.clone());
        self
    }
}

impl Parts {
    fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(held, _)| *held == name).map(|(_, value)| value.as_str())
    }

    /// Whether the node drawn for `old` can serve for this.
    fn succeeds(&self, old: &Self) -> bool {
        old.node.is_some() && self.fixed == old.fixed && self.get("id") == old.get("id")
    }

    fn create(&self) -> Outcome<Element> {
        let mut parts = self.fixed.split('[');
        let mut names = parts.next().unwrap_or_default().split('.');
        let node = match names.next().unwrap_or_default() {
            tag @ ("svg" | "path") => {
                document().create_element_ns(Some("http://www.w3.org/2000/svg"), tag)?
            }
            tag => document().create_element(tag)?,
        };
        let classes: Vec<_> = names.collect();
        if !classes.is_empty() {
            node.set_attribute("class", &classes.join(" "))?;
        }
        for attribute in parts.map(|part| part.trim_end_matches(']')) {
            let (name, value) = attribute.split_once('=').unwrap_or((attribute, ""));
            node.set_attribute(name, value)?;
        }
        Ok(node)
    }

    fn update(&mut self, node: &Element, old: Self) -> Outcome<()> {
        for (name, _) in old.attributes.iter().filter(|(name, _)| self.get(name).is_none()) {
            node.remove_attribute(name)?;
        }
        for (name, value) in self.attributes.iter().filter(|(name, value)| old.get(name) != Some(value)) {
            if *name != "value" {
                node.set_attribute(name, value)?;
            // Setting a field to what it has would end an IME's word.
            } else if field(node).value() != *value {
                field(node).set_value(value);
            }
        }
        if self.text != old.text {
            node.set_text_content(Some(&self.text));
        }
        patch(node, old.children, &mut self.children)
    }
}

/// An `<input>` or a `<textarea>`, whose `value` and `select()` are alike.
pub fn field(element: &Element) -> &HtmlInputElement {
    element.unchecked_ref()
}

fn patch(parent: &Element, mut old: Vec<El>, new: &mut [El]) -> Outcome<()> {
    // Reversed, so that a list which has not changed is taken from the end, one step for each.
    old.reverse();
    let mut earlier = Vec::new();
    for El(el) in new.iter() {
        let at = old.iter().rposition(|El(old)| el.succeeds(old));
        earlier.push(at.map_or_else(El::default, |at| old.remove(at)));
    }
    old.iter().filter_map(|El(gone)| gone.node.as_ref()).for_each(Element::remove);

    let mut next = if new.is_empty() { None } else { parent.first_element_child() };
    for (El(el), El(mut earlier)) in new.iter_mut().zip(earlier) {
        let node = earlier.node.take().map_or_else(|| el.create(), Ok)?;
        el.update(&node, *earlier)?;
        if next.as_ref() == Some(&node) {
            next = node.next_element_sibling();
        } else {
            parent.insert_before(&node, next.as_deref())?;
        }
        el.node = Some(node);
    }
    Ok(())
}

/// What was last drawn under one parent.
#[derive(Default)]
pub struct Tree(Vec<El>);

impl Tree {
    /// Gives `parent` the children of `new`.
    pub fn patch(&mut self, parent: &Element, new: El) -> Outcome<()> {
        let old = std::mem::replace(&mut self.0, new.0.children);
        patch(parent, old, &mut self.0)
    }

    /// The message of the control that `target` is, or is in.
    pub fn message(&self, target: &Element) -> Option<Message> {
        let mut level = &self.0;
        loop {
            let holds = |El(el): &&El| el.node.as_ref().is_some_and(|node| node.contains(Some(target)));
            let El(el) = level.iter().find(holds)?;
            if el.message.is_some() {
                return el.message.clone();
            }
            level = &el.children;
        }
    }
}
