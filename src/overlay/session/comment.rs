//! The browser's part in a comment: its screenshot, the window's size, and bringing back one that was not sent.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Blob, FileReader};

use super::jobs::spawn;
use super::{Session, kept};
use crate::browser::{self, called};
use crate::client::{Message, Setting};
use maple_web::js::{self, Outcome};

impl Session {
    /// The screenshot of the comment being written.
    pub fn image(&self) -> Option<Blob> {
        self.kept.borrow().image.clone()
    }

    /// Offers a screenshot for the comment, or takes it away.
    pub fn attach(self: &Rc<Self>, image: Option<Blob>) -> Outcome<()> {
        let message = Message::Attach(image.as_ref().map(describe));
        self.kept.borrow_mut().offered = image;
        let outcome = self.send(message);
        self.kept.borrow_mut().offered = None;
        outcome
    }

    pub(super) fn restore_comment(self: &Rc<Self>) {
        if self.kept.borrow_mut().restore(&mut self.client.borrow_mut()) != Some(true) {
            return;
        }
        let (task, key) = (self.task(), self.kept.borrow().key.clone());
        spawn(Box::pin(async move {
            let image = kept::image(&key).await?;
            let message = Message::Attach(Some(describe(&image)));
            task.session()?.kept.borrow_mut().image = Some(image);
            task.finish(|client| client.update(message))
        }));
    }

    pub(super) fn post_comment(self: &Rc<Self>, compresses: bool) -> Outcome<()> {
        let (task, image, window) = (self.task(), self.image(), browser::window());
        let [width, height] = [window.inner_width()?, window.inner_height()?];
        let ratio = window.device_pixel_ratio().into();
        let mut setting = Setting {
            key: self.kept.borrow().key.clone(),
            viewport: [js::json_text(&width)?, js::json_text(&height)?, js::json_text(&ratio)?],
            dark: browser::matches(browser::DARK),
            screenshot: None,
        };
        spawn(Box::pin(async move {
            if let Some(image) = image {
                setting.screenshot = if compresses { jpeg_url(&image).await } else { data_url(&image).await };
            }
            task.finish(|client| client.post_comment(&setting))
        }));
        Ok(())
    }
}

/// An image's media type and size.
fn describe(image: &Blob) -> (String, u32) {
    (image.type_(), image.size() as u32)
}

async fn jpeg_url(image: &Blob) -> Option<String> {
    let canvas = browser::document().create_element("canvas").ok()?.unchecked_into();
    browser::paint(&canvas, image).await.ok()?;
    canvas.to_data_url_with_type("image/jpeg").ok()
}

async fn data_url(image: &Blob) -> Option<String> {
    let reader = FileReader::new().ok()?;
    reader.read_as_data_url(image).ok()?;
    called(|end| reader.set_onloadend(Some(end))).await.ok()?;
    reader.result().ok()?.as_string()
}
