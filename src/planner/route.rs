//! Asking Maple's route for a plan, in as many batches as its size limit needs.

use std::cell::Cell;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use maple_core::json::Doc;
use maple_core::plan::{Ask, Plan};
use maple_web::js::Outcome;
use maple_web::request::{Answer, Request, resolved};

thread_local! {
    /// Whether the route has said that it plans nothing.
    static NEVER_PLANS: Cell<bool> = const { Cell::new(false) };
}

// web-sys has `CompressionStream` only among its unstable APIs.
#[wasm_bindgen]
extern "C" {
    type CompressionStream;
    #[wasm_bindgen(constructor, catch)]
    fn new(format: &str) -> Outcome<CompressionStream>;

    type ReadableStream;
    #[wasm_bindgen(method, catch, js_name = pipeThrough)]
    fn pipe_through(this: &ReadableStream, transform: &CompressionStream) -> Outcome<ReadableStream>;

    type Response;
    #[wasm_bindgen(constructor, catch)]
    fn new(body: &JsValue) -> Outcome<Response>;
    #[wasm_bindgen(method, getter)]
    fn body(this: &Response) -> ReadableStream;
    #[wasm_bindgen(method, catch, js_name = arrayBuffer)]
    fn array_buffer(this: &Response) -> Outcome<JsValue>;
}

pub enum Planned {
    As(Box<Plan>),
    /// There is no route, or it has no classifier.
    Never,
    Failed(Answer),
}

pub async fn plan(endpoint: &str, ask: &Ask, signal: &JsValue) -> Outcome<Planned> {
    if NEVER_PLANS.get() {
        return Ok(Planned::Never);
    }
    let address = format!("{}/mock/plan", endpoint.trim_end_matches('/'));
    // The next batch to send is the last.
    let (mut batches, mut plan) = (vec![ask.clone()], None);
    while let Some(batch) = batches.pop() {
        let packed = gzip(&batch.to_json()).await?;
        if let Some(parts) = batch.smaller(packed.length() as usize) {
            batches.extend(parts.into_iter().rev());
            continue;
        }
        let answer = Request::PostGzipped(&packed).send(&address, signal).await;
        if answer.status == 404 {
            NEVER_PLANS.set(true);
            return Ok(Planned::Never);
        }
        let doc = Doc::parse(answer.text.as_bytes()).ok().filter(|_| answer.status == 200);
        let Some(part) = doc.and_then(|doc| doc.root().get("plan").map(Plan::parse)) else {
            return Ok(Planned::Failed(answer));
        };
        plan = [plan, part].into_iter().flatten().reduce(Plan::merge);
    }
    Ok(Planned::As(Box::new(plan.unwrap_or_default())))
}

async fn gzip(text: &str) -> Outcome<Uint8Array> {
    let packed = Response::new(&text.into())?.body().pipe_through(&CompressionStream::new("gzip")?)?;
    Ok(Uint8Array::new(&resolved(&Response::new(&packed)?.array_buffer()?).await?))
}
