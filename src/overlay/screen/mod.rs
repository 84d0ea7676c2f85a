//! Draws the box and the banner in a shadow root, and turns events into messages.

mod comments;
mod dialog;
mod dom;
mod events;
mod host;
mod launcher;
mod menu;
mod notices;
mod panel;
mod row;

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Function;
use js_sys::futures::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element, HtmlElement};

use crate::browser::{self, Listener};
use crate::client::{Client, List, Message, View};
use crate::session::{Session, is_launcher_hidden};
use dom::{Tree, el};
use host::Host;
use maple_web::handle::Handle;
use maple_web::js::Outcome;

/// The box and the banner on a page.
#[wasm_bindgen]
pub struct Overlay {
    screen: Rc<Screen>,
    _listeners: Vec<Listener>,
}

#[wasm_bindgen]
impl Overlay {
    /// Draws in `element` whatever the page has to show, and keeps it current until it is freed. The element is
    /// the caller's, so that it can be taken off the page after a trap.
    #[wasm_bindgen(constructor)]
    pub fn new(
        element: Element,
        handle: Handle,
        load_planner: Function,
        has_launcher: bool,
    ) -> Outcome<Self> {
        let (host, client) = (Host::new(element)?, Client::drawn(has_launcher && !is_launcher_hidden()));
        let screen = Rc::new_cyclic(|screen: &std::rc::Weak<Screen>| {
            let screen = screen.clone();
            let redraw = move || drop(screen.upgrade().map(|screen| screen.draw()));
            Screen {
                session: Session::new(handle, load_planner, client, Box::new(redraw)),
                host,
                drawn: RefCell::default(),
            }
        });
        screen.session.start()?;
        screen.draw()?;
        Ok(Self { _listeners: events::listen(&screen), screen })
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
    search: Option<List>,
    comments: bool,
    readings: u32,
    question: Option<u32>,
    shortcut: Option<String>,
    /// Where the focus was before it came to the overlay.
    came_from: Option<HtmlElement>,
    /// The screenshot that the comment's canvas shows.
    painted: Option<(HtmlElement, Blob)>,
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
        let section = self.host.around_focus(".section");

        self.host.follow_scheme();
        let parts = el("")
            .maybe(notices::question(&view))
            .maybe(view.open.then(|| dialog::draw(&view)))
            .child(notices::dock(&view))
            .maybe(launcher::draw(&view));
        // Before the patch, since raising computes the style of whatever is there.
        if asks || (view.open && !drawn.open) {
            self.host.raise();
        }
        drawn.tree.patch(self.host.layer(), parts)?;
        self.direct_focus(&view, &mut drawn, had_focus, section)?;
        let shown = self.host.find("canvas").zip(self.session.image());
        if let Some((canvas, image)) = shown.clone().filter(|_| shown != drawn.painted) {
            spawn_local(async move { drop(browser::paint(canvas.unchecked_ref(), &image).await) });
        }
        drawn.painted = shown;

        let expanded = view.rows.iter().find(|row| row.expanded).map(|row| row.id);
        if let Some(row) = expanded.filter(|_| expanded != drawn.expanded) {
            self.host.reveal(&row::id("#row", row));
        }
        if view.readings != drawn.readings {
            self.host.reveal("[data-planned]");
        }
        (drawn.open, drawn.menu, drawn.expanded) = (view.open, view.menu, expanded);
        (drawn.question, drawn.readings, drawn.shortcut) = (question, view.readings, view.shortcut);
        Ok(())
    }

    /// Takes the focus only for what the reviewer opened, and gives it back when that closes. `section` is
    /// the id of the one that had it.
    fn direct_focus(
        &self,
        view: &View,
        drawn: &mut Drawn,
        had_focus: bool,
        section: Option<String>,
    ) -> Outcome<()> {
        let host = &self.host;
        let lost_focus = had_focus && !host.has_focus();
        let search = view.search.as_ref().map(|search| search.list);
        let comments = view.comments.as_ref().is_some_and(|comments| comments.open);
        let searched = std::mem::replace(&mut drawn.search, search);
        let commented = std::mem::replace(&mut drawn.comments, comments);
        // A field would bring up a phone's keyboard, over the list.
        let start = || host.focus(if browser::matches("(pointer: coarse)") { ".box" } else { "#filter" });

        if !view.open {
            if let Some(element) = drawn.came_from.take_if(|_| lost_focus) {
                host::focus_quietly(&element);
            }
        } else if !drawn.open {
            drawn.came_from = host.focused();
            start();
        } else if let Some(row) = view.menu.filter(|_| view.menu != drawn.menu) {
            drawn.anchor = menu::place(host, row)?;
            host.focus(".menu [aria-checked=true]");
        } else if comments && (!commented || lost_focus) {
            host.focus("textarea");
        } else if commented && !comments {
            _ = host.focus("#comments") || start();
        } else if search.is_some() && search != searched {
            host.focus("#seek");
            host.reveal(".section:has(#seek)");
        } else if let Some(list) = searched.filter(|_| search.is_none() && section.is_some()) {
            host.focus(&row::id("#search", list as u32));
        } else if lost_focus {
            let pick = drawn.menu.map(|row| row::id("#pick", row));
            let field = view.rows.iter().any(|row| row.expanded).then(|| "[name=query]".to_owned());
            let near = section.map(|section| format!("#{section} button"));
            _ = host.focus(&pick.or(field).or(near).unwrap_or_default()) || start();
        }
        Ok(())
    }
}
