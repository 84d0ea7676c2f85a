//! A description of elements, and the patch that makes the DOM match it. Nodes last from one drawing
//! to the next, so a field keeps its focus and its caret. Text is only ever set as text.

use std::borrow::Cow;

use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, Event, EventTarget, Window};

use crate::client::Message;
use crate::js::{self, Outcome};

type Text = Cow<'static, str>;

/// An element to draw. It has text or children, not both.
#[derive(Default)]
pub struct El {
    tag: &'static str,
    class: &'static str,
    attributes: Vec<(&'static str, Text)>,
    text: Text,
    children: Vec<Self>,
    message: Option<Message>,
    node: Option<Element>,
}

pub fn el(tag: &'static str, class: &'static str) -> El {
    El { tag, class, ..El::default() }
}

/// An element that holds only text.
pub fn text(tag: &'static str, class: &'static str, text: &str) -> El {
    El { text: text.to_owned().into(), ..el(tag, class) }
}

pub fn button(class: &'static str, label: &str, message: Message) -> El {
    text("button", class, label).attr("type", "button").sends(message)
}

/// A line drawing on a grid of sixteen.
pub fn icon(class: &'static str, path: &'static str) -> El {
    el("svg", class)
        .attr("viewBox", "0 0 16 16")
        .flag("aria-hidden", true)
        .child(el("path", "").attr("d", path))
}

impl El {
    pub fn attr(mut self, name: &'static str, value: impl Into<Text>) -> Self {
        self.attributes.push((name, value.into()));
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

    pub fn child(mut self, child: impl Into<Option<Self>>) -> Self {
        self.children.extend(child.into());
        self
    }

    pub fn children(mut self, children: Vec<Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// The message for a click on it, or for input in it.
    pub fn sends(self, message: Message) -> Self {
        Self { message: Some(message), ..self }
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(held, _)| *held == name).map(|(_, value)| value.as_ref())
    }

    /// Whether the node drawn for `old` can serve for this.
    fn succeeds(&self, old: &Self) -> bool {
        old.node.is_some() && (self.tag, self.class, self.get("id")) == (old.tag, old.class, old.get("id"))
    }

    fn create(&self) -> Outcome<Element> {
        let node = match self.tag {
            "svg" | "path" => document()?.create_element_ns(Some("http://www.w3.org/2000/svg"), self.tag)?,
            tag => document()?.create_element(tag)?,
        };
        if !self.class.is_empty() {
            node.set_attribute("class", self.class)?;
        }
        Ok(node)
    }

    fn update(&mut self, node: &Element, old: Self) -> Outcome<()> {
        for (name, _) in old.attributes.iter().filter(|(name, _)| self.get(name).is_none()) {
            node.remove_attribute(name)?;
        }
        for (name, value) in self.attributes.iter().filter(|(name, value)| old.get(name) != Some(value)) {
            node.set_attribute(name, value)?;
            // Once typed in, a field no longer follows its attribute. Setting what it has would end an IME's word.
            if *name == "value" && js::text(node, name).as_deref() != Some(value) {
                js::set(node, name, &value.as_ref().into());
            }
        }
        if self.text != old.text {
            node.set_text_content(Some(&self.text));
        }
        patch(node, old.children, &mut self.children)
    }
}

fn patch(parent: &Element, mut old: Vec<El>, new: &mut [El]) -> Outcome<()> {
    // Reversed, so that a list which has not changed is taken from the end, one step for each.
    old.reverse();
    let mut take = |el: &El| old.iter().rposition(|old| el.succeeds(old)).map(|at| old.remove(at));
    let earlier: Vec<_> = new.iter().map(|el| take(el).unwrap_or_default()).collect();
    old.iter().filter_map(|gone| gone.node.as_ref()).for_each(Element::remove);

    let mut next = parent.first_element_child();
    for (el, mut earlier) in new.iter_mut().zip(earlier) {
        let node = earlier.node.take().map_or_else(|| el.create(), Ok)?;
        el.update(&node, earlier)?;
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
    pub fn patch(&mut self, parent: &Element, new: Vec<El>) -> Outcome<()> {
        let old = std::mem::replace(&mut self.0, new);
        patch(parent, old, &mut self.0)
    }

    /// The message of the control that `target` is, or is in.
    pub fn message(&self, target: &Element) -> Option<Message> {
        let mut level = &self.0;
        loop {
            let el =
                level.iter().find(|el| el.node.as_ref().is_some_and(|node| node.contains(Some(target))))?;
            if el.message.is_some() {
                return el.message.clone();
            }
            level = &el.children;
        }
    }
}

pub fn window() -> Outcome<Window> {
    web_sys::window().ok_or_else(|| js::error("Error", "Maple Mock's box needs a page to draw on"))
}

pub fn document() -> Outcome<Document> {
    Ok(js::get(window()?.as_ref(), "document").unchecked_into())
}

/// A listener for some types of event, which detaches when dropped.
pub struct Listener {
    target: EventTarget,
    types: &'static [&'static str],
    capture: bool,
    callback: Closure<dyn Fn(Event)>,
}

impl Listener {
    pub fn bubbling(target: &EventTarget, types: &'static [&str], hear: impl Fn(&Event) + 'static) -> Self {
        Self::new(target, types, false, Box::new(hear))
    }

    pub fn capturing(target: &EventTarget, types: &'static [&str], hear: impl Fn(&Event) + 'static) -> Self {
        Self::new(target, types, true, Box::new(hear))
    }

    fn new(target: &EventTarget, types: &'static [&str], capture: bool, hear: Box<dyn Fn(&Event)>) -> Self {
        let callback = Closure::<dyn Fn(Event)>::new(move |event| hear(&event));
        for name in types {
            drop(target.add_event_listener_with_callback_and_bool(
                name,
                callback.as_ref().unchecked_ref(),
                capture,
            ));
        }
        Self { target: target.clone(), types, capture, callback }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let callback = self.callback.as_ref().unchecked_ref();
        for name in self.types {
            drop(self.target.remove_event_listener_with_callback_and_bool(name, callback, self.capture));
        }
    }
}
