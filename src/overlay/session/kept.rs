//! The comment being written, kept through a reload. Its text is in the tab's storage. Its screenshot is in
//! IndexedDB, since a few megabytes would leave the page's own storage no room.
//!
//! Where the browser refuses either, the comment lasts only as long as the page.

use js_sys::futures::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, IdbDatabase, IdbObjectStore, IdbRequest, IdbTransactionMode};

use crate::browser::{self, called};
use crate::client::Client;
use maple_core::json::{Doc, Object};
use maple_web::js::Outcome;

/// The key in `sessionStorage`, and the name of the database and of its one store.
const NAME: &str = "maple-mock-comment";

#[derive(Default)]
pub struct Kept {
    /// The place that was last stored with the comment.
    place: Option<String>,
    /// Names the draft, here and to the route. Blank while there is none.
    pub key: String,
    pub image: Option<Blob>,
    /// A screenshot that the model has yet to accept.
    pub offered: Option<Blob>,
}

impl Kept {
    /// Gives the model the comment that was kept, and says whether it had a screenshot.
    pub fn restore(&mut self, client: &mut Client) -> Option<bool> {
        let stored = browser::tab_storage()?.get_item(NAME).ok()??;
        let stored = Doc::parse(stored.as_bytes()).ok()?;
        self.key = stored.root().string("key")?.into_owned();
        client.restore_comment(stored.root().string("text")?.into_owned(), stored.root().get("place"));
        Some(stored.root().get("screenshot").is_some())
    }

    /// Keeps the comment again if its page or its mock has changed, since a new document may come at any time.
    pub fn follow(&mut self, client: &Client) {
        let (text, screenshot) = client.comment_draft();
        if (!text.is_empty() || screenshot.is_some()) && client.comment_place() != self.place {
            self.keep(client);
        }
    }

    pub fn keep(&mut self, client: &Client) -> Option<()> {
        self.place = client.comment_place();
        let (text, screenshot) = client.comment_draft();
        let has_image = screenshot.is_some();
        let offered = self.offered.take();
        // Another screenshot makes another comment, even with the same words.
        if self.image.take_if(|_| offered.is_some() || !has_image).is_some() {
            change_image(std::mem::take(&mut self.key), None);
        }
        if text.is_empty() && !has_image {
            self.key.clear();
            return browser::tab_storage()?.remove_item(NAME).ok();
        }
        if self.key.is_empty() || offered.is_some() {
            self.key = random_key().ok()?;
        }
        if offered.is_some() {
            change_image(self.key.clone(), offered.clone());
            self.image = offered;
        }
        let stored =
            Object::new().text("key", &self.key).text("text", text).raw_if("place", self.place.as_deref());
        let stored = stored.raw_if("screenshot", has_image.then_some("true")).end();
        browser::tab_storage()?.set_item(NAME, &stored).ok()
    }
}

fn random_key() -> Outcome<String> {
    let numbers = js_sys::Uint32Array::new_with_length(5);
    browser::window().crypto()?.get_random_values_with_array_buffer_view(&numbers)?;
    Ok(numbers.to_string().into())
}

/// The screenshot that was kept under a key.
pub async fn image(key: &str) -> Option<Blob> {
    result(&store().await?.get(&key.into()).ok()?).await?.dyn_into().ok()
}

/// Keeps a screenshot under a key, or with none deletes the one that is there.
fn change_image(key: String, image: Option<Blob>) {
    spawn_local(async move {
        let Some(store) = store().await else { return };
        drop(match image {
            Some(image) => store.put_with_key(&image, &key.into()),
            None => store.delete(&key.into()),
        });
    });
}

/// The store, in a transaction that lasts until the current task ends.
async fn store() -> Option<IdbObjectStore> {
    let opening = browser::window().indexed_db().ok()??.open(NAME).ok()?;
    let database = |request: &IdbRequest| request.result().ok().map(IdbDatabase::unchecked_from_js);
    let upgrading = opening.clone();
    let create = Closure::<dyn Fn(JsValue)>::new(move |_| {
        drop(database(&upgrading).map(|database| database.create_object_store(NAME)));
    });
    opening.set_onupgradeneeded(Some(create.as_ref().unchecked_ref()));
    result(&opening).await?;
    let database = database(&opening)?;
    let transaction = database.transaction_with_str_and_mode(NAME, IdbTransactionMode::Readwrite);
    // It closes once the transaction is over.
    database.close();
    transaction.ok()?.object_store(NAME).ok()
}

async fn result(request: &IdbRequest) -> Option<JsValue> {
    let ended = called(|end| {
        request.set_onsuccess(Some(end));
        request.set_onerror(Some(end));
    });
    ended.await.ok()?;
    request.result().ok().filter(|result| !result.is_undefined())
}
