//! What the box puts on the clipboard, and takes from it.

use std::rc::Rc;

use js_sys::Promise;
use js_sys::futures::future_to_promise;
use wasm_bindgen::JsValue;

use super::jobs::spawn;
use super::{Session, clipboard, short_link};
use crate::client::{Message, Store};

impl Session {
    pub(super) fn copy(self: &Rc<Self>, text: String) {
        let writing = clipboard::write(text);
        self.tell_copied(async move { Some(writing.await) });
    }

    pub(super) fn copy_short_link(self: &Rc<Self>, recipe: Store) {
        let task = self.task();
        self.copy_later(future_to_promise(async move {
            let stored = short_link::store(&recipe).await;
            let session = task.session().ok_or(JsValue::NULL)?;
            let link = session.client.borrow_mut().stored(recipe, stored);
            Ok(link.into())
        }));
    }

    fn copy_later(self: &Rc<Self>, text: Promise) {
        self.tell_copied(clipboard::write_later(text));
    }

    fn tell_copied(self: &Rc<Self>, writing: impl Future<Output = Option<bool>> + 'static) {
        let task = self.task();
        spawn(Box::pin(async move {
            let is_taken = writing.await?;
            task.finish(|client| {
                client.copied(is_taken);
                None
            })
        }));
    }

    pub(super) fn paste(self: &Rc<Self>) {
        let (task, reading) = (self.task(), clipboard::read());
        spawn(Box::pin(async move {
            let text = reading.await.unwrap_or_default();
            task.finish(|client| client.update(Message::Paste(Some(text))))
        }));
    }
}
