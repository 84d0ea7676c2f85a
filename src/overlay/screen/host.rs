//! The overlay's place in someone else's page.
//!
//! The host element sits beside `<body>` and makes no box of its own, so it is out of reach of the
//! app's layout, its `:last-child` rules and its hydration. What it shows is in the top layer.

use std::cell::OnceCell;
use std::rc::Rc;

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{
    CssStyleSheet, Document, Element, FocusOptions, HtmlElement, MutationObserver, MutationObserverInit,
    MutationRecord, Node, ScrollIntoViewOptions, ScrollLogicalPosition, ShadowRoot, ShadowRootInit,
    ShadowRootMode,
};

use crate::browser;
use maple_web::js::Outcome;

const STYLES: &str = concat!(
    include_str!("css/base.css"),
    include_str!("css/box.css"),
    include_str!("css/foot.css"),
    include_str!("css/panel.css"),
    include_str!("css/comments.css"),
    include_str!("css/menu.css"),
    include_str!("css/notices.css"),
    include_str!("css/question.css"),
);

type OnMutation = Closure<dyn Fn(JsValue)>;

pub struct Host {
    document: Document,
    element: Element,
    root: ShadowRoot,
    layer: HtmlElement,
    /// Holds the one rule that is measured, the menu's place, since no element may have a style.
    measured: CssStyleSheet,
    watching: OnceCell<(MutationObserver, OnMutation)>,
}

impl Host {
    pub fn new(element: Element) -> Outcome<Rc<Self>> {
        let document = browser::document();
        let root = element.attach_shadow(&ShadowRootInit::new(ShadowRootMode::Open))?;
        let (styles, measured) = (CssStyleSheet::new()?, CssStyleSheet::new()?);
        styles.replace_sync(STYLES)?;
        root.set_adopted_style_sheets(&Array::of2(&styles, &measured));

        let layer: HtmlElement = document.create_element("div")?.unchecked_into();
        for (name, value) in [("class", "layer"), ("popover", "manual"), ("lang", "en"), ("translate", "no")]
        {
            layer.set_attribute(name, value)?;
        }
        root.append_child(&layer)?;
        let host = Rc::new(Self { document, element, root, layer, measured, watching: OnceCell::new() });
        host.watch()?;
        host.settle();
        Ok(host)
    }

    pub fn root(&self) -> &ShadowRoot {
        &self.root
    }

    pub fn layer(&self) -> &Element {
        &self.layer
    }

    /// Follows the app as it removes the host, or opens and closes dialogs.
    fn watch(self: &Rc<Self>) -> Outcome<()> {
        let host = Rc::downgrade(self);
        let callback = OnMutation::new(move |records: JsValue| {
            let Some(host) = host.upgrade() else { return };
            let is_toggle =
                |record: JsValue| record.unchecked_ref::<MutationRecord>().attribute_name().is_some();
            if !host.element.is_connected() || records.unchecked_ref::<Array>().iter().any(is_toggle) {
                host.settle();
            }
        });
        let observer = MutationObserver::new(callback.as_ref().unchecked_ref())?;
        self.watching.get_or_init(|| (observer, callback));
        self.observe(&self.document)
    }

    fn observe(&self, root: &Node) -> Outcome<()> {
        let Some((observer, _)) = self.watching.get() else { return Ok(()) };
        let options = MutationObserverInit::new();
        options.set_subtree(true);
        options.set_child_list(true);
        options.set_attribute_filter(&Array::of1(&"open".into()));
        observer.observe_with_options(root, &options)
    }

    /// Moves the host to where it can be used: everything outside a modal dialog is inert.
    pub fn settle(&self) {
        let Some(parent) = self.topmost_modal().or_else(|| self.document.document_element()) else { return };
        if self.element.parent_element().as_ref() != Some(&parent)
            && parent.append_child(&self.element).is_ok()
        {
            drop(self.layer.show_popover());
            // A dialog in a shadow root closes unseen from the document.
            drop(self.observe(&parent.get_root_node()));
        }
    }

    /// Puts the overlay above whatever has joined the top layer since.
    pub fn raise(&self) {
        self.settle();
        drop(self.layer.hide_popover());
        drop(self.layer.show_popover());
    }

    /// No API orders the top layer, but only the topmost modal dialog can have the focus or be hit.
    fn topmost_modal(&self) -> Option<Element> {
        let around = |element: Element| element.closest("dialog:modal").ok().flatten();
        let mut inside = self.focused().map(Element::from);
        while let Some(element) = inside {
            // A slotted element's dialog is in the shadow root of one of its ancestors.
            let shadowed = element.shadow_root().and_then(|root| root.query_selector("dialog:modal").ok()?);
            inside =
                element.parent_element().or_else(|| element.get_root_node().dyn_ref().map(ShadowRoot::host));
            if let Some(dialog) = around(element).or(shadowed) {
                return Some(dialog);
            }
        }
        let any = self.document.query_selector("dialog:modal").ok()??;
        self.document.element_from_point(0.0, 0.0).and_then(around).or(Some(any))
    }

    /// Takes the scheme opposite to the page's, so that the overlay never passes for part of the app.
    pub fn follow_scheme(&self) {
        let style = self.document.body().and_then(|body| browser::window().get_computed_style(&body).ok()?);
        let color = style.and_then(|style| style.get_property_value("color").ok());
        let light_text = color.is_some_and(|color| is_light(&color));
        drop(self.layer.toggle_attribute_with_force("data-light", light_text));
    }

    pub fn set_measured(&self, rule: &str) -> Outcome<()> {
        self.measured.replace_sync(rule)
    }

    pub fn find(&self, selector: &str) -> Option<HtmlElement> {
        self.root.query_selector(selector).ok()?.map(JsCast::unchecked_into)
    }

    /// Focuses a part of the overlay, and says whether it is there.
    pub fn focus(&self, selector: &str) -> bool {
        self.find(selector).is_some_and(|element| element.focus().is_ok())
    }

    /// Scrolls the parts that match into view: as many as fit, from the first.
    pub fn reveal(&self, selector: &str) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        for element in self.all(selector).iter().rev() {
            element.scroll_into_view_with_scroll_into_view_options(&options);
        }
    }

    pub fn all(&self, selector: &str) -> Vec<HtmlElement> {
        let Ok(found) = self.root.query_selector_all(selector) else { return Vec::new() };
        (0..).map_while(|index| found.get(index)).map(JsCast::unchecked_into).collect()
    }

    pub fn has_focus(&self) -> bool {
        self.root.active_element().is_some()
    }

    /// The id of the nearest element that matches `selector` around the overlay's focus.
    pub fn around_focus(&self, selector: &str) -> Option<String> {
        Some(self.root.active_element()?.closest(selector).ok()??.id())
    }

    /// The element with the focus, through any open shadow roots.
    pub fn focused(&self) -> Option<HtmlElement> {
        let mut element = self.document.active_element()?;
        while let Some(inner) = element.shadow_root().and_then(|root| root.active_element()) {
            element = inner;
        }
        Some(element.unchecked_into())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        if let Some((observer, _)) = self.watching.get() {
            observer.disconnect();
        }
        self.element.remove();
    }
}

/// Gives an element of the page its focus back without scrolling the page to it.
pub fn focus_quietly(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    drop(element.focus_with_options(&options));
}

/// Whether a computed colour is nearer white than black.
fn is_light(color: &str) -> bool {
    let (space, channels) = color.split_once('(').unwrap_or_default();
    // Where the lightness is, or the green that stands for it, and its midpoint.
    let (place, middle) = match space {
        "rgb" | "rgba" => (1, 140.0),
        "color" => (2, 0.55),
        "lab" | "lch" => (0, 55.0),
        _ => (0, 0.6),
    };
    channels.split(' ').nth(place).is_some_and(|channel| js_sys::parse_float(channel) > middle)
}
