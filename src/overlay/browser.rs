//! The few globals that the overlay uses, and listeners that detach when they are dropped.

use js_sys::futures::JsFuture;
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, CanvasRenderingContext2d, Document, Event, EventTarget, HtmlCanvasElement, ImageBitmap,
    MediaQueryList, Storage, Window,
};

use maple_web::js::Outcome;

pub const DARK: &str = "(prefers-color-scheme: dark)";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = globalThis)]
    static WINDOW: Window;
    #[wasm_bindgen(thread_local_v2, js_name = document)]
    static DOCUMENT: Document;
}

pub fn window() -> Window {
    WINDOW.with(Window::clone)
}

pub fn document() -> Document {
    DOCUMENT.with(Document::clone)
}

pub fn media(query: &str) -> Option<MediaQueryList> {
    window().match_media(query).ok()?
}

pub fn matches(query: &str) -> bool {
    media(query).is_some_and(|list| list.matches())
}

/// `sessionStorage`, unless the page may not use it.
pub fn tab_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

/// A promise, and the function that resolves it.
pub fn deferred() -> (Promise, Function) {
    let mut resolver = JsValue::UNDEFINED.unchecked_into();
    let promise = Promise::new(&mut |resolve, _| resolver = resolve);
    (promise, resolver)
}

/// Waits for the first call of a callback, which `listen` hands to whatever is to call it.
pub fn called(listen: impl FnOnce(&Function)) -> JsFuture {
    let (promise, resolve) = deferred();
    listen(&resolve);
    JsFuture::from(promise)
}

pub async fn sleep(milliseconds: u32) {
    let start = |wake: &Function| {
        drop(window().set_timeout_with_callback_and_timeout_and_arguments_0(wake, milliseconds as i32));
    };
    drop(called(start).await);
}

/// Makes a canvas a copy of an image. An `<img>` would need the page's CSP to allow `blob:` or `data:`.
pub async fn paint(canvas: &HtmlCanvasElement, image: &Blob) -> Outcome<()> {
    let bitmap: ImageBitmap =
        JsFuture::from(window().create_image_bitmap_with_blob(image)?).await?.unchecked_into();
    canvas.set_width(bitmap.width());
    canvas.set_height(bitmap.height());
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_image_bitmap(&bitmap, 0.0, 0.0)
}

/// A listener for some types of event, named with spaces between them.
pub struct Listener {
    target: EventTarget,
    types: &'static str,
    capture: bool,
    callback: Closure<dyn Fn(JsValue)>,
}

impl Listener {
    pub fn new(target: &EventTarget, types: &'static str, capture: bool, hear: Box<dyn Fn(&Event)>) -> Self {
        let callback = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| hear(event.unchecked_ref()));
        for name in types.split(' ') {
            let callback = callback.as_ref().unchecked_ref();
            drop(target.add_event_listener_with_callback_and_bool(name, callback, capture));
        }
        Self { target: target.clone(), types, capture, callback }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let callback = self.callback.as_ref().unchecked_ref();
        for name in self.types.split(' ') {
            drop(self.target.remove_event_listener_with_callback_and_bool(name, callback, self.capture));
        }
    }
}
