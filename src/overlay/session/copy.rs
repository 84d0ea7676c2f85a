//! What the box puts on the clipboard, and takes from it.

use std::rc::Rc;

use js_sys::Promise;
use js_sys::futures::future_to_promise;
use wasm_bindgen::JsValue;

use super::jobs::spawn;
use super::{Session, clipboard, short_link};
use crate::browser;
use crate::client::{Message, Store};

impl Session {
    pub(super) fn copy(self: &Rc<Self>, text: String) {
        if self.promised_copy.borrow().is_some() {
            return self.copy_later(&text.into());
        }
        let writing = clipboard::write(text);
        self.tell_copied(async move { Some(writing.await) });
    }

    pub(super) fn copy_short_link(self: &Rc<Self>, recipe: Store) {
        let task = self.task();
        self.copy_later(&future_to_promise(async move {
            let stored = short_link::store(&recipe).await;
            let session = task.session().ok_or(JsValue::NULL)?;
            let link = session.client.borrow_mut().stored(recipe, stored);
            Ok(link.into())
        }));
    }

    /// Copies a text or a promise of one.
    fn copy_later(self: &Rc<Self>, text: &JsValue) {
        match self.promised_copy.take() {
            Some(resolve) => drop(resolve.call1(&JsValue::UNDEFINED, text)),
            None => self.tell_copied(clipboard::write_later(Promise::resolve(text))),
        }
    }

    /// Promises the clipboard a text while the click lasts, and withdraws the promise if no text comes of the plan.
    pub(super) fn follow_waiting_copy(self: &Rc<Self>) {
        let (waits, is_promised) =
            (self.client.borrow().awaits_copy(), self.promised_copy.borrow().is_some());
        if waits && !is_promised {
            let (text, resolve) = browser::deferred();
            self.copy_later(&text);
            self.promised_copy.replace(Some(resolve));
        } else if is_promised && !waits {
            self.copy_later(&Promise::reject(&JsValue::NULL));
        }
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
