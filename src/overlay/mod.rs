//! The edge that draws the box and the banner in a shadow root, and turns events into messages.

mod clipboard;
mod dialog;
mod dom;
mod events;
mod host;
mod menu;
mod notices;
mod read;
mod row;
mod session;
mod store;

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::client::{Message, View};
use crate::js::Outcome;
use dom::{Listener, Tree};
use host::Host;
use session::Session;

/// The box and the banner on a page.
#[wasm_bindgen]
pub struct Overlay {
    screen: Rc<Screen>,
    _listeners: Vec<Listener>,
}

#[wasm_bindgen]
impl Overlay {
    /// Draws whatever the page has to show, and keeps it current until it is freed.
    #[wasm_bindgen(constructor)]
    pub fn new(handle: JsValue) -> Outcome<Self> {
        let host = Host::new()?;
        let screen = Rc::new_cyclic(|screen: &std::rc::Weak<Screen>| {
            let screen = screen.clone();
            let redraw = move || drop(screen.upgrade().map(|screen| screen.draw()));
            Screen { session: Session::new(handle, Box::new(redraw)), host, drawn: RefCell::default() }
        });
        screen.session.refresh()?;
        screen.draw()?;
        Ok(Self { _listeners: events::listen(&screen)?, screen })
    }

    pub fn open(&self) -> Outcome<()> {
        self.screen.session.send(Message::Open)
    }

    /// Opens the box, or closes it.
    pub fn toggle(&self) -> Outcome<()> {
        self.screen.session.send(Message::Toggle)
    }
}

struct Screen {
    session: Rc<Session>,
    host: Rc<Host>,
    drawn: RefCell<Drawn>,
}

/// What is on screen, to be compared with the next view.
#[derive(Default)]
struct Drawn {
    tree: Tree,
    open: bool,
    menu: Option<u32>,
    expanded: Option<u32>,
    question: Option<u32>,
    shortcut: Option<String>,
    /// Where the focus was before it came to the overlay.
    came_from: Option<HtmlElement>,
    /// How far down the menu's button was when the menu opened.
    anchor: i32,
}

impl Screen {
    fn draw(&self) -> Outcome<()> {
        let view = self.session.view();
        // Moving the focus runs the page's handlers, which may ask for another drawing.
        let Ok(mut drawn) = self.drawn.try_borrow_mut() else { return Ok(()) };
        let question = view.question.as_ref().map(|question| question.id);
        let asks = question.is_some() && question != drawn.question;
        let had_focus = self.host.has_focus();

        self.host.follow_scheme();
        let parts =
            [notices::question(&view), view.open.then(|| dialog::draw(&view)), Some(notices::dock(&view))];
        drawn.tree.patch(self.host.layer(), parts.into_iter().flatten().collect())?;
        if asks || (view.open && !drawn.open) {
            self.host.raise();
        }
        self.direct_focus(&view, &mut drawn, had_focus)?;

        let expanded = view.rows.iter().find(|row| row.expanded).map(|row| row.id);
        if let Some(row) = expanded.filter(|_| expanded != drawn.expanded) {
            self.host.reveal(&row::selector("row", row));
        }
        (drawn.open, drawn.menu, drawn.expanded) = (view.open, view.menu, expanded);
        (drawn.question, drawn.shortcut) = (question, view.shortcut);
        Ok(())
    }

    /// Takes the focus only for what the reviewer opened, and gives it back when that closes.
    fn direct_focus(&self, view: &View, drawn: &mut Drawn, had_focus: bool) -> Outcome<()> {
        let lost_focus = had_focus && !self.host.has_focus();
        let expanded = view.rows.iter().find(|row| row.expanded);
        if view.open && !drawn.open {
            drawn.came_from = self.host.focused();
            self.host.focus("#filter");
        } else if let Some(row) = view.menu.filter(|_| view.menu != drawn.menu) {
            drawn.anchor = menu::place(&self.host, row)?;
            self.host.focus(".menu [aria-checked=true]");
        } else if lost_focus && view.open {
            let pick = drawn.menu.map(|row| row::selector("pick", row));
            let field = expanded.map(|_| "[name=query]".to_owned());
            if !self.host.focus(&pick.or(field).unwrap_or_default()) {
                self.host.focus("#filter");
            }
        } else if lost_focus && let Some(element) = drawn.came_from.take() {
            host::focus_quietly(&element);
        }
        Ok(())
    }
}
