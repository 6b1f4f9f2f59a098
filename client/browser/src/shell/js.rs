//! The browser's APIs that the shell uses. web-sys has WebTransport only behind a compiler flag.

use std::time::Duration;

use js_sys::{Function, Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

#[wasm_bindgen]
extern "C" {
    pub(super) type WebTransport;
    #[wasm_bindgen(constructor, catch)]
    pub(super) fn new(url: &str, options: &Object) -> Result<WebTransport, JsValue>;
    #[wasm_bindgen(method, getter)]
    pub(super) fn ready(this: &WebTransport) -> Promise;
    #[wasm_bindgen(method, getter)]
    pub(super) fn closed(this: &WebTransport) -> Promise;
    #[wasm_bindgen(method, getter)]
    pub(super) fn datagrams(this: &WebTransport) -> Duplex;
    #[wasm_bindgen(method, js_name = createBidirectionalStream)]
    pub(super) fn open_stream(this: &WebTransport) -> Promise;
    #[wasm_bindgen(method, catch)]
    pub(super) fn close(this: &WebTransport) -> Result<(), JsValue>;

    pub(super) type Duplex;
    #[wasm_bindgen(method, getter)]
    fn readable(this: &Duplex) -> Stream;
    #[wasm_bindgen(method, getter)]
    fn writable(this: &Duplex) -> Option<Stream>;
    #[wasm_bindgen(method, js_name = createWritable)]
    fn create_writable(this: &Duplex) -> Stream;

    type Stream;
    #[wasm_bindgen(method, js_name = getReader)]
    fn reader(this: &Stream) -> Reader;
    #[wasm_bindgen(method, js_name = getWriter)]
    fn writer(this: &Stream) -> Writer;

    pub(super) type Reader;
    #[wasm_bindgen(method)]
    fn read(this: &Reader) -> Promise;
    type Chunk;
    #[wasm_bindgen(method, getter)]
    fn value(this: &Chunk) -> Option<Uint8Array>;

    pub(super) type Writer;
    #[wasm_bindgen(method)]
    fn write(this: &Writer, chunk: &Uint8Array) -> Promise;
    /// Falls by one for each chunk that waits.
    #[wasm_bindgen(method, getter, js_name = desiredSize)]
    pub(super) fn room(this: &Writer) -> Option<f64>;

    pub(super) fn fetch(path: &str, options: &Object) -> Promise;
    pub(super) type Response;
    #[wasm_bindgen(method, getter)]
    pub(super) fn status(this: &Response) -> u16;
    #[wasm_bindgen(method, getter)]
    pub(super) fn headers(this: &Response) -> Headers;
    #[wasm_bindgen(method, js_name = arrayBuffer)]
    pub(super) fn bytes(this: &Response) -> Promise;
    pub(super) type Headers;
    #[wasm_bindgen(method)]
    pub(super) fn get(this: &Headers, name: &str) -> Option<String>;
    #[wasm_bindgen(js_namespace = AbortSignal, js_name = timeout)]
    pub(super) fn abort_after(milliseconds: f64) -> JsValue;

    #[wasm_bindgen(thread_local_v2, js_namespace = location, js_name = host)]
    pub(super) static HOST: String;
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(then: &Function, milliseconds: f64);

    pub(super) type Worker;
    #[wasm_bindgen(constructor, catch)]
    pub(super) fn new(url: &str) -> Result<Worker, JsValue>;
    #[wasm_bindgen(method, setter = onmessage)]
    pub(super) fn on_message(this: &Worker, handler: &JsValue);
}

impl Duplex {
    pub(super) fn split(&self) -> (Reader, Writer) {
        // Safari's datagrams have only the newer of the two.
        let writable = self.writable().unwrap_or_else(|| self.create_writable());
        (self.readable().reader(), writable.writer())
    }
}

impl Reader {
    /// `None` once the stream has ended or failed.
    pub(super) async fn next(&self) -> Option<Vec<u8>> {
        let chunk: Chunk = JsFuture::from(self.read()).await.ok()?.unchecked_into();
        Some(chunk.value()?.to_vec())
    }
}

impl Writer {
    /// The browser queues it. A failure also ends the reading side, which reports it.
    pub(super) fn send(&self, bytes: &[u8]) {
        ignore(self.write(&bytes.into()));
    }
}

/// So that the console does not show a rejection that nobody handled.
pub(super) fn ignore(promise: Promise) {
    let settled = JsFuture::from(promise);
    spawn_local(async { drop(settled.await) });
}

pub(super) fn object<const N: usize>(fields: [(&str, JsValue); N]) -> Object {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &name.into(), &value).ok();
    }
    object
}

/// An error's `name` or `message`.
pub(super) fn text(error: &JsValue, field: &str) -> String {
    Reflect::get(error, &field.into()).ok().and_then(|text| text.as_string()).unwrap_or_default()
}

pub(super) async fn sleep(time: Duration) {
    let milliseconds = (time.as_secs_f64() * 1000.0).ceil();
    let timer = Promise::new(&mut |wake, _| set_timeout(&wake, milliseconds));
    JsFuture::from(timer).await.ok();
}

/// False in an old browser, and on a page that came over plain HTTP from another machine.
pub fn has_webtransport() -> bool {
    Reflect::has(&js_sys::global(), &"WebTransport".into()).unwrap_or(false)
}
